## Quits in the middle of a load, once Godot has been given every kind of thing.
extends SceneTree


func _initialize() -> void:
	var world := RoostWorld.new()
	world.data_paths = [OS.get_environment("ROOST_WORLD")]
	world.map = "storm"
	world.collision_radius = 64
	world.budget_ms = 50
	world.follow_camera = false
	world.pin_tile(Vector2i(32, 32))
	root.add_child(world)
	await world.tile_loaded
	# The other tiles take many frames at this rate, however fast the workers are.
	var placements: int = world.get_stats().placements
	world.permits_build = 8
	world.follow_camera = true
	while world.get_stats().placements == placements:
		await process_frame
	quit(0 if world.get_stats().pending_requests > 0 else 1)
