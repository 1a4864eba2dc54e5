## The flags that run.sh hands on, each as --NAME=VALUE.
extends RefCounted

var data_paths := PackedStringArray()
var map := ""
var tiles: Array[Vector2i] = []
var camera := PackedFloat64Array()
var screenshot := ""
var prints_json := false


## Gives settings straight to the world. Returns what is wrong, or "".
func parse(arguments: PackedStringArray, world: RoostWorld) -> String:
	for argument in arguments:
		var flag := argument.get_slice("=", 0)
		var value := argument.substr(flag.length() + 1)
		var parts := Array(value.split(","))
		match flag:
			"--data":
				data_paths.append(value)
			"--map":
				map = value
			"--screenshot":
				screenshot = value
			"--json":
				prints_json = true
			"--tile":
				if parts.size() != 2 or not parts.all(func(part: String) -> bool: return part.is_valid_int()):
					return '--tile: "%s" is not COL,ROW' % value
				tiles.append(Vector2i(int(parts[0]), int(parts[1])))
			"--camera":
				if parts.size() != 5 or not parts.all(func(part: String) -> bool: return part.is_valid_float()):
					return '--camera: "%s" is not X,Y,Z,HEADING,PITCH' % value
				camera = value.split_floats(",")
			_:
				var mistake := world.set_setting(flag.trim_prefix("--"), value)
				if mistake:
					return "%s: %s" % [flag, mistake.substr(mistake.find(": ") + 2)]
	return ""
