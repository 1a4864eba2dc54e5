## Runs the test_ methods of every *_test.gd beside it, or with an argument those whose names contain it.
## .ci/godot sets the variables that they need.
extends SceneTree

const Case := preload("case.gd")


## Keeps the errors that anything reports: the engine, the add-on or a script.
class Errors extends Logger:
	var texts: Array[String] = []
	var mutex := Mutex.new()

	func _log_error(_function: String, _file: String, _line: int, code: String, rationale: String,
			_notifies_editor: bool, type: int, _backtraces: Array[ScriptBacktrace]) -> void:
		if type != ERROR_TYPE_WARNING:
			mutex.lock()
			texts.append(code + rationale)
			mutex.unlock()


var errors := Errors.new()


func _initialize() -> void:
	OS.add_logger(errors)
	await process_frame
	var filter := "".join(OS.get_cmdline_user_args())
	var ran := 0
	var failed := 0
	for file in DirAccess.get_files_at("res://tests"):
		if not file.ends_with("_test.gd"):
			continue
		var script: GDScript = load("res://tests/" + file)
		if not script or not script.can_instantiate():
			failed += 1
			continue
		for method: Dictionary in script.get_script_method_list():
			var title: String = file.get_basename() + "/" + method.name
			if method.name.begins_with("test_") and (not filter or filter in title):
				ran += 1
				failed += 0 if await run(script.new(), method.name, title) else 1
	print("%d tests ran, and %d failed." % [ran, failed])
	OS.remove_logger(errors)
	quit(0 if ran and not failed else 1)


func run(case: Case, method: String, title: String) -> bool:
	print("running ", title)
	case.errors = errors.texts
	root.add_child(case)
	await case.call(method)
	var failures := case.failures
	var verdict := "skipped" if case.is_skipped else "ok"
	case.queue_free()
	await case.tree_exited
	await process_frame
	failures.append_array(errors.texts)
	errors.texts.clear()
	print("%-8s%s" % ["FAILED" if failures else verdict, title])
	for failure in failures:
		print("        ", failure)
	return failures.is_empty()
