extends "case.gd"

const Native := preload("res://addons/orrery/internal/native.gd")
const MARS := "g:milky-way/s:SOL/b:3"
const SIDE := 65
const GRID_TRIANGLES := 8192


## Godot's own decoding of a surface must give the universe's ground, and every swap must cover it exactly once.
func test_meshes_hold_the_ground_and_cover_it_once() -> void:
	var universe := OrreryUniverse.from_seed()
	var stream := Native.new(Native.STREAM)
	stream.ask(&"open", [universe.native.object, false, "", 1], false)
	var indices: Dictionary[String, PackedByteArray] = {}
	var drawn: Dictionary[String, float] = {}
	for radius_m: float in [6.8e6, 3e7]:
		var view := [EARTH, PackedFloat64Array([radius_m, 1e5, 2e5]), 60.0, 1080.0, 4.0, 40, 0, 0.0, -1]
		stream.ask(&"set_view", view, false)
		var change := {}
		while change.get("type") != "done":
			var next: Variant = stream.ask(&"next_change", [], false)
			change = next if next is Dictionary else {}
			if change.is_empty():
				OS.delay_msec(2)
			elif change["type"] == "patch":
				indices[change["address"]] = change["surfaces"][0]["index_data"]
				_check_surfaces(universe, change)
			elif change["type"] == "swap":
				for shown: Dictionary in change["shown"]:
					var address: String = shown["address"]
					var fresh: Array = shown["index_data"]
					indices[address] = indices[address] if fresh.is_empty() else fresh[0]
					drawn[address] = _triangles_in(indices[address]) / pow(4, address.get_slice(".", 1).to_int())
				for address: String in change["hidden"] + change["dropped"]:
					drawn.erase(address)
				var by_face := PackedFloat64Array([0, 0, 0, 0, 0, 0])
				for address in drawn:
					by_face[address.get_slice("r:", 1).left(1).to_int()] += drawn[address]
				expect(by_face.count(0) + by_face.count(GRID_TRIANGLES) == 6, "whole faces, not %s" % by_face)
		expect(not drawn.is_empty(), "some ground")
	expect(indices.size() > 20 and drawn.size() < 20, "patches to come and go")


## While nobody reads a stream it only selects, so that a patch's drop and its return then reach the mesher together.
func test_a_patch_that_is_dropped_and_comes_straight_back_is_kept() -> void:
	const STALL_MS := 300
	var universe := OrreryUniverse.from_seed()
	var steady := _held_after(universe, [1.75e6], 0)
	expect(steady.size() > 150, "more patches than a stream holds back")
	expect(_held_after(universe, [1.75e6, -1.75e6, 1.75e6], STALL_MS) == steady, "the same patches after a trip")


func test_the_origin_moves_and_nothing_else_does() -> void:
	var planet := add_planet({"position": Vector3(5, 6, 7), "rotation": Vector3(0.1, 0.2, 0.3)})
	var folder := Node.new()
	var markers: Array[Node3D] = [Node3D.new(), Node3D.new(), Node3D.new()]
	scene.add_child(folder)
	for n in 3:
		var parent: Node = [scene, planet, folder][n]
		parent.add_child(markers[n])
		markers[n].global_position = Vector3(900, 20 * n, -400)
	await until(planet.is_loaded, "it to load")
	expect(absf(_number(planet.sample_at(planet.global_position), "altitude_m")) < 1e-3, "the node on the ground")
	var places := markers.map(func(marker: Node3D) -> Variant: return planet.frame.to_body(marker.global_position))
	var facing := markers[0].global_basis.z * planet.frame.basis
	planet.move_origin(planet.frame.to_body(Vector3(2000, 30, 500)))
	for n in 3:
		var before_m: PackedFloat64Array = places[n]
		var moved_m := OrreryFrame.difference(planet.frame.to_body(markers[n].global_position), before_m).length()
		expect(moved_m < 2e-3, "marker %d to keep its place, but it moved %f m" % [n, moved_m])
	expect(facing.distance_to(markers[0].global_basis.z * planet.frame.basis) < 1e-5, "it to keep its bearing")
	expect(planet.frame.up_at(planet.global_position).is_equal_approx(planet.global_basis.y), "+Y to be up")


func test_the_example_flies_to_orbit_and_lands() -> void:
	var example := (load("res://addons/orrery/example/explore.tscn") as PackedScene).instantiate()
	var planet: OrreryPlanet = example.get_node("Planet")
	var walker: OrreryWalker = example.get_node("Walker")
	var sky: OrrerySky = example.get_node("Sky")
	planet.max_error_px = 64
	planet.prop_detail = 0
	sky.star_magnitude = 2
	scene.add_child(example)
	await until(walker.is_on_floor, "it to stand")
	await until(func() -> bool: return sky.stars.mesh != null, "stars")
	var stars: PackedVector3Array = sky.stars.mesh.surface_get_arrays(0)[Mesh.ARRAY_VERTEX]
	expect(stars.size() == int(_number(plan, "star_count")), "the stars of orrery sky")
	expect(sky.sun.global_basis.z.y > 0.3 and sky.sun.global_basis.z.x > 0, "a morning sun, in the east")
	await _press(KEY_F, func() -> bool: return walker.is_flying)
	await _press(KEY_SPACE, func() -> bool: return planet.altitude_m > 4e5)
	expect(walker.camera.far > 2.3e6, "the horizon to be in range")
	await _press(KEY_C, walker.is_on_floor)
	expect(absf(_number(planet.sample_at(walker.global_position), "altitude_m")) < 0.5, "it to land on the ground")


func test_a_trunk_is_in_the_way_and_only_collision_holds_a_walker_up() -> void:
	var planet := add_planet()
	var walker := add_walker()
	await until(walker.is_on_floor, "it to stand")
	var trees := PackedFloat64Array()
	for kind: String in ["tree", "conifer"]:
		var level: int = planet.body.record["prop_levels"][kind]
		trees += planet.universe.native.ask(&"props_near", [EARTH, kind, level, planet.frame.origin_m, 30.0], trees)
	var foot := planet.frame.to_scene(trees.slice(0, 3)) + Vector3.UP
	var ray := PhysicsRayQueryParameters3D.create(foot + Vector3(1.5, 1, 0), foot)
	expect(not scene.get_world_3d().direct_space_state.intersect_ray(ray).is_empty(), "a ray to meet a trunk")
	planet.collision_layer = 0
	for frame in 60:
		await physics_frame
	expect(_number(planet.sample_at(walker.global_position), "altitude_m") < -2, "it to fall with no collision")


func test_a_document_shapes_the_ground() -> void:
	var edit := {"type": "flatten", "latitude_deg": 1, "longitude_deg": 2, "radius_m": 300, "blend_m": 200, "elevation_m": 40}
	_write("user://game.json", JSON.stringify({"version": 1, "overrides": {MOON: {"edits": [edit]}}}))
	var planet := add_planet({"document": "user://game.json", "address": MOON, "latitude_deg": 1, "longitude_deg": 2})
	var walker := add_walker()
	await until(walker.is_on_floor, "it to stand")
	expect(_number(planet.sample_at(walker.global_position), "elevation_m") == 40, "flattened ground")


func test_a_servers_reload_is_followed() -> void:
	var planet := add_planet({"server_url": plan["url"], "address": MOON, "latitude_deg": 1, "longitude_deg": 2})
	var walker := add_walker()
	await until(planet.is_settled, "the first view")
	var stamp := planet.universe.stamp()
	tell_harness("reload")
	await until(func() -> bool: return planet.universe.stamp() != stamp and planet.is_settled(), "the new universe")
	await until(walker.is_on_floor, "it to stand")
	var here := planet.sample_at(walker.global_position)
	expect(_number(here, "elevation_m") == 9000 and absf(_number(here, "altitude_m")) < 0.1, "it on the raised ground")


func test_it_settles_after_a_reload_of_another_body() -> void:
	var planet := add_planet({"server_url": plan["url"], "address": MARS, "max_patches": 30})
	scene.add_child(Camera3D.new())
	await until(planet.is_settled, "the first view")
	var stamp := planet.universe.stamp()
	tell_harness("reload")
	await until(func() -> bool: return planet.universe.stamp() != stamp and planet.is_settled(), "the same view")


func test_another_detail_keeps_the_place_and_the_time_and_another_place_does_not() -> void:
	var planet := add_planet({"address": MOON, "time_scale": 0, "max_patches": 30})
	var eye := Camera3D.new()
	var sky := OrrerySky.new()
	sky.star_magnitude = 1
	scene.add_child(eye)
	scene.add_child(sky)
	await planet.loaded
	var start_m := planet.frame.origin_m
	var start_s := planet.time_s
	await planet.teleport(eye, 30, 40, 2)
	var place_m := planet.frame.origin_m
	planet.time_s += 5000
	# So the planet stops within the sky's own frame.
	await sky.stars_loaded
	planet.prop_detail = 0.1
	await planet.loaded
	expect(planet.frame.origin_m == place_m and planet.time_s == start_s + 5000, "the same place and time")
	planet.latitude_deg = planet.latitude_deg
	await planet.loaded
	expect(planet.frame.origin_m == start_m and planet.time_s == start_s, "the start again")


func test_a_handler_may_take_it_out_of_the_tree() -> void:
	var planet := add_planet({"address": MOON})
	await planet.loaded
	scene.remove_child(planet)
	await process_frame
	expect(not planet.is_loaded(), "it to stop")
	planet.free()


func test_bad_settings_get_a_sentence_and_can_be_mended() -> void:
	_write("user://broken.json", "{\"version\": 1,\n\"sytsems\": {}}")
	scene.add_child(Camera3D.new())
	var refusals: Dictionary[String, Dictionary] = {
		"b:02": {"address": "g:milky-way/s:SOL/b:02"},
		"b:4": {"address": "g:milky-way/s:SOL/b:4"},
		"b:99": {"address": "g:milky-way/s:SOL/b:99"},
		"within 90°": {"latitude_deg": 91},
		"looks like http://": {"server_url": "127.0.0.1:7420"},
		"cannot read the document 'res://none.json'": {"document": "res://none.json"},
		"sytsems": {"document": "user://broken.json"},
		"threads must be from 1 to 64": {"threads": 1000},
		"max_patches": {"max_patches": 1, "address": MOON},
	}
	for words in refusals:
		var refused := add_planet(refusals[words])
		await until(func() -> bool: return not refused.error.is_empty(), "a refusal with '%s'" % words)
		expect_error(words)
		refused.free()
	var planet := add_planet({"address": "moon"})
	await planet.failed
	expect_error("moon")
	planet.sample_at(Vector3.ZERO)
	expect_error("not loaded yet")
	planet.address = MOON
	await until(planet.is_settled, "it to start again")
	expect(planet.error.is_empty(), "the error to go")


func _press(code: Key, is_done: Callable) -> void:
	const MOST_FRAMES := 6000
	for is_down: bool in [true, false]:
		var event := InputEventKey.new()
		event.physical_keycode = code
		event.pressed = is_down
		Input.parse_input_event(event)
		var frames := 0
		while is_down and not is_done.call() and frames < MOST_FRAMES:
			frames += 1
			await process_frame
		expect(frames < MOST_FRAMES, "the key %s to work" % OS.get_keycode_string(code))


## The patches that a stream's changes leave, once its camera has waited at each of these places on the Moon's X axis.
func _held_after(universe: OrreryUniverse, stops_m: Array[float], wait_ms: int) -> Dictionary[String, bool]:
	var stream := Native.new(Native.STREAM)
	stream.ask(&"open", [universe.native.object, false, "", 1], false)
	var last_view := 0
	for x_m in stops_m:
		var view := [MOON, PackedFloat64Array([x_m, 1e4, 2e4]), 60.0, 1080.0, 4.0, 200, 0, 0.0, -1]
		last_view = stream.ask(&"set_view", view, 0)
		OS.delay_msec(wait_ms)
	var held: Dictionary[String, bool] = {}
	var change := {}
	while change.get("view") != last_view:
		var next: Variant = stream.ask(&"next_change", [], false)
		change = next if next is Dictionary else {}
		if change.is_empty():
			OS.delay_msec(2)
		elif change["type"] == "patch":
			held[change["address"]] = true
		elif change["type"] == "swap":
			for address: String in change["dropped"]:
				held.erase(address)
	return held


func _check_surfaces(universe: OrreryUniverse, change: Dictionary) -> void:
	var address: String = change["address"]
	var patch := universe.bytes(address)
	var surfaces: Array = change["surfaces"]
	for n in surfaces.size():
		var surface: Dictionary = surfaces[n]
		var mesh := RenderingServer.mesh_create()
		RenderingServer.mesh_add_surface(mesh, surface.merged({"primitive": Mesh.PRIMITIVE_TRIANGLES, "aabb": AABB()}))
		var arrays := RenderingServer.mesh_surface_get_arrays(mesh, 0)
		RenderingServer.free_rid(mesh)
		var points: PackedVector3Array = arrays[Mesh.ARRAY_VERTEX]
		var corners: PackedInt32Array = arrays[Mesh.ARRAY_INDEX]
		var center_m: PackedFloat64Array = surface["center_m"]
		var up := (OrreryFrame.rounded(center_m) + points[corners[0]]).normalized()
		var normal: Vector3 = arrays[Mesh.ARRAY_NORMAL][corners[0]]
		expect(normal.dot(up) > 0.95, "normals that point up")
		expect(Plane(points[corners[0]], points[corners[1]], points[corners[2]]).normal.dot(up) > 0, "a front face")
		expect(int(_uv_at(arrays[Mesh.ARRAY_TEX_UV], 0).y) == address.get_slice(".", 1).to_int(), "its level")
		if n > 0:
			continue
		var middle := universe.sample(EARTH, center_m)
		expect(absf(OrreryFrame.length_of(center_m) - _number(middle, "radius_m")) < 0.01, "a centre on the ground")
		var depth_m := _uv_at(arrays[Mesh.ARRAY_TEX_UV], SIDE * SIDE >> 1).x
		expect(absf(depth_m - _number(middle, "water_m") + _number(middle, "elevation_m")) < 0.01, "the water's depth")
		var tones: PackedByteArray = arrays[Mesh.ARRAY_CUSTOM1]
		var soils: PackedByteArray = arrays[Mesh.ARRAY_CUSTOM2]
		var last := 4 * (SIDE * SIDE - 1)
		expect(tones.slice(last, last + 4) + soils.slice(last, last + 4) == patch.slice(-8), "its cover")


static func _triangles_in(index_data: PackedByteArray) -> int:
	var count := 0
	for at in range(0, index_data.size(), 6):
		var highest := maxi(index_data.decode_u16(at), maxi(index_data.decode_u16(at + 2), index_data.decode_u16(at + 4)))
		count += int(highest > 0 and highest < SIDE * SIDE)
	return count


static func _number(members: Dictionary, key: String) -> float:
	return members[key]


static func _uv_at(values: Variant, index: int) -> Vector2:
	return values[index]


static func _write(path: String, text: String) -> void:
	FileAccess.open(path, FileAccess.WRITE).store_string(text)
