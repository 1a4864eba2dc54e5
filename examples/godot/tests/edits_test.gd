## Edits and reloads.
extends "case.gd"

const INN := "World/wmo/Storm/Inn.wmo"
const TABLE := "World/wmo/Storm/Table.m2"


func add_editable() -> RoostWorld:
	var world := add_tile()
	world.editable = true
	return world


## What a ray from the sky meets, looking round a point until that is a placement.
func placement_near(world: RoostWorld, point: Vector3) -> int:
	for i in 400:
		var top := point + Vector3(cos(i), 0, sin(i)) * i * 0.02 + Vector3.UP * 100
		var hit := world.intersect_ray(top, top + Vector3.DOWN * 150)
		if hit and hit.placement:
			return hit.placement
	return 0


func test_adding_moving_and_removing() -> void:
	var world := add_editable()
	await settle(world)
	var before := world.get_counts()
	var here := world.get_tile_center(TILES[3]) + Vector3.UP * 2000
	var there := here + Vector3(100, 0, 0)
	var inn := world.add_placement(INN, Transform3D(Basis(), here))
	await settle(world)
	check_equal(world.get_counts().buildings.materialized, before.buildings.materialized + 1, "buildings")
	check_equal(placement_near(world, here), inn, "what a ray meets")
	check_equal(world.move_placement(inn, Transform3D(Basis(), there)), OK, "a move")
	await settle(world)
	check_equal([placement_near(world, here), placement_near(world, there)], [0, inn], "what rays meet")
	check_equal(world.find_placement(inn).transform.origin, there, "its position")
	check_equal(world.remove_placement(inn), OK, "a removal")
	await settle(world)
	check_equal(world.get_counts(), before, "counts")


func test_edits_are_saved_and_outlive_the_streamer() -> void:
	var world := add_editable()
	await settle(world)
	var listed: int = world.get_counts().placements.materialized
	world.add_placement(TABLE, Transform3D(Basis(), world.get_tile_center(TILES[3])))
	world.workers = 2
	await settle(world)
	check_equal(world.get_counts().placements.materialized, listed + 1, "placements after a new start")

	var other := add_editable()
	check_equal(other.apply_edits(str_to_var(var_to_str(world.get_edits()))), OK, "applying")
	await settle(other)
	check_equal(other.get_counts(), world.get_counts(), "counts")
	other.revert_edits()
	await settle(other)
	check_equal(other.get_counts().placements.materialized, listed, "placements without edits")


func test_wrong_edits_say_why() -> void:
	var world := add_tile()
	check_equal(world.add_placement(TABLE, Transform3D()), 0, "an addition")
	check_error("editable")
	world.editable = true
	await settle(world)
	check_equal(world.move_placement(1 << 56 | 123456789, Transform3D()), ERR_DOES_NOT_EXIST, "a move")
	check_error("123456789")
	check_equal(world.apply_edits([7]), ERR_INVALID_PARAMETER, "applying")
	check_error("action")


func test_reload_finds_a_model_that_was_missing() -> void:
	var mods := DirAccess.create_temp("roost")
	var world := add_tile()
	world.data_paths = [generated, mods.get_current_dir()]
	var failed := record(world.failed)
	var reloaded := record(world.reloaded)
	await settle(world)
	check_equal(world.get_counts().placements.missing, 1, "missing")
	var path: String = failed[0][0]
	var copy := mods.get_current_dir().path_join(path.get_basename())
	mods.make_dir_recursive(path.get_base_dir())
	for ending: String in [".m2", "00.skin"]:
		check_equal(DirAccess.copy_absolute(generated.path_join(TABLE.get_basename() + ending), copy + ending), OK, "a copy")
	check_equal(world.reload(path), OK, "reload")
	await settle(world)
	check_equal(world.get_counts().placements.missing, 0, "missing")
	check([path] in reloaded, "a signal names it")
