"""A function over a batch of games, as a player."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from outflank import _kernels, packed
from outflank._errors import InvalidActionError
from outflank._native import Rules, as_array
from outflank._search import Leaves


@dataclass(frozen=True, slots=True, eq=False)
class Views(Leaves):
    """The k games that wait for a `Policy`. `index` has the number of each."""

    positions: NDArray[np.uint8]
    """(k, packed_size): the packed positions, from which a `TreeSearch` can start."""
    rules: Rules


class Policy:
    """A player that chooses in many games at once: `function(views)` returns an id for each.

    It can be the `opponent` of a `VectorEnv` or of an adapter, where `views.index` has the games'
    indices, and a player in `arena`, where it has their numbers in the match.

    observation, action_mask, legal_actions: whether `Views` has these arrays.
    dtype, channels_last: the form of observations; by default that of the environment.
    """

    def __init__(
        self,
        function: Callable[[Views], Any],
        *,
        observation: bool = True,
        action_mask: bool = True,
        legal_actions: bool = True,
        dtype: DTypeLike | None = None,
        channels_last: bool | None = None,
    ) -> None:
        if not callable(function):
            raise TypeError(f"a Policy takes a function, not {type(function).__name__}")
        switches = {
            "observation": observation,
            "action_mask": action_mask,
            "legal_actions": legal_actions,
        }
        self._function = function
        self._wanted = [name for name, on in switches.items() if _kernels.switch(name, on)]
        self._wanted += ["legal_counts"] * legal_actions + ["player", "ids"]
        self._dtype = None if dtype is None else np.dtype(dtype)
        self._channels_last = channels_last
        _kernels.Format.read(self._dtype, channels_last or False)

    def __repr__(self) -> str:
        return f"Policy({self._function!r})"

    def _ask(
        self,
        rules: Rules,
        index: NDArray[np.int64],
        positions: NDArray[np.uint8],
        usual: tuple[DTypeLike, bool],
    ) -> NDArray[np.int32]:
        form = _kernels.Format.read(
            usual[0] if self._dtype is None else self._dtype,
            usual[1] if self._channels_last is None else self._channels_last,
        )
        arrays = packed._run(rules, positions, self._wanted, form)
        if "action_mask" in arrays:
            arrays["action_mask"] = arrays["action_mask"].view(np.int8)
        names = ("observation", "action_mask", "legal_actions", "legal_counts", "player")
        fields: list[Any] = [*map(arrays.get, names), index.copy(), positions, rules]
        answer = self._function(Views(*fields))
        ids = as_array(answer.cpu() if hasattr(answer, "cpu") else answer)
        if ids.shape != index.shape or ids.dtype.kind not in "iu":
            found = f"{ids.dtype} of shape {ids.shape}"
            raise TypeError(f"the policy must return integers of shape {index.shape}, not {found}")
        narrow = ids.astype(np.int32)
        if len(rows := np.flatnonzero(narrow != ids)):
            game = int(index[rows[0]])
            raise InvalidActionError(f"game {game}: {ids[rows[0]]} is not an action id", None, game)
        return narrow
