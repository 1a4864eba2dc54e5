## Flies, or walks on the world's collision. Its position is that of its eyes.
extends CharacterBody3D

const EYE_HEIGHT := 1.8
const FLYING_SPEED := 60.0
const WALKING_SPEED := 7.0
const JUMP_SPEED := 8.0
const GRAVITY := 19.3

@export var world: RoostWorld

var is_walking := false:
	set(value):
		is_walking = value
		velocity = Vector3.ZERO
		world.collision_radius = 48 if value else 0

@onready var camera: Camera3D = $Camera


## In degrees. Heading 0 is north, which is +X, and 90 is west.
func turn_to(heading: float, pitch: float) -> void:
	camera.rotation_degrees = Vector3(pitch, heading - 90, 0)


func _unhandled_input(event: InputEvent) -> void:
	if event is InputEventMouseMotion and event.button_mask:
		camera.rotation.y -= event.relative.x * 0.004
		camera.rotation.x = clampf(camera.rotation.x - event.relative.y * 0.004, -1.55, 1.55)


func _process(delta: float) -> void:
	if not is_walking:
		position += (camera.basis * wish() + Vector3.UP * axis(KEY_C, KEY_SPACE)) * FLYING_SPEED * haste() * delta


func _physics_process(delta: float) -> void:
	if not is_walking or not world.has_collision_at(global_position):
		return
	var stride := wish().rotated(Vector3.UP, camera.rotation.y) * WALKING_SPEED * haste()
	var jumps := is_on_floor() and Input.is_physical_key_pressed(KEY_SPACE)
	velocity = Vector3(stride.x, JUMP_SPEED if jumps else velocity.y - GRAVITY * delta, stride.z)
	move_and_slide()


func wish() -> Vector3:
	return Vector3(axis(KEY_A, KEY_D), 0, axis(KEY_W, KEY_S)).limit_length()


func haste() -> float:
	return 5 if Input.is_physical_key_pressed(KEY_SHIFT) else 1


func axis(back: Key, forth: Key) -> float:
	return float(Input.is_physical_key_pressed(forth)) - float(Input.is_physical_key_pressed(back))
