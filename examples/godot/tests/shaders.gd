## Shaders are made only once something needs them. A process keeps them, so this needs one of its own.
extends SceneTree


func _initialize() -> void:
	var world := RoostWorld.new()
	world.data_paths = [OS.get_environment("ROOST_WORLD")]
	world.content = RoostWorld.CONTENT_HORIZON
	await process_frame
	var before := Performance.get_monitor(Performance.OBJECT_COUNT)
	root.add_child(world)
	world.finish()
	var without_map := Performance.get_monitor(Performance.OBJECT_COUNT) - before
	world.map = "storm"
	world.finish()
	var with_horizon := Performance.get_monitor(Performance.OBJECT_COUNT) - before
	print("New objects: %d without a map, and %d with its horizon." % [without_map, with_horizon])
	quit(0 if without_map == 0 and with_horizon == 1 else 1)
