@tool
extends Node
## Carries out a stream's commands with Godot's WebSocket and HTTP. The stream decides when to connect and what to say.

enum Command { CONNECT = 1, SEND = 2, DISCONNECT = 3, FETCH = 4 }

const Native := preload("native.gd")
const Sockets := preload("sockets.gd")
const FETCH_TIMEOUT_S := 60.0
const MAX_FETCH_BYTES := 256 << 20

var token: String

var _stream: Native
var _url: String
var _socket: WebSocketPeer
var _is_open := false


func _init(stream: Native, server_url: String) -> void:
	_stream = stream
	_url = server_url
	process_mode = Node.PROCESS_MODE_ALWAYS


func poll() -> void:
	if _socket != null:
		_read()
	while true:
		var next: Variant = _stream.ask(&"next_command", [Time.get_ticks_usec() / 1e6], false)
		if next is not Dictionary:
			return
		var type: int = next["type"]
		var id: int = next["id"]
		var text: String = next["text"]
		match type:
			Command.CONNECT:
				_is_open = false
				_socket = Sockets.open(_url, text)
			Command.SEND:
				if _is_open and _socket.send_text(text) != OK:
					_close("its queue of messages is full")
			Command.DISCONNECT:
				_socket = null
				_is_open = false
			Command.FETCH:
				_fetch(id, text)


func _read() -> void:
	_socket.poll()
	var state := _socket.get_ready_state()
	if state == WebSocketPeer.STATE_OPEN and not _is_open:
		_is_open = true
		_stream.ask(&"socket_opened", [], false)
	while _socket.get_available_packet_count() > 0:
		var message := _socket.get_packet()
		_stream.ask(&"socket_received", [message, not _socket.was_string_packet()], false)
	if state == WebSocketPeer.STATE_CLOSED:
		var error := Sockets.closing_error(_socket)
		if not error.is_empty():
			_stream.ask(&"socket_received", [JSON.stringify(error).to_utf8_buffer(), false], false)
		_close(Sockets.why_closed(_socket, _url, _is_open))


func _close(reason: String) -> void:
	_socket = null
	_is_open = false
	_stream.ask(&"socket_closed", [reason], false)


func _fetch(id: int, path: String) -> void:
	var request := HTTPRequest.new()
	request.timeout = FETCH_TIMEOUT_S
	request.body_size_limit = MAX_FETCH_BYTES
	request.download_chunk_size = 1 << 20
	request.max_redirects = 0  # A redirect would take the token with it.
	request.request_completed.connect(_on_fetched.bind(id, request))
	add_child(request)
	var headers: PackedStringArray = [] if token.is_empty() else ["Authorization: Bearer " + token]
	if request.request(Sockets.with_scheme(_url, "http") + path, headers) != OK:
		_on_fetched(HTTPRequest.RESULT_CANT_CONNECT, 0, [], [], id, request)


func _on_fetched(
	result: int, status: int, _headers: PackedStringArray, body: PackedByteArray, id: int, request: HTTPRequest
) -> void:
	request.request_completed.disconnect(_on_fetched)
	request.queue_free()
	_stream.ask(&"fetched", [id, status if result == HTTPRequest.RESULT_SUCCESS else 0, body], false)
