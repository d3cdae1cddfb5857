"""Cached patches beside nginx's files. Each server has one core and the client another. Rounds alternate."""
# The driver has no types.
# mypy: allow-untyped-calls

import contextlib
import os
import pathlib
import re
import subprocess
import tempfile
import time
from collections.abc import Iterator
from statistics import median
from typing import NamedTuple

from driver import drain, framed_gets, patches_per_s
from figure import Figure
# The tests' harness has no types.
from harness import PATCH_BYTES, PROGRAM, RawStream, Server, environment, free_port, make_certificate  # type: ignore[import]
from harness import cpu_s_of, patch, wait_until

ROUNDS = 5
ROUND_S = 2
WRK_CONNECTIONS = 16
MANY_PATCHES = 4000
NGINX_CONFIG = """
daemon off; master_process off; pid {folder}/pid; error_log {folder}/log;
events {{}}
http {{
  access_log off; sendfile on; tcp_nopush on; open_file_cache max=5000; keepalive_requests 100000000;
  client_body_temp_path {folder}; proxy_temp_path {folder}; fastcgi_temp_path {folder};
  uwsgi_temp_path {folder}; scgi_temp_path {folder};
  ssl_protocols TLSv1.3; ssl_certificate {folder}/server.crt; ssl_certificate_key {folder}/server.key;
  server {{ listen 127.0.0.1:{port} {ssl}; root {folder}; }}
}}
"""
# Its arguments are a file of paths, and how many of them to ask for.
WRK_SCRIPT = """
local requests = {}
function init(arguments)
  for path in io.lines(arguments[1]) do
    if #requests < tonumber(arguments[2]) then requests[#requests + 1] = wrk.format("GET", path) end
  end
end
function request() return requests[math.random(#requests)] end
"""


class Target(NamedTuple):
    url: str
    pid: int


class Round(NamedTuple):
    per_s: float
    cpu_s_each: float


def write_files(folder: pathlib.Path, addresses: list[str]) -> None:
    """nginx gets the same bytes at the same paths."""
    made = subprocess.check_output([PROGRAM, "get", "--format", "raw", "-"], input="\n".join(addresses).encode(),
                                   env=environment())
    for n, address in enumerate(addresses):
        file = folder / "v1/at" / address
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(made[n * PATCH_BYTES:(n + 1) * PATCH_BYTES])
    (folder / "paths").write_text("".join(f"/v1/at/{address}\n" for address in addresses))
    (folder / "random.lua").write_text(WRK_SCRIPT)


@contextlib.contextmanager
def nginx_serving(folder: pathlib.Path, with_tls: bool, wrapper: list[str]) -> Iterator[Target]:
    port = free_port()
    (folder / "conf").write_text(NGINX_CONFIG.format(folder=folder, port=port, ssl="ssl" if with_tls else ""))
    with subprocess.Popen([*wrapper, "/usr/sbin/nginx", "-c", folder / "conf", "-e", folder / "log"]) as nginx:
        try:
            wait_until((folder / "pid").exists)
            yield Target(f"{'https' if with_tls else 'http'}://127.0.0.1:{port}", nginx.pid)
        finally:
            nginx.terminate()


def wrk_per_s(url: str, folder: pathlib.Path, patches: int) -> float:
    report = subprocess.check_output(["wrk", "-t1", f"-c{WRK_CONNECTIONS}", f"-d{ROUND_S}s", "-s", folder / "random.lua", url,
                                      "--", folder / "paths", str(patches)], text=True)
    rate = re.search(r"Requests/sec:\s+(\S+)", report)
    assert rate and "Non-2xx" not in report and "Socket errors" not in report, report
    return float(rate[1])


def stream_per_s(server: Server, address: str) -> float:
    batch = 64
    halves = [framed_gets([address] * batch, first_id) for first_id in (0, batch)]
    with RawStream(server) as stream:
        began, batches = time.perf_counter(), 0
        stream.tcp.sendall(halves[0])
        while time.perf_counter() - began < ROUND_S:
            batches += 1
            stream.tcp.sendall(halves[batches % 2])
            drain(stream, batch)
        return batches * batch / (time.perf_counter() - began)


def wrk_round(target: Target, folder: pathlib.Path, patches: int) -> Round:
    before_s = cpu_s_of(target.pid)
    per_s = wrk_per_s(target.url, folder, patches)
    return Round(per_s, (cpu_s_of(target.pid) - before_s) / (per_s * ROUND_S))


def beside_nginx(server: Server, nginx: Target, folder: pathlib.Path, how: str) -> Iterator[Figure]:
    """Where wrk's core is the one that is full, the rates are alike and only the CPU times tell the servers apart."""
    orrery = Target(server.url, server.process.pid)
    for what, patches in ("one hot patch", 1), ("4,000 at random", MANY_PATCHES):
        rounds = [(wrk_round(nginx, folder, patches), wrk_round(orrery, folder, patches)) for _ in range(ROUNDS)]
        yield Figure(f"{what}, {how}", median(own.per_s for _, own in rounds), "patches/s")
        yield Figure("  to nginx", median(own.per_s / peer.per_s for peer, own in rounds), "x", at_least=1)
        yield Figure("  CPU time for a patch, to nginx", median(own.cpu_s_each / peer.cpu_s_each for peer, own in rounds), "x")


def cached() -> Iterator[Figure]:
    cores = sorted(os.sched_getaffinity(0))
    on_first_core = ["taskset", "-c", str(cores[0])]
    addresses = [patch(n) for n in range(MANY_PATCHES)]
    flags = "--io-threads", 1, "--cache-mb", 512, "--max-requests-per-s", 10**7
    with tempfile.TemporaryDirectory() as name, contextlib.ExitStack() as stack:
        stack.callback(os.sched_setaffinity, 0, cores)
        os.sched_setaffinity(0, cores[-1:])
        folder = pathlib.Path(name)
        write_files(folder, addresses)
        certificate, key = make_certificate(name)
        with Server(*flags, wrapper=on_first_core) as server, nginx_serving(folder, False, on_first_core) as nginx:
            patches_per_s(server, addresses)
            yield from beside_nginx(server, nginx, folder, "over HTTP")
            rounds = [(wrk_per_s(server.url, folder, 1), stream_per_s(server, addresses[0])) for _ in range(ROUNDS)]
            yield Figure("one hot patch, over a WebSocket", median(stream for _, stream in rounds), "patches/s")
            yield Figure("  to HTTP", median(stream / http for http, stream in rounds), "x", at_least=1)
        with (Server(*flags, "--tls-cert", certificate, "--tls-key", key, trusted=certificate, wrapper=on_first_core) as server,
              nginx_serving(folder, True, on_first_core) as nginx):
            patches_per_s(server, addresses)
            yield from beside_nginx(server, nginx, folder, "with TLS")
