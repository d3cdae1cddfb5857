@tool
class_name OrreryPlanet
extends Node3D
## A solid body of an Orrery universe, streamed around the camera: ground, water, props and collision.
##
## The node stands on the surface at [member latitude_deg] and [member longitude_deg], with +X east, +Y up and -Z north.
## As the camera travels, the planet moves itself and its sibling and child nodes, so that the camera stays near it.

## The body is known, and [member universe] and [member frame] can be used. It comes again after a server's reload.
signal loaded
## All that the camera needs is drawn.
signal settled
## The scene was moved by [param shift]. Apply it to any global position or direction that you keep.
signal origin_shifted(shift: Transform3D)
signal mode_changed(new_mode: Mode, reason: String)
## It has stopped, and [member error] has the message too.
signal failed(message: String)

## Who generates the patches.
enum Mode { WAITING, LOCAL, SERVER, SHARED }

const Body := preload("internal/body.gd")
const Footings := preload("internal/footings.gd")
const Loader := preload("internal/loader.gd")
const Look := preload("internal/look.gd")
const Origin := preload("internal/origin.gd")
const Scenery := preload("internal/scenery.gd")

## Each [Node3D] in this group has collision under it, as has the physics body that carries the camera.
const COLLISION_GROUP := &"orrery_collides"
const SECONDS_IN_A_DAY := 86400.0
## Patches whose samples lie further apart than this are drawn smooth.
const SMOOTH_PAST_M := 300.0
## The view is sent again once the camera has gone this far, or this share of its altitude.
const VIEW_STEP_M := 2.0
const VIEW_STEP_SHARE := 0.02
## With more, Godot's culling runs out of digits.
const MAX_FAR_OVER_NEAR := 1.5e6

## Empty is the document's own seed, or else "orrery".
@export var universe_seed := "":
	set(value):
		universe_seed = value
		_start_over()
## A universe document.
@export_file("*.json", "*.jsonc") var document := "":
	set(value):
		document = value
		_start_over()
## What [code]orrery stamp --published[/code] prints, which can have a catalog's stars and heightmaps. It is used in
## place of the seed and the document.
@export_file("*.json") var published := "":
	set(value):
		published = value
		_start_over()
## The tiles of the heightmaps in [member published]: that command's [code]--raster-dir[/code].
@export_dir var tiles_folder := "":
	set(value):
		tiles_folder = value
		_start_over()
## Such as http://127.0.0.1:7420. Its universe is used, and none of those above.
@export var server_url := "":
	set(value):
		server_url = value
		_start_over()
@export var address := "g:milky-way/s:SOL/b:2":
	set(value):
		address = value
		_start_over()
@export_range(-90, 90, 0.00001) var latitude_deg := 0.0:
	set(value):
		latitude_deg = value
		_start_over()
@export_range(-180, 180, 0.00001) var longitude_deg := 0.0:
	set(value):
		longitude_deg = value
		_start_over()

@export_group("Time")
## Days since J2000.
@export var start_day := 0.0:
	set(value):
		start_day = value
		_set_clock()
## By the sun, at [member longitude_deg].
@export_range(0, 24, 0.01) var start_hour := 10.0:
	set(value):
		start_hour = value
		_set_clock()
@export var time_scale := 1.0

@export_group("Detail")
@export_range(1, 64, 0.5) var max_error_px := 4.0
@export_range(6, 16384) var max_patches := 2048
## 2 draws props twice as far, and 0 draws none.
@export_range(0, 4, 0.05) var prop_detail := 1.0:
	set(value):
		prop_detail = value
		_restart_soon()
## For any kind of prop, a mesh that is 1 m high, with its foot at the origin.
@export var prop_meshes: Dictionary[String, Mesh] = {}
@export var ground_material: Material
@export var water_material: Material
@export_flags_3d_render var render_layers := 1
## How long a frame may go on handing meshes to the renderer.
@export_range(0.1, 16, 0.1) var frame_budget_ms := 0.7
## How many generate. 0 is half of the processors, up to 4.
@export_range(0, 64) var threads := 0

@export_group("Scene")
## By default, the viewport's.
@export var camera: Camera3D
## Sets the camera's near and far planes to suit its altitude.
@export var fits_camera := true
## How far the camera goes before the origin follows it. 0 never moves it.
@export_range(0, 10000, 1, "suffix:m") var origin_radius_m := 2000.0
## None makes no collision.
@export_flags_3d_physics var collision_layer := 1

## For a server that asks for one. It is not exported, so that no scene holds it.
var token := "":
	set(value):
		token = value
		if _loader != null:
			_loader.set_token(value)
## Seconds since J2000, which place the sun and the stars.
var time_s := 0.0
## Null until [signal loaded], as are [member body] and [member look].
var universe: OrreryUniverse
var body: Body
var look: Look
var frame := OrreryFrame.new()
var mode := Mode.WAITING
## Of the camera, above the ground.
var altitude_m := 0.0
## Why it has stopped, or "".
var error := ""

var _loader: Loader
var _scenery: Scenery
var _footings: Footings
var _is_restarting := false
var _is_settled := false
## What this frame's physics steps have taken of its budget.
var _physics_us := 0
var _view: Variant
var _viewed_from_m: PackedFloat64Array
var _view_settings := []
var _sent_view := []
## A restart keeps the place and the time, unless a property has chosen others.
var _is_placed := false
var _is_clock_set := false
## By a node's id, what stands for its latest teleport, until that ends.
var _teleports: Dictionary[int, RefCounted] = {}


func _init() -> void:
	# Collision is in place before any body moves, and drawing sees where the camera has gone.
	process_physics_priority = -100
	process_priority = 100
	set_notify_transform(true)


func _notification(what: int) -> void:
	match what:
		NOTIFICATION_ENTER_TREE:
			_restart_soon()
		NOTIFICATION_EXIT_TREE:
			_stop()
		NOTIFICATION_TRANSFORM_CHANGED:
			frame.placement = global_transform
			_follow_frame()
		NOTIFICATION_VISIBILITY_CHANGED:
			if _scenery != null:
				_scenery.set_visible(is_visible_in_tree())


func _process(delta: float) -> void:
	var deadline_us := Time.get_ticks_usec() + int(frame_budget_ms * 1000) - _physics_us
	_physics_us = 0
	var fresh := _loader.poll() if _loader != null else null
	if fresh != null:
		_adopt(fresh)
	var eye := get_camera() if body != null else null
	if eye != null:
		time_s += 0.0 if Engine.is_editor_hint() else delta * time_scale
		_follow_camera(eye)
	# At least one, so that it gets on however slow the machine is.
	while _loader != null and _take_change() and Time.get_ticks_usec() < deadline_us:
		pass


func _physics_process(_delta: float) -> void:
	if body == null or Engine.is_editor_hint():
		return
	var started_us := Time.get_ticks_usec()
	var eye := get_camera()
	if eye != null and origin_radius_m > 0 and eye.global_position.distance_to(global_position) > origin_radius_m:
		if get_parent().is_ancestor_of(eye):
			move_origin(frame.to_body(eye.global_position))
	if _footings != null:
		_footings.carry(eye, get_tree().get_nodes_in_group(COLLISION_GROUP), collision_layer)
	_physics_us += Time.get_ticks_usec() - started_us


func _get_configuration_warnings() -> PackedStringArray:
	return [] if error.is_empty() else [error]


## The planet that is a node's parent or its first such sibling, or null.
static func nearest_to(node: Node) -> OrreryPlanet:
	var candidates := node.get_parent().get_children()
	candidates.push_front(node.get_parent())
	for candidate in candidates:
		if candidate is OrreryPlanet:
			return candidate
	return null


func get_camera() -> Camera3D:
	if Engine.is_editor_hint():
		# By name, since an exported game has no such class.
		var viewport: Viewport = Engine.get_singleton(&"EditorInterface").call(&"get_editor_viewport_3d")
		return viewport.get_camera_3d()
	return camera if is_instance_valid(camera) else get_viewport().get_camera_3d()


func is_loaded() -> bool:
	return body != null


func is_settled() -> bool:
	return _is_settled


## The acceleration of gravity at a point of the scene. It is zero until [signal loaded].
func gravity_at(global_point: Vector3) -> Vector3:
	if body == null:
		return Vector3.ZERO
	var at_surface: float = body.record["gravity_m_s2"]
	var radii := maxf(OrreryFrame.length_of(frame.to_body(global_point)) / body.radius_m, 1)
	return -frame.up_at(global_point) * at_surface / (radii * radii)


## As [method OrreryUniverse.sample] under a point of the scene, with the point's [code]altitude_m[/code] too.
func sample_at(global_point: Vector3) -> Dictionary:
	if not _check_loaded():
		return {}
	var position_m := frame.to_body(global_point)
	var found := universe.sample(body.address, position_m)
	if not found.is_empty():
		found["altitude_m"] = OrreryFrame.length_of(position_m) - found["radius_m"]
	return found


## Puts a node, upright and facing north, above the ground or the water at a place, and takes the origin there.
## It does so at once, unless a server must first send that place's heightmap. Await it to be sure.
## A later teleport of the same node replaces one that waits.
func teleport(node: Node3D, to_latitude_deg: float, to_longitude_deg: float, height_m: float = 0.0) -> void:
	var problem := _problem_with_place(to_latitude_deg, to_longitude_deg)
	if not problem.is_empty():
		push_error("Orrery: ", problem)
		return
	var id := node.get_instance_id()
	var turn := RefCounted.new()
	_teleports[id] = turn
	var surface_m: PackedFloat64Array
	while _check_loaded():
		surface_m = body.surface_at(OrreryUniverse.direction_at(to_latitude_deg, to_longitude_deg))
		if not surface_m.is_empty() or not universe.native.is_awaiting_tiles():
			break
		await get_tree().process_frame
		if _teleports.get(id) != turn:
			return
	_teleports.erase(id)
	if not surface_m.is_empty() and is_instance_valid(node):
		move_origin(OrreryFrame.scaled(surface_m, 1 + height_m / OrreryFrame.length_of(surface_m)), true)
		node.global_transform = frame.placement
		node.reset_physics_interpolation()


## Moves the origin to a position in the body's axes, as the planet does by itself when the camera has gone far.
func move_origin(position_m: PackedFloat64Array, faces_north: bool = false) -> void:
	if position_m.size() != 3 or not OrreryFrame.length_of(position_m) > 0:
		push_error("Orrery: an origin needs 3 numbers that are not all 0, not ", position_m)
		return
	var shift := frame.move_to(position_m, faces_north)
	Origin.shift_around(self, shift)
	_follow_frame()
	origin_shifted.emit(shift)


## [code]patches[/code] and [code]props[/code] at hand, and the [code]local_patches[/code] and
## [code]server_patches[/code] that have come so far.
func get_counts() -> Dictionary[String, int]:
	var counts: Dictionary[String, int] = {"patches": 0, "props": 0, "local_patches": 0, "server_patches": 0}
	if _scenery != null:
		var sources: Dictionary = _loader.stream.ask(&"counts", [], {})
		counts.assign(sources.merged({"patches": _scenery.patch_count, "props": _scenery.prop_count}))
	return counts


func _start_over() -> void:
	_is_placed = false
	_is_clock_set = false
	_restart_soon()


func _restart_soon() -> void:
	if is_inside_tree() and not _is_restarting:
		_is_restarting = true
		_stop()
		_start.call_deferred()


func _start() -> void:
	_is_restarting = false
	if not is_inside_tree():
		return
	error = ""
	update_configuration_warnings()
	frame.placement = global_transform
	var problem := _problem_with_place(latitude_deg, longitude_deg)
	if problem.is_empty():
		_loader = Loader.new(address, OrreryUniverse.direction_at(latitude_deg, longitude_deg), threads)
		if server_url.is_empty():
			problem = _loader.open_local(universe_seed, document, published, tiles_folder)
		else:
			problem = _loader.open_server(server_url, token, self)
	if not problem.is_empty():
		_fail(problem)


func _stop() -> void:
	if _loader != null:
		_loader.close()
	if _footings != null:
		_footings.close()
	if _scenery != null:
		_scenery.clear()
	_loader = null
	_footings = null
	_scenery = null
	universe = null
	body = null
	look = null
	mode = Mode.WAITING
	_sent_view = []
	_is_settled = false


func _fail(message: String) -> void:
	_stop()
	error = message
	push_error("Orrery: ", message)
	update_configuration_warnings()
	failed.emit(message)


## Gives whether there was one.
func _take_change() -> bool:
	var change := _loader.next_change()
	match change.get("type"):
		"patch":
			_scenery.add_patch(change)
		"props":
			_scenery.add_props(change)
		"swap":
			_scenery.swap(change)
		"done":
			if change["view"] == _view:
				_is_settled = true
				settled.emit()
		"mode":
			mode = change["mode"]
			mode_changed.emit(mode, change["reason"])
		"failed":
			_fail(str(change["message"]))
	return not change.is_empty()


func _adopt(fresh: Body) -> void:
	if not fresh.error.is_empty():
		_fail(fresh.error)
		return
	var is_first := body == null
	body = fresh
	universe = body.universe
	if not is_first:
		_footings.close()
	_footings = Footings.new(self, frame, body)
	_view_settings = []
	_is_settled = false
	if not _is_placed:
		_is_placed = true
		frame.move_to(body.start_m, true)
	if not _is_clock_set:
		_set_clock()
	if is_first:
		look = Look.new(ground_material, water_material, prop_meshes)
		_scenery = Scenery.new(look, frame, get_world_3d().scenario)
		_scenery.layers = render_layers
		_scenery.prop_detail = prop_detail
		_scenery.set_visible(is_visible_in_tree())
	look.set_body(body, prop_detail)
	loaded.emit()


func _follow_camera(eye: Camera3D) -> void:
	var eye_m := frame.to_body(eye.global_position)
	altitude_m = _footings.altitude_at(eye_m)
	look.follow(frame, eye.global_position, time_s)
	if fits_camera and not Engine.is_editor_hint():
		_fit_camera(eye, OrreryFrame.length_of(eye_m))
	var height_px := maxf(eye.get_viewport().get_visible_rect().size.y, 1)
	var settings := [eye.fov, height_px, max_error_px, max_patches]
	var step_m := maxf(VIEW_STEP_M, VIEW_STEP_SHARE * altitude_m)
	if settings == _view_settings and OrreryFrame.difference(eye_m, _viewed_from_m).length() < step_m:
		return
	var focal_px := height_px / 2 / tan(deg_to_rad(eye.fov) / 2)
	var error_px := body.error_px_from(look.eye_height_m, focal_px, max_error_px)
	look.set_error(focal_px / error_px)
	_view_settings = settings
	_viewed_from_m = eye_m
	var exact_level := maxi(ceili(log(body.radius_m / 32 / SMOOTH_PAST_M) / log(2)), 0)
	var grass_level: int = body.ground["full_detail_level"] if prop_detail > 0 and body.record["life"] > 0 else -1
	var view := [body.address, eye_m, eye.fov, height_px, error_px, max_patches, exact_level, prop_detail, grass_level]
	# The stream would not say again that the same view is done.
	if view == _sent_view:
		return
	_sent_view = view
	_is_settled = false
	_view = _loader.stream.attempt(&"set_view", view)
	if _view == null:
		_fail(_loader.stream.error_message())


## It sees as far as the highest ground can show over the horizon.
func _fit_camera(eye: Camera3D, from_center_m: float) -> void:
	const NEAREST_M := 0.1
	const LOW_FAR_M := 2e5
	var least_m := minf(body.radii_m[0], minf(body.radii_m[1], body.radii_m[2]))
	var high_m: float = body.ground["high_m"]
	var height_m := maxf(altitude_m, 0)
	var to_horizon_m := minf(sqrt(maxf(from_center_m ** 2 - least_m ** 2, 0)), sqrt(height_m * (height_m + 2 * least_m)))
	eye.far = to_horizon_m + minf(LOW_FAR_M + 10 * height_m, body.radius_m + high_m)
	eye.near = maxf(NEAREST_M, eye.far / MAX_FAR_OVER_NEAR)


func _follow_frame() -> void:
	if body != null:
		_scenery.follow_frame()
		_footings.follow_frame()


func _set_clock() -> void:
	_is_clock_set = body != null
	if body != null:
		time_s = body.time_of_hour(start_hour, longitude_deg, start_day * SECONDS_IN_A_DAY)


func _check_loaded() -> bool:
	if body == null:
		push_error("Orrery: the planet is not loaded yet; await its signal 'loaded'")
	return body != null


static func _problem_with_place(latitude: float, longitude: float) -> String:
	if absf(latitude) <= 90 and absf(longitude) <= 360:
		return ""
	return "a latitude must be within 90° of 0 and a longitude within 360°, not %s and %s" % [latitude, longitude]
