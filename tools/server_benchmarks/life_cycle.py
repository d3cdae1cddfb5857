"""Starting, resting and stopping, and what a restart does to the next replica."""

import contextlib
import glob
import re
import tempfile
import time
from statistics import median

from figure import Figure
from harness import Server, make_certificate
from memory import resident_bytes
from room_harness import Member, spawn
from storm import arrive, probing

STARTS = 5
REST_S = 5
# The deadline of the last connection to close wakes the server once.
LAST_TIMER_S = 3
ROOMS = 100
RETURNING_CLIENTS = 2000


def wakes(server):
    """How often any of its threads has been given a core."""
    total = 0
    for path in glob.glob(f"/proc/{server.process.pid}/task/*/status"):
        with open(path) as status:
            total += sum(map(int, re.findall(r"ctxt_switches:\s+(\d+)", status.read())))
    return total


def start_s(*flags):
    """Gives the wall time and the CPU time."""
    began = time.perf_counter()
    with Server(*flags) as server:
        assert server.fetch("/readyz")[0] == 200
        return time.perf_counter() - began, server.cpu_s()


def at_rest(server, name):
    time.sleep(LAST_TIMER_S)
    before = wakes(server)
    time.sleep(REST_S)
    yield Figure(name, resident_bytes(server) / 1e6, "MB", at_most=40)
    yield Figure(f"  times that it woke in {REST_S} s", wakes(server) - before, "", at_most=0)


def start():
    with tempfile.TemporaryDirectory() as folder:
        with Server("--data-dir", folder, "--metrics-listen", "127.0.0.1:0") as server:
            yield from at_rest(server, "a new server at rest")
            for first in range(0, ROOMS, 10):
                with contextlib.ExitStack() as members:
                    for room in range(first, first + 10):
                        assert members.enter_context(Member(server, f"room{room}")).act(spawn("ada")) == "ack"
            yield from at_rest(server, f"at rest after play in {ROOMS} rooms")
        starts = [start_s("--data-dir", folder) for _ in range(STARTS)]
    yield Figure("from start to ready, with those rooms", median(wall for wall, _ in starts), "s", at_most=1)
    yield Figure("  of CPU time", median(cpu for _, cpu in starts), "s")


def reconnect():
    with tempfile.TemporaryDirectory() as folder:
        certificate, key = make_certificate(folder, algorithm=("rsa:2048",))
        flags = "--tls-cert", certificate, "--tls-key", key, "--metrics-listen", "127.0.0.1:0"
        with Server(*flags, trusted=certificate) as old, Server(*flags, trusted=certificate) as cold:
            with contextlib.ExitStack() as stack:
                streams = arrive(old, RETURNING_CLIENTS, stack)
                began = time.perf_counter()
                old.process.terminate()
                assert {stream.receive_close()[0] for stream in streams} == {1001}
                old.process.wait()
                yield Figure("from SIGTERM to exit, with 2,000 clients that linger", time.perf_counter() - began, "s", at_most=10)
            with probing(cold.probe) as apart, probing(cold.fetch) as among, contextlib.ExitStack() as stack:
                began, cpu_s = time.perf_counter(), cold.cpu_s()
                arrive(cold, RETURNING_CLIENTS, stack)
                yield Figure("until all have a patch from a cold replica", time.perf_counter() - began, "s")
                yield Figure("  the replica's CPU time", cold.cpu_s() - cpu_s, "s")
    yield Figure("  probes that failed", sum(status != 200 for status, _ in apart + among), "", at_most=0)
    yield Figure("  the slowest probe on --metrics-listen", max(wait_s for _, wait_s in apart) * 1000, "ms", at_most=1000)
    yield Figure("  the slowest probe on the clients' port", max(wait_s for _, wait_s in among) * 1000, "ms")
