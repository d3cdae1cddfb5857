# One patch's triangles, in the body's axes: the 65 x 65 grid, and then the skirts that hide cracks between levels.
extends Reference

const GRID_INDICES := 24576

# From the body's centre, as three doubles. A Vector3 would be good only to half a metre on Earth.
var center_m: Array
# From `center_m`.
var positions_m: PoolVector3Array
var normals: PoolVector3Array
var colors: PoolColorArray
# Clockwise from outside, which is Godot's front.
var indices: PoolIntArray


func to_mesh() -> ArrayMesh:
	var arrays := []
	arrays.resize(Mesh.ARRAY_MAX)
	arrays[Mesh.ARRAY_VERTEX] = positions_m
	arrays[Mesh.ARRAY_NORMAL] = normals
	arrays[Mesh.ARRAY_COLOR] = colors
	arrays[Mesh.ARRAY_INDEX] = indices
	var material := SpatialMaterial.new()
	material.vertex_color_use_as_albedo = true
	material.vertex_color_is_srgb = true
	var mesh := ArrayMesh.new()
	mesh.add_surface_from_arrays(Mesh.PRIMITIVE_TRIANGLES, arrays)
	mesh.surface_set_material(0, material)
	return mesh


# Without the skirts.
func to_shape() -> ConcavePolygonShape:
	var faces := PoolVector3Array()
	faces.resize(GRID_INDICES)
	for i in GRID_INDICES:
		faces[i] = positions_m[indices[i]]
	var shape := ConcavePolygonShape.new()
	shape.set_faces(faces)
	return shape


# Both, placed for a scene whose origin is at `origin_m` from the body's centre.
func to_static_body(origin_m: Array) -> StaticBody:
	var visible := MeshInstance.new()
	visible.mesh = to_mesh()
	var solid := CollisionShape.new()
	solid.shape = to_shape()
	var body := StaticBody.new()
	body.add_child(visible)
	body.add_child(solid)
	body.translation = Vector3(center_m[0] - origin_m[0], center_m[1] - origin_m[1], center_m[2] - origin_m[2])
	return body
