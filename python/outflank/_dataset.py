"""Played games as rows to train on."""

import os
from collections.abc import Iterable
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from outflank._errors import OutflankError
from outflank._native import Record, Rules, State, read_examples, read_records


class Examples(NamedTuple):
    """A row for each action that was played. It can be unpacked, and will gain no field."""

    positions: NDArray[np.uint8]
    """(n, packed_size): the packed position before it."""
    actions: NDArray[np.int64]
    """(n,): its id."""
    results: NDArray[np.float32]
    """(n,): for its player, 1 if the game was won, -1 if it was lost, and otherwise 0."""
    games: NDArray[np.int64]
    """(n,): the number of its game, from 0."""


class Dataset:
    """Every action of some games, in memory: `dataset[indices]` gives their `Examples`.

    It is indexed as an array is, and so serves a `DataLoader` of PyTorch. Each game is held against
    the rules, and an error names it.

    games: the path of a file of records, or Records and States. All have the same rules.
    threads: the most to read them on; 0 is one for each core.
    """

    rules: Rules
    """The game and its house rules."""

    def __init__(
        self, games: str | os.PathLike[str] | Iterable[Record | State], *, threads: int = 0
    ) -> None:
        if isinstance(games, str | os.PathLike):
            games = read_records(games)
        rules, (positions, *others) = read_examples(games, threads)
        if rules is None:
            raise OutflankError("a dataset needs at least one game")
        if not len(positions):
            raise OutflankError("no game has an action; a VectorEnv keeps them with record=True")
        self.rules = rules
        self._columns = [positions.reshape(-1, rules.packed_size), *others]

    def __len__(self) -> int:
        return len(self._columns[0])

    def __getitem__(self, indices: Any) -> Examples:
        if isinstance(indices, list) or getattr(indices, "ndim", 0) > 0:
            # NumPy would take a tensor of one index for a number.
            indices = np.asarray(indices) if len(indices) else slice(0)
        return Examples(*(column[indices] for column in self._columns))

    def __repr__(self) -> str:
        return f"<Dataset of {len(self)} actions, {self.rules!r}>"
