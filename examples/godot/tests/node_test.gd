## Properties, signals, warnings and monitors.
extends "case.gd"


func property(world: RoostWorld, title: String) -> Dictionary:
	for each in world.get_property_list():
		if each.name == title:
			return each
	return {}


func test_every_setting_is_a_property_but_those_that_godot_fixes() -> void:
	var world := add_world(generated, "")
	var settings: Dictionary = roost(["storm", "--json", "--mode", "roost", "--data", generated, "--map", "storm",
			"--tile", "32,32"]).runs[0].settings
	check(settings.size() > 30, "storm lists the settings")
	for setting: String in settings:
		check_equal(property(world, setting).is_empty(), setting in ["up_axis", "winding", "complete_mips"], setting)
	check_equal(property(world, "static_batch_limit").hint_string, "1,4096,1", "a range")
	check_equal(property(world, "budget_ms").hint_string, "-1,10000,0.01", "a range with off")
	check_equal(property(world, "worker_priority").hint_string, "low,normal,auto", "a choice")


func test_settings_keep_good_values_and_refuse_bad_ones() -> void:
	var world := add_world(generated, "")
	var values := {"budget_ms": 0.25, "workers": 3, "texture_mb": -1, "cast_shadows": false, "animate": "é,*",
			"worker_priority": "low", "unload_radius": 7.0}
	for setting: String in values:
		world.set(setting, values[setting])
		check_equal(world.get(setting), values[setting], setting)
	world.memory_mb = 0
	check_error("memory_mb")
	check_equal(world.memory_mb, 512, "memory_mb")
	check_equal(world.set_setting("budget-ms", "off"), "", "from text")
	check_equal(world.budget_ms, -1.0, "budget_ms")
	check("up_axis" in world.set_setting("up_axis", "z"), "the axes stay Godot's")


func test_settings_that_clash_give_a_warning_until_they_agree() -> void:
	var world := add_world(generated, "")
	await settle(world)
	world.unload_radius = 1
	await settle(world)
	check("unload_radius" in "".join(world.get_problems()), "a warning names the setting")
	world.load_radius = 1
	await settle(world)
	check_equal(world.get_problems(), PackedStringArray(), "warnings")


func test_a_wrong_path_gives_a_warning_that_names_it() -> void:
	var world := add_world("/no/such/földer")
	var failed := record(world.failed)
	await settle(world)
	check_equal(world.get_problems().size(), 1, "warnings")
	check("/no/such/földer" in world.get_problems()[0], "the warning names the path")
	check(not failed.is_empty() and "/no/such/földer" in failed[0][1], "so does a signal")
	world.data_paths = [generated]
	world.map = ""
	await settle(world)
	check_equal(world.get_problems(), PackedStringArray(), "warnings")
	check_equal(property(world, "map").hint_string, "storm", "the maps on offer")


func test_signals_follow_the_camera() -> void:
	var world := add_world()
	var camera := Camera3D.new()
	add_child(camera)
	world.camera = camera
	world.load_radius = 0
	world.unload_radius = 0
	camera.position = world.get_tile_center(TILES[3])
	check_equal(world.get_tile_at(camera.position), TILES[3], "the camera's tile")
	var loaded := record(world.tile_loaded)
	var unloaded := record(world.tile_unloaded)
	var progress := record(world.progress_changed)
	var settled := record(world.settled)
	var failed := record(world.failed)
	await settle(world)
	check_equal(loaded, [[TILES[3]]], "tile_loaded")
	check_equal(progress.back(), [1.0], "the last progress")
	check_equal(settled.size(), 1, "settled")
	check(failed.size() == 1 and "lostmenhir" in failed[0][0], "the tile's one missing model is named")

	camera.position = world.get_tile_center(TILES[1])
	await settle(world)
	check_equal(loaded, [[TILES[3]], [TILES[1]]], "tile_loaded")
	check_equal(unloaded, [[TILES[3]]], "tile_unloaded")

	world.pin_tile(TILES[1])
	camera.free()
	world.follow_camera = false
	await settle(world)
	check_equal([loaded.size(), unloaded.size()], [2, 1], "signals of a tile that a pin took over")
	world.unpin_tile(TILES[1])
	await settle(world)
	check_equal(unloaded.back(), [TILES[1]], "tile_unloaded")


func test_monitors_sum_the_worlds() -> void:
	var first := add_tile(TILES[0])
	var second := add_tile(TILES[3])
	await settle(first)
	await settle(second)
	check_equal(Performance.get_custom_monitor("Roost/tiles"), 2, "tiles")
	check_equal(Performance.get_custom_monitor("Roost/placements"),
			first.get_counts().placements.materialized + second.get_counts().placements.materialized, "placements")
	check(Performance.get_custom_monitor("Roost/memory") > first.get_stats().memory, "memory")
