class_name OrreryRoom
extends Node
## A room of an Orrery server: the ships, walkers and things that its members share.
##
## The server runs the simulation. This node follows its state, sends intents, and gives each entity's place on an
## [OrreryPlanet]. It reconnects by itself, as the same member.

## The state has come. It comes again after each reconnection.
signal joined
## The connection was lost, and it is trying again.
signal interrupted(reason: String)
## The server has refused it for good, and it has left.
signal failed(code: String, message: String)
signal state_changed
signal entity_added(id: String)
signal entity_removed(id: String)
## An intent of the type "event", with its [code]entity[/code], [code]name[/code] and [code]data[/code].
signal event_received(event: Dictionary)
## Each [method send] gets one. [param error] is empty, or has a [code]code[/code] and a [code]message[/code].
signal answered(id: int, error: Dictionary)

const RoomState := preload("internal/room_state.gd")
const Sockets := preload("internal/sockets.gd")
const HEADER_BYTES := 16
const MAX_STATE_BYTES := 64 << 20
const FIRST_RETRY_S := 0.25
const LAST_RETRY_S := 10.0
## This much silence is a lost connection. A room that only has watchers is paused, so after half of it one is asked.
const SILENCE_S := 10.0
const RETRIED_CODES: PackedStringArray = ["overloaded", "too_many_requests", "shutting_down", "cancelled"]

## By default, the planet's.
@export var server_url := ""
## It joins when it is ready, unless this is empty.
@export var room_name := ""
## By default, the first among its siblings, or its parent.
@export var planet: OrreryPlanet
## If set, each entity on the planet gets an instance of this as a child, which is kept in its place. Its root is a
## [Node3D] that faces -Z, and has the metadata [code]entity[/code].
@export var entity_scene: PackedScene

## For a server that asks for one. It is not exported, so that no scene holds it.
var token := "":
	set(value):
		token = value
		_renew_token()
## What a guest is known by. Keep it to own the same entities the next time that the game runs.
var key := ""
## The ids of this member's entities.
var owned := PackedStringArray()
## Has [code]tick[/code], [code]entities[/code], [code]pieces[/code], [code]edits[/code], [code]taken[/code] and
## [code]data[/code].
var state := RoomState.new()

var _url := ""
var _socket: WebSocketPeer
var _is_open := false
var _is_welcome := false
var _is_joined := false
## No hello has had the token, and no server has accepted it.
var _is_token_new := false
## How many tokens the server has not yet accepted or refused.
var _open_renewals := 0
var _heard_s := 0.0
var _asked_s := 0.0
var _retry_at_s := INF
var _retry_s := FIRST_RETRY_S
var _pieces := PackedByteArray()
var _last_id := 0
var _unanswered: Dictionary[int, bool] = {}
var _nodes: Dictionary[String, Node3D] = {}


func _ready() -> void:
	if planet == null:
		planet = OrreryPlanet.nearest_to(self)
	if not room_name.is_empty():
		join(room_name)


func _process(delta: float) -> void:
	if _socket != null:
		_poll()
	elif _now_s() >= _retry_at_s:
		_heard_s = _now_s()
		_socket = Sockets.open(_url, "/v1/rooms/%s/stream" % room_name.uri_encode())
	state.advance(delta)
	if entity_scene != null:
		_place_nodes()


func join(name_of_room: String) -> void:
	leave()
	room_name = name_of_room
	_url = planet.server_url if server_url.is_empty() and planet != null else server_url
	var problem := Sockets.problem_with(_url)
	if problem.is_empty() and RegEx.create_from_string("^[a-z0-9_][a-z0-9_-]{0,63}$").search(room_name) == null:
		problem = "a room's name is up to 64 of a-z, 0-9, _ and -, with no - first, not '%s'" % room_name
	if problem.is_empty():
		_retry_at_s = 0
	else:
		_fail("bad_message", problem)


func leave() -> void:
	_retry_at_s = INF
	_disconnect()
	_apply({"reset": true, "tick": 0, "turns": {}})


func is_joined() -> bool:
	return _is_joined


## Sends an intent, such as [code]{"type": "walk", "entity": "walker.ada", "forward_m_s": 2}[/code], and gives its id.
func send(intent: Dictionary) -> int:
	_last_id += 1
	if _is_welcome and _say({"type": "intent", "id": _last_id, "intent": intent}):
		_unanswered[_last_id] = true
	else:
		# In a later frame. A deferred call runs in this one, which would never end if the handler sent it again.
		(Engine.get_main_loop() as SceneTree).create_timer(0).timeout.connect(_answer_unsent.bind(_last_id))
	return _last_id


## Whether an entity is in the frame of the planet's body.
func is_on_planet(id: String) -> bool:
	var entity: Dictionary = state.entities.get(id, {})
	return planet != null and planet.is_loaded() and entity.get("frame") == planet.body.address


## Where an entity is in the scene, between its last two states. It faces -Z, as Godot's nodes do.
func entity_transform(id: String) -> Transform3D:
	if not is_on_planet(id):
		push_error("Orrery: the room has no entity '%s' on a planet that is loaded" % id)
		return Transform3D.IDENTITY
	var pose := state.pose_of(id)
	var facing := planet.frame.basis * Basis(pose.orientation) * Basis(Vector3.UP, PI)
	return Transform3D(facing, planet.frame.to_scene(pose.position_m))


func _poll() -> void:
	var socket := _socket
	socket.poll()
	if socket.get_ready_state() == WebSocketPeer.STATE_OPEN and not _is_open:
		_is_open = true
		var hello := {"type": "hello", "protocol": 1, "mode": "snapshots", "changes": true, "reloads": true}
		hello.merge({} if token.is_empty() else {"token": token})
		hello.merge({} if key.is_empty() else {"key": key})
		_say(hello)
		_is_token_new = false
	while socket == _socket and socket.get_available_packet_count() > 0:
		_heard_s = _now_s()
		var message := socket.get_packet()
		if socket.was_string_packet():
			_on_message(_object_in(message))
		else:
			_on_piece(message)
	if socket != _socket:
		return
	if socket.get_ready_state() == WebSocketPeer.STATE_CLOSED:
		_on_closed(socket)
	elif _now_s() - _heard_s > SILENCE_S:
		_retry("%s has fallen silent" % _url)
	elif _is_welcome and _now_s() - maxf(_heard_s, _asked_s) > SILENCE_S / 2:
		_asked_s = _now_s()
		_say({"type": "heartbeat"})


func _on_closed(socket: WebSocketPeer) -> void:
	var error := Sockets.closing_error(socket)
	if error.is_empty() or _is_passing(str(error["code"])):
		_retry(Sockets.why_closed(socket, _url, _is_open))
	else:
		_fail(str(error["code"]), str(error["message"]))


func _on_message(message: Dictionary) -> void:
	var id: int = message.get("id", 0)
	match message.get("type"):
		"welcome":
			_is_welcome = true
			if _is_token_new:
				_renew_token()
			owned = message["owned"]
			key = key if message["key"] == null else message["key"]
		"owned":
			owned = message["owned"]
		"event":
			event_received.emit(message)
		"token_accepted":
			_is_token_new = false
			_open_renewals -= 1
		"ack":
			_answer(id, {})
		"error":
			var code: String = message["code"]
			var text: String = message["message"]
			if id != 0:
				_answer(id, {"code": code, "message": text})
			elif _open_renewals > 0 and code not in RETRIED_CODES:
				_open_renewals -= 1
				push_error("Orrery: the room keeps to the old token: ", text)
			elif _is_passing(code):
				_retry(text)
			else:
				_fail(code, text)


func _on_piece(message: PackedByteArray) -> void:
	if message.size() < HEADER_BYTES or message.decode_u32(12) != _pieces.size():
		_retry("a piece of the room's state came out of order")
	elif message.decode_u32(8) > MAX_STATE_BYTES:
		_fail("too_large", "the room's state is over %d bytes" % MAX_STATE_BYTES)
	else:
		_pieces.append_array(message.slice(HEADER_BYTES))
		if _pieces.size() >= message.decode_u32(8):
			var changes := _object_in(_pieces)
			_pieces = []
			_apply(changes)
			state_changed.emit()
			if _is_welcome and not _is_joined:
				_is_joined = true
				_retry_s = FIRST_RETRY_S
				joined.emit()


func _apply(changes: Dictionary) -> void:
	var before := state.entities.duplicate()
	state.apply(changes)
	for id: String in before:
		if not state.entities.has(id):
			entity_removed.emit(id)
	for id: String in state.entities.keys():
		# A handler may have left the room.
		if not before.has(id) and state.entities.has(id):
			entity_added.emit(id)


func _place_nodes() -> void:
	for id: String in _nodes.keys():
		if not is_on_planet(id):
			_nodes[id].queue_free()
			_nodes.erase(id)
	for id: String in state.entities:
		if not is_on_planet(id):
			continue
		if not _nodes.has(id):
			_nodes[id] = entity_scene.instantiate()
			_nodes[id].set_meta(&"entity", id)
			add_child(_nodes[id])
		_nodes[id].global_transform = entity_transform(id)


func _say(message: Dictionary) -> bool:
	return _socket.send_text(JSON.stringify(message, "", false, true)) == OK


func _renew_token() -> void:
	_is_token_new = true
	if _is_welcome and not token.is_empty():
		_say({"type": "token", "token": token})
		_open_renewals += 1


func _is_passing(code: String) -> bool:
	return code in RETRIED_CODES or code == "unauthorized" and _is_token_new


func _answer_unsent(id: int) -> void:
	answered.emit(id, {"code": "cancelled", "message": "it could not be sent to the room"})


func _answer(id: int, error: Dictionary) -> void:
	if _unanswered.erase(id):
		answered.emit(id, error)


func _retry(reason: String) -> void:
	_retry_at_s = _now_s() + _retry_s * randf_range(0.5, 1)
	_retry_s = minf(2 * _retry_s, LAST_RETRY_S)
	_disconnect()
	interrupted.emit(reason)


func _fail(code: String, message: String) -> void:
	leave()
	push_error("Orrery: ", message)
	failed.emit(code, message)


func _disconnect() -> void:
	_socket = null
	_is_open = false
	_is_welcome = false
	_is_joined = false
	_open_renewals = 0
	_pieces = []
	for id: int in _unanswered.keys():
		_answer(id, {"code": "cancelled", "message": "the connection ended first, so it may or may not have acted"})


static func _object_in(text: PackedByteArray) -> Dictionary:
	var parsed: Variant = JSON.parse_string(text.get_string_from_utf8())
	return parsed if parsed is Dictionary else {}


static func _now_s() -> float:
	return Time.get_ticks_msec() / 1000.0
