extends "case.gd"


func test_a_refused_token_waits_for_another() -> void:
	var planet := add_planet({"address": MOON, "server_url": plan["url"], "token": "wrong", "max_patches": 30})
	var reasons: Array[String] = []
	planet.mode_changed.connect(func(_mode: int, reason: String) -> void: reasons.append(reason))
	# At a game's pace, the refusal and the close come within one frame.
	await until(func() -> bool: return "token" in "".join(reasons), "a reason", 50)
	expect("lost" not in "".join(reasons), "a refusal and no lost connection, but got %s" % [reasons])
	planet.token = plan["token"]
	await until(planet.is_loaded, "it to load with the right token")


func test_a_room_tries_a_token_that_came_after_its_hello() -> void:
	var room := await _room_after_hello("wrong")
	room.token = plan["token"]
	await until(room.is_joined, "it to join")


func test_a_room_renews_with_a_token_that_came_after_its_hello() -> void:
	var room := await _room_after_hello(str(plan["token"]))
	room.token = "wrong"
	await until(room.is_joined, "it to join")
	room.send({"type": "halt", "entity": "ship.none"})
	await room.answered
	expect_error("keeps to the old token")


func test_a_watcher_stays_in_a_paused_room() -> void:
	var player := await _room_after_hello(str(plan["token"]))
	await until(player.is_joined, "a player to join")
	player.send({"type": "spawn", "entity": "ship.ada", "frame": MOON, "orbit": true})
	await player.answered
	player.leave()
	var room := await _room_after_hello(str(plan["watchers_token"]))
	await until(room.is_joined, "a watcher to join")
	var reasons: Array[String] = []
	room.interrupted.connect(func(reason: String) -> void: reasons.append(reason))
	var end_ms := Time.get_ticks_msec() + 1100 * OrreryRoom.SILENCE_S
	await until(func() -> bool: return Time.get_ticks_msec() > end_ms, "the time to pass", 50)
	expect(reasons.is_empty(), "no interruption, but got %s" % [reasons])


func _room_after_hello(token: String) -> OrreryRoom:
	var room := OrreryRoom.new()
	room.server_url = plan["url"]
	room.room_name = "base"
	room.token = token
	scene.add_child(room)
	await until(func() -> bool: return room._is_open, "its hello")
	return room
