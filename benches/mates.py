"""The time of Manevar's exact checkmate test (M21) on the hardest positions known.

Run this to search for harder ones. It climbs from those known, under each combination of the house
rules that bear on M21, and rewrites worst-mates.jsonl with the slowest for each.
"""

import argparse
import itertools
import json
import random
import re
import time
from pathlib import Path
from typing import Any

import outflank

Case = dict[str, Any]

GIVEN = Path(__file__).parents[1] / "tests/conformance/hard-mates.jsonl"
FOUND = Path(__file__).with_name("worst-mates.jsonl")
CHOICES = {
    "charge": ["always", "engaged"],
    "cavalry_path": ["clear", "first"],
    "arrows": ["over", "blocked"],
}


def read(path: Path) -> list[Case]:
    return [json.loads(line) for line in path.read_text().splitlines()]


def seconds(case: Case, repeats: int = 20) -> float:
    """The best time to load a position, which judges it. Reading its text adds 10 microseconds."""
    rules, times = outflank.Rules("manevar", **case["rules"]), []
    for _ in range(repeats):
        start = time.thread_time()
        outflank.State(rules, case["position"])
        times.append(time.thread_time() - start)
    return min(times)


def vary(position: str, rng: random.Random) -> str:
    """Swaps or overwrites a few squares, mostly near the threatened Leader."""
    board, side, *rest = position.split()
    squares = list(re.sub(r"\d+", lambda gap: "." * int(gap[0]), board).replace("/", ""))
    leader = squares.index("K" if side == "w" else "k")
    for _ in range(rng.choice([1, 1, 2, 3])):
        near = (leader + 13 * rng.randint(-3, 3) + rng.randint(-3, 3)) % len(squares)
        here, there = rng.choice([near, rng.randrange(156)]), rng.randrange(156)
        if rng.random() < 0.7:
            squares[here], squares[there] = squares[there], squares[here]
        elif squares[here] not in "Kk":
            squares[here] = rng.choice("HPNQABhpnqab..")
    rows = "/".join("".join(squares[start : start + 13]) for start in range(0, 156, 13))
    return " ".join([re.sub(r"\.+", lambda gap: str(len(gap[0])), rows), side, *rest])


def climb(case: Case, duration: float, rng: random.Random) -> Case:
    worst, end = seconds(case), time.thread_time() + duration
    while time.thread_time() < end:
        varied = case | {"position": vary(case["position"], rng)}
        try:
            slower = all(seconds(varied, repeats) > 0.99 * worst for repeats in (1, 2))
        except outflank.InvalidPositionError:
            continue
        if slower:
            case, worst = varied, seconds(varied, 3)
    return case


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--seconds", type=float, default=5, help="of each of the 24 climbs")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    known, rng, lines = read(GIVEN) + read(FOUND), random.Random(args.seed), []
    for values in itertools.product(*CHOICES.values()):
        rules = dict(zip(CHOICES, values, strict=True))
        cases = [{"game": "manevar", "rules": rules, "position": c["position"]} for c in known]
        starts = [max(cases, key=seconds), *rng.sample(cases, 2)]
        worst = max(starts + [climb(case, args.seconds, rng) for case in starts], key=seconds)
        outcome = outflank.State("manevar", worst["position"], **rules).outcome
        print(f"{seconds(worst) * 1e3:.2f} ms  {' '.join(values)}  {outcome and outcome.reason}")
        lines.append(json.dumps(worst, separators=(",", ":")) + "\n")
    FOUND.write_text("".join(lines))


if __name__ == "__main__":
    main()
