extends SceneTree


func _init() -> void:
	quit(0 if ClassDB.class_exists("RoostWorld") else 1)
