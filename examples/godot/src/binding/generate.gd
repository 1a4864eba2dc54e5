## Turns extension_api.json, in the folder that is its argument, into one C header for each class of the engine.
## binding.h gives the rules that the functions follow.
extends SceneTree

## Godot's types that C has by value, as in types.h.
const VALUES: Array[String] = [
	"Vector2", "Vector2i", "Vector3", "Vector4", "Quaternion", "AABB", "Basis", "Transform3D", "Projection",
	"Color", "RID", "Variant", "Array", "Dictionary", "Callable", "PackedByteArray", "PackedInt32Array",
	"PackedInt64Array", "PackedFloat32Array", "PackedStringArray", "PackedVector2Array", "PackedVector3Array",
	"PackedColorArray", "PackedVector4Array"]
const TEXTS: Dictionary[String, String] = {
	"String": "GD_STRING", "StringName": "GD_STRING_NAME", "NodePath": "GD_NODE_PATH"}

var c_types: Dictionary[String, String] = {"bool": "bool ", "int": "int64_t ", "float": "double "}


func _init() -> void:
	var folder: String = OS.get_cmdline_user_args()[0]
	var api: Dictionary = JSON.parse_string(FileAccess.get_file_as_string(folder + "/extension_api.json"))
	var singletons: Array = api.singletons.map(func(singleton: Dictionary) -> String: return singleton.type)
	for type in VALUES:
		c_types[type] = "gd_%s " % snake(type)
	for type in TEXTS:
		c_types[type] = "char *"
	for type: Dictionary in api.classes:
		c_types[type.name] = "gd_object *"

	DirAccess.make_dir_absolute(folder + "/godot")
	for type: Dictionary in api.classes:
		var lines := constants(type.name + "_", type)
		if type.is_instantiable and type.name not in singletons:
			lines.append('static inline gd_object *gd_%s_new(void) { return gd_construct("%s", %s); }'
					% [type.name, type.name, type.is_refcounted])
		for method: Dictionary in type.get("methods", []):
			lines.append(wrapper(type.name, method, type.name in singletons, false))
		save(folder, type.name, lines)
	for type: Dictionary in api.builtin_classes:
		if type.name in VALUES:
			var lines := PackedStringArray()
			for method: Dictionary in type.get("methods", []):
				lines.append(wrapper(type.name, method, false, true))
			save(folder, type.name, lines)
	var globals := constants("", {"enums": api.global_enums})
	for utility: Dictionary in api.utility_functions:
		globals.append("#define GD_HASH_%s %d" % [utility.name, utility.hash])
	save(folder, "GlobalScope", globals)
	quit()


func snake(type: String) -> String:
	return type.to_snake_case().replace("_2", "2").replace("_3", "3").replace("_4", "4").replace("_64", "64")


func plain(type: String) -> String:
	if type.begins_with("enum::") or type.begins_with("bitfield::"):
		return "int"
	if type.begins_with("typeddictionary::"):
		return "Dictionary"
	return "Array" if type.begins_with("typedarray::") else type


func constants(prefix: String, type: Dictionary) -> PackedStringArray:
	var lines := PackedStringArray()
	var all: Array = type.get("constants", [])
	for group: Dictionary in type.get("enums", []):
		all = all + group.values
	for constant: Dictionary in all:
		lines.append("#define GD_%s%s (%d)" % [prefix, constant.name, constant.value])
	return lines


## The C function for a method, or "" if C lacks one of its types.
func wrapper(owner: String, method: Dictionary, is_singleton: bool, is_builtin: bool) -> String:
	var result := plain(method.get("return_type", method.get("return_value", {}).get("type", "")))
	if method.is_vararg or method.get("is_virtual", false) or (result and result not in c_types):
		return ""
	var has_self: bool = not is_singleton and not method.is_static
	var parameters := PackedStringArray()
	if has_self:
		parameters.append(("const " if is_builtin and method.is_const else "") + c_types[owner]
				+ ("*self" if is_builtin else "self"))
	var pointers := PackedStringArray()
	var before := ""
	var after := ""
	for argument: Dictionary in method.get("arguments", []):
		var type := plain(argument.type)
		var name: String = "p_" + argument.name
		if type not in c_types:
			return ""
		if type in TEXTS:
			parameters.append("const char *" + name)
			before += " gd_text t%s = gd_text_new(%s, %s);" % [name, TEXTS[type], name]
			after += " gd_destroy(%s, &t%s);" % [TEXTS[type], name]
			pointers.append("&t" + name)
		else:
			parameters.append(c_types[type] + name)
			pointers.append("&" + name)
			if type == "Variant":
				after += " gd_free(&%s);" % name
	if result in TEXTS:
		before += " gd_text result = {0};"
		after += " return gd_text_take(%s, result);" % TEXTS[result]
	elif result:
		before += " %sresult = {0};" % c_types[result]
		after += " return result;"
	pointers.append("NULL")
	return ('static inline %sgd_%s_%s(%s) { static gd_engine_method method = {"%s", "%s", %d, %s, %s, NULL, NULL};'
			+ "%s const void *arguments[] = {%s}; gd_invoke(&method, %s, arguments, %d, %s);%s }") % [
			c_types[result] if result else "void ", owner, method.name,
			", ".join(parameters) if parameters else "void", owner, method.name, method.hash,
			"GD_" + snake(owner).to_upper() if is_builtin else "GD_OBJECT", is_singleton,
			before, ", ".join(pointers), "(void *)self" if has_self else "NULL", pointers.size() - 1,
			"&result" if result else "NULL", after]


func save(folder: String, name: String, lines: PackedStringArray) -> void:
	var file := FileAccess.open("%s/godot/%s.h" % [folder, name], FileAccess.WRITE)
	file.store_string('/* Written by generate.gd. */\n#pragma once\n#include "binding/binding.h"\n')
	file.store_line("\n".join(lines))
