"""How the server grows with its cores, and what would hold it back."""
# The driver has no types.
# mypy: allow-untyped-calls

import json
import multiprocessing
import os
import pathlib
import socket
import subprocess
import tempfile
import time
from collections.abc import Iterator
from concurrent.futures import ProcessPoolExecutor
from dataclasses import dataclass
from threading import Barrier

from driver import drain, framed_gets, landings, patches_per_s
from figure import Figure
# The tests' harness has no types.
from harness import PATIENCE_S, PROGRAM, RawStream, Server, environment, patch  # type: ignore[import]

WORKER_COUNTS = 1, 2, 4, 8, 12, 16, 32, 48, 64
# Each of these keeps what it is for busy for about a second.
UNCACHED_PER_WORKER = 4000
CACHED_PER_SOCKET_THREAD = 64_000
BODIES_PER_WORKER = 1000
CACHED_PATCHES = 500
LISTED_LOCKS = 6


@dataclass
class Client:
    """Each has a loopback address of its own, since the server lets one address draw only half of the sketches."""
    number: int
    port: int
    addresses: list[str]
    repeats: int
    all_ready: Barrier

    def connect(self) -> socket.socket:
        return socket.create_connection(("127.0.0.1", self.port), PATIENCE_S, (f"127.0.0.{1 + self.number}", 0))

    def run(self) -> tuple[float, float]:
        """Gives when it began and ended, on a clock that all processes share."""
        gets = framed_gets(self.addresses)
        with RawStream(self) as stream:
            self.all_ready.wait(PATIENCE_S)
            began = time.monotonic()
            for _ in range(self.repeats):
                stream.tcp.sendall(gets)
                drain(stream, len(self.addresses))
            return began, time.monotonic()


def together_per_s(server: Server, shares: list[list[str]], repeats: int = 1) -> float:
    with multiprocessing.Manager() as manager, ProcessPoolExecutor(len(shares)) as pool:
        all_ready = manager.Barrier(len(shares))  # type: ignore[attr-defined]  # Its stubs lack this.
        clients = [Client(number, server.port, share, repeats, all_ready) for number, share in enumerate(shares)]
        spans = list(pool.map(Client.run, clients))
    return repeats * sum(map(len, shares)) / (max(end for _, end in spans) - min(began for began, _ in spans))


def solid_bodies(count: int) -> list[str]:
    found = subprocess.check_output([PROGRAM, "find", "--solid", "--near", "g:milky-way/s:SOL", "--radius-ly", "100",
                                     "--limit", str(count), "--json"], env=environment(), stderr=subprocess.DEVNULL)
    bodies = [json.loads(line)["address"] for line in found.splitlines()]
    assert len(bodies) == count, len(bodies)
    return bodies


def rates(workers: int, io_threads: int, bodies: list[str]) -> dict[str, float]:
    """There is a client for each worker. The patches are all of the Moon at one level, so each costs about the same."""
    def dealt(addresses: list[str]) -> list[list[str]]:
        return [addresses[first::workers] for first in range(workers)]

    hot = [patch(n) for n in range(CACHED_PATCHES)]
    new = [patch(CACHED_PATCHES + n) for n in range(UNCACHED_PER_WORKER * workers)]
    cold = [f"{body}/r:4.12.1500.2500" for body in bodies[:BODIES_PER_WORKER * workers]]
    with Server("--workers", workers, "--io-threads", io_threads, "--max-requests-per-s", 10**7) as server:
        patches_per_s(server, hot)
        repeats = max(1, CACHED_PER_SOCKET_THREAD * io_threads // (CACHED_PATCHES * workers))
        found = {"cached": together_per_s(server, [hot] * workers, repeats), "uncached": together_per_s(server, dealt(new)),
                 "cold bodies": together_per_s(server, dealt(cold))}
        assert server.metric('orrery_generated_total{kind="patch"}') == len(hot) + len(new) + len(cold)
    return found


def sweep() -> Iterator[Figure]:
    worker_counts = [count for count in WORKER_COUNTS if count <= len(os.sched_getaffinity(0))]
    bodies = solid_bodies(BODIES_PER_WORKER * worker_counts[-1])
    alone = rates(1, 1, bodies)
    for load, rate in alone.items():
        yield Figure(f"1 worker, 1 socket thread, {load}", rate, "patches/s")
    for workers in worker_counts[1:]:
        usual_io_threads = max(1, workers // 4)
        for io_threads in sorted({1, usual_io_threads, max(2, workers // 2)}):
            for load, rate in rates(workers, io_threads, bodies).items():
                has_target = (workers, io_threads, load) == (12, usual_io_threads, "uncached")
                yield Figure(f"{workers} workers, {io_threads} for sockets, {load}", rate / alone[load], "x 1 worker",
                             at_least=10 if has_target else None)


def function_at(offset: str, file: str) -> str:
    name = subprocess.check_output(["addr2line", "--functions", "--demangle", "--exe", file, offset], text=True)
    return name.splitlines()[0].split("(")[0].replace("orrery::", "").replace("server::", "")[:40]


def locks() -> Iterator[Figure]:
    """A lock that is held for 1% of a patch's time is full at 100 workers."""
    addresses = landings()
    with tempfile.TemporaryDirectory() as folder:
        report = pathlib.Path(folder, "locks")
        clock = pathlib.Path(PROGRAM).with_name("liborrery_lock_clock.so")
        with Server("--workers", 2, "--cache-mb", 64, LD_PRELOAD=str(clock), LOCK_CLOCK_FILE=str(report)) as server:
            patches_per_s(server, addresses)
            busy_s = server.metric('orrery_worker_busy_seconds_total{lane="content"}')
            generated = server.metric('orrery_generated_total{kind="patch"}')
        held = sorted((line.split(maxsplit=3) for line in report.read_text().splitlines()), key=lambda row: -int(row[0]))
    yield Figure("a patch on a worker", busy_s / generated * 1e6, "us")
    for held_ns, takings, offset, file in held[:LISTED_LOCKS]:
        yield Figure(f"{function_at(offset, file)}, {int(takings) / generated:.1f} times a patch",
                     int(held_ns) / 1e7 / busy_s, "% of it", at_most=1)
