## Teleports to a map's start and away again, and writes the times of every frame that had work, as JSON.
## Its arguments are DATA MODE SECONDS LEAST_VISITS FILE.
## MODE is "roost", or "sync" for all at once on the main thread.
extends SceneTree

const BUDGET_MS := 2.0
const AWAY := Vector3(100000, 0, 100000)


## Reads the clocks at its turn among the nodes.
class Stopwatch extends Node:
	var clock: Object
	var cpu_ms: float
	var wall_ms: float

	func _process(_delta: float) -> void:
		wall_ms = Time.get_ticks_usec() / 1000.0
		cpu_ms = clock.cpu_ms()


var clock: Object
var world := RoostWorld.new()
var camera := Camera3D.new()
var before := Stopwatch.new()
var after := Stopwatch.new()
## The CPU and wall milliseconds of entering the tree, until they have counted in the first frame.
var entering: Vector2
var times := {"cpu": [], "wall": [], "frame_cpu": [], "frame_wall": [], "rest_cpu": [], "rest_wall": [], "arrivals": []}


func _initialize() -> void:
	var arguments := OS.get_cmdline_user_args()
	GDExtensionManager.load_extension("res://bench/clock.gdextension")
	clock = ClassDB.instantiate("ThreadClock")
	before.clock = clock
	after.clock = clock
	Engine.max_fps = 60
	camera.far = 4300
	camera.rotation_degrees = Vector3(-30, -90, 0)
	var sun := DirectionalLight3D.new()
	sun.rotation_degrees = Vector3(-53, 150, 0)
	world.data_paths = [arguments[0]]
	world.cache_mb = 0 # so that every visit loads everything
	world.budget_ms = BUDGET_MS if arguments[1] == "roost" else -1.0
	world.workers = -1 if arguments[1] == "roost" else 0
	camera.position = AWAY
	root.add_child(camera)
	root.add_child(sun)
	root.add_child(before)
	await RenderingServer.frame_post_draw
	var start_ms: float = clock.cpu_ms()
	var start_us := Time.get_ticks_usec()
	root.add_child(world)
	entering = Vector2(clock.cpu_ms() - start_ms, (Time.get_ticks_usec() - start_us) / 1000.0)
	root.add_child(after)

	await teleport(AWAY)
	world.map = world.get_maps()[0]
	await teleport(AWAY)
	var end_ms := Time.get_ticks_msec() + float(arguments[2]) * 1000
	var visit_ms := 0
	while times.arrivals.size() < int(arguments[3]) or Time.get_ticks_msec() + visit_ms < end_ms:
		visit_ms = await visit()
		times.get_or_add("first_visit_frames", times.cpu.size())
	times.renderer = RenderingServer.get_current_rendering_method()
	times.adapter = RenderingServer.get_video_adapter_name()
	FileAccess.open(arguments[4], FileAccess.WRITE).store_string(JSON.stringify(times))
	before.free()
	after.free()
	clock.free()
	quit()


## Returns the milliseconds that it took.
func visit() -> int:
	var start_ms := Time.get_ticks_msec()
	times.arrivals.append(await teleport(world.get_start_position() + Vector3(-150, 100, 0)))
	times.placements = world.get_counts().placements.materialized
	times.tiles = world.get_counts().terrain.tiles
	await RenderingServer.frame_post_draw
	times.rest_cpu.append(clock.cpu_ms() - before.cpu_ms)
	times.rest_wall.append(Time.get_ticks_usec() / 1000.0 - before.wall_ms)
	await teleport(AWAY)
	return Time.get_ticks_msec() - start_ms


## Returns the frames that it took to settle.
func teleport(to: Vector3) -> int:
	camera.position = to
	var frames := 0
	while frames == 0 or not world.is_settled():
		await RenderingServer.frame_post_draw
		times.frame_cpu.append(clock.cpu_ms() - before.cpu_ms + entering.x)
		times.frame_wall.append(Time.get_ticks_usec() / 1000.0 - before.wall_ms + entering.y)
		times.cpu.append(after.cpu_ms - before.cpu_ms + entering.x)
		times.wall.append(after.wall_ms - before.wall_ms + entering.y)
		entering = Vector2.ZERO
		frames += 1
	return frames
