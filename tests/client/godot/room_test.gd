extends "case.gd"

var _answers: Dictionary[int, Dictionary] = {}


func test_members_see_each_other_and_outlast_the_server() -> void:
	var planet := add_planet({"server_url": plan["url"], "address": MOON, "latitude_deg": 10, "longitude_deg": 20})
	var marker := Node3D.new()
	var model := PackedScene.new()
	model.pack(marker)
	marker.free()
	var ada := _add_room("base")
	var bob := _add_room("base")
	bob.entity_scene = model
	ada.answered.connect(func(id: int, error: Dictionary) -> void: _answers[id] = error)
	var events := []
	bob.event_received.connect(func(event: Dictionary) -> void: events.append(event))
	await until(func() -> bool: return ada.is_joined() and bob.is_joined() and planet.is_loaded(), "both to join")

	var site := {"type": "spawn", "frame": MOON, "latitude_deg": 10, "longitude_deg": 20}
	var refusal := await _ask(ada, site.merged({"entity": "walker.ada", "kind": "walker", "heading_deg": 90}))
	expect(refusal.is_empty(), "a walker, but got %s" % refusal)
	await _ask(ada, site.merged({"entity": "ship.ada", "altitude_m": 500}))
	refusal = await _ask(ada, {"type": "control", "entity": "ship.ada", "brake": true})
	expect(refusal.is_empty(), "the ship to hover, but got %s" % refusal)
	await until(func() -> bool: return bob.get_child_count() == 2, "a node for each")
	var standing := bob.entity_transform("walker.ada")
	expect(standing.origin.length() < 0.05 and standing.basis.z.x < -0.99, "it here and facing east, not %s" % standing)
	var hovering := bob.entity_transform("ship.ada").origin
	expect(Vector2(hovering.x, hovering.z).length() < 20 and hovering.y > 300, "a ship overhead, not at %s" % hovering)

	await _ask(ada, {"type": "walk", "entity": "walker.ada", "forward_m_s": 8})
	await until(func() -> bool: return bob.entity_transform("walker.ada").origin.x > 2, "it to walk")
	await _ask(ada, {"type": "event", "entity": "walker.ada", "name": "chat", "data": {"text": "labas 🪐"}})
	await until(func() -> bool: return not events.is_empty(), "the event")
	expect(str(events[0]["data"]["text"]) == "labas 🪐", "its text")
	refusal = await _ask(ada, {"type": "walk", "entity": "walker.ada", "forward_m_s": 1000})
	expect(str(refusal.get("message")).contains("forward_m_s"), "a refusal that names the key")
	ada.token = "one that the server refuses"
	refusal = await _ask(ada, {"type": "walk", "entity": "walker.ada"})
	expect(refusal.is_empty(), "it to stay in the room, but got %s" % refusal)
	expect_error("keeps to the old token")
	ada.token = ""

	tell_harness("kill")
	await until(func() -> bool: return not ada.is_joined(), "it to notice")
	refusal = await _ask(ada, {"type": "halt", "entity": "ship.ada"})
	expect(str(refusal.get("code")) == "cancelled", "an answer with no server")
	tell_harness("start")
	await until(ada.is_joined, "it to join again")
	refusal = await _ask(ada, {"type": "despawn", "entity": "ship.ada"})
	expect(refusal.is_empty(), "it to own its ship still")
	await until(func() -> bool: return bob.get_child_count() == 1, "the ship's node to go")


func test_handlers_may_send_again_and_leave() -> void:
	var ada := _add_room("handlers", str(plan["url"]))
	for id: String in ["ship.a", "ship.b"]:
		var code := "cancelled"
		while code == "cancelled":
			ada.send({"type": "spawn", "entity": id, "frame": MOON, "orbit": true})
			var answer: Array = await ada.answered
			var error: Dictionary = answer[1]
			code = error.get("code", "")
			expect(code in ["", "cancelled"], "a ship, but got %s" % error)
	await until(func() -> bool: return ada.owned.size() == 2, "two ships")
	var bob := _add_room("handlers", str(plan["url"]))
	var added := []
	bob.entity_added.connect(func(id: String) -> void: added.append(id))
	await bob.entity_added
	bob.leave()
	await process_frame
	expect(added.size() == 1, "no word of the second ship, but got %s" % [added])


func test_bad_input_gets_a_sentence() -> void:
	var room := OrreryRoom.new()
	scene.add_child(room)
	room.join("base")
	expect_error("looks like http://")
	room.server_url = plan["url"]
	room.join("a b")
	expect_error("not 'a b'")
	room.join("Base")
	expect_error("not 'Base'")
	room.entity_transform("nobody")
	expect_error("no entity 'nobody'")
	room.key = "short"
	var codes := []
	room.failed.connect(func(code: String, _message: String) -> void: codes.append(code))
	room.join("base")
	# At a game's pace, the refusal and the close come within one frame.
	await until(func() -> bool: return not codes.is_empty(), "it to give up", 50)
	expect(codes == ["bad_message"], "the server's code, not %s" % [codes])
	expect_error("key")


func _add_room(room_name: String, server_url: String = "") -> OrreryRoom:
	var room := OrreryRoom.new()
	room.server_url = server_url
	room.room_name = room_name
	scene.add_child(room)
	return room


func _ask(room: OrreryRoom, intent: Dictionary) -> Dictionary:
	var id := room.send(intent)
	await until(func() -> bool: return _answers.has(id), "an answer")
	return _answers[id]
