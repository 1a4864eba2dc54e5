## Whatever ends a load leaves nothing behind. .ci/godot looks for the leaks that Godot reports as it quits.
extends "case.gd"


func test_freeing_the_node_in_a_load() -> void:
	var world := add_world()
	world.collision_radius = 64
	await load_partly(world)
	check(Performance.has_custom_monitor("Roost/tiles"), "there are monitors")
	world.free()
	check(not Performance.has_custom_monitor("Roost/tiles"), "the monitors went with the last world")


func test_freeing_the_node_in_its_own_signal() -> void:
	var world := add_world()
	var id := world.get_instance_id()
	world.tile_loaded.connect(func(_tile: Vector2i) -> void: world.queue_free())
	await until(func() -> bool: return not is_instance_id_valid(id), "the node to go")


func test_changing_the_map_in_a_load() -> void:
	var world := add_world()
	await load_partly(world)
	world.permits_build = -1
	world.map = "nowhere"
	await settle(world)
	check_equal(world.get_counts().placements.total, 0, "placements of the old map")
	check_equal(world.get_counts().terrain.tiles, 0, "terrain of the old map")
	check("nowhere" in "".join(world.get_problems()), "a warning names the map")
	world.map = "storm"
	await settle(world)
	check_equal(world.get_counts().terrain.tiles, 4, "terrain")
	check_equal(world.get_problems(), PackedStringArray(), "warnings")


func test_changing_to_a_real_map_in_a_load() -> void:
	if skip_without_corpus():
		return
	var world := add_world()
	world.data_paths = [generated, corpus + "/jadeforest"]
	await load_partly(world)
	check_equal(world.get_maps(), PackedStringArray(["jadeforest", "storm"]), "maps")
	world.permits_build = -1
	world.map = "jadeforest"
	await settle(world)
	check_equal(world.get_counts().terrain.tiles, 2, "terrain")


func test_changing_the_data_in_a_load() -> void:
	var world := add_world()
	await load_partly(world)
	world.data_paths = []
	await until(func() -> bool: return world.get_stats().rendering_rids == 0, "all to go")
	check("Data Paths" in world.get_problems()[0], "a warning asks for data")


func test_leaving_the_tree_and_coming_back() -> void:
	var world := add_world()
	await load_partly(world)
	remove_child(world)
	await get_tree().process_frame
	world.permits_build = -1
	add_child(world)
	await settle(world)
	check_equal(world.get_counts().terrain.tiles, 4, "terrain")


func test_a_saved_scene_holds_none_of_the_world() -> void:
	var world := add_tile()
	world.owner = self
	world.budget_ms = 3
	await settle(world)
	var scene := PackedScene.new()
	scene.pack(self)
	var state := scene.get_state()
	check_equal(state.get_node_count(), 2, "nodes")
	var saved := range(state.get_node_property_count(1)).map(
			func(index: int) -> String: return state.get_node_property_name(1, index))
	check_equal(saved, ["data_paths", "map", "follow_camera", "budget_ms"], "properties")
