## Scenes of the project in place of models.
extends "case.gd"

const SCENES := "res://tests/scenes"
const OAK := "World/Storm/Common/Oak02"


func add_importing_tile(folder: String = SCENES) -> RoostWorld:
	var world := add_tile()
	world.content = RoostWorld.CONTENT_MODELS
	world.imported_scenes = folder
	return world


## Saves a scene for a model in a new folder, and returns that.
func save_scene(root: Node, folder_name: String, model: String = OAK) -> String:
	var folder := "user://" + folder_name
	var scene := PackedScene.new()
	scene.pack(root)
	root.free()
	DirAccess.make_dir_recursive_absolute(folder.path_join(model.get_base_dir()))
	check_equal(ResourceSaver.save(scene, folder.path_join(model + ".tscn")), OK, "saving")
	return folder


func player_of(instance: Node) -> AnimationPlayer:
	return instance.get_node("AnimationPlayer")


func phases(world: RoostWorld) -> Dictionary:
	var by_name := {}
	for instance in world.get_children(true):
		by_name[instance.name] = player_of(instance).current_animation_position
	return by_name


func test_a_glb_takes_the_place_of_its_model() -> void:
	var plain := add_importing_tile("")
	var world := add_importing_tile()
	world.visibility_scale = 0
	world.visibility_end = 321
	world.cast_shadows = false
	await settle(plain)
	await settle(world)
	var instances := world.get_children(true)
	check(instances.size() > 20, "%d oaks" % instances.size())
	check_equal(world.get_stats().placements, plain.get_stats().placements, "placements")
	check_equal(world.get_stats().animated - plain.get_stats().animated, instances.size(), "animated")
	check_equal(world.get_children().size(), 0, "children that a scene would save")
	for instance: Node3D in instances:
		var crown: MeshInstance3D = instance.get_node("Crown")
		check(world.get_tile_center(TILES[3]).distance_to(instance.position) < 450, "an oak is in its tile")
		check_equal(crown.visibility_range_end, 321, "the range")
		check_equal(crown.cast_shadow, GeometryInstance3D.SHADOW_CASTING_SETTING_OFF, "shadows")


func test_instances_loop_their_stand_out_of_step_and_alike_in_every_run() -> void:
	var worlds: Array[RoostWorld] = [add_importing_tile(), add_importing_tile()]
	for world in worlds:
		world.child_entered_tree.connect(func(instance: Node) -> void:
			player_of(instance).callback_mode_process = AnimationMixer.ANIMATION_CALLBACK_MODE_PROCESS_MANUAL)
	for world in worlds:
		await settle(world)
	var starts: Array = phases(worlds[0]).values()
	check_equal(phases(worlds[0]), phases(worlds[1]), "the phases")
	check(starts.min() < 0.5 and starts.max() > 1.5, "phases from %s to %s" % [starts.min(), starts.max()])

	var oak := worlds[0].get_child(0, true)
	var player := player_of(oak)
	var heights: Array[float] = []
	for step in 60:
		player.advance(0.1)
		heights.append(oak.get_node("Crown").position.y)
	check(player.is_playing() and player.current_animation.begins_with("Stand"), "it still stands")
	check(heights.slice(35).min() < 0.1 and heights.slice(35).max() > 0.9, "it still rises")
	check_equal(player.get_animation(player.current_animation).loop_mode, Animation.LOOP_NONE, "the shared animation")


func test_the_scene_and_its_instances_go_with_their_tile() -> void:
	var world := add_importing_tile()
	world.cache_mb = 0
	await settle(world)
	check(ResourceLoader.has_cached(SCENES.path_join(OAK + ".glb")), "the scene is loaded")
	world.get_child(0, true).free()
	world.unpin_tile(TILES[3])
	await settle(world)
	check_equal(world.get_child_count(true), 0, "instances")
	# The loader's thread may be the last to let go of it.
	await until(func() -> bool: return not ResourceLoader.has_cached(SCENES.path_join(OAK + ".glb")), "the scene to go")


func test_finish_waits_for_the_scene() -> void:
	var world := add_importing_tile(save_scene(Node3D.new(), "awaited", "Unplaced"))
	world.workers = 0
	world.editable = true
	world.finish()
	world.add_placement("Unplaced.m2", Transform3D(Basis(), world.get_tile_center(TILES[3])))
	check(world.finish() and world.get_child_count(true) == 1, "the instance is there")


func test_freeing_the_world_while_a_scene_loads_leaves_nothing_with_the_loader() -> void:
	is_skipped = DisplayServer.get_name() == "headless"  # where no load is left pending
	if is_skipped:
		return
	var status := ResourceLoader.load_threaded_get_status.bind(SCENES.path_join(OAK + ".glb"))
	var is_pending := func() -> bool: return status.call() != ResourceLoader.THREAD_LOAD_INVALID_RESOURCE
	var was_pending := false
	while not was_pending and failures.is_empty():  # a load may begin and end within one frame
		var world := add_importing_tile()
		await until(func() -> bool: return is_pending.call() or world.get_child_count(true) > 0, "the request")
		was_pending = is_pending.call()
		world.free()
	check_equal(status.call(), ResourceLoader.THREAD_LOAD_INVALID_RESOURCE, "the loader's status")


func test_an_edit_moves_an_instance() -> void:
	var world := add_importing_tile(save_scene(Node3D.new(), "movable"))
	world.editable = true
	await settle(world)
	var spot := Transform3D(Basis(), world.get_tile_center(TILES[3]))
	var placement := world.add_placement(OAK + ".m2", spot)
	await settle(world)
	var added := world.get_children(true).filter(func(oak: Node3D) -> bool: return oak.position.is_equal_approx(spot.origin))
	world.move_placement(placement, spot.translated(Vector3.UP * 9))
	await settle(world)
	check(added.size() == 1 and is_equal_approx(added[0].position.y, 9), "the same node has moved")


func test_a_useless_scene_or_folder_leaves_the_model_in_place() -> void:
	var plain := add_importing_tile("")
	await settle(plain)
	for folder: String in [save_scene(Node2D.new(), "flat"), "res://nowhere"]:
		var world := add_importing_tile(folder)
		await settle(world)
		check_equal(world.get_child_count(true), 0, "instances")
		check_equal(world.get_stats().placements, plain.get_stats().placements, "placements")
