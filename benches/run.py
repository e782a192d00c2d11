"""Measures Outflank and its peers in one run, prints the ratios and draws the chart.

`make bench` builds what this needs and runs it. Leave the machine alone meanwhile.
"""

import argparse
import json
import subprocess
import sys
from collections.abc import Iterator
from pathlib import Path

import adapters
import mates
import ours
import peers
import report

ROOT = Path(__file__).parents[1]
NATIVE = ["cargo", "run", "--quiet", "--release", "--locked"]


def output(*command: str) -> str:
    return subprocess.run(command, cwd=ROOT, check=True, stdout=subprocess.PIPE, text=True).stdout


def python_rows(seconds: float) -> Iterator[tuple[str, float]]:
    rows = peers.ROWS | ours.ROWS | adapters.ROWS
    compared = [name for c in report.COMPARISONS for name in (c.ours, *c.peers)]
    wanted = dict.fromkeys(name.format(game=game) for name in compared for game in report.GAMES)
    for name in filter(rows.__contains__, wanted):
        row = peers.apart(peers.measure, name, rows[name], seconds)
        if "skipped" in row:
            sys.exit(f"{name}: {row['skipped']}")
        yield name, row["env_wall" if "/growth/" in name else "total_wall"]


def native_rows(seconds: float) -> Iterator[tuple[str, float]]:
    manifest = "--manifest-path=benches/native/Cargo.toml"
    for line in output(*NATIVE, manifest, "--", str(seconds)).splitlines():
        name, millions, *_ = line.split()
        yield name, float(millions) * 1e6
    command = ["bench", "playout", "perft", "--json", f"--seconds={seconds}"]
    for row in json.loads(output(sys.executable, "-m", "outflank", *command)):
        yield row["name"], row["per_second"]
    for line in output("make", "--silent", "bench-c", "bench-csharp").splitlines():
        row = json.loads(line)
        yield row["name"], row["total_wall"]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=1.0, help="the length of a run")
    parser.add_argument("--chart", type=Path, default=ROOT / "docs/images/speed.svg")
    args = parser.parse_args()
    rates: report.Rates = {}
    for rows in (native_rows, python_rows):
        for name, rate in rows(args.seconds):
            print(f"{name:<34}{rate:>16,.0f} a second", file=sys.stderr)
            rates[name] = rate
    print(report.table(rates), end="\n\n")
    for game in report.GAMES:
        print(f"A game of {game} in a batch: {peers.apart(ours.bytes_per_game, game):.0f} bytes")
    for path in (mates.GIVEN, mates.FOUND):
        slowest = max(map(mates.seconds, mates.read(path)))
        print(f"M21, the slowest of {path.name}: {slowest * 1e3:.2f} ms")
    report.draw(rates, args.chart)


if __name__ == "__main__":
    main()
