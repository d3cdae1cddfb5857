extends "case.gd"
## The Moon has a heightmap, whose middle is at 956 m.

const ON_THE_MAP := {"address": MOON, "latitude_deg": 1, "longitude_deg": 2, "max_patches": 60}


func test_tiles_come_from_a_server() -> void:
	var planet := add_planet(ON_THE_MAP.merged({"server_url": plan["url"]}))
	await _expect_to_stand_on_the_map(planet, add_walker())
	await until(planet.is_settled, "its meshes")


func test_a_teleport_waits_for_tiles() -> void:
	var planet := add_planet(ON_THE_MAP.merged({"server_url": plan["url"], "longitude_deg": -170}, true))
	var walker := add_walker()
	await until(walker.is_on_floor, "it to stand far from the map")
	await planet.teleport(walker, 1, 2, 0.5)
	await physics_frame
	await physics_frame
	await _expect_to_stand_on_the_map(planet, walker)


func test_a_later_teleport_replaces_one_that_waits() -> void:
	var planet := add_planet(ON_THE_MAP.merged({"server_url": plan["url"], "longitude_deg": -170}, true))
	var marker := Node3D.new()
	scene.add_child(marker)
	await planet.loaded
	planet.teleport(marker, 1, 2)
	await planet.teleport(marker, 50, 60)
	var place_m := planet.frame.origin_m
	var on_the_map := OrreryUniverse.direction_at(1, 2)
	await until(func() -> bool: return not planet.universe.sample(MOON, on_the_map).is_empty(), "the tiles")
	await process_frame
	await process_frame
	expect(planet.frame.origin_m == place_m, "it to stay at the later place")


func test_tiles_come_from_a_folder() -> void:
	var planet := add_planet(ON_THE_MAP.merged({"published": plan["published"], "tiles_folder": plan["tiles"]}))
	await _expect_to_stand_on_the_map(planet, add_walker())
	await until(planet.is_settled, "its meshes")


func test_a_missing_tile_gets_a_sentence() -> void:
	var planet := add_planet(ON_THE_MAP.merged({"published": plan["published"]}))
	await planet.failed
	expect_error("tile")


func _expect_to_stand_on_the_map(planet: OrreryPlanet, walker: OrreryWalker) -> void:
	await until(walker.is_on_floor, "it to stand")
	var here := planet.sample_at(walker.global_position)
	var elevation_m: float = here["elevation_m"]
	var altitude_m: float = here["altitude_m"]
	expect(absf(elevation_m - 956) < 0.1 and absf(altitude_m) < 0.1, "it on the map's ground, not %s" % here)
