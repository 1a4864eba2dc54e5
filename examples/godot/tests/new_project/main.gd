## A user's first scene, in a project that has only the zip. The editor picks a map and saves, and then the game
## must show what the editor showed.
@tool
extends Node3D


func _ready() -> void:
	var world: RoostWorld = $World
	if Engine.is_editor_hint():
		await get_tree().process_frame
		world.data_paths = [OS.get_environment("ROOST_WORLD")]
		await world.maps_listed
		world.map = world.get_maps()[0]
	await world.map_loaded
	while not world.is_settled():
		await world.settled
	if Engine.is_editor_hint():
		while EditorInterface.get_resource_filesystem().is_scanning():
			await get_tree().process_frame
		EditorInterface.save_scene_as("res://main.tscn", false)
		# Godot crashes if it quits while a thread reads its help, as after it has met any new extension. A help
		# page waits for that thread.
		EditorInterface.get_script_editor().goto_help("class_name:RoostWorld")
		for frame in 3:
			await get_tree().process_frame
	print("tiles: %d, ground: %d" % [world.get_counts().terrain.tiles, roundi(world.get_ground_height(Vector3.ZERO))])
	get_tree().quit()
