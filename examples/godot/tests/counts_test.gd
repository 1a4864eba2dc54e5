## Godot is given what `roost storm` is given.
extends "case.gd"


func check_counts(world: RoostWorld, tiles: Array) -> void:
	var arguments := ["storm", "--json", "--mode", "sync", "--sync-loads", "off", "--content", "all",
			"--data", world.data_paths[0], "--map", world.map]
	for tile: Vector2i in tiles:
		arguments.append("--tile=%d,%d" % [tile.x, tile.y])
	var expected: Dictionary = roost(arguments).runs[0]
	var counts := world.get_counts()
	check(expected.placements.total > 1000 and expected.buildings.total > 0, "storm loaded a world")
	for kind: String in ["placements", "terrain", "water", "buildings"]:
		for key: String in expected[kind]:
			check_equal(counts[kind][key], int(expected[kind][key]), kind + "." + key)


func test_the_generated_world_round_its_start() -> void:
	var world := add_world()
	await settle(world)
	check_counts(world, TILES)


func test_a_pinned_tile_without_workers_or_budget() -> void:
	var world := add_tile()
	world.workers = 0
	world.budget_ms = -1
	await settle(world)
	check_counts(world, [TILES[3]])


func test_finish_loads_everything_at_once() -> void:
	var world := add_world()
	check(world.finish(), "it finished")
	check_counts(world, TILES)


func test_shadowmoon() -> void:
	if skip_without_corpus():
		return
	var world := add_world(corpus + "/shadowmoon", "shadowmoonvalley2")
	await settle(world)
	check_equal(world.get_tiles().size(), 4, "tiles")
	check_counts(world, world.get_tiles())
