## What every test extends. Its children are freed after each test. Any error that it does not expect fails it.
extends Node3D

## The four tiles of the generated world in ROOST_WORLD, whose map is "storm".
const TILES: Array[Vector2i] = [Vector2i(31, 31), Vector2i(32, 31), Vector2i(31, 32), Vector2i(32, 32)]
const PATIENCE_MS := 120000

var generated := OS.get_environment("ROOST_WORLD")
var corpus := OS.get_environment("ROOST_CORPUS")
var failures: Array[String] = []
var errors: Array[String]
var is_skipped := false


func check(condition: bool, what: String) -> void:
	if not condition:
		failures.append(what)


func check_equal(actual: Variant, expected: Variant, what: String) -> void:
	check(actual == expected, "%s: %s, and not %s" % [what, actual, expected])


## Takes away the one error that should have been reported by now.
func check_error(part: String) -> void:
	check(errors.size() == 1 and part in errors[0], "one error with '%s', and not %s" % [part, errors])
	errors.clear()


## Whether there is no corpus, in which case the test should return.
func skip_without_corpus() -> bool:
	is_skipped = corpus.is_empty()
	return is_skipped


func add_world(data: String = generated, map: String = "storm") -> RoostWorld:
	var world := RoostWorld.new()
	world.data_paths = [data]
	world.map = map
	add_child(world)
	return world


## A world that has only this tile.
func add_tile(tile: Vector2i = TILES[3], data: String = generated) -> RoostWorld:
	var world := add_world(data)
	world.follow_camera = false
	world.pin_tile(tile)
	return world


func until(condition: Callable, what: String) -> void:
	var end_ms := Time.get_ticks_msec() + PATIENCE_MS
	while not condition.call() and Time.get_ticks_msec() < end_ms:
		await get_tree().process_frame
	check(condition.call(), "waited in vain for " + what)


## Lets it load frame by frame, and its signals arrive.
func settle(world: RoostWorld) -> void:
	await get_tree().process_frame
	await get_tree().process_frame
	await until(world.is_settled, "the world to settle")


## Returns in the middle of a load: Godot has some models, and more are to come.
func load_partly(world: RoostWorld) -> void:
	world.permits_build = 8
	await until(func() -> bool: return world.get_stats().placements > 0, "the first models")
	check(world.get_stats().pending_requests > 0, "the load is still going")


## The arguments of each emission of a signal, as they come.
func record(source: Signal) -> Array[Array]:
	var emissions: Array[Array] = []
	source.connect(func(...arguments: Array) -> void: emissions.append(arguments))
	return emissions


## Runs the roost command, and returns its JSON.
func roost(arguments: PackedStringArray) -> Dictionary:
	var output := []
	check_equal(OS.execute(OS.get_environment("ROOST_COMMAND"), arguments, output), 0, "roost " + arguments[0])
	return JSON.parse_string(output[0])
