"""How long a large heightmap takes to import, and a server to start with it."""

import array
import json
import math
import pathlib
import random
import subprocess
import sys
import tempfile
import time
import zlib
from collections.abc import Iterator
from statistics import median

from figure import Figure
# The tests' harness has no types.
from harness import MOON, PROGRAM, Server, patch  # type: ignore[import]
from raster_files import png_of  # type: ignore[import]

WIDTH, HEIGHT = 16384, 8192
STARTS = 5
# A child's peak memory starts from its parent's, so a new interpreter starts the program.
MEASURED_RUN = """import resource, subprocess, sys
subprocess.run(sys.argv[1:], stdout=subprocess.DEVNULL, check=True)
usage = resource.getrusage(resource.RUSAGE_CHILDREN)
print(usage.ru_utime + usage.ru_stime, usage.ru_maxrss)"""


def write_png(path: pathlib.Path) -> None:
    """Hills with noise in their low bits, so that no two tiles are alike and little compresses, as in real ground."""
    draws = random.Random(1)
    strip = array.array("H", (int(32000 + 25000 * math.sin(n / 900) + draws.randrange(200)) for n in range(WIDTH + 3 * HEIGHT)))
    strip.byteswap()
    data, deflater = strip.tobytes(), zlib.compressobj(1)
    pieces = [deflater.compress(b"\0" + data[6 * row:6 * row + 2 * WIDTH]) for row in range(HEIGHT)]
    path.write_bytes(png_of(WIDTH, HEIGHT, 16, b"".join(pieces) + deflater.flush()))


def heightmap() -> Iterator[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        write_png(pathlib.Path(folder, "moon.png"))
        edits = [{"type": "heightmap", "file": "moon.png", "low_m": -9000, "high_m": 11000}]
        pathlib.Path(folder, "game.json").write_text(json.dumps({"version": 1, "overrides": {MOON: {"edits": edits}}}))
        flags = ["--universe", f"{folder}/game.json", "--raster-dir", f"{folder}/tiles"]
        began = time.perf_counter()
        usage = subprocess.check_output([sys.executable, "-c", MEASURED_RUN, PROGRAM, "stamp", *flags])
        import_cpu_s, peak_kib = map(float, usage.split())
        yield Figure(f"importing a PNG of {WIDTH:,} by {HEIGHT:,}", time.perf_counter() - began, "s", at_most=30)
        yield Figure("  its CPU time", import_cpu_s, "s")
        yield Figure("  its peak memory", peak_kib * 1024 / 1e6, "MB", at_most=500)
        starts, cpu_s, firsts = [], [], []
        for _ in range(STARTS):
            began = time.perf_counter()
            with Server(*flags) as server:
                starts.append(time.perf_counter() - began)
                cpu_s.append(server.cpu_s())
                assert server.fetch(f"/v1/at/{patch(0)}")[0] == 200
                firsts.append(time.perf_counter() - began - starts[-1])
        yield Figure("a server's start afterwards", median(starts), "s", at_most=1)
        yield Figure("  its CPU time", median(cpu_s), "s")
        yield Figure("  its first patch", median(firsts) * 1000, "ms")
