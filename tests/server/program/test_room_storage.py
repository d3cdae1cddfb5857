"""Where rooms are kept by default, and backups that are damaged or are restored over a room."""

import contextlib
import glob
import json
import os
import pathlib
import sqlite3
import stat
import subprocess

from harness import PATIENCE_S, PROGRAM, Server, environment, orrery, wait_until
from room_harness import Member, RoomTest, spawn, thrust

KEY = "the key of the first player"
PAGE_BYTES = 4096


def mode_of(path):
    return stat.S_IMODE(os.stat(path).st_mode)


class DefaultFolder(RoomTest):
    def setUp(self):
        super().setUp()
        self.home = {"HOME": self.folder, "XDG_STATE_HOME": ""}

    def ships_after_spawning(self, ship, *flags):
        with Server(*flags, **self.home) as server, Member(server, key=KEY) as ada:
            self.assertEqual(ada.act(spawn(ship)), "ack")
            return list(ada.state["entities"])

    def test_rooms_outlast_the_server_apart_for_each_seed_and_the_commands_find_them(self):
        self.assertEqual(self.ships_after_spawning("first"), [])
        self.assertEqual(self.ships_after_spawning("elsewhere", "--seed", "another/../seed"), [])
        self.assertEqual(self.ships_after_spawning("second"), ["ship.first"])
        paths = glob.glob(f"{self.folder}/.local/state/orrery/rooms/*/test.sqlite")
        self.assertEqual([(mode_of(os.path.dirname(path)), mode_of(path)) for path in paths], [(0o700, 0o600)] * 2)
        for seed, ships in ("orrery", 2), ("another/../seed", 1):
            [listed] = self.output_of(orrery("room", "list", "--json", "--seed", seed, **self.home))
            self.assertEqual(listed["entities"], ships)
            self.assertEqual(orrery("room", "export", "test", "--seed", seed, **self.home).stdout.count(b'"spawn"'), ships)

    def test_a_forgotten_seed_is_an_error_and_no_file_that_a_flag_names_is_replaced(self):
        seed, backup = self.write("seed", "mine"), f"{self.folder}/backup.sqlite"
        self.ships_after_spawning("ada", "--seed-file", seed)
        self.output_of(orrery("room", "backup", "test", backup, "--seed-file", seed, **self.home))
        for command in ["list"], ["migrate", "--all"], ["restore", "test", backup]:
            self.assert_refused(orrery("room", *command, **self.home), 1, "--seed")
        self.output_of(self.room("restore", "test", backup))
        for flag in "--seed-file", "--catalog", "--universe":
            self.assert_refused(self.room("export", "test", flag, seed, "-o", seed), 1, "named twice")

    def test_content_servers_run_side_by_side_and_the_first_to_use_a_room_holds_the_folder(self):
        first, second = self.serve(**self.home), self.serve(**self.home)
        self.assert_serves(first)
        self.assertEqual(self.join(second, headers="Via: proxy\r\n").welcome["code"], "not_found")
        self.assertEqual(os.listdir(self.folder), [])
        self.assertEqual(self.join(first).act(spawn("ada")), "ack")
        self.assertEqual(self.join(second).welcome["code"], "internal")
        self.assertEqual(self.join(second, "other").act(spawn("ada")), "overloaded")
        self.assertIn("held by another server", second.log())
        self.assert_serves(second)

    def test_where_nothing_can_be_stored_content_is_served_and_nothing_is_acknowledged(self):
        server = self.serve(XDG_STATE_HOME=self.write("no folder", ""))
        self.assert_serves(server)
        self.assertEqual(self.join(server).act(spawn("ada")), "overloaded")
        self.assertIn("--data-dir", server.log())

    def test_memory_alone_is_a_choice(self):
        self.assertEqual([self.ships_after_spawning("ada", "--memory-rooms") for _ in range(2)], [[], []])
        self.assertEqual(os.listdir(self.folder), [])
        self.assertFalse(self.join(self.serve("--memory-rooms")).welcome["durable"])
        self.assert_refused(orrery("config", "--memory-rooms", "--data-dir", self.data), 2, "--memory-rooms")


class Backups(RoomTest):
    def setUp(self):
        super().setUp()
        self.path, self.backup = pathlib.Path(self.data, "test.sqlite"), pathlib.Path(self.folder, "backup.sqlite")
        with Server("--data-dir", self.data) as server, Member(server, key=KEY) as ada:
            for ship in range(20):
                self.assertEqual((ada.act(spawn(ship)), ada.act(thrust(ship))), ("ack", "ack"))
        self.output_of(self.room("backup", "test", self.backup))

    def damaged_forms(self):
        whole = self.backup.read_bytes()
        yield from (whole[:-cut] for cut in (1, 3000, PAGE_BYTES))
        with contextlib.closing(sqlite3.connect(self.backup)) as database:
            [(free_pages,)] = database.execute("PRAGMA freelist_count")
        self.assertEqual(free_pages, 0, "a free page may be zeroed with no harm")
        for start in range(0, len(whole), PAGE_BYTES):
            yield whole[:start] + bytes(PAGE_BYTES) + whole[start + PAGE_BYTES:]
        yield whole.replace(b'"type":"control"', b'"type":"control\0', 1)
        yield whole.replace(b'"position_m"', b'"positron_m"')

    def test_a_damaged_file_is_never_copied_exported_restored_or_served(self):
        whole = self.path.read_bytes()
        server = self.serve("--data-dir", self.data)
        for number, damaged in enumerate(self.damaged_forms()):
            with self.subTest(number):
                self.assert_refused(self.room("restore", "test", self.write("damaged.sqlite", damaged)), 1, "damaged.sqlite")
                self.assertEqual((os.listdir(self.data), self.path.read_bytes()), (["test.sqlite"], whole))
                self.write("data/broken.sqlite", damaged)
                self.assert_refused(self.room("backup", "broken", f"{self.folder}/copy.sqlite"), 1, "broken.sqlite")
                self.assert_refused(self.room("export", "broken"), 1, "broken.sqlite")
                if number < 3:
                    self.assertEqual(self.join(server, "broken").welcome["code"], "internal")
                os.remove(f"{self.data}/broken.sqlite")
                self.assertEqual(glob.glob(f"{self.folder}/copy*"), [])

    def test_restoring_replaces_a_room_and_keeps_the_old_one_even_after_a_crash(self):
        crashed = Server("--data-dir", self.data)
        with Member(crashed, key=KEY) as ada:
            self.assertEqual(ada.act(spawn("later")), "ack")
            self.assert_refused(self.room("restore", "test", self.backup), 1, "is open")
            crashed.kill()
        [report] = self.output_of(self.room("restore", "test", self.backup))
        self.assertEqual((len(self.logged_intents()), sorted(os.listdir(self.data))), (40, ["backups", "test.sqlite"]))
        self.output_of(self.room("restore", "old", report["backup"]))
        self.assertEqual(self.logged_intents("old")[-1]["entity"], "ship.later")
        self.assertEqual({mode_of(path) for path in (self.path, self.backup, report["backup"])}, {0o600})

    def test_reading_a_crashed_room_leaves_a_plain_file(self):
        crashed = Server("--data-dir", self.data)
        with Member(crashed, key=KEY) as ada:
            self.assertEqual(ada.act(spawn("later")), "ack")
            crashed.kill()
        self.assertEqual(self.logged_intents()[-1]["entity"], "ship.later")
        # SQLite's header has 2 here for a write-ahead log, which cannot be opened in a read-only folder.
        self.assertEqual((os.listdir(self.data), self.path.read_bytes()[18:20]), (["test.sqlite"], b"\1\1"))

    def test_a_crashed_room_without_its_index_in_a_read_only_folder_names_the_way_out(self):
        crashed = Server("--data-dir", self.data)
        with Member(crashed, key=KEY) as ada:
            self.assertEqual(ada.act(spawn("later")), "ack")
            crashed.kill()
        os.remove(f"{self.path}-shm")
        os.chmod(self.data, 0o500)
        self.addCleanup(os.chmod, self.data, 0o700)
        bound_by_modes = ["setpriv", "--bounding-set=-dac_override", "--inh-caps=-dac_override"] if os.geteuid() == 0 else []
        if subprocess.run([*bound_by_modes, "test", "!", "-w", self.data], check=False).returncode != 0:
            self.skipTest("root cannot give up its right to write everywhere")
        run = subprocess.run([*bound_by_modes, PROGRAM, "room", "export", "test", "--data-dir", self.data],
                             capture_output=True, timeout=PATIENCE_S, env=environment(), check=False)
        self.assert_refused(run, 1, "test.sqlite", "read-only folder")
        os.chmod(self.data, 0o700)
        self.assertEqual(self.logged_intents()[-1]["entity"], "ship.later")

    def test_what_root_restores_belongs_to_the_folders_owner(self):
        try:
            os.chown(self.data, 4321, 4321)
        except OSError:
            self.skipTest("it cannot give a folder to another user")
        [report] = self.output_of(self.room("restore", "test", self.backup))
        self.assertEqual({os.stat(path).st_uid for path in (self.path, f"{self.data}/backups", report["backup"])}, {4321})

    def test_a_backup_is_never_written_where_sqlite_would_delete_it(self):
        self.assert_refused(self.room("backup", "test", f"{self.path}-wal"), 1, "journal")

    def test_a_damaged_room_is_restored_over_and_kept_as_it_was(self):
        damaged = self.path.read_bytes()[:-3000]
        self.path.write_bytes(damaged)
        [report] = self.output_of(self.room("restore", "test", self.backup))
        self.assertEqual((len(self.logged_intents()), pathlib.Path(report["backup"]).read_bytes()), (40, damaged))

    def test_a_member_of_an_empty_room_does_not_hide_the_one_that_is_restored(self):
        server = self.serve("--data-dir", self.data)
        early = self.join(server, "again", key=KEY)
        self.assertIsNone(json.loads(self.room("restore", "again", self.backup).stdout)["backup"])
        self.assertEqual(len(self.join(server, "again", key=KEY).welcome["owned"]), 20)
        self.assertRegex(early.receive_close()[1], "^overloaded: .*restored")
        wait_until(lambda: server.metric("orrery_room_members") == 1)
