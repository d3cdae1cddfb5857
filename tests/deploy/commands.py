"""Running other people's programs, and finding the packages."""

import subprocess
from pathlib import Path

from harness import PROGRAM, environment

ROOT = Path(__file__).resolve().parents[2]


def attempt(*command, input=None, patience_s=300, **variables):
    return subprocess.run([str(word) for word in command], input=input or "", capture_output=True, text=True,
                          errors="replace", timeout=patience_s, env=environment(**variables))


def run(*command, **options):
    """Gives the output of a command that must succeed."""
    done = attempt(*command, **options)
    assert done.returncode == 0, f"{command} exited with {done.returncode}:\n{done.stdout[-6000:]}{done.stderr[-6000:]}"
    return done.stdout


def version():
    return run(PROGRAM, "--version").split()[-1]


def package(suffix):
    [path] = (ROOT / "build/packages").glob(f"orrery?{version()}*{suffix}")
    return path
