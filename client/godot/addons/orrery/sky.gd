@tool
class_name OrrerySky
extends WorldEnvironment
## The sky over an [OrreryPlanet]: its sun and that sun's light, its air and clouds, and the universe's own stars.
##
## With no [member WorldEnvironment.environment] it makes one. Give it your own to choose the rest of the settings, and
## it sets only the background.

## The stars have been found, which takes a moment on a worker thread.
signal stars_loaded(count: int)

const Look := preload("internal/look.gd")
const SHADOW_DISTANCE_M := 900.0
## By day, light that the ground and the clouds have thrown back keeps shadows readable. It fades with the altitude.
const BOUNCE_LIGHT := 1.15
const AIRLESS_BOUNCE_SHARE := 0.25
const BOUNCE_HEIGHT_M := 5e4
## Each change makes Godot filter the sky's reflections again, so it waits for a move of this share of the height.
const STEP_SHARE := 0.01
const LEAST_STEP_M := 20.0


class Stars:
	var arrays := []

	func find(universe: OrreryUniverse, system: String, to_magnitude: float) -> void:
		var directions := PackedVector3Array()
		var colors := PackedColorArray()
		var magnitudes := PackedVector2Array()
		for star: Dictionary in universe.stars(system, to_magnitude):
			var latitude_deg: float = star["latitude_deg"]
			var longitude_deg: float = star["longitude_deg"]
			var temperature_k: float = star["temperature_k"]
			var magnitude: float = star["mag"]
			directions.append(OrreryFrame.rounded(OrreryUniverse.direction_at(latitude_deg, longitude_deg)))
			colors.append(Look.color_of_star(temperature_k))
			magnitudes.append(Vector2(magnitude, 0))
		arrays.resize(Mesh.ARRAY_MAX)
		arrays[Mesh.ARRAY_VERTEX] = directions
		arrays[Mesh.ARRAY_COLOR] = colors
		arrays[Mesh.ARRAY_TEX_UV] = magnitudes


## By default, the first among its siblings, or its parent.
@export var planet: OrreryPlanet
## The faintest that are drawn. The eye sees to about 6.
@export_range(0, 8, 0.1) var star_magnitude := 6.0

var sun := DirectionalLight3D.new()
var stars := MeshInstance3D.new()

var _sky_material := Look.material_of(preload("shaders/sky.gdshader"))
var _star_material := Look.material_of(preload("shaders/stars.gdshader"))
var _own_environment := Environment.new()
var _universe: OrreryUniverse
var _found: Stars
var _task := -1
var _drawn_from_m := PackedFloat64Array([0, 0, 0])
var _drawn_sun := Vector3.ZERO


func _init() -> void:
	process_priority = 101
	sun.shadow_enabled = true
	sun.directional_shadow_max_distance = SHADOW_DISTANCE_M
	sun.directional_shadow_split_1 = 0.03
	sun.directional_shadow_split_2 = 0.1
	sun.directional_shadow_split_3 = 0.33
	sun.light_energy = Look.SUN_ENERGY
	sun.sky_mode = DirectionalLight3D.SKY_MODE_LIGHT_ONLY
	add_child(sun, false, Node.INTERNAL_MODE_BACK)
	_star_material.render_priority = Material.RENDER_PRIORITY_MIN
	stars.material_override = _star_material
	stars.cast_shadow = GeometryInstance3D.SHADOW_CASTING_SETTING_OFF
	stars.custom_aabb = AABB(-Vector3.ONE * 1e4, Vector3.ONE * 2e4)
	add_child(stars, false, Node.INTERNAL_MODE_BACK)
	_own_environment.tonemap_mode = Environment.TONE_MAPPER_ACES
	_own_environment.tonemap_white = 6
	_own_environment.ambient_light_source = Environment.AMBIENT_SOURCE_SKY
	_own_environment.ambient_light_sky_contribution = 0.75


func _notification(what: int) -> void:
	# What it has made is not saved with the scene.
	if what == NOTIFICATION_EDITOR_PRE_SAVE and environment != null:
		environment.sky = null
		environment = null if environment == _own_environment else environment
	elif what == NOTIFICATION_EXIT_TREE and _task >= 0:
		WorkerThreadPool.wait_for_task_completion(_task)
		_task = -1
		_universe = null


func _process(_delta: float) -> void:
	var below := planet if is_instance_valid(planet) else OrreryPlanet.nearest_to(self)
	if below == null or not below.is_loaded() or below.get_camera() == null:
		return
	if environment == null:
		environment = _own_environment
	if environment.sky == null or environment.sky.sky_material != _sky_material:
		environment.background_mode = Environment.BG_SKY
		environment.sky = Sky.new()
		environment.sky.sky_material = _sky_material
		environment.sky.radiance_size = Sky.RADIANCE_SIZE_64
	var look := below.look
	var eye := below.get_camera().global_position
	var to_sun := below.frame.basis * look.to_sun
	var rise := to_sun.dot(below.frame.up_at(eye))
	sun.light_color = (look.sun_color * look.air.sunlight_at(look.eye_height_m, rise)).linear_to_srgb()
	var bounce := BOUNCE_LIGHT * (1.0 if look.air.gas != Vector3.ZERO else AIRLESS_BOUNCE_SHARE)
	bounce *= smoothstep(-0.1, 0.3, rise) * exp(-maxf(below.altitude_m, 0) / BOUNCE_HEIGHT_M)
	_own_environment.ambient_light_color = Color(look.sun_color * bounce, 1).linear_to_srgb()
	sun.global_basis = Basis.looking_at(-to_sun, Vector3.UP if absf(to_sun.y) < 0.99 else Vector3.RIGHT)
	stars.global_position = eye
	var eye_m := below.frame.to_body(eye)
	var step_m := maxf(LEAST_STEP_M, STEP_SHARE * minf(look.eye_height_m, look.air.heights_m.x * 20))
	if to_sun != _drawn_sun or OrreryFrame.difference(eye_m, _drawn_from_m).length() > step_m:
		_drawn_sun = to_sun
		_drawn_from_m = eye_m
		look.copy_to(_sky_material)
		look.copy_to(_star_material)
		_star_material.set_shader_parameter(&"galaxy_to_body", look.galaxy_to_body)
	# Last, since whoever hears its signal may restart the planet.
	_load_stars(below)


func _load_stars(below: OrreryPlanet) -> void:
	if _task < 0 and _universe != below.universe:
		_universe = below.universe
		_drawn_sun = Vector3.ZERO
		_found = Stars.new()
		var search := _found.find.bind(_universe, below.body.system_address, star_magnitude)
		_task = WorkerThreadPool.add_task(search, false, "Orrery's stars")
	elif _task >= 0 and WorkerThreadPool.is_task_completed(_task):
		WorkerThreadPool.wait_for_task_completion(_task)
		_task = -1
		var directions: PackedVector3Array = _found.arrays[Mesh.ARRAY_VERTEX]
		var mesh := ArrayMesh.new()
		if not directions.is_empty():
			mesh.add_surface_from_arrays(Mesh.PRIMITIVE_POINTS, _found.arrays)
		stars.mesh = mesh
		stars_loaded.emit(directions.size())
