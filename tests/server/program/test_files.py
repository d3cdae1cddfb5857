"""What docs/files.md promises of every command, and the variables that would leave a default in force."""

import json
import os
import pathlib
import stat
import subprocess

from harness import MOON, PATIENCE_S, PROGRAM, environment, orrery
from room_harness import Member, RoomTest, spawn

SOL = "g:milky-way/s:SOL"
SEED = "f3a1c59e7b20d84466e0b7c1a9d25f38"
CATALOG = "id,name,ra_deg,dec_deg,dist_pc,vmag\nA1,Étoile,10.5,-20.25,12,4.5\n"
DOCUMENT = '{"version": 1,\n"seed": "café"}\n'
PLANETS = "pl_name,hostname,ra,dec,sy_dist,pl_orbper\nÉtoile b,Étoile,10.5,-20.25,12,30\n"
LOG = json.dumps({"tick": 0, **spawn("ada")}) + "\n"
LATIN = "--text-encoding", "windows-1252"


class FilesTest(RoomTest):
    def setUp(self):
        super().setUp()
        self.addCleanup(os.chdir, os.getcwd())
        os.chdir(self.folder)
        self.addCleanup(os.umask, os.umask(0o022))

    def output(self, *arguments, **variables):
        run = orrery(*arguments, **variables)
        self.assertEqual(run.returncode, 0, run.stderr)
        return run.stdout

    def piped(self, *arguments, **streams):
        streams = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, **streams}
        return subprocess.run([PROGRAM, *arguments], timeout=PATIENCE_S, env=environment(), check=False, **streams)

    def make_rooms(self, *names):
        server = self.serve("--data-dir", "data")
        for name in names:
            self.assertEqual(self.enterContext(Member(server, name)).act(spawn("ada")), "ack")


class Text(FilesTest):
    def test_a_stray_byte_is_refused_with_its_line_and_the_flag(self):
        self.write("stray.json", DOCUMENT.encode() + b"// \xe9\n")
        self.assert_refused(orrery("stamp", "--universe", "stray.json"), 1, "stray.json", "line 3", "--text-encoding")

    def test_every_kind_of_file_is_refused_unnamed_and_reads_as_its_utf8_twin_when_named(self):
        scenario = f'{{"version": 1,\n"name": "é", "intents": [{LOG}]}}'
        tour = f'{{"version": 1,\n"name": "é", "stops": [{{"frame": "{MOON}"}}]}}'
        for text, *command in [(CATALOG, "stamp", "--catalog"), (DOCUMENT, "stamp", "--universe"),
                               (PLANETS, "stamp", "--planets"),
                               ("\ncafé\n", "stamp", "--seed-file"), ('\nseed = "café"\n', "stamp", "--config"),
                               (LOG + "# é\n", "sim", "run"), (scenario, "sim", "play"),
                               (tour, "sim", "tour", "--ticks", "2")]:
            expected = self.output(*command, self.write("utf8", text))
            self.assert_refused(orrery(*command, self.write("latin", text.encode("cp1252"))), 1, "line 2", "--text-encoding")
            self.assertEqual(self.output(*command, "latin", *LATIN), expected)
            self.assertEqual(self.output(*command, self.write("marked", text.encode("utf-16")), *LATIN), expected)
            self.assert_refused(orrery(*command, self.write("wide", text.encode("utf-16-le"))), 1, "--text-encoding")
            self.assertEqual(self.output(*command, "wide", ORRERY_TEXT_ENCODING="utf-16le"), expected)

    def test_keys_tokens_and_address_lists_take_the_flag(self):
        self.write("latin", ("é" + SEED).encode("cp1252"))
        url = self.serve().url
        for command in ("token", "--jwt-key"), ("load", "--url", url, "--token-file"), ("diff", url, url):
            run = orrery(*command, "latin")
            self.assert_refused(run, 1, "line 1", "--text-encoding")
            self.assertNotIn(SEED.encode(), run.stderr)
            self.assertNotIn(b"encoding", orrery(*command, "latin", *LATIN).stderr)
        self.assert_refused(orrery("stamp", "--text-encoding", "klingon"), 2, "'klingon' is no encoding")

    def test_standard_input_is_answered_up_to_a_bad_line(self):
        for text, *command in [("1 2\n3 4°\n", "sample", MOON), (f"{SOL}\n{MOON}é\n", "get", "-")]:
            run = self.piped(*command, input=text.encode("cp1252"))
            self.assertEqual((run.returncode, run.stdout.count(b"\n")), (1, 1))
            self.assertRegex(run.stderr.decode(), "standard input, line 2 .*--text-encoding")
        self.assertEqual(self.piped("sample", MOON, *LATIN, input=b"3 4\xb0\n").stdout,
                         self.output("sample", MOON, "--lat", "3", "--lon", "4"))

    def test_the_key_is_for_the_other_files_also_after_a_reload(self):
        self.write("latin.json", DOCUMENT.encode("cp1252"))
        config = self.write("a.toml", '# Ádám\nuniverse = "latin.json"\ntext_encoding = "windows-1252"\n')
        self.assertEqual(self.output("stamp", "--config", config), self.output("stamp", "--seed", "café"))
        self.assertTrue(self.serve("--config", config).reload())

    def test_the_flag_leaves_saves_and_recordings_alone(self):
        flags = "--universe", self.write("latin.json", DOCUMENT.encode("cp1252")), *LATIN
        ending = self.output("sim", "run", self.write("log", LOG), "--save", "save", "--record", "record", *flags)
        self.output("sim", "verify", "record", *flags)
        self.assertEqual(self.output("sim", "run", "log", "--from", "save", *flags), ending)


class Variables(FilesTest):
    def test_an_empty_one_that_chooses_the_universe_or_protects_stops_the_command(self):
        for name in "SEED", "SEED_FILE", "CATALOG", "UNIVERSE", "UNIVERSE_FROM", "PRIVATE_SEED", "TEXT_ENCODING":
            for command in ("stamp",), ("get", SOL), ("config",), ("stamp", "--config", self.write("empty.toml", "")):
                self.assert_refused(orrery(*command, **{f"ORRERY_{name}": ""}), 1, f"ORRERY_{name} is empty")
        self.assert_refused(orrery("token", ORRERY_JWT_SECRET=SEED, ORRERY_ROOM=""), 1, "ORRERY_ROOM is empty")

    def test_an_empty_one_does_no_harm_beside_a_value(self):
        for flags in ("--seed", "a"), ("--seed-file", self.write("seed", "a")), ("--config", self.write("a.toml", "seed = 'a'")):
            self.assertEqual(self.output("stamp", *flags, ORRERY_SEED=""), self.output("stamp", ORRERY_SEED="a"))
        self.output("config", ORRERY_WORKERS="")

    def test_a_near_miss_stops_every_command(self):
        for typed, meant in [("ORRERY_SEEED", "SEED"), ("ORRERY_SEDE", "SEED"), ("orrery_seed", "SEED"), ("ORERRY_SEED", "SEED"),
                             ("ORRERY_CATALOGUE", "CATALOG"), ("ORRERY_UNIVERSE_FILE", "UNIVERSE"),
                             ("ORRERY_JWT_KEYS", "JWT_KEY"), ("ORRERY_CACHE", "CACHE_MB")]:
            for command in ("stamp",), ("config",), ("room", "list", "--data-dir", "."), ("token",):
                self.assert_refused(orrery(*command, **{typed: "x"}), 2, f"'{typed}'", f"did you mean 'ORRERY_{meant}'")

    def test_those_of_kubernetes_the_build_and_other_programs_do_not(self):
        others = {f"ORRERY_{name}": "1" for name in (
            "PORT", "PORT_7420_TCP_ADDR", "SERVICE_HOST", "SERVICE_PORT_HTTP", "CONTENT_PORT", "ROOMS_SERVICE_HOST", "WERROR",
            "TEST_PROGRAM", "TEST_PLAN", "PROGRAM", "IMAGE", "VIEWER", "VERSION", "BIN", "ROOT", "HOME", "SERVER", "PID")}
        for command in ("stamp",), ("config",), ("sample", MOON, "--lat", "1", "--lon", "2"), ("token",):
            self.output(*command, ORRERY_JWT_SECRET=SEED, **others)

    def test_a_flag_wins_over_its_variable_and_another_commands_variable_is_not_read(self):
        os.mkdir("empty")
        self.assertEqual(self.output("room", "list", "--json", "--data-dir", "empty", ORRERY_DATA_DIR="missing"), b"")
        self.output("stamp", ORRERY_FORMAT="none of get's")


class Places(FilesTest):
    ROWS = "name,lat,lon\nA,10.25,20\nB,-4,30.5\n"

    def sample(self, text):
        return self.piped("sample", MOON, input=text.encode())

    def test_a_totals_row_is_left_out(self):
        expected = self.sample(self.ROWS).stdout
        self.assertEqual(expected.count(b"\n"), 2)
        for text in [*(self.ROWS + row for row in ("Total,6.25,50.5", "Grand Total:,6.3,50.5", "AVERAGE,3.125,25.25", "Count,2,", "Итого (2),6.25,50.5")),
                     "lat;lon\n10,25;20\n-4;30,5\nSumme;50,5\n", "10.25 20\n-4 30.5\nTotal 6.25 50.5\n"]:
            run = self.sample(text)
            self.assertEqual((run.returncode, run.stdout), (0, expected), text)

    def test_a_row_that_may_be_either_is_refused_and_a_place_that_happens_to_add_up_is_not(self):
        for row in "Total,1,2", ",6.25,50.5", "Total all sites,6.25,50.5":
            run = self.sample(self.ROWS + row)
            self.assertEqual((run.returncode, run.stdout.count(b"\n")), (1, 2))
            self.assertRegex(run.stderr.decode(), "line 4: .*totals row")
        for text in self.ROWS + "Total eclipse,6,5", "lat,lon\n1,1\n2,2\n3,3\n":
            self.assertEqual(self.sample(text).stdout.count(b"\n"), 3)

    def test_a_line_past_the_limit_is_refused_and_not_read_in_part(self):
        self.assert_refused(self.sample("lat,note,lon\n1," + "x" * 65532 + ",25\n"), 1, "line 2", "64 KiB")


class Outputs(FilesTest):
    def assert_kept(self, path, *arguments, **streams):
        before = pathlib.Path(path).read_bytes()
        run = self.piped(*arguments, **streams)
        self.assertEqual((run.returncode, pathlib.Path(path).read_bytes()), (1, before), (arguments, run.stderr))
        self.assertIn(b"write to another file", run.stderr)

    def test_no_command_replaces_its_catalog_document_or_seed_file(self):
        self.write("log", LOG)
        writers = [("export", "csv", SOL, "-o"), ("export", "glb", MOON, "--size", "2", "--texture-size", "2", "-o"),
                   ("map", MOON, "--size", "16", "-o"), ("sky", "--to-mag", "0", "-o"), ("sim", "migrate", "log", "-o"),
                   *(("sim", "run", "log", flag) for flag in ("--save", "--record", "--hashes"))]
        for flag, text in ("--catalog", CATALOG), ("--planets", PLANETS), ("--universe", DOCUMENT), ("--seed-file", SEED):
            for writer in writers:
                self.assert_kept(self.write("input", text), *writer, "input", flag, "input")
        os.mkdir("maps")
        self.assert_kept(self.write("maps/heightmap.json", DOCUMENT), "export", "heightmap", MOON, "--size", "3", "-o", "maps",
                         "--universe", "maps/heightmap.json")
        self.assertEqual(os.listdir("maps"), ["heightmap.json"])

    def test_by_no_spelling_link_or_redirection(self):
        self.write("log", LOG)
        os.symlink("log", "soft")
        os.link("log", "hard")
        os.symlink(".", "here")
        for name in "soft", "hard", "here/./log", self.folder + "/log":
            self.assert_kept("log", "sim", "run", "log", "--save", name)
        with open("log") as log:
            self.assert_kept("log", "sim", "run", "-", "--record", "log", stdin=log)
        with open(self.write("results", "earlier\n"), "a") as results:
            self.assert_kept("results", "sim", "run", "log", "--hashes", "results", stdout=results)
        self.assert_refused(orrery("sim", "run", "log", "--save", "new", "--hashes", "here/new"), 1, "named twice")

    def test_no_command_replaces_a_room_its_side_files_or_the_servers_files(self):
        self.make_rooms("a", "b")
        export = "room", "export", "a", "--data-dir", "data"
        self.output("room", "backup", "b", "copy", "--data-dir", "data")
        os.symlink("data/b.sqlite-wal", "soft")
        for name in "data/a.sqlite", "data/b.sqlite", "data/b.sqlite-wal", "data/b.sqlite-shm", "data/c.sqlite", "copy", "soft":
            for writer in export, ("export", "csv", SOL):
                self.assert_refused(orrery(*writer, "-o", name), 1, "room's database")
        config = self.write("a.toml", f"seed_file = '{self.write('seed', 'orrery')}'")
        for name in config, "seed":
            self.assert_kept(name, *export, "--config", config, "-o", name)
        self.assertIn(b"ship.ada", self.output("room", "export", "b", "--data-dir", "data"))

    def test_a_read_only_file_is_kept_also_behind_a_link(self):
        self.write("log", LOG)
        os.chmod(self.write("kept", "old"), 0o444)
        os.symlink("kept", "soft")
        for writer in ("export", "csv", SOL, "-o"), ("map", MOON, "--size", "16", "-o"), ("sim", "run", "log", "--save"):
            for name in "kept", "soft":
                self.assert_kept("kept", *writer, name)
        with open("opened", "w") as file:
            os.chmod("opened", 0o444)
            self.piped("export", "csv", SOL, "-o", "/dev/stdout", stdout=file)
        self.assertEqual(pathlib.Path("opened").read_bytes(), self.output("export", "csv", SOL))

    def test_a_link_that_leads_nowhere_is_kept_and_a_sound_one_is_written_through(self):
        for name, target in ("dangling", "unmounted/table"), ("loop", "loop"):
            os.symlink(target, name)
            self.assert_refused(orrery("export", "csv", SOL, "-o", name), 1, name, "leads to no file")
            self.assertEqual(os.readlink(name), target)
        os.mkdir("unmounted")
        self.write("unmounted/table", "old")
        self.output("export", "csv", SOL, "-o", "dangling")
        self.assertEqual(pathlib.Path("unmounted/table").read_bytes(), self.output("export", "csv", SOL))

    def test_a_redirected_stream_keeps_all_that_goes_to_it(self):
        command = "sim", "run", self.write("log", LOG), "--ticks", "2", "--hashes"
        for name in "/dev/stdout", "/dev/fd/1":
            with open(self.write("results", "earlier\n"), "a") as results:
                self.piped(*command, name, stdout=results)
            self.assertEqual(pathlib.Path("results").read_bytes(), b"earlier\n" + self.output(*command, name))

    def test_replacing_a_private_file_does_not_show_it_to_others(self):
        os.chmod(self.write("table", "old"), 0o600)
        self.output("export", "csv", SOL, "-o", "table")
        self.assertEqual(stat.S_IMODE(os.stat("table").st_mode), 0o600)

    def test_habits_that_lose_nothing_go_on(self):
        self.output("sim", "run", self.write("log", LOG), "--save", "save", "--record", "/dev/null", "--hashes", "/dev/null")
        self.output("sim", "run", "log", "--from", "save", "--save", "save", "--ticks", "9")
        self.assertEqual(json.loads(pathlib.Path("save").read_text())["state"]["tick"], 9)
        self.assert_kept("save", "sim", "run", "log", "--from", "save", "--record", "save")
        self.output("export", "csv", SOL, "-o", self.write("old.csv", "old"))
        with open("new.csv", "w") as table:
            self.piped("export", "csv", SOL, "-o", "/dev/stdout", stdout=table)
        for name in "old.csv", "new.csv":
            self.assertEqual(pathlib.Path(name).read_bytes(), self.output("export", "csv", SOL))


class PrivateSeed(FilesTest):
    def test_only_the_owner_may_read_a_file_that_holds_the_seed(self):
        self.make_rooms("a")
        self.output("sim", "run", self.write("log", LOG), "--save", self.write("save", ""), "--record", "record", "--hashes", "hashes")
        self.output("sim", "migrate", "record", "-o", "new-record")
        self.output("save", "migrate", "save", "-o", "new-save")
        self.output("room", "export", "a", "--data-dir", "data", "-o", "export")
        with open("redirected", "w") as file:
            self.piped("room", "export", "a", "--data-dir", "data", stdout=file)
        with open("named", "w") as file:
            self.piped("room", "export", "a", "--data-dir", "data", "-o", "/dev/stdout", stdout=file)
        self.output("export", "csv", SOL, "-o", "table")
        modes = {**dict.fromkeys(("save", "record", "new-record", "new-save", "export", "redirected", "named"), 0o600),
                 "hashes": 0o644, "table": 0o644}
        self.assertEqual({name: stat.S_IMODE(os.stat(name).st_mode) for name in modes}, modes)

    def test_stamp_leaves_it_out(self):
        public = json.loads(self.output("stamp", "--json", "--seed", SEED))
        self.assertEqual(public["parts"]["seed"], SEED)
        for flags, variables in [(("--seed-file", self.write("seed", SEED)), {}),
                                 (("--config", self.write("a.toml", f"seed = '{SEED}'\nprivate_seed = true")), {}),
                                 ((), {"ORRERY_SEED": SEED, "ORRERY_PRIVATE_SEED": "true"})]:
            self.assertEqual(json.loads(self.output("stamp", "--json", *flags, **variables)),
                             {**public, "parts": {**public["parts"], "seed": None}})
            self.assert_refused(orrery("stamp", "--published", *flags, **variables), 1, "private")

    def test_save_inspect_leaves_it_out(self):
        private = "--seed-file", self.write("seed", SEED)
        self.output("sim", "run", self.write("log", LOG), "--save", "save", *private)
        for form in (), ("--json",):
            self.assertIn(SEED.encode(), self.output("save", "inspect", "save", *form, "--seed", SEED))
            self.assertNotIn(SEED.encode(), self.output("save", "inspect", "save", *form, *private))

    def test_no_error_about_another_stamp_quotes_it(self):
        private = "--seed-file", self.write("seed", SEED)
        self.output("sim", "run", self.write("log", LOG), "--record", "secret", *private)
        self.output("sim", "run", "log", "--record", "public")
        for command in (("sim", "verify", "secret"), ("sim", "verify", "public", *private),
                        ("load", "--url", self.serve().stream_url, "--verify", *private)):
            run = orrery(*command)
            self.assert_refused(run, 1, "the seed differs")
            self.assertNotIn(SEED[:8].encode(), run.stderr)
