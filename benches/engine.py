"""Times a slice of thinking and the solver, for docs/strength.md."""

import argparse
import random
import time
from collections.abc import Iterator

import numpy as np

import outflank

SLICE = 1000
ARMY = "HHHPPPPNNQQAABB"


def slices(game: str, count: int) -> list[float]:
    """The CPU time of each call in whole games of level 5, `begin` counted with the first slice."""
    times: list[float] = []
    state, agent = outflank.State(game), outflank.Agent("alphabeta:level=5", seed=0)
    while len(times) < count or not state.outcome:
        state = outflank.State(game) if state.outcome else state
        began, thought, done = time.thread_time(), agent.begin(state), False
        while not done:
            done = thought.think(SLICE)
            times.append(time.thread_time() - began)
            began = time.thread_time()
        state.apply(thought.best().action)
    return times


def ending(rng: random.Random) -> outflank.State:
    """Seven white pieces and three black ones, anywhere."""
    pieces = ["K", *rng.sample(ARMY, 6), "k", *rng.sample(ARMY.lower(), 2)]
    board = dict(zip(rng.sample(range(156), len(pieces)), pieces, strict=True))
    text = "/".join(
        "".join(board.get(13 * rank + file, ".") for file in range(13)) for rank in range(12)
    )
    for run in range(13, 0, -1):
        text = text.replace("." * run, str(run))
    return outflank.State("manevar", f"{text} w - 0")


def wins_in_three(rng: random.Random) -> Iterator[outflank.State]:
    """Endings of ten pieces, five turns before White wins against a defence that searches.

    They are chosen without the solver, so not all are forced wins.
    """
    agent = outflank.Agent("alphabeta:level=5", seed=0)
    while True:
        state = ending(rng)
        starts: dict[int, outflank.State] = {}
        while not state.outcome and state.turns < 30:
            starts.setdefault(state.turns, state.copy())
            state.apply(agent(state))
        start = starts.get(state.turns - 5)
        if (
            start
            and state.outcome
            and state.outcome.winner == start.player == 0
            and len(start.pieces()) == 10
        ):
            yield start


def summary(times: list[float]) -> str:
    shares = {"median": 50, "9 in 10": 90, "99 in 100": 99, "most": 100}
    return ", ".join(
        f"{name} {1000 * np.percentile(times, share):.2f} ms" for name, share in shares.items()
    )


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--slices", type=int, default=5000)
    parser.add_argument("--endings", type=int, default=40)
    args = parser.parse_args()
    for game in ("bayonet", "manevar"):
        times = slices(game, args.slices)
        print(f"{game}, {len(times)} slices of {SLICE} nodes: {summary(times)}", flush=True)
    results: dict[str, list[float]] = {}
    for _, state in zip(range(args.endings), wins_in_three(random.Random(0)), strict=False):
        began = time.thread_time()
        result = outflank.solve(state, 3).result
        results.setdefault(result, []).append(time.thread_time() - began)
    for name, times in results.items():
        print(f"solve, {len(times)} endings with the answer {name}: {summary(times)}")


if __name__ == "__main__":
    main()
