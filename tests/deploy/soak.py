"""tools/soak: rounds of every kind of load, and after each a look at the servers at rest."""

import argparse
import json
import math
import os
import re
import sys
import time
from collections import Counter
from pathlib import Path
from typing import NamedTuple

from fleet import Daemon, Fleet
from harness import UPGRADE, RawStream, get, wait_until
from room_harness import Member, spawn, thrust

SCENARIOS = "mixed", "landing", "flight", "crowd", "slow-readers", "cold-bodies", "reconnect-storm"
LOAD_S = 5
CACHE_MB = SKETCH_MB = 16  # Both are full after the first rounds.
MOST_HOT_FILES = 64  # On one thread for sockets.
MEMORY_SLACK = 1.05
MEMORY_SLACK_MB = 2
UNCOUNTED_MB = 100  # What a server may use beyond its cache, its sketches and its queues.
COUNTED = "orrery_cache_bytes", "orrery_sketch_bytes", "orrery_queued_bytes"
TRIMMED_WITHIN_S = 3  # An idle server has then given its freed memory back.
VIEW_CONNECTIONS = 16
VIEW_MOVES = 2
MARS, MARS_RADIUS_M = "g:milky-way/s:SOL/b:3", 3_390_000
SELECTIONS = "orrery_queue_wait_seconds_count"


class Usage(NamedTuple):
    memory_mb: float  # Beyond what its limits count.
    descriptors: int
    hot_files: int = 0  # Descriptors too, but of a cache, which fills whenever content happens to be popular.


def counted_mb(server: Daemon) -> float:
    return sum(map(server.metric, COUNTED)) / 2**20


def usage_of(server: Daemon) -> Usage:
    process = Path(f"/proc/{server.process.pid}")
    resident_kb = int(re.search(r"VmRSS:\s*(\d+)", (process / "status").read_text())[1])
    files = [os.readlink(descriptor) for descriptor in (process / "fd").iterdir()]
    hot_files = sum("orrery-hot" in file for file in files)
    return Usage(resident_kb / 1024 - counted_mb(server), len(files) - hot_files, hot_files)


def growth(history: list[Usage]) -> list[str]:
    """The first third is for warming up. The least of the last is compared with the least of the middle one: a leak
    raises that too, and the free memory that the allocator keeps after some rounds does not."""
    third = len(history) // 3
    before, after = (Usage(*map(min, zip(*part))) for part in (history[-2 * third:-third], history[-third:]))
    found = []
    if after.memory_mb > before.memory_mb * MEMORY_SLACK + MEMORY_SLACK_MB:
        found.append(f"memory grew from {before.memory_mb:.1f} to {after.memory_mb:.1f} MiB")
    if after.descriptors > before.descriptors:
        found.append(f"descriptors grew from {before.descriptors:g} to {after.descriptors:g}")
    if (hot_files := max(usage.hot_files for usage in history)) > MOST_HOT_FILES:
        found.append(f"{hot_files} hot files were open")
    return found


def drop_connections(fleet: Fleet, number: int, totals: Counter[str]) -> None:
    """Resets connections with content on its way, and in the middle of a request."""
    upgrade = UPGRADE[:-2] + f"Authorization: Bearer {fleet.token}\r\n\r\n".encode()
    for target in (fleet.edge, *fleet.replicas) * 5:
        stream = RawStream(target, request=upgrade)
        stream.send(*(get(number * 200 + n) for n in range(200)))
        stream.receive()
        stream.vanish()
        with target.connect() as tcp:
            tcp.sendall(upgrade[:40])
        totals["connections dropped"] += 2


def move_views(fleet: Fleet, number: int, totals: Counter[str]) -> list[str]:
    """Moves the largest views over new ground, and looks at the server's memory while they are still connected."""
    server = fleet.replicas[number % len(fleet.replicas)]
    upgrade = UPGRADE[:-2] + f"Authorization: Bearer {fleet.token}\r\n\r\n".encode()
    streams = [RawStream(server, request=upgrade) for _ in range(VIEW_CONNECTIONS)]
    for stream in streams:
        # With no credit, the server selects patches and makes few of them.
        stream.send(json.dumps({"type": "hello", "credit_bytes": 1}))
    for move in range(VIEW_MOVES):
        selections = server.metric(SELECTIONS, lane="selection")
        for index, stream in enumerate(streams):
            angle = number + index / 3 + move / 20
            position_m = [MARS_RADIUS_M * math.cos(angle), 0, MARS_RADIUS_M * math.sin(angle)]
            stream.send(json.dumps({"type": "view", "body": MARS, "position_m": position_m, "max_error_px": 0.5,
                                    "max_patches": 16_384}))
        wait_until(lambda: server.metric(SELECTIONS, lane="selection") >= selections + VIEW_CONNECTIONS)
    totals["view moves"] += VIEW_CONNECTIONS * VIEW_MOVES
    uncounted_mb = server.metric("process_resident_memory_bytes") / 2**20 - counted_mb(server)
    for stream in streams:
        stream.vanish()
    return [f"moving views took {uncounted_mb:.0f} MiB that no limit counts"] if uncounted_mb > UNCOUNTED_MB else []


def visit_rooms(fleet: Fleet, totals: Counter[str]) -> list[str]:
    failures = []
    for room in (f"soak{n}" for n in range(8)):
        member = Member(fleet.edge, room, token=fleet.token)
        for intent in spawn("ada"), thrust("ada"), {"type": "despawn", "entity": "ship.ada"}:
            totals["intents"] += 1
            if (outcome := member.act(intent)) != "ack":
                failures.append(f"{room} answered {intent['type']} with {outcome}")
        member.vanish()
        totals["connections dropped"] += 1
    return failures


def run_round(fleet: Fleet, number: int, rate: int, totals: Counter[str]) -> list[str]:
    runs = [(fleet.edge.stream_url, scenario) for scenario in SCENARIOS]
    runs += [(f"{fleet.edge.url}/v1/u/{fleet.stamp}", "mixed"), (fleet.edge.url, "crowd")]
    failures = []
    for url, scenario in runs:
        load = fleet.load(url, "--scenario", scenario, "--rate", rate, "--requests", rate * LOAD_S, "--connections", 24,
                          "--encoding", ("raw", "packed")[number % 2], "--timeout-s", 60)
        summary = load.summary()
        failures += [f"{scenario}, plan {summary['plan']}: {failure}" for failure in summary["failures"]]
        totals.update(gets=summary["requests"], verified=summary["verified"], differing=summary["differing"])
    drop_connections(fleet, number, totals)
    return failures + move_views(fleet, number, totals) + visit_rooms(fleet, totals)


def soak(minutes: float, rate: int) -> list[str]:
    started, totals, failures = time.monotonic(), Counter[str](), []
    with Fleet("--cache-mb", CACHE_MB, "--sketch-mb", SKETCH_MB, "--io-threads", 1) as fleet:
        servers = {f"replica {n}": server for n, server in enumerate(fleet.replicas, 1)}
        servers |= {f"rooms {n}": server for n, server in enumerate(fleet.room_servers, 1)}
        rounds = []
        print("Resident MiB beyond the cache, sketches and queues, and open descriptors + hot files\nminute" + "".join(f"{name:>14}" for name in servers), flush=True)
        while not failures and (len(rounds) < 3 or time.monotonic() - started < minutes * 60):
            failures += run_round(fleet, len(rounds), rate, totals)
            # The reload closes what nginx keeps alive. The one connection left is the one that asks.
            fleet.edge.reload(fleet.servers_conf)
            wait_until(lambda: all(s.metric("orrery_connections") <= 1 and s.metric("orrery_open_rooms") == 0
                                   for s in servers.values()))
            time.sleep(TRIMMED_WITHIN_S)
            rounds.append([usage_of(server) for server in servers.values()])
            print(f"{(time.monotonic() - started) / 60:6.1f}" +
                  "".join(f"{usage.memory_mb:7.1f}{usage.descriptors:4}+{usage.hot_files:<2}" for usage in rounds[-1]), flush=True)
        if not failures:
            failures = [f"{name}: {found}" for name, history in zip(servers, zip(*rounds)) for found in growth(history)]
        for name, server in servers.items():
            if (status := server.stop()) != 0:
                failures.append(f"{name} exited with {status}: {server.log()[-2000:]}")
    print(", ".join(f"{name}: {count:,}" for name, count in totals.items()))
    return failures


def main() -> int:
    parser = argparse.ArgumentParser(prog="tools/soak")
    parser.add_argument("--minutes", type=float, default=30)
    parser.add_argument("--rate", type=int, default=100)
    arguments = parser.parse_args()
    if not (0 < arguments.minutes <= 1440 and 10 <= arguments.rate <= 10_000):
        parser.error("--minutes takes up to 1440, and --rate from 10 to 10000")
    failures = soak(arguments.minutes, arguments.rate)
    print("\n".join(failures) or "Nothing differed, and nothing grew.")
    return 1 if failures else 0


if __name__ == "__main__":
    sys.exit(main())
