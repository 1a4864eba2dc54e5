## Heights, rays and collision.
extends "case.gd"


func physics_hit(from: Vector3, to: Vector3) -> Dictionary:
	return get_world_3d().direct_space_state.intersect_ray(PhysicsRayQueryParameters3D.create(from, to))


## A point on a model or a building.
func find_object(world: RoostWorld) -> Vector3:
	for i in 100000:
		var top := Vector3(cos(i), 0, sin(i)) * sqrt(i) * 1.3 + Vector3.UP * 1000
		var hit := world.intersect_ray(top, top + Vector3.DOWN * 2000)
		if hit and hit.placement:
			return hit.position
	return Vector3.ZERO


func test_the_start_is_on_the_ground_wherever_the_node_is() -> void:
	var world := add_world()
	world.content = RoostWorld.CONTENT_TERRAIN
	check(is_nan(world.get_ground_height(Vector3.ZERO)), "no ground before a tile has loaded")
	await settle(world)
	var start := world.get_start_position()
	check(absf(world.get_ground_height(start) - start.y) < 0.01, "the start is on the ground")
	world.rotation.y = 1
	world.center_on_start()
	check(world.get_start_position().length() < 0.01, "the start is at the origin")
	check(absf(world.get_ground_height(Vector3.ZERO)) < 0.01, "and so is the ground")
	var hit := world.intersect_ray(Vector3.UP * 50, Vector3.DOWN * 50)
	check(hit.position.length() < 0.01 and hit.normal.y > 0.5 and hit.placement == 0, "a ray finds it")
	check(is_nan(world.get_ground_height(Vector3(5000, 0, 0))), "no ground off the map")


func test_physics_sees_what_roost_sees() -> void:
	var world := add_world()
	world.collision_radius = 64
	await settle(world)
	world.camera = Camera3D.new()
	add_child(world.camera)
	world.camera.position = find_object(world)
	await settle(world)
	world.position = -world.camera.position # the bodies that there are must move along
	world.camera.position = Vector3.ZERO
	await settle(world)
	await get_tree().physics_frame
	await get_tree().physics_frame
	var on_objects := 0
	for i in 900:
		@warning_ignore("integer_division")
		var top := Vector3((i % 30 - 15) * 4.01 + 0.1, 300, (i / 30 - 15) * 4.03 + 0.1)
		var expected := world.intersect_ray(top, top + Vector3.DOWN * 600)
		var hit := physics_hit(top, top + Vector3.DOWN * 600)
		check_equal(hit.is_empty(), expected.is_empty(), "a miss at %s" % top)
		if hit and expected:
			check(hit.position.distance_to(expected.position) < 0.05 and hit.collider == world, "the hit at %s" % top)
			on_objects += 1 if expected.placement else 0
	check(on_objects > 0, "some rays met models or buildings")
	check(physics_hit(Vector3(200, 300, 0), Vector3(200, -300, 0)).is_empty(), "nothing is solid far away")
	world.collision_radius = 0
	await settle(world)
	check_equal(world.get_stats().collision_triangles, 0, "triangles without a radius")


func test_a_character_walks_past_the_first_collision() -> void:
	var world := add_world()
	world.content = RoostWorld.CONTENT_TERRAIN
	world.collision_radius = 16
	var body := CharacterBody3D.new()
	var shape := CollisionShape3D.new()
	shape.shape = CapsuleShape3D.new()
	world.camera = Camera3D.new()
	body.add_child(shape)
	body.add_child(world.camera)
	body.floor_max_angle = 1.4
	body.floor_snap_length = 2
	add_child(body)
	await world.map_loaded
	var start := world.get_start_position()
	body.position = start + Vector3.UP * 2
	while body.position.x < start.x + 80 and body.position.y > start.y - 500 and not body.is_on_wall():
		await get_tree().physics_frame
		await until(func() -> bool: return world.has_collision_at(body.position + Vector3.RIGHT * 3), "collision")
		body.velocity = Vector3(60 if body.is_on_floor() else 0, -30, 0)
		body.move_and_slide()
	check(body.position.x >= start.x + 80, "it walked all the way")
	check(absf(body.position.y - 1 - world.get_ground_height(body.position)) < 1, "it stands on the ground")
