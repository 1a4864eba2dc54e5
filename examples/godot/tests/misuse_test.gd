## Scripts that do what they should not, or at an awkward moment. None of it may crash, or spoil the world.
extends "case.gd"

const FIGURE := "Character/Storm/Figure.m2"


func add_figure(parent: Node = self) -> RoostModel:
	var model := RoostModel.new()
	model.model_path = FIGURE
	parent.add_child(model)
	return model


func add_camera(world: RoostWorld) -> Camera3D:
	var camera := Camera3D.new()
	camera.position = world.get_tile_center(TILES[3])
	add_child(camera)
	world.camera = camera
	world.load_radius = 0
	return camera


func pass_frames() -> void:
	for frame in 3:
		await get_tree().process_frame


func test_handlers_may_change_what_the_world_shows() -> void:
	var world := add_tile()
	world.map_loaded.connect(func() -> void: world.editable = true, CONNECT_ONE_SHOT)
	world.progress_changed.connect(func(_progress: float) -> void: world.finish(0))
	world.tile_loaded.connect(func(_tile: Vector2i) -> void:
		world.content = RoostWorld.CONTENT_TERRAIN
		remove_child(world)
		world.finish()
		add_child(world), CONNECT_ONE_SHOT)
	await until(func() -> bool: return world.content == RoostWorld.CONTENT_TERRAIN, "the handler")
	await settle(world)
	check_equal([world.get_counts().terrain.tiles, world.get_counts().placements.total], [1, 0], "what shows")


func test_imported_scenes_may_use_the_world_as_it_ends() -> void:
	var world := add_tile()
	world.imported_scenes = "res://tests/scenes"
	var model := add_figure()
	await settle(world)
	var seen := {}
	world.child_exiting_tree.connect(func(_instance: Node) -> void:
		seen[[world.get_maps(), world.get_tiles(), is_nan(world.get_ground_height(world.get_tile_center(TILES[3])))]] = true
		model.advance(0))
	world.imported_scenes = ""
	await settle(world)
	check_equal(seen.keys(), [[PackedStringArray(), [], true]], "what was left to see")
	await until(model.is_loaded, "the model to come back")


func test_a_model_outlives_its_world_and_joins_the_next() -> void:
	var world := add_world(generated, "")
	var model := add_figure()
	await until(model.is_loaded, "the model")
	model.play_layer(RoostModel.ANIMATION_ATTACK_UNARMED)
	world.free()
	model.advance(1)
	check(not model.is_loaded() and not model.play_layer(0) and model.get_playback().is_empty(), "it is gone")
	check_equal(model.get_bone_transform(RoostModel.BONE_HEAD), Transform3D(), "a bone")
	add_world(generated, "")
	await until(model.is_loaded, "the model in the next world")


func test_a_model_leaves_a_world_that_has_left_the_tree() -> void:
	var old := add_world(generated, "")
	var model := add_figure()
	await until(model.is_loaded, "the model")
	remove_child(old)
	var next := add_world(generated, "")
	await settle(next)
	await settle(next)
	check_equal(next.get_stats().models, 1, "models in the next world")
	old.free()


func test_a_freed_camera_is_no_camera() -> void:
	var world := add_world(generated, "")
	var camera := add_camera(world)
	await settle(world)
	camera.free()
	await settle(world)
	check_equal(world.camera, null, "the camera")
	world.set_camera(camera)
	check_equal(world.camera, null, "the camera")


func test_values_of_the_wrong_type_change_nothing() -> void:
	var world := add_world(generated, "")
	var camera := add_camera(world)
	world.set("data_paths", 5)
	world.set("budget_ms", Vector2.ONE)
	check_equal([world.data_paths, world.budget_ms], [PackedStringArray([generated]), 2.0], "the properties")
	for value: Variant in [self, "Camera3D"]:
		world.set("camera", value)
		check_error("camera")
	check_equal(world.camera, camera, "the camera")
	world.map = "storm"
	world.editable = true
	for edit: Variant in [null, 1, {"action": "add", "path": [], "transform": "x"}, {"action": "move", "placement": NAN}]:
		check(world.apply_edits([edit]) != OK, "%s is refused" % [edit])
	errors.clear()


func test_transforms_that_are_no_numbers_leave_the_world_as_it_was() -> void:
	var world := add_world()
	var camera := add_camera(world)
	var model := add_figure()
	world.collision_radius = 16
	await settle(world)
	await until(model.is_loaded, "the model")
	var unloaded := record(world.tile_unloaded)
	for node: Node3D in [world, model, camera]:
		var before := node.transform
		for wrong: Transform3D in [before.translated(Vector3.ONE * NAN), before.scaled_local(Vector3.ONE * INF)]:
			node.transform = wrong
			await pass_frames()
		node.transform = before
	world.scale = Vector3.ZERO
	await pass_frames()
	world.transform = Transform3D()
	await settle(world)
	check_equal(unloaded, [], "tile_unloaded")
	check(world.has_collision_at(camera.position), "the ground is solid")


func test_arguments_that_are_no_numbers_spoil_nothing() -> void:
	var world := add_tile()
	world.editable = true
	var model := add_figure()
	await settle(world)
	await until(model.is_loaded, "the model")
	for wrong: float in [NAN, INF, -INF, 1e38]:
		var point := Vector3.ONE * wrong
		check(is_nan(world.get_ground_height(point)) and is_nan(world.get_liquid_height(point)), "no height")
		check(not world.has_collision_at(point) and world.get_area_id(point) == 0, "nothing is there")
		world.intersect_ray(point, -point)
		if not world.add_placement(FIGURE, Transform3D(Basis(), point)):
			check_error("transform")
		model.look = Vector2.ONE * wrong
		model.turn_bone(RoostModel.BONE_HEAD, Quaternion(wrong, 0, 0, 1))
		model.play_layer(RoostModel.ANIMATION_RUN, RoostModel.BONE_ALL, true, wrong, wrong)
		model.advance(wrong)
		model.advance(1e30)
		check(model.get_bone_transform(RoostModel.BONE_HEAD).is_finite(), "the pose with %s" % wrong)
	await settle(world)


func test_calls_from_other_threads_are_refused() -> void:
	var world := add_tile()
	await settle(world)
	for action: Callable in [world.finish, world.get_ground_height.bind(Vector3.ZERO), world.set_map.bind("")]:
		WorkerThreadPool.wait_for_task_completion(WorkerThreadPool.add_task(action))
		check_error("main thread")
	check_equal(world.map, "storm", "the map")


func test_a_thread_group_leaves_the_work_to_the_main_thread() -> void:
	var world := add_tile()
	world.imported_scenes = "res://tests/scenes"
	world.process_thread_group = PROCESS_THREAD_GROUP_SUB_THREAD
	var models: Array[RoostModel] = []
	for i in 8:
		models.append(add_figure())
		models[i].process_thread_group = PROCESS_THREAD_GROUP_SUB_THREAD
	await settle(world)
	for model in models:
		await until(model.is_loaded, "a model")
	check(world.get_child_count(true) > 20, "the imported scenes are there")


func test_odd_letters_in_paths_stay_text() -> void:
	var folder := "user://my gämes 世界 %s%n [b]"
	DirAccess.open("user://").create_link(generated, folder)
	var world := add_tile(TILES[3], folder)
	world.content = RoostWorld.CONTENT_TERRAIN
	await settle(world)
	check_equal(world.get_counts().terrain.tiles, 1, "terrain")
	world.map = "%s%n[b]ö"
	await settle(world)
	check("%s%n[b]ö" in "".join(world.get_problems()), "the warning has the name: %s" % world.get_problems())
	DirAccess.remove_absolute(folder)
