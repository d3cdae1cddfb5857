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
