@tool
extends RefCounted
## Keeps a footing under each node that needs collision, and one that finds the camera's altitude.

const Body := preload("body.gd")
const Footing := preload("footing.gd")
const MAX_FOOTINGS := 64

var _planet: Node3D
var _frame: OrreryFrame
var _body: Body
var _altimeter: Footing
var _by_node: Dictionary[int, Footing] = {}


func _init(planet: Node3D, frame: OrreryFrame, body: Body) -> void:
	_planet = planet
	_frame = frame
	_body = body
	_altimeter = Footing.new(planet, frame, body)


## Carries the physics body that carries [param camera], and the [param others]. A [param layer] of 0 carries none.
func carry(camera: Camera3D, others: Array[Node], layer: int) -> void:
	var before := _by_node
	var now: Dictionary[int, Footing] = {}
	if layer != 0:
		for node in _targets(camera, others):
			var id := node.get_instance_id()
			now[id] = before[id] if before.has(id) else Footing.new(_planet, _frame, _body)
			now[id].carry(node, layer)
			before.erase(id)
	_by_node = now
	for id in before:
		before[id].close()


func altitude_at(eye_m: PackedFloat64Array) -> float:
	_altimeter.follow(eye_m, 0)
	return _altimeter.altitude_m


func follow_frame() -> void:
	for id in _by_node:
		_by_node[id].follow_frame()


func close() -> void:
	_altimeter.close()
	for id in _by_node:
		_by_node[id].close()


func _targets(camera: Camera3D, others: Array[Node]) -> Array[Node3D]:
	var targets: Array[Node3D] = []
	var carrier: Node = camera
	while carrier != null and carrier is not PhysicsBody3D:
		carrier = carrier.get_parent()
	if carrier != null:
		targets.append(carrier)
	for node in others:
		if node is Node3D and node != carrier:
			targets.append(node)
	if targets.size() > MAX_FOOTINGS:
		if _by_node.size() < MAX_FOOTINGS:
			push_error("Orrery: only %d nodes can have collision, and %d ask for it" % [MAX_FOOTINGS, targets.size()])
		targets.resize(MAX_FOOTINGS)
	return targets
