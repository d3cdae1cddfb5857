"""The add-on's zip, unpacked outside the checkout, in a real Godot: python3 test_addon.py BUILD_FOLDER GODOT ZIP [TEST...]"""

import json
import os
import re
import secrets
import shutil
import struct
import subprocess
import sys
import tempfile
import unittest
import zipfile
from pathlib import Path

HERE = Path(__file__).resolve().parent
ROOT = HERE.parents[2]
BUILD, ZIP = Path(sys.argv[1]).resolve(), Path(sys.argv[3]).resolve()
GODOT = sys.argv[2]
TIMEOUT_S = "600"
# A wooded slope on Earth, with 2 km of dry ground to its north.
SITE = {"latitude_deg": -6.894, "longitude_deg": 93.647}
RAISED_MOON = {"g:milky-way/s:SOL/b:2.0": {"edits": [
    {"type": "flatten", "latitude_deg": 1, "longitude_deg": 2, "radius_m": 300, "blend_m": 200, "elevation_m": 9000}]}}
# A slope of several tiles, 20 km wide, which rises from 700 m by a metre a pixel.
SLOPE_PX = 513
SLOPE_MOON = {"g:milky-way/s:SOL/b:2.0": {"edits": [
    {"type": "heightmap", "file": "slope.raw", "format": "int16", "detail": 0, "latitude_deg": 1, "longitude_deg": 2,
     "across_m": 20000}]}}
EDITOR_SCENE = """[gd_scene format=3]
[ext_resource type="Script" path="res://addons/orrery/planet.gd" id="1"]
[ext_resource type="Script" path="res://addons/orrery/sky.gd" id="2"]
[ext_resource type="Script" path="res://editor_probe.gd" id="3"]
[node name="Scene" type="Node3D"]
[node name="Planet" type="Node3D" parent="."]
script = ExtResource("1")
max_error_px = 64.0
max_patches = 30
prop_detail = 0.0
[node name="Sky" type="WorldEnvironment" parent="."]
script = ExtResource("2")
star_magnitude = 1.0
[node name="Probe" type="Node" parent="."]
script = ExtResource("3")
"""
README_SCENE = """[gd_scene format=3]
[ext_resource type="Script" path="res://readme.gd" id="1"]
[node name="Game" type="Node3D"]
script = ExtResource("1")
"""
# Quits once the example has printed its line and its walker stands.
README_RUNNER = """extends SceneTree
func _initialize() -> void:
	var game: Node = load("res://readme.tscn").instantiate()
	root.add_child(game)
	await process_frame
	while not game.get_children().any(func(child): return child is OrreryWalker and child.is_on_floor()):
		OS.delay_msec(4)
		await process_frame
	quit()
"""

os.environ["ORRERY_TEST_PROGRAM"] = str(BUILD / "orrery")
sys.path.insert(0, str(ROOT / "tests/server/program"))
from harness import Server  # noqa: E402


def run(*arguments, program="orrery"):
    return subprocess.check_output([BUILD / program, *arguments], text=True)


class Addon(unittest.TestCase):
    @classmethod
    def setUpClass(cls):
        cls.home = Path(cls.enterClassContext(tempfile.TemporaryDirectory()))
        cls.project = cls.home / "game"
        with zipfile.ZipFile(ZIP) as archive:
            archive.extractall(cls.project)
        for script in HERE.glob("*.gd"):
            shutil.copy(script, cls.project)
        example = re.search(r"```gdscript\n(.*?)```", (cls.project / "addons/orrery/README.md").read_text(), re.S)[1]
        files = {"project.godot": "config_version=5\n", "editor.tscn": EDITOR_SCENE, "readme.gd": example,
                 "readme.tscn": README_SCENE, "readme_runner.gd": README_RUNNER}
        for name, text in files.items():
            (cls.project / name).write_text(text)
        # The editor's first opening also finds the add-on's classes, which the other tests need.
        cls.editor_output = cls.godot("--editor", "editor.tscn")

    @classmethod
    def godot(cls, *arguments, project=None, orders=None):
        command = ["timeout", TIMEOUT_S, GODOT, "--headless", "--path", project or cls.project, *arguments]
        output = ""
        with subprocess.Popen(command, env=os.environ | {"HOME": str(cls.home)}, stdout=subprocess.PIPE,
                              stderr=subprocess.STDOUT, text=True) as game:
            for line in game.stdout:
                output += line
                if line.startswith("ORDER "):
                    orders[line.split()[1]]()
                # Godot goes on after a script's error, and would wait for ever.
                if line.startswith(("FAILED", "SCRIPT ERROR")):
                    game.terminate()
        assert game.returncode == 0 and "leaked" not in output, f"Godot ended with {game.returncode}:\n{output}"
        return output

    def run_script(self, name, *arguments, project=None, **plan):
        ((project or self.project) / "plan.json").write_text(json.dumps(SITE | plan))
        orders = {"kill": lambda: self.server.kill(), "start": lambda: self.serve(self.server.port), "reload": self.reload}
        output = self.godot("--fixed-fps", "30", "--script", name, "--", *arguments, project=project, orders=orders)
        self.assertEqual(re.findall(r"^ran (\w+)", output, re.M), re.findall(r"^func (test_\w+)", (HERE / name).read_text(), re.M))
        print(*re.findall(r"^(?:The sweep|\w+: \d+ m).*\n", output, re.M), sep="", end="")

    def setUp(self):
        self.data = Path(self.enterContext(tempfile.TemporaryDirectory()))
        self.write_document({})
        self.universe = ["--universe", self.data / "game.json", "--raster-dir", self.data / "tiles"]

    def write_document(self, overrides):
        (self.data / "game.json").write_text(json.dumps({"version": 1, "overrides": overrides}))

    def serve(self, port=0):
        self.server = Server("--workers", 1, *self.universe, "--data-dir", self.data / "rooms", port=port)
        self.addCleanup(self.server.kill)
        return self.server.url

    def reload(self):
        # Each one changes the Moon: it is raised, and then as it was.
        self.write_document({} if "edits" in (self.data / "game.json").read_text() else RAISED_MOON)
        self.assertTrue(self.server.reload())

    def test_the_editor_shows_the_ground_and_survives_a_wrong_address(self):
        self.assertRegex(self.editor_output, r"The editor shows [1-9]\d* patches")
        self.assertRegex(self.editor_output, r"The editor warns: .*b:02")

    def test_the_readmes_example_runs(self):
        output = self.godot("--fixed-fps", "60", "--script", "readme_runner.gd")
        self.assertRegex(output, r"Standing in \w+_forest")
        self.assertNotIn("ERROR", output)

    def test_the_universe(self):
        self.run_script("universe_test.gd", sweep=json.loads(run("plan", program="selftest/orrery_sweep")),
                        odd_stamp=json.loads(run("stamp", "--json", "--seed", "Žvaigždė 🪐"))["stamp"],
                        vectors=str(ROOT / "testdata/vectors.json"))

    def test_the_planet(self):
        self.run_script("planet_test.gd", url=self.serve(), star_count=run("sky", "--to-mag", "2", "--json").count("\n"))

    def test_heightmaps(self):
        rows = (struct.pack("<h", 700 + row) * SLOPE_PX for row in range(SLOPE_PX))
        (self.data / "slope.raw").write_bytes(b"".join(rows))
        self.write_document(SLOPE_MOON)
        (self.data / "universe.json").write_text(run("stamp", "--published", *self.universe))
        self.run_script("heightmap_test.gd", url=self.serve(), published=str(self.data / "universe.json"),
                        tiles=str(self.data / "tiles"))

    def test_a_room(self):
        self.run_script("room_test.gd", url=self.serve())

    def test_a_refused_token(self):
        key = self.data / "key"
        key.write_text(secrets.token_hex(32))
        server = Server("--workers", 1, "--jwt-key", key, "--data-dir", self.data / "rooms")
        self.addCleanup(server.kill)
        self.run_script("token_test.gd", url=server.url, token=run("token", "--jwt-key", key, "--subject", "ada").strip(),
                        watchers_token=run("token", "--jwt-key", key).strip())

    def test_a_walk_with_no_server(self):
        self.run_script("walk_test.gd", "local")

    def test_a_walk_with_a_server(self):
        # New projects have Jolt, and the other walks have Godot's own physics.
        settings = self.project / "override.cfg"
        settings.write_text('[physics]\n3d/physics_engine="Jolt Physics"\n')
        self.addCleanup(settings.unlink)
        self.run_script("walk_test.gd", "server", url=self.serve())

    def test_a_walk_while_the_server_is_killed(self):
        self.run_script("walk_test.gd", "killed", url=self.serve())

    def test_a_missing_library(self):
        bare = shutil.copytree(self.project, self.home / "bare", ignore=shutil.ignore_patterns("bin"))
        self.run_script("no_library_test.gd", project=bare)


if __name__ == "__main__":
    unittest.main(argv=[sys.argv[0], "--verbose", *sys.argv[4:]])
