"""Outflank at uniformly random legal play, as workloads in the manner of peers.py.

Every row counts the sampling of actions.
"""

import random
import resource
from collections.abc import Callable
from functools import partial
from typing import Any

import numpy as np

import outflank
from peers import BATCH, SIMULATIONS, TREES, Workload

# More than two average games of Manevar: by then a batch is spread over all stages of a game.
WARM_UP = 3000
# Manevar's observations and masks for this many games take 300 MB.
PAST_THE_CACHE = 16_384
BARE: dict[str, Any] = {"observation": False, "action_mask": False}


def stepper(env: outflank.VectorEnv, steps: int = 1, out: Any = None) -> Callable[[], int]:
    step = env.reset()

    def run() -> int:
        nonlocal step  # Held as a training loop would, so two sets of arrays are in use.
        for _ in range(steps):
            step = env.step(env.sample_actions(), out=out)
        return steps * len(env)

    return run


def vector(game: str, games: int = BATCH, threads: int = 1, **outputs: Any) -> Workload:
    run = stepper(outflank.VectorEnv(game, games, seed=0, threads=threads, **outputs), 10)
    for _ in range(WARM_UP // 10):
        run()
    return Workload(run)


def in_mid_game(game: str, games: int, threads: int = 1, **outputs: Any) -> outflank.VectorEnv:
    """A batch that starts from all stages of random games: a large one cannot be warmed up."""
    source = outflank.VectorEnv(game, BATCH, seed=0, threads=1, **BARE)
    stepper(source, WARM_UP)()
    start = [source.state(index) for index in range(BATCH)]
    return outflank.VectorEnv(game, games, seed=0, threads=threads, start=start, **outputs)


def growth(game: str, games: int) -> Workload:
    """Each size plays the same stretch of the same games; the "env" figure has no rewinding."""
    env = in_mid_game(game, games, **BARE)

    def rewind() -> None:
        env.reset()

    return Workload(stepper(env, 16), sample=rewind)


def large(game: str, threads: int) -> Workload:
    return Workload(stepper(in_mid_game(game, PAST_THE_CACHE, threads, legal_actions=True, **BARE)))


def into_buffers(game: str) -> Workload:
    env = in_mid_game(game, PAST_THE_CACHE)
    return Workload(stepper(env, out=env.reset()))


def fill_buffers(game: str) -> Workload:
    """A plain fill of the arrays that `into_buffers` writes."""
    step = outflank.VectorEnv(game, PAST_THE_CACHE, seed=0, threads=1).reset()

    def fill() -> int:
        step.observation.fill(1)
        step.action_mask.fill(1)
        return PAST_THE_CACHE

    return Workload(fill)


def loop(game: str) -> Workload:
    """The loop of the `openspiel/chess/loop` row."""

    def play_game() -> int:
        state = outflank.State(game)
        while actions := state.legal_actions():
            state.apply(random.choice(actions))
        return len(state.history())

    return Workload(play_game)


def mcts(game: str) -> Workload:
    """The search of the `openspiel/chess/mcts` row."""
    agent, state = outflank.Agent("mcts:simulations=100", seed=0), outflank.State(game)
    return Workload(lambda: agent.choose(state).nodes, "sims")


def gumbel(game: str) -> Workload:
    """The search of the `mctx/chess` row, with observations and a dense policy."""
    env = in_mid_game(game, TREES)
    search = outflank.TreeSearch(game, TREES, simulations=SIMULATIONS, seed=0, threads=1)
    logits, values = np.zeros((TREES, env.num_actions), np.float32), np.zeros(TREES, np.float32)

    def act() -> int:
        found = search.run(env, lambda leaves: (logits[: len(leaves)], values[: len(leaves)]))
        env.step(found.actions)
        return TREES * SIMULATIONS

    return Workload(act, "sims")


def bytes_per_game(game: str, games: int = 1_000_000) -> float:
    """What a million running games add to this process's peak memory, their small outputs too."""
    before = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss
    stepper(outflank.VectorEnv(game, games, seed=0, **BARE), 20)()
    return (resource.getrusage(resource.RUSAGE_SELF).ru_maxrss - before) * 1024 / games


WORKLOADS: dict[str, Callable[[str], Workload]] = {
    "obs": vector,
    "borrow": partial(vector, borrow=True),
    "obs/2t": partial(vector, threads=2),
    "ids": partial(vector, legal_actions=True, **BARE),
    "ids/all": partial(vector, threads=0, legal_actions=True, **BARE),
    "ids/16384": partial(large, threads=1),
    "ids/16384/all": partial(large, threads=0),
    "small/1t": partial(vector, games=8),
    "small/2t": partial(vector, games=8, threads=2),
    "growth/1024": partial(growth, games=1024),
    "growth/102400": partial(growth, games=102_400),
    "out": into_buffers,
    "fill": fill_buffers,
    "loop": loop,
    "mcts": mcts,
    "gumbel": gumbel,
}
ROWS: dict[str, Callable[[], Workload]] = {
    f"outflank/{game}/{name}": partial(make, game)
    for game in outflank.GAMES
    for name, make in WORKLOADS.items()
}
