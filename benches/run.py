"""Measures Outflank and its peers in one run, prints the ratios and draws the chart.

`make bench` builds what this needs and runs it. Leave the machine alone meanwhile.
"""

import argparse
import json
import multiprocessing
import random
import subprocess
import sys
from collections.abc import Iterator
from multiprocessing.connection import Connection
from pathlib import Path

import adapters
import mates
import ours
import peers
import report

ROOT = Path(__file__).parents[1]
ROWS = peers.ROWS | ours.ROWS | adapters.ROWS
NATIVE = ["cargo", "run", "--quiet", "--release", "--locked", "--example=peers"]
# Outflank finds its instructions at run time. The Rust peers have to be built for them.
NATIVE += ["--config", 'build.rustflags=["-Ctarget-cpu=native"]']


def output(*command: str) -> str:
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout


def serve(name: str, seconds: float, pipe: "Connection[float, None]") -> None:
    """Sets up one row, and then times a run whenever it is asked to."""
    random.seed(0)
    work = ROWS[name]()
    peers.timed_run(work, 0)  # Compiles and warms up.
    pipe.send(0)
    while True:
        pipe.recv()
        (total, _), (env, _) = peers.timed_run(work, seconds)
        pipe.send(env if "/growth/" in name else total)


def python_rows(seconds: float, rounds: int) -> Iterator[tuple[str, float]]:
    """A shared machine's speed drifts, so the rows take turns, each in a process of its own."""
    compared = [name for c in report.COMPARISONS for name in (c.ours, *c.peers)]
    wanted = dict.fromkeys(name.format(game=game) for name in compared for game in report.GAMES)
    context, pipes = multiprocessing.get_context("spawn"), {}
    for name in filter(ROWS.__contains__, wanted):
        pipes[name], theirs = context.Pipe()
        context.Process(target=serve, args=(name, seconds, theirs), daemon=True).start()
        theirs.close()
    for pipe in pipes.values():
        pipe.recv()
    for _ in range(rounds):
        for name, pipe in pipes.items():
            pipe.send(None)
            yield name, pipe.recv()


def native_rows(seconds: float) -> Iterator[tuple[str, float]]:
    manifest = "--manifest-path=benches/native/Cargo.toml"
    for line in output(*NATIVE, manifest, "--", str(seconds)).splitlines():
        name, millions, *_ = line.split()
        yield name, float(millions) * 1e6
    command = ["bench", "playout", "perft", "--json", f"--seconds={seconds}"]
    for row in json.loads(output(sys.executable, "-m", "outflank", *command)):
        yield row["name"], row["per_second"]
    for line in output(
        "make", "--silent", "bench-c", "bench-csharp", "HOST_SECONDS=1"
    ).splitlines():
        row = json.loads(line)
        yield row["name"], row["total_wall"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=0.2, help="the length of a run")
    parser.add_argument("--rounds", type=int, default=10, help="the runs of each Python row")
    parser.add_argument("--chart", type=Path, default=ROOT / "docs/images/speed.svg")
    args = parser.parse_args()
    rates: report.Rates = {}
    native = native_rows(args.seconds), native_rows(args.seconds)
    for rows in (native[0], python_rows(args.seconds, args.rounds), native[1]):
        for name, rate in rows:
            print(f"{name:<40}{rate:>16,.0f} a second", file=sys.stderr)
            rates[name] = max(rate, rates.get(name, 0))
    print(report.table(rates), end="\n\n")
    print(*report.shortfalls(rates), sep="\n", end="\n\n")
    for game in report.GAMES:
        print(f"A game of {game} in a batch: {peers.apart(ours.bytes_per_game, game):.0f} bytes")
    for path in (mates.GIVEN, mates.FOUND):
        slowest = max(map(mates.seconds, mates.read(path)))
        print(f"M21, the slowest of {path.name}: {slowest * 1e3:.2f} ms")
    report.draw(rates, args.chart)


if __name__ == "__main__":
    main()
