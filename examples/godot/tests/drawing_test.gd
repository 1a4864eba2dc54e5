## What reaches the picture. These need a real renderer, and show only a few things so that it has little to do.
extends "case.gd"

const OAK := "World/Storm/Common/Oak02.m2"
const ROOST := "World/Storm/Common/GryphonRoost60.m2"
const CAMPFIRE := "World/Storm/Common/Campfire36.m2"
const INN := "World/wmo/Storm/Inn.wmo"
const SIDE := 128
const TILE_YARDS := 1600.0 / 3

var viewport := SubViewport.new()
var camera := Camera3D.new()
var world: RoostWorld
## High above the map, where nothing else is in sight.
var stage: Vector3


## False without a renderer. The camera looks north at the stage, and sees so many yards round it.
func set_stage(yards: float, content: int) -> bool:
	add_child(viewport)
	viewport.add_child(camera)
	is_skipped = DisplayServer.get_name() == "headless"
	if is_skipped:
		return false
	viewport.size = Vector2i(SIDE, SIDE)
	viewport.render_target_update_mode = SubViewport.UPDATE_DISABLED
	camera.environment = Environment.new()
	camera.environment.background_mode = Environment.BG_COLOR
	camera.environment.ambient_light_source = Environment.AMBIENT_SOURCE_COLOR
	camera.environment.ambient_light_color = Color.WHITE
	world = add_tile()
	world.camera = camera
	world.content = content
	world.editable = true
	world.budget_ms = -1
	stage = world.get_tile_center(TILES[3]) + Vector3.UP * 2000
	camera.set_orthogonal(2 * yards, 0.1, 4 * yards)
	camera.look_at_from_position(stage + Vector3.LEFT * 2 * yards, stage)
	return true


func place(path: String, east: float) -> int:
	return world.add_placement(path, Transform3D(Basis(), stage + Vector3.BACK * east))


func picture() -> Image:
	await settle(world)
	viewport.render_target_update_mode = SubViewport.UPDATE_ONCE
	await RenderingServer.frame_post_draw
	return viewport.get_texture().get_image()


func half(image: Image, is_east: bool) -> Image:
	@warning_ignore("integer_division")
	return image.get_region(Rect2i(SIDE / 2 if is_east else 0, 0, SIDE / 2, SIDE))


func count(image: Image, counts: Callable) -> int:
	var total := 0
	for y in image.get_height():
		for x in image.get_width():
			total += 1 if counts.call(image.get_pixel(x, y)) else 0
	return total


func drawn(image: Image) -> int:
	return count(image, func(color: Color) -> bool: return color.v > 0.05)


func green(image: Image) -> int:
	return count(image, func(color: Color) -> bool: return color.g > 1.2 * maxf(color.r, color.b))


## The pixels that differ clearly.
func changed(one: Image, other: Image) -> int:
	var total := 0
	for y in one.get_height():
		for x in one.get_width():
			total += 1 if absf(one.get_pixel(x, y).v - other.get_pixel(x, y).v) > 0.15 else 0
	return total


func test_terrain_and_water_follow_the_node() -> void:
	if not set_stage(TILE_YARDS / 2, RoostWorld.CONTENT_TERRAIN | RoostWorld.CONTENT_WATER):
		return
	camera.look_at_from_position(stage + Vector3.DOWN * 1500, stage + Vector3.DOWN * 2000, Vector3.RIGHT)
	var whole := await picture()
	check(drawn(whole) > 0.98 * SIDE * SIDE and green(whole) > 0.3 * SIDE * SIDE, "grass fills the picture")
	check(count(whole, func(color: Color) -> bool: return color.b > 1.5 * color.r) > 100, "there is water")
	world.position.z = TILE_YARDS / 2
	var moved := await picture()
	check_equal(drawn(half(moved, false)), 0, "what is left behind")
	check(changed(half(whole, false), half(moved, true)) < 100, "the west half is now in the east")
	world.hide()
	check_equal(drawn(await picture()), 0, "what a hidden world draws")


func test_a_batch_and_a_building_move_in_place() -> void:
	if not set_stage(60, RoostWorld.CONTENT_MODELS | RoostWorld.CONTENT_BUILDINGS):
		return
	var placements: Array[int] = [place(OAK, -35), place(OAK, -25), place(INN, -30)]
	var before := await picture()
	check(green(half(before, false)) > 20 and drawn(before) > green(before) + 50, "leaves and walls")
	check_equal(drawn(half(before, true)), 0, "what is in the east")
	for placement in placements:
		world.move_placement(placement, world.find_placement(placement).transform.translated(Vector3.BACK * 60))
	var after := await picture()
	check_equal(drawn(half(after, false)), 0, "what is left behind")
	check(changed(half(before, false), half(after, true)) < 20, "all is now in the east")


func test_rooms_have_their_baked_light_in_the_dark() -> void:
	if not set_stage(10, RoostWorld.CONTENT_BUILDINGS):
		return
	place(INN, 0)
	camera.environment.ambient_light_color = Color.BLACK
	camera.look_at_from_position(stage + Vector3.UP * 2, stage, Vector3.RIGHT)
	check(count(await picture(), func(color: Color) -> bool: return color.g > 0.05) > 1000, "the floor is lit")


func test_a_batch_ends_at_its_range() -> void:
	if not set_stage(60, RoostWorld.CONTENT_MODELS):
		return
	world.visibility_end = 100
	place(OAK, -5)
	place(OAK, 5)
	camera.position = stage + Vector3.LEFT * 98
	check(drawn(await picture()) > 20, "trees within the range")
	camera.position = stage + Vector3.LEFT * 150
	check_equal(drawn(await picture()), 0, "what is drawn beyond it")


func test_instances_move_out_of_step() -> void:
	if not set_stage(16, RoostWorld.CONTENT_MODELS):
		return
	place(ROOST, -8)
	place(ROOST, 8)
	var before := await picture()
	check(changed(half(before, false), half(before, true)) > 10, "the two differ")
	await get_tree().create_timer(0.4).timeout
	var after := await picture()
	for is_east: bool in [false, true]:
		check(changed(half(before, is_east), half(after, is_east)) > 10, "each has moved")


func test_a_fire_burns_only_near_the_camera() -> void:
	if not set_stage(3, RoostWorld.CONTENT_MODELS):
		return
	place(CAMPFIRE, 0)
	var cold := await picture()
	world.content |= RoostWorld.CONTENT_EFFECTS
	check(drawn(await picture()) > drawn(cold) + 100, "flames and smoke")
	var stats := world.get_stats()
	check(stats.particles > 0, "they are counted")
	camera.position += Vector3.LEFT * 500
	await settle(world)
	check(world.get_stats().particles == 0 and world.get_stats().rendering_rids < stats.rendering_rids,
			"they are freed")
