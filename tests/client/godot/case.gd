extends SceneTree
## What the tests share. Each runs its methods named test_*, and fails on any error that it did not expect.

const EARTH := "g:milky-way/s:SOL/b:2"
const MOON := "g:milky-way/s:SOL/b:2.0"
const PATIENCE_MS := 240_000


class Errors:
	extends Logger
	var messages := PackedStringArray()
	var mutex := Mutex.new()

	func _log_error(
		_function: String,
		_file: String,
		_line: int,
		code: String,
		rationale: String,
		_notifies_editor: bool,
		type: int,
		_backtraces: Array[ScriptBacktrace]
	) -> void:
		if type != ERROR_TYPE_WARNING:
			mutex.lock()
			messages.append(code + rationale)
			mutex.unlock()


## What test_addon.py has worked out for it.
var plan: Dictionary = JSON.parse_string(FileAccess.get_file_as_string("res://plan.json"))
var scene: Node3D

var _errors := Errors.new()
var _has_failed := false


func _initialize() -> void:
	Engine.physics_ticks_per_second = 30
	OS.add_logger(_errors)
	await process_frame
	for method in get_method_list():
		var title: String = method["name"]
		if title.begins_with("test_"):
			scene = Node3D.new()
			root.add_child(scene)
			await call(title)
			await process_frame
			scene.free()
			expect(_errors.messages.is_empty(), "no error in %s, but got %s" % [title, _errors.messages])
			print("ran ", title)
	OS.remove_logger(_errors)
	quit(1 if _has_failed else 0)


func expect(is_so: bool, what: String) -> void:
	if not is_so:
		_has_failed = true
		print("FAILED: expected ", what)


## Exactly one error has been pushed since the last, and it has these words.
func expect_error(words: String) -> void:
	var messages := _errors.messages
	expect(messages.size() == 1 and messages[0].contains(words), "one error with '%s', but got %s" % [words, messages])
	_errors.messages = []


func until(is_so: Callable, what: String, frame_ms: int = 4) -> void:
	var deadline_ms := Time.get_ticks_msec() + PATIENCE_MS
	while not is_so.call() and Time.get_ticks_msec() < deadline_ms:
		OS.delay_msec(frame_ms)
		await process_frame
	expect(Time.get_ticks_msec() < deadline_ms, what)


## It is coarse unless told otherwise, to keep the tests short. Collision has no level of detail.
func add_planet(settings: Dictionary = {}) -> OrreryPlanet:
	var planet := OrreryPlanet.new()
	planet.latitude_deg = plan["latitude_deg"]
	planet.longitude_deg = plan["longitude_deg"]
	planet.max_error_px = 64
	planet.prop_detail = 0
	planet.frame_budget_ms = 16
	for key: String in settings:
		planet.set(key, settings[key])
	scene.add_child(planet)
	return planet


func add_walker() -> OrreryWalker:
	var walker := OrreryWalker.new()
	walker.reads_input = false
	scene.add_child(walker)
	return walker


## Has test_addon.py do something to the server.
func tell_harness(order: String) -> void:
	print("ORDER ", order)
