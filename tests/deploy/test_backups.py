"""The commands for backups in the operator's guide, as they are written there."""

import os
import re

from commands import ROOT, run
from harness import PROGRAM, wait_until
from room_harness import Member, RoomTest, spawn


class Backups(RoomTest):
    def test_a_room_that_was_copied_while_in_play_comes_back_as_it_was(self):
        section = (ROOT / "docs/operators-guide.md").read_text().split("## Backing up rooms")[1]
        back_up, restore = re.findall(r"```sh\n(.*?)```", section.replace("/var/lib/orrery", self.data), re.S)

        def shell(script):
            run("sh", "-ec", script, PATH=f"{os.path.dirname(PROGRAM)}:{os.environ['PATH']}")

        server = self.serve("--data-dir", self.data)
        with Member(server, "lobby") as member:
            self.assertEqual(member.act(spawn("before")), "ack")
            shell(back_up)
            self.assertEqual(member.act(spawn("after")), "ack")
        wait_until(lambda: server.metric("orrery_open_rooms") == 0)
        shell(back_up.split("mkdir")[0] + restore)
        self.assertEqual(list(self.join(server, "lobby").state["entities"]), ["ship.before"])
