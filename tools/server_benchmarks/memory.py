"""What clients cost the server, as the growth of its resident memory."""

import contextlib
import re
import tempfile
import time
from statistics import median

from driver import framed_gets, patches_per_s
from figure import Figure
from harness import RawStream, Server, make_certificate, patch

IDLE_CONNECTIONS = 10_000
STALLED_CLIENTS = 200
# These clients answer no ping, and must last until they are measured.
PATIENT = "--idle-timeout-ms", 10**7, "--write-timeout-ms", 10**7
GENERATED = 'orrery_generated_total{kind="patch"}'


def resident_bytes(server):
    with open(f"/proc/{server.process.pid}/status") as status:
        return int(re.search(r"VmRSS:\s+(\d+)", status.read())[1]) * 1024


def kib_for_each_idle_connection(server):
    before = resident_bytes(server)
    with contextlib.ExitStack() as streams:
        for _ in range(IDLE_CONNECTIONS):
            stream = streams.enter_context(RawStream(server))
            stream.send('{"type":"hello"}')
            stream.receive()
        assert server.metric("orrery_connections") > IDLE_CONNECTIONS
        return (resident_bytes(server) - before) / IDLE_CONNECTIONS / 1024


def idle():
    with Server(*PATIENT) as server:
        yield Figure("the server with no client", resident_bytes(server) / 1e6, "MB")
        yield Figure("each of 10,000 idle WebSockets", kib_for_each_idle_connection(server), "KiB", at_most=32)
    with tempfile.TemporaryDirectory() as folder:
        certificate, key = make_certificate(folder)
        with Server(*PATIENT, "--tls-cert", certificate, "--tls-key", key, trusted=certificate) as server:
            yield Figure("  with TLS", kib_for_each_idle_connection(server), "KiB", at_most=96)


def wait_until_work_stops(server):
    before = None
    while (generated := server.metric(GENERATED)) != before:
        before = generated
        time.sleep(0.3)
    return generated


def stalled():
    def fresh_rate(server, first):
        return median(patches_per_s(server, [patch(first + 1000 * round + n) for n in range(1000)]) for round in range(5))

    with Server(*PATIENT, "--workers", 2) as server, Server("--workers", 2) as quiet, contextlib.ExitStack() as streams:
        before = resident_bytes(server)
        for client in range(STALLED_CLIENTS):
            gets = framed_gets([patch(100_000 + 4000 * client + n) for n in range(4000)])
            streams.enter_context(RawStream(server)).tcp.sendall(gets)
        generated = wait_until_work_stops(server)
        yield Figure("200 clients that ask for 4,000 patches and never read", (resident_bytes(server) - before) / 1e6,
                     "MB", at_most=300)
        yield Figure("  of which the cache", server.metric("orrery_cache_bytes") / 1e6, "MB")
        yield Figure("  patches made for each", generated / STALLED_CLIENTS, "")
        beside = fresh_rate(server, 0)
        assert server.metric("orrery_open_gets") > STALLED_CLIENTS * 3900, "the stalled clients were dropped too soon"
        yield Figure("another client's rate, to that on a quiet server", beside / fresh_rate(quiet, 0), "x", at_least=0.9)
