## Writes the GLB scene that imports_test.gd needs, for the editor to import: a box that rises by a yard in each play of
## its two-second Stand.
extends SceneTree

const PATH := "res://tests/scenes/World/Storm/Common/Oak02.glb"


func rise(yards: float) -> Animation:
	var animation := Animation.new()
	animation.length = 2
	var track := animation.add_track(Animation.TYPE_POSITION_3D)
	animation.track_set_path(track, "Crown")
	animation.position_track_insert_key(track, 0, Vector3.ZERO)
	animation.position_track_insert_key(track, 2, Vector3.UP * yards)
	return animation


func _init() -> void:
	var oak := Node3D.new()
	var crown := MeshInstance3D.new()
	crown.name = "Crown"
	crown.mesh = BoxMesh.new()
	var library := AnimationLibrary.new()
	library.add_animation("Death", rise(-1))
	library.add_animation("Stand (ID 0 variation 0)", rise(1))
	var player := AnimationPlayer.new()
	player.add_animation_library("", library)
	for child: Node in [crown, player]:
		oak.add_child(child)
		child.owner = oak

	var document := GLTFDocument.new()
	var state := GLTFState.new()
	DirAccess.make_dir_recursive_absolute(PATH.get_base_dir())
	var is_written := document.append_from_scene(oak, state) == OK and document.write_to_filesystem(state, PATH) == OK
	oak.free()
	quit(0 if is_written else 1)
