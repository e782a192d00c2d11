"""The replay buffer."""

from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

import outflank
from outflank.symmetry import mirror_action, mirror_observation


class Samples(NamedTuple):
    """A row for each position."""

    observation: NDArray[Any]
    legal: NDArray[Any]
    """The legal ids, and then -1."""
    policy: NDArray[Any]
    """The search's policy, in the order of `legal`."""
    value: NDArray[Any]


class Replay:
    """The latest `capacity` positions."""

    def __init__(self, rules: outflank.Rules, capacity: int) -> None:
        self.rules, self.capacity = rules, capacity
        self.samples: Samples | None = None

    def add(self, new: Samples) -> None:
        parts = [new] if self.samples is None else [self.samples, new]
        columns = zip(*parts, strict=True)
        self.samples = Samples(*(np.concatenate(column)[-self.capacity :] for column in columns))

    def draw(self, count: int, rng: np.random.Generator) -> Samples:
        """Random positions, half of them mirrored, without the padding that none of them needs."""
        assert self.samples is not None
        rows = rng.integers(len(self.samples.value), size=count)
        observation, legal, policy, value = (column[rows] for column in self.samples)
        width, half = int((legal >= 0).any(0).sum()), slice(count // 2)
        legal = legal[:, :width]
        observation[half] = mirror_observation(self.rules, observation[half])
        legal[half] = mirror_action(self.rules, legal[half])
        return Samples(observation, legal, policy[:, :width], value)
