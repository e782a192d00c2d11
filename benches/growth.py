"""Time and memory at a usual size and at ten times that, as the table of docs/limits.md."""

import json
import multiprocessing
import pickle
import re
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np

import outflank

Work = Callable[[int, Path], Callable[[], object]]
"""Given a size and a folder, it prepares the input, and returns what is measured."""
RUNS = 10


def stepping(games: int, _: Path) -> Callable[[], object]:
    def work() -> None:
        env = outflank.VectorEnv("manevar", games, seed=0, threads=1)
        for _ in range(200):
            env.step(env.sample_actions())

    return work


def pickling(games: int, _: Path) -> Callable[[], object]:
    env = outflank.VectorEnv("manevar", games, seed=0, threads=1)
    return lambda: pickle.loads(pickle.dumps(env))


def long_game(actions: int, _: Path) -> Callable[[], object]:
    rules = outflank.Rules("bayonet", turn_limit=0, captive="expendable")
    state = outflank.State(rules, "s7/8/8/8/8/8/8/7S w move - - 0")
    state.play_randomly(0, actions)
    return lambda: outflank.State.from_json(state.to_json())


def searching(trees: int, simulations: int) -> Callable[[], object]:
    env = outflank.VectorEnv("manevar", trees, seed=0, threads=1)
    logits = np.ones((trees, env.rules.max_legal_actions), np.float32)

    def work() -> None:
        search = outflank.TreeSearch("manevar", trees, simulations=simulations, seed=0, threads=1)
        search.run(env, lambda k: (logits[: len(k)], logits[: len(k), 0] / 2), policy=False)

    return work


def replaying(games: int, folder: Path) -> Callable[[], object]:
    state = outflank.State("bayonet")
    state.play_randomly(0)
    outflank.write_records(folder / "games.jsonl", [state] * games)
    return lambda: all(record.replay() for record in outflank.read_records(folder / "games.jsonl"))


def checking(checks: int, folder: Path) -> Callable[[], object]:
    check = json.dumps({"game": "manevar", "play": "f4-f6", "illegal": {"f6-f7": "M16"}})
    (folder / "checks.jsonl").write_text(f"{check}\n" * checks)
    return lambda: outflank.check(folder)


ROWS: list[tuple[str, int, Work]] = [
    ("games of Manevar, 200 steps with observations and masks", 1024, stepping),
    ("games of Manevar, pickled and unpickled", 10_000, pickling),
    ("actions of one game, to JSON and back", 30_000, long_game),
    ("trees of 32 simulations, Manevar", 256, lambda trees, _: searching(trees, 32)),
    ("simulations in 256 trees, Manevar", 32, lambda count, _: searching(256, count)),
    ("records, read and replayed", 1000, replaying),
    ("rule checks", 1000, checking),
]


def mebibytes(field: str) -> float:
    [size] = re.findall(rf"{field}:\s*(\d+) kB", Path("/proc/self/status").read_text())
    return int(size) / 1024


def measure(row: int, size: int) -> tuple[float, float]:
    """The CPU time, and what the work adds to the process's memory at its peak."""
    with tempfile.TemporaryDirectory() as folder:
        work = ROWS[row][2](size, Path(folder))
        Path("/proc/self/clear_refs").write_text("5")  # Forgets the peak so far.
        before, start = mebibytes("VmRSS"), time.process_time()
        work()
        return time.process_time() - start, mebibytes("VmHWM") - before


def main() -> None:
    print("| Usual size | Time | At ten times | Memory | At ten times |\n|---|---|---|---|---|")
    cases = [(row, size) for row, (_, usual, _) in enumerate(ROWS) for size in (usual, 10 * usual)]
    with multiprocessing.get_context("spawn").Pool(1, maxtasksperchild=1) as pool:
        # The cases take turns, so that a slow spell of the machine does not fall on one alone.
        rounds = [{case: pool.apply(measure, case) for case in cases} for _ in range(RUNS)]
    for row, (name, usual, _) in enumerate(ROWS):
        seconds, memory = min(results[row, usual] for results in rounds)
        more_seconds, more_memory = min(results[row, 10 * usual] for results in rounds)
        times = f"{1000 * seconds:.0f} ms | {more_seconds / seconds:.1f}\u00d7"
        print(f"| {usual:,} {name} | {times} | {memory:.1f} MiB | {more_memory:.1f} MiB |")


if __name__ == "__main__":
    main()
