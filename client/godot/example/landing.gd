# Lays nine patches of the Moon around the origin, and finds the ground with a ray. Start a server first.
extends Spatial

const OrreryClient := preload("res://addons/orrery/client.gd")
const OrreryMesher := preload("res://addons/orrery/mesher.gd")
const MOON := "g:milky-way/s:SOL/b:2.0"
const LEVEL := 14
const MIDDLE := 8192  # The middle of face 2 is the north pole, where the body's +Y is up.

var _client := OrreryClient.new()
var _mesher: OrreryMesher
var _origin_m: Array
var _laid := 0


func _ready() -> void:
	add_child(_client)
	_client.connect("welcomed", self, "_on_welcomed")
	_client.connect("ground_received", self, "_on_ground")
	_client.connect("content_received", self, "_on_patch")
	_client.connect("request_failed", self, "_on_failure")
	_client.connect("closed", self, "_on_closed")
	var url := OS.get_environment("ORRERY_URL")
	_client.open(url if url else "ws://127.0.0.1:7420")


func _on_welcomed(_universe: Dictionary) -> void:
	_client.request_ground(MOON)


func _on_ground(_body: String, ground: Dictionary) -> void:
	_mesher = OrreryMesher.new(ground)
	for n in [4, 0, 1, 2, 3, 5, 6, 7, 8]:
		_client.request("%s/r:2.%d.%d.%d" % [MOON, LEVEL, MIDDLE - 1 + n % 3, MIDDLE - 1 + n / 3])


func _on_patch(address: String, bytes: PoolByteArray) -> void:
	var patch := _mesher.build(address, bytes)
	if _laid == 0:
		_origin_m = patch.center_m
	add_child(patch.to_static_body(_origin_m))
	_laid += 1


func _physics_process(_delta: float) -> void:
	if _laid == 9 and $Probe.is_colliding():
		print("The ground is at ", $Probe.get_collision_point())
		set_physics_process(false)
		if OS.has_feature("Server"):
			get_tree().quit()


func _on_failure(address: String, code: String, message: String) -> void:
	_on_closed(code, address + ": " + message)


func _on_closed(code: String, message: String) -> void:
	printerr(code, ": ", message)
	get_tree().quit(1)
