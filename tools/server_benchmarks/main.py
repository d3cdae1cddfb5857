"""Runs the chosen measurements and prints each figure beside its target."""

import resource
import sys

import cached
import heightmap
import life_cycle
import memory
import reload
import scaling
import speed

MEASUREMENTS = {"cold": speed.cold, "cached": cached.cached, "urgent": speed.urgent, "idle": memory.idle,
                "stalled": memory.stalled, "start": life_cycle.start, "reconnect": life_cycle.reconnect,
                "reload": reload.reload, "heightmap": heightmap.heightmap, "sweep": scaling.sweep, "locks": scaling.locks}


def main():
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (most, most))
    missed = False
    for name in sys.argv[1:] or MEASUREMENTS:
        print(f"== {name}", flush=True)
        for figure in MEASUREMENTS[name]():
            print(figure, flush=True)
            missed |= figure.misses()
    return int(missed)


if __name__ == "__main__":
    sys.exit(main())
