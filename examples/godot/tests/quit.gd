## Quits in the middle of a load, once Godot has been given every kind of thing.
extends SceneTree


func _initialize() -> void:
	var world := RoostWorld.new()
	world.data_paths = [OS.get_environment("ROOST_WORLD")]
	world.map = "storm"
	world.collision_radius = 64
	world.budget_ms = 50
	world.permits_build = 50
	root.add_child(world)
	await world.tile_loaded
	quit(0 if world.get_stats().pending_requests > 0 else 1)
