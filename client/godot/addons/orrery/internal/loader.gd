@tool
extends RefCounted
## Opens a planet's stream, on a universe of its own or on a server, and reads its body from each universe that comes.

const Body := preload("body.gd")
const Link := preload("link.gd")
const Native := preload("native.gd")
const Sockets := preload("sockets.gd")
const Textures := preload("textures.gd")
const Tiles := preload("tiles.gd")
const MOST_DEFAULT_THREADS := 4

var stream := Native.new(Native.STREAM)

var _address: String
var _start: PackedFloat64Array
var _threads: int
var _link: Link
var _reading: Body
var _task := -1


## [param start] is the direction in which the planet's node stands.
func _init(address: String, start: PackedFloat64Array, threads: int) -> void:
	_address = address
	_start = start
	_threads = threads if threads != 0 else clampi(OS.get_processor_count() >> 1, 1, MOST_DEFAULT_THREADS)


## The arguments are the planet's properties. It gives what was wrong, or "".
func open_local(universe_seed: String, document: String, published: String, tiles_folder: String) -> String:
	var made := OrreryUniverse.new()
	var path := document if published.is_empty() else published
	if path.is_empty():
		if made.native.attempt(&"from_seed", ["orrery" if universe_seed.is_empty() else universe_seed]) == null:
			return made.native.error_message()
		return _open(made.native.object, "")
	var content := FileAccess.get_file_as_bytes(path)
	if FileAccess.get_open_error() != OK:
		return "cannot read the document '%s': %s" % [path, error_string(FileAccess.get_open_error())]
	var method := &"from_document" if published.is_empty() else &"from_published"
	var arguments := [content, universe_seed] if published.is_empty() else [content, Tiles.reader_of(tiles_folder)]
	if made.native.attempt(method, arguments) == null:
		return "%s: %s" % [path, made.native.error_message()]
	made.push_warnings()
	return _open(made.native.object, "")


## HTTP needs a node in the tree, which goes under [param parent]. It gives what was wrong, or "".
func open_server(url: String, token: String, parent: Node) -> String:
	var problem := Sockets.problem_with(url)
	if problem.is_empty():
		problem = _open(null, token)
	if problem.is_empty():
		_link = Link.new(stream, url)
		_link.token = token
		parent.add_child(_link, false, Node.INTERNAL_MODE_BACK)
	return problem


func set_token(token: String) -> void:
	if _link != null:
		_link.token = token
		stream.ask(&"set_token", [token], false)


## Gives a body once, when it has been read or has an error, and otherwise null.
func poll() -> Body:
	if _link != null:
		_link.poll()
	if _task < 0 or not WorkerThreadPool.is_task_completed(_task):
		return null
	_finish_reading()
	if not _reading.is_awaiting_tiles:
		return _reading
	_start_reading()
	return null


## One of the changes of extension/stream.h, or an empty one. What follows a new universe waits until its body is read.
func next_change() -> Dictionary:
	var next: Variant = stream.attempt(&"next_change") if _task < 0 else null
	if next is not Dictionary:
		return {}
	if next["type"] != "universe":
		return next
	_reading = Body.new(OrreryUniverse.new(), _address)
	stream.ask(&"take_universe", [_reading.universe.native.object], false)
	_start_reading()
	return {}


func close() -> void:
	if _task >= 0:
		_finish_reading()
	if _link != null:
		_link.queue_free()


## With no universe, it takes a server's.
func _open(universe: RefCounted, token: String) -> String:
	return "" if stream.attempt(&"open", [universe, universe == null, token, _threads]) else stream.error_message()


func _start_reading() -> void:
	_task = WorkerThreadPool.add_task(_read.bind(_reading, _start), true, "Orrery's body")


func _finish_reading() -> void:
	WorkerThreadPool.wait_for_task_completion(_task)
	_task = -1


static func _read(body: Body, start: PackedFloat64Array) -> void:
	body.read(start)
	Textures.paint()
