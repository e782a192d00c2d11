"""Self-play, as a function of the weights and a worker's games.

A worker keeps nothing else between iterations. So a job can be run again anywhere and gives the
same result, which is how a killed run resumes and how a dead worker is replaced.
"""

import time
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray
from torch import Tensor

import outflank

from .config import Config
from .network import Evaluator, Network
from .replay import Samples
from .starts import start_positions

OUTPUTS: dict[str, Any] = {"action_mask": False, "legal_actions": True}


@dataclass
class Job:
    weights: dict[str, Tensor]
    env: outflank.VectorEnv
    seed: int


@dataclass
class Rollout:
    env: outflank.VectorEnv
    """The games as they stand afterwards."""
    samples: Samples
    endings: list[str]
    """The reason of each game that finished."""
    seconds: float
    network_seconds: float


def new_games(config: Config, seed: int) -> outflank.VectorEnv:
    rules = outflank.Rules(config.game, **config.rules.house_rules | {"turn_limit": config.turns})
    start = start_positions(config, rules, seed)
    return outflank.VectorEnv(rules, config.games, seed=seed, start=start, **OUTPUTS)


class SelfPlay:
    def __init__(self, config: Config) -> None:
        self.config, self.network = config, Network(config)

    def run(self, job: Job) -> Rollout:
        config, env, start = self.config, job.env.copy(), time.perf_counter()
        self.network.load_state_dict(job.weights)
        evaluator = Evaluator(self.network)
        search = outflank.TreeSearch(
            env.rules,
            config.games,
            simulations=config.simulations,
            max_considered=config.considered,
            seed=job.seed,
            threads=1,
            legal_actions=True,
        )
        steps, found = [env.observe()], []
        for _ in range(config.steps):
            found.append(search.run(env, evaluator, policy=False))
            steps.append(env.step(found[-1].actions))
        # Not the roots' means, which also count the bad actions that the search tried.
        values = [evaluator(step)[1] for step in steps]

        samples = Samples(
            observation=np.concatenate([step.observation for step in steps[:-1]]),
            legal=np.concatenate([result.legal_actions for result in found]),
            policy=np.concatenate([result.legal_policy for result in found], dtype=np.float16),
            value=value_targets(config, steps, values).ravel(),
        )
        codes = np.concatenate([step.reason[step.finished] for step in steps[1:]])
        endings = [str(outflank.REASONS[code]) for code in codes]
        return Rollout(env, samples, endings, time.perf_counter() - start, evaluator.seconds)


def lead(config: Config, step: outflank.Step) -> NDArray[np.float64]:
    """How far the side to act is ahead, from -1 to 1. A piece counts for more as it advances."""
    names, ranks = config.rules.planes, config.rules.ranks
    kinds = [name.startswith("opponent") for name in names].index(True)
    bold = [not name.endswith(("captive", "prisoner", "leader")) for name in names[:kinds]]
    worth = 1 + config.advance * np.outer(bold, np.linspace(0, 1, ranks))
    pieces = step.observation[:, : 2 * kinds].sum(3, np.int32)
    ours = (pieces[:, :kinds] * worth).sum((1, 2))
    theirs = (pieces[:, kinds:, ::-1] * worth).sum((1, 2))
    share: NDArray[np.float64] = np.tanh(3 * (ours - theirs) / (ours + theirs).clip(min=1))
    return share


def value_targets(
    config: Config, steps: list[outflank.Step], values: list[NDArray[np.float32]]
) -> NDArray[np.float32]:
    """TD(lambda) returns for the side to act, for all positions but the last.

    They are summed from White's side, since the players do not alternate. What the discount takes
    from the result goes to the lead in pieces: between beginners, most games have no result.
    """
    signs = np.array([1 - 2 * step.player for step in steps], np.float32)
    estimates = signs * np.array(values)
    leads = signs * config.material * np.array([lead(config, step) for step in steps])
    returns = estimates.copy()
    for now in reversed(range(len(steps) - 1)):
        after = steps[now + 1]
        onward = config.trace * returns[now + 1] + (1 - config.trace) * estimates[now + 1]
        # The cut at `config.turns` is no result of the game, so there the network's value stands.
        onward = np.where(after.truncated, estimates[now], onward)
        onward = config.discount * onward + (1 - config.discount) * leads[now]
        returns[now] = np.where(after.terminated, after.rewards[:, 0], onward)
    targets: NDArray[np.float32] = (signs * returns)[:-1]
    return targets
