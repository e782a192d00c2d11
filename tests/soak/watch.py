"""Soaks programs, and fails unless their memory stays flat. Usage: watch.py SCALE NAME=COMMAND...

A program keeps one batch of each game. For each line `STEPS CYCLES` that it reads, it plays that
many steps, nine in ten of them in Bayonet, and that many times makes, uses and frees an object of
each kind. Then it prints the number of games that ended.
"""

import re
import shlex
import subprocess
import sys
import time
from pathlib import Path

STEPS, CYCLES, ROUNDS, WARM_UP = 10**9, 10**6, 10, 2
# The smallest block that malloc gives, if one were lost in each cycle, would make 24 MiB.
ALLOWED_GROWTH_MIB = 8


def resident_mib(process):
    status = Path(f"/proc/{process.pid}/status").read_text()
    return int(re.search(r"VmRSS:\s*(\d+) kB", status)[1]) / 1024


def soak(name, command, scale):
    steps, cycles = (round(total * scale / ROUNDS) for total in (STEPS, CYCLES))
    pipes = {"stdin": subprocess.PIPE, "stdout": subprocess.PIPE, "text": True}
    start, ended, sizes = time.monotonic(), 0, []
    with subprocess.Popen(shlex.split(command), **pipes) as process:
        for _ in range(ROUNDS):
            print(steps, cycles, file=process.stdin, flush=True)
            ended += int(process.stdout.readline())
            sizes.append(resident_mib(process))
    print(
        f"{name}: {ROUNDS * steps:,} steps, {ended:,} games and {ROUNDS * cycles:,} cycles in "
        f"{time.monotonic() - start:.0f} s; MiB: {' '.join(f'{size:.1f}' for size in sizes)}",
        flush=True,
    )
    assert process.returncode == 0
    assert ended > 0
    assert max(sizes[WARM_UP:]) - sizes[WARM_UP - 1] < ALLOWED_GROWTH_MIB


if __name__ == "__main__":
    for program in sys.argv[2:]:
        soak(*program.split("=", 1), float(sys.argv[1]))
