@tool
extends RefCounted
## WebSockets to a server, whose URL may start with http, https, ws or wss.

## With Godot's default of 64 KiB, one patch would come in a frame.
const INBOUND_BYTES := 1 << 21
const OUTBOUND_BYTES := 1 << 18
const MAX_QUEUED_MESSAGES := 4096


## What is wrong with a server's URL, or "".
static func problem_with(url: String) -> String:
	if RegEx.create_from_string("^(http|ws)s?://[^\\s/?#][^\\s?#]*$").search(url) != null:
		return ""
	return "a server's URL looks like http://127.0.0.1:7420, not '%s'" % url


## [param scheme] is "http" or "ws". A secure URL stays secure.
static func with_scheme(url: String, scheme: String) -> String:
	return scheme + url.trim_prefix("http").trim_prefix("ws").trim_suffix("/")


## One that cannot connect is closed at its first poll.
static func open(url: String, path: String) -> WebSocketPeer:
	var socket := WebSocketPeer.new()
	socket.inbound_buffer_size = INBOUND_BYTES
	socket.outbound_buffer_size = OUTBOUND_BYTES
	socket.max_queued_packets = MAX_QUEUED_MESSAGES
	socket.connect_to_url(with_scheme(url, "ws") + path)
	return socket


## The server's last [code]error[/code] message, rebuilt from its close's reason, or an empty one. Godot drops the
## messages that come in the same frame as the close.
static func closing_error(socket: WebSocketPeer) -> Dictionary:
	var found := RegEx.create_from_string("^([a-z_]+): (.*)").search(socket.get_close_reason())
	return {} if found == null else {"type": "error", "code": found.get_string(1), "message": found.get_string(2)}


static func why_closed(socket: WebSocketPeer, url: String, was_open: bool) -> String:
	if not was_open:
		return "could not connect to " + url
	var reason := socket.get_close_reason()
	return "the connection to %s was lost" % url if reason.is_empty() else reason
