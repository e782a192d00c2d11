"""The adapters at uniformly random legal play, as workloads in the manner of peers.py."""

import random
from collections.abc import Callable
from functools import partial

import numpy as np

import outflank
from peers import BATCH, Workload


def pettingzoo(game: str) -> Workload:
    """The loop of the `pettingzoo/chess` row."""
    env = outflank.pettingzoo.env(game)

    def play_game() -> int:
        env.reset()
        while not (env.terminations[agent := env.agent_selection] or env.truncations[agent]):
            mask = env.observe(agent)["action_mask"]
            env.step(random.choice(mask.view(np.bool_).nonzero()[0].tolist()))
        return len(env.game_state.history())

    size = sum(array.nbytes for array in env.observe(env.agent_selection).values())
    return Workload(play_game, bytes_per_step=size)


def gymnasium_vector(game: str) -> Workload:
    """Counts the actions of both sides, as self-play does.

    Both play uniformly at random and the colours are drawn by lot, so on average the opponent plays
    as many actions as the agent.
    """
    env = outflank.gymnasium.VectorEnv(game, BATCH, seat="random", threads=1)
    observation, info = env.reset(seed=0)
    actions = env.sample_actions()

    def sample() -> None:
        nonlocal actions
        actions = env.sample_actions()

    def step() -> int:
        env.step(actions)
        return 2 * BATCH

    size = (observation.nbytes + info["action_mask"].nbytes) // (2 * BATCH)
    return Workload(step, sample=sample, bytes_per_step=size)


ROWS: dict[str, Callable[[], Workload]] = {}
for _game in outflank.GAMES:
    ROWS[f"outflank/{_game}/pettingzoo"] = partial(pettingzoo, _game)
    ROWS[f"outflank/{_game}/gymnasium"] = partial(gymnasium_vector, _game)
