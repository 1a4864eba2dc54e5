## RoostModel and RoostAttachment, mostly on the generated figure of boxes.
extends "case.gd"

const FIGURE := "Character/Storm/Figure.m2"
const CAMPFIRE := "World/Storm/Common/Campfire36.m2"
const FUR := "World/Storm/Textures/Fur.blp"
const STONE := "World/Storm/Textures/Stone.blp"


## It moves only in `advance`.
func add_model(path: String = FIGURE, parent: Node = self) -> RoostModel:
	var model := RoostModel.new()
	model.model_path = path
	model.speed_scale = 0
	parent.add_child(model)
	return model


## The arguments of a signal's next emission.
func emission(source: Signal) -> Array:
	var emissions := record(source)
	await until(func() -> bool: return not emissions.is_empty(), source.get_name())
	return emissions[0] if emissions else [""]


func loaded_figure() -> RoostModel:
	var model := add_model(FIGURE, add_world(generated, ""))
	await emission(model.loaded)
	return model


## How far a limb has swung forward, in degrees.
func swing(model: RoostModel, key_bone: int) -> int:
	var down := -model.get_bone_transform(key_bone).basis.y
	return roundi(rad_to_deg(atan2(down.x, -down.y)))


func test_it_loads_through_any_world_of_the_scene() -> void:
	var model := add_model()
	await get_tree().process_frame
	check("RoostWorld" in model.get_problems()[0], "it asks for a world")
	check(not model.play_layer(RoostModel.ANIMATION_RUN) and model.get_playback().is_empty(), "nothing plays yet")
	model.animation = RoostModel.ANIMATION_RUN
	add_world(generated, "")
	await emission(model.loaded)
	check(model.is_loaded() and model.get_problems().is_empty(), "it is loaded")
	check_equal(model.get_animations(), PackedInt32Array([0, 1, 4, 5, 16]), "animations")
	check_equal(model.get_texture_types(), PackedInt32Array([1, 6]), "texture types")
	check_equal(model.get_attachment_points(), PackedInt32Array([1, 11]), "attachment points")
	check_equal(model.get_playback().animation, RoostModel.ANIMATION_RUN, "what plays")
	check(model.get_aabb().has_point(Vector3(0, 2, 0)), "it stands along Y")


func test_a_missing_model_fails_by_name_and_can_be_replaced() -> void:
	var model := await loaded_figure()
	model.model_path = "Creature/Nobody.m2"
	var message: String = (await emission(model.failed))[0]
	check("nobody.m2" in message.to_lower() and model.get_problems()[0] == message, message)
	check(not model.is_loaded() and model.get_animations().is_empty(), "nothing shows")
	model.model_path = CAMPFIRE
	model.advance(0)
	model.model_path = FIGURE
	await emission(model.loaded)
	check_equal(model.get_animations().size(), 5, "the last path wins")


func test_animations_cross_fade_stand_in_and_finish() -> void:
	var model := await loaded_figure()
	var events := record(model.animation_event)
	var ends := record(model.animation_finished)
	model.animation = RoostModel.ANIMATION_RUN
	model.advance(0.075)
	check_equal(swing(model, RoostModel.BONE_LEFT_ARM), 15, "half of the run's 30 degrees")
	model.animation = RoostModel.ANIMATION_RUN
	model.advance(0.075)
	check_equal(swing(model, RoostModel.BONE_LEFT_ARM), 60, "the run goes on")
	model.play(RoostModel.ANIMATION_ATTACK_TWO_HANDED)
	check_equal(model.get_playback().animation, RoostModel.ANIMATION_ATTACK_UNARMED, "the stand-in")
	model.speed_scale = 10
	await emission(model.animation_finished)
	model.advance(1)
	await get_tree().process_frame
	check_equal(events, [["$HIT", 0]], "events")
	check_equal(ends, [[RoostModel.ANIMATION_ATTACK_TWO_HANDED]], "ends")


func test_a_layer_plays_on_its_bones_with_its_weight() -> void:
	var model := await loaded_figure()
	var ends := record(model.layer_finished)
	model.play(RoostModel.ANIMATION_RUN)
	model.advance(0.25)
	check(model.play_layer(RoostModel.ANIMATION_ATTACK_UNARMED, RoostModel.BONE_RIGHT_ARM), "it plays")
	check(not model.play_layer(RoostModel.ANIMATION_WALK, RoostModel.BONE_JAW), "it has no jaw")
	model.advance(0.5)
	check_equal(swing(model, RoostModel.BONE_RIGHT_ARM), 90, "the right arm punches")
	check_equal(swing(model, RoostModel.BONE_LEFT_ARM), 60, "the left runs")
	model.set_layer_weight(RoostModel.BONE_RIGHT_ARM, 0.5)
	model.play_layer(RoostModel.ANIMATION_STAND, RoostModel.BONE_ALL, true, 1.0, 0.0)
	model.advance(0)
	check_equal(swing(model, RoostModel.BONE_RIGHT_ARM), 45, "half a punch, over the stand")
	model.advance(5)
	check(model.is_layer_playing(RoostModel.BONE_ALL) and not model.is_layer_playing(RoostModel.BONE_RIGHT_ARM), "one stays")
	model.stop_layer(RoostModel.BONE_ALL)
	model.advance(0.4)
	check_equal(swing(model, RoostModel.BONE_RIGHT_ARM), -60, "it only runs")
	await get_tree().process_frame
	check_equal(ends, [[RoostModel.BONE_RIGHT_ARM]], "ends")


func test_it_looks_aside_and_turns_a_bone() -> void:
	var model := await loaded_figure()
	model.look = Vector2(1, 0)
	model.advance(0)
	check(model.get_bone_transform(RoostModel.BONE_HEAD).basis.is_equal_approx(Basis(Vector3.UP, 1)), "the head")
	model.look = Vector2.ZERO
	for degrees: int in [40, 20, 0]:
		model.turn_bone(RoostModel.BONE_LEFT_ARM, Quaternion(Vector3.BACK, deg_to_rad(degrees)))
		model.advance(0)
		check_equal(swing(model, RoostModel.BONE_LEFT_ARM), degrees, "the arm")


func test_geosets_start_bare_and_follow_their_dictionary() -> void:
	var model := await loaded_figure()
	check_equal(model.get_shown_geosets(), PackedInt32Array([0, 2, 401]), "the default")
	check_equal(model.get_geoset_variants(RoostModel.GEOSET_HAIR), PackedInt32Array([2, 3]), "hair styles")
	model.geosets[RoostModel.GEOSET_HAIR] = RoostModel.NO_VARIANT
	model.geosets[RoostModel.GEOSET_CAPE] = 2
	model.advance(0)
	check_equal(model.get_shown_geosets(), PackedInt32Array([0, 401, 1502]), "bald, with a cape")
	model.geosets = {RoostModel.GEOSET_GLOVES: 2, "hat": 1}
	model.advance(0)
	check_error("geosets")
	check_equal(model.get_shown_geosets(), PackedInt32Array([0, 2, 402]), "with a gauntlet")


func test_textures_are_held_only_while_they_are_used() -> void:
	var world := add_world(generated, "")
	world.cache_mb = 0
	var model := add_model()
	model.textures = {RoostModel.TEXTURE_BODY: FUR, RoostModel.TEXTURE_HAIR: STONE}
	await emission(model.loaded)
	check_equal(world.get_stats().textures, 2, "textures when it first shows")
	model.textures[RoostModel.TEXTURE_HAIR] = PlaceholderTexture2D.new()
	await settle(world)
	check_equal(world.get_stats().textures, 1, "textures beside one of Godot's")
	model.textures = {RoostModel.TEXTURE_BODY: "none.blp", RoostModel.TEXTURE_HAIR: 7}
	await settle(world)
	await until(model.is_loaded, "the missing texture")
	check_error("textures")
	model.free()
	await settle(world)
	check_equal(world.get_stats().textures, 1, "textures, of which one is remembered as missing")
	check_equal(world.get_stats().models + world.get_stats().rendering_rids, 0, "what else is left")


func test_a_picture_shows_the_chosen_textures_and_geosets() -> void:
	is_skipped = DisplayServer.get_name() == "headless"
	if is_skipped:
		return
	var camera := Camera3D.new()
	add_child(camera)
	camera.set_orthogonal(2.5, 0.1, 10)
	camera.look_at_from_position(Vector3(5, 1.1, 0), Vector3(0, 1.1, 0))
	camera.add_child(DirectionalLight3D.new())
	var model := await loaded_figure()
	var is_seen := func(color: Color, height: float) -> bool:
		var pixel := get_viewport().get_texture().get_image().get_pixelv(camera.unproject_position(Vector3.UP * height))
		return Vector3(pixel.r, pixel.g, pixel.b).normalized().dot(Vector3(color.r, color.g, color.b)) > 0.95
	for type: int in [RoostModel.TEXTURE_BODY, RoostModel.TEXTURE_HAIR]:
		var image := Image.create(4, 4, false, Image.FORMAT_RGBA8)
		image.fill(Color.GREEN if type == RoostModel.TEXTURE_BODY else Color.RED)
		model.textures[type] = ImageTexture.create_from_image(image)
	await until(is_seen.bind(Color.GREEN, 1.3), "a green chest")
	check(is_seen.call(Color.RED, 1.97) and not is_seen.call(Color.RED, 2.1), "flat red hair")
	model.geosets[RoostModel.GEOSET_HAIR] = 3
	await until(is_seen.bind(Color.RED, 2.1), "a crest")
	model.position.y = -0.8
	await until(is_seen.bind(Color.RED, 1.3), "the crest, where the chest was")


func test_an_attachment_follows_its_point_and_hides_without_it() -> void:
	var model := await loaded_figure()
	var hand := RoostAttachment.new()
	model.add_child(hand)
	model.position = Vector3(10, 0, 0)
	model.play(RoostModel.ANIMATION_ATTACK_UNARMED)
	model.advance(0.5)
	check(hand.visible and hand.global_position.distance_to(Vector3(10.5, 1.5, 0.35)) < 0.001, str(hand.global_position))
	await emission(add_model(CAMPFIRE, hand).loaded)
	hand.point = RoostAttachment.SHIELD
	model.advance(0)
	check(not hand.visible, "it has no place for a shield")


func test_effects_run_while_they_are_shown() -> void:
	add_child(Camera3D.new())
	var world := add_world(generated, "")
	var fire := add_model(CAMPFIRE)
	fire.speed_scale = 1
	for property: String in ["show_effects", "visible"]:
		await until(func() -> bool: return world.get_stats().particles > 0, "particles")
		fire.set(property, false)
		fire.advance(0.1)
		check_equal(world.get_stats().particles, 0, "particles without " + property)
		fire.set(property, true)


func test_it_outlasts_its_world_at_any_moment() -> void:
	var model := add_model()
	model.textures[RoostModel.TEXTURE_BODY] = FUR
	for frames in 6:
		var brief := add_world(generated, "")
		var other := add_model()
		for frame in frames:
			await get_tree().process_frame
		other.free()
		brief.free()
		check(not model.is_loaded(), "it has let go")
	var world := add_world(generated, "")
	await emission(model.loaded)
	world.content = RoostWorld.CONTENT_MODELS
	await emission(model.loaded)
	var loads := record(model.loaded)
	model.reparent(world)
	model.cast_shadows = false
	await settle(world)
	check(model.is_loaded() and loads.is_empty(), "neither a new parent nor shadows load it again")


func test_a_reload_replaces_the_model() -> void:
	var folder := ProjectSettings.globalize_path("user://figure")
	var install := func(source: String) -> void:
		DirAccess.make_dir_recursive_absolute(folder)
		for ending: String in [".m2", "00.skin"]:
			DirAccess.copy_absolute(generated.path_join(source.get_basename() + ending), folder.path_join("a" + ending))
	install.call(CAMPFIRE)
	var world := add_world(folder, "")
	var model := add_model("a.m2")
	await emission(model.loaded)
	install.call(FIGURE)
	world.reload("a.m2")
	await until(func() -> bool: return model.get_animations().size() == 5, "the figure")


func test_a_saved_scene_keeps_its_properties() -> void:
	var model := RoostModel.new()
	model.model_path = FIGURE
	model.animation = RoostModel.ANIMATION_WALK
	model.geosets[RoostModel.GEOSET_HAIR] = 3
	var scene := PackedScene.new()
	scene.pack(model)
	model.free()
	var copies: Array[RoostModel] = [scene.instantiate(), scene.instantiate()]
	copies[1].geosets[RoostModel.GEOSET_HAIR] = 2
	for copy in copies:
		add_child(copy)
	add_world(generated, "")
	await emission(copies[0].loaded)
	check(3 in copies[0].get_shown_geosets() and copies[0].get_playback().animation == RoostModel.ANIMATION_WALK, "the copy")


func test_the_goblin_attacks_above_the_waist_while_it_runs() -> void:
	if skip_without_corpus():
		return
	add_world(corpus.path_join("wotlk"), "")
	var goblins: Array[RoostModel] = [add_model("GoblinMale.M2"), add_model("GoblinMale.M2")]
	for goblin in goblins:
		await until(goblin.is_loaded, "the goblin")
		goblin.play(RoostModel.ANIMATION_RUN)
	check(goblins[1].play_layer(RoostModel.ANIMATION_ATTACK_ONE_HANDED), "it attacks")
	for goblin in goblins:
		goblin.advance(0.4)
	var gap := func(bone: int) -> float:
		return goblins[0].get_bone_transform(bone).basis.get_rotation_quaternion().angle_to(
				goblins[1].get_bone_transform(bone).basis.get_rotation_quaternion())
	check(gap.call(RoostModel.BONE_WAIST) < 0.01 and gap.call(RoostModel.BONE_RIGHT_ARM) > 0.5, "only the arms differ")
