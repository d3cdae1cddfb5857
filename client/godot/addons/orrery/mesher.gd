# Turns one body's patches into triangles. `build` touches no node, so it may run on a Thread.
extends Reference

const PatchMesh := preload("patch_mesh.gd")

const PATCH_BYTES := 52844
const CELLS := 64
const SIDE := 65
const BORDERED_SIDE := 69
const COVER_OFFSET := 19044
# Each tint with its byte in a cover, in the order that they are laid over the ground's own colour.
const LAYERS := {"mineral": 2, "sediment": 6, "dark": 1, "rock": 7, "bright": 0, "biota": 5}
const ICE_BYTE := 3
const WET_BYTE := 4

var _radii_m: Array
var _tints := {}
var _rim := PoolIntArray()  # The grid's vertices along the four sides, counter-clockwise.
var _indices := PoolIntArray()


# `ground` is what the client's `ground_received` gave.
func _init(ground: Dictionary) -> void:
	_radii_m = ground["radii_m"]
	for tint in LAYERS.keys() + ["ground", "ice"]:
		_tints[tint] = Color(ground["palette"][tint])
	for y in CELLS:
		for x in CELLS:
			var corner: int = y * SIDE + x
			_add_quad(corner, corner + 1, corner + SIDE + 1, corner + SIDE)
	for walk in [[0, 1], [CELLS, SIDE], [SIDE * SIDE - 1, -1], [CELLS * SIDE, -SIDE]]:
		for step in SIDE:
			var hem := SIDE * SIDE + _rim.size()
			var top: int = walk[0] + step * walk[1]
			_rim.append(top)
			if step < CELLS:
				_add_quad(hem, hem + 1, top + walk[1], top)


# Gives null, with an error in the log, for what is not a patch's address and bytes.
func build(address: String, bytes: PoolByteArray) -> PatchMesh:
	var place := PoolIntArray()
	for number in address.get_file().trim_prefix("r:").split("."):
		place.append(int(number))
	if place.size() != 4 or not address.get_file().begins_with("r:") or bytes.size() != PATCH_BYTES:
		push_error("%s, with %d bytes, is not a patch, which has %d" % [address, bytes.size(), PATCH_BYTES])
		return null
	var reader := StreamPeerBuffer.new()
	reader.data_array = bytes
	reader.seek(4 * _bordered(SIDE * 32 + 32))
	var center_m := _point_m(place, 32, 32, reader.get_float())
	reader.seek(0)
	var points_m := PoolVector3Array()
	for y in range(-2, SIDE + 2):
		for x in range(-2, SIDE + 2):
			var point_m := _point_m(place, x, y, reader.get_float())
			points_m.append(Vector3(point_m[0] - center_m[0], point_m[1] - center_m[1], point_m[2] - center_m[2]))

	var positions_m := PoolVector3Array()
	var normals := PoolVector3Array()
	var colors := PoolColorArray()
	for vertex in SIDE * SIDE:
		var at := _bordered(vertex)
		var across := (points_m[at + 1] - points_m[at - 1]).normalized()
		positions_m.append(points_m[at])
		normals.append(across.cross(points_m[at + BORDERED_SIDE] - points_m[at - BORDERED_SIDE]).normalized())
		colors.append(_color_of(bytes, COVER_OFFSET + 8 * vertex))

	var depth_m := _skirt_depth_m(place[1], positions_m)
	var center := Vector3(center_m[0], center_m[1], center_m[2])
	for top in _rim:
		positions_m.append(positions_m[top] - (center + positions_m[top]).normalized() * depth_m)
		normals.append(normals[top])
		colors.append(colors[top])

	var patch := PatchMesh.new()
	patch.center_m = center_m
	patch.positions_m = positions_m
	patch.normals = normals
	patch.colors = colors
	patch.indices = _indices
	return patch


# Takes the corners counter-clockwise.
func _add_quad(a: int, b: int, c: int, d: int) -> void:
	_indices.append_array(PoolIntArray([a, c, b, a, d, c]))


static func _bordered(vertex: int) -> int:
	# warning-ignore:integer_division
	return (vertex / SIDE + 2) * BORDERED_SIDE + vertex % SIDE + 2


# `place` is the face, the level, I and J. Lone floats are doubles, and a Vector3's parts are not.
func _point_m(place: PoolIntArray, column: int, row: int, elevation_m: float) -> Array:
	var width := 2.0 / (1 << place[1])
	var u := (place[2] + column / 64.0) * width - 1.0
	var v := (place[3] + row / 64.0) * width - 1.0
	var on_cube: Array
	match place[0]:
		0: on_cube = [1.0, v, -u]
		1: on_cube = [-1.0, v, u]
		2: on_cube = [u, 1.0, -v]
		3: on_cube = [u, -1.0, v]
		4: on_cube = [u, v, 1.0]
		_: on_cube = [-u, v, -1.0]
	var x: float = on_cube[0] / _radii_m[0]
	var y: float = on_cube[1] / _radii_m[1]
	var z: float = on_cube[2] / _radii_m[2]
	var scale := 1.0 / sqrt(x * x + y * y + z * z) + elevation_m / sqrt(1.0 + u * u + v * v)
	return [on_cube[0] * scale, on_cube[1] * scale, on_cube[2] * scale]


func _color_of(bytes: PoolByteArray, cover: int) -> Color:
	var color: Color = _tints["ground"]
	for tint in LAYERS:
		color = color.linear_interpolate(_tints[tint], bytes[cover + LAYERS[tint]] / 255.0)
	color = color.darkened(bytes[cover + WET_BYTE] / 255.0 / 4)
	return color.linear_interpolate(_tints["ice"], bytes[cover + ICE_BYTE] / 255.0)


# A cell's width, and the most that a neighbour with half the samples can miss this patch's rim by.
func _skirt_depth_m(level: int, positions_m: PoolVector3Array) -> float:
	var gap_m := 0.0
	for i in _rim.size():
		if i % SIDE > 0 and i % SIDE < CELLS:
			var chord_m := (positions_m[_rim[i - 1]] + positions_m[_rim[i + 1]]) / 2
			gap_m = max(gap_m, chord_m.distance_to(positions_m[_rim[i]]))
	return 2.0 * _radii_m[0] / (1 << level) / CELLS + gap_m
