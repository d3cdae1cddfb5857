"""`orrery diff` between real servers."""

import json
import socket
import struct
import subprocess

from harness import MOON, PATIENCE_S, PROGRAM, ProgramTest, environment, orrery, patch

MARS = "g:milky-way/s:SOL/b:3"
MARS_PATCH = MARS + "/r:4.3.2.5"


def system_at(x):
    return {"position_ly": [-26571 + x, 70, 6]}


def elevations(server, address):
    return struct.unpack_from("<4761f", server.fetch("/v1/at/" + address)[1])


class Diff(ProgramTest):
    def serve_document(self, name, **document):
        return self.serve("--universe", self.write(name, json.dumps({"version": 1, **document})))

    def test_each_address_is_the_same_changed_gone_added_or_absent(self):
        old = self.serve_document("old.json", systems={"OLD": system_at(0)})
        new = self.serve_document("new.json", systems={"NEW": system_at(1)}, overrides={MARS: {"mass_kg": 9e23}})
        largest_m = max(abs(a - b) for a, b in zip(elevations(old, MARS_PATCH), elevations(new, MARS_PATCH)))
        self.assertGreater(largest_m, 0)
        addresses = [MARS_PATCH, MARS, "g:milky-way/s:OLD", "g:milky-way/s:NEW", "g:milky-way/s:SOL/b:4/r:0.0.0.0",
                     *map(patch, range(150))]
        file = self.write("list", "\n".join(addresses))
        run = orrery("diff", old.url, new.stream_url, file, "--json")
        lines = [json.loads(line) for line in run.stdout.splitlines()]
        self.assertEqual((run.returncode, [line["address"] for line in lines]), (0, addresses))
        self.assertEqual([line["status"] for line in lines], ["changed", "changed", "gone", "added", "absent"] + ["same"] * 150)
        self.assertEqual(lines[0]["max_height_difference_m"], largest_m)
        self.assertEqual(({"mass_kg", "name"} & set(lines[1]["keys"])), {"mass_kg"})
        self.assertIn(b"150 same, 2 changed, 1 gone, 1 added, 1 absent", run.stderr)

        run = orrery("diff", old.url, new.url, file, "--exit-code")
        self.assertEqual(run.returncode, 1)
        self.assertRegex(run.stdout.decode(), rf"^changed  {MARS_PATCH}  height by up to {int(largest_m)}\b")
        self.assertEqual(orrery("diff", old.url, old.url, file, "--exit-code").returncode, 0)

    def test_a_list_is_read_as_editors_and_spreadsheets_save_it_and_a_bad_line_is_named(self):
        url = self.serve().url
        text = f'ADDRESS;Note\r\n\r\n# Ours\r\n"{MOON}";grey\r\n  {MARS}  # red\r\n'
        expected = f"same     {MOON}\nsame     {MARS}\n".encode()
        for encoding in "utf-8-sig", "utf-16":
            self.assertEqual(orrery("diff", url, url, self.write("list", text.encode(encoding))).stdout, expected)
            self.assertEqual(subprocess.run([PROGRAM, "diff", url, url, "-"], input=text.encode(encoding), capture_output=True,
                                            timeout=PATIENCE_S, env=environment()).stdout, expected)
        self.assert_refused(orrery("diff", url, url, self.write("list", text + "g:milky-way/s:SOL/b:03")), 2, "line 6", "b:3")
        self.assert_refused(orrery("diff", url, url, self.write("list", f"{MOON},{MARS}")), 2, "one address a line")
        self.assert_refused(orrery("diff", url, url, self.write("list", "# Nothing\n")), 1, "no address")
        self.assert_refused(orrery("diff", url, "127.0.0.1:1", self.folder + "/list"), 2, "not a URL")

    def test_a_server_that_cannot_be_asked_is_an_error_and_never_gone(self):
        secret = {"ORRERY_JWT_SECRET": "s" * 32}
        old, guarded, file = self.serve(), self.serve(**secret), self.write("list", MOON)
        self.assert_refused(orrery("diff", old.url, guarded.url, file), 1, guarded.url, "token")
        self.assert_refused(orrery("diff", old.url, old.url + "/elsewhere", file), 1, "/elsewhere")
        with socket.socket() as closed:
            closed.bind(("127.0.0.1", 0))
            self.assert_refused(orrery("diff", old.url, f"http://127.0.0.1:{closed.getsockname()[1]}", file), 1, "refused")
        token = orrery("token", **secret).stdout.decode().strip()
        self.assertEqual(orrery("diff", old.url, guarded.url, file, "--new-token", token).stdout, f"same     {MOON}\n".encode())
