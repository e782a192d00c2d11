"""Both games are the same mirrored left to right. Use that to double your training data.

Each function takes one item or a batch with any leading axes, returns a new contiguous NumPy array,
and undoes itself. `State.mirrored` mirrors a whole game.
"""

from functools import lru_cache
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

from outflank._errors import InvalidActionError, OutflankError
from outflank._native import Rules, as_array

__all__ = ["mirror_action", "mirror_observation", "mirror_policy"]


@lru_cache(maxsize=16)
def _mirrored_actions(game: str | Rules) -> NDArray[np.int64]:
    return Rules(game).mirrored_actions()


def mirror_observation(game: str | Rules, observation: ArrayLike) -> NDArray[Any]:
    """Mirrors observations, whether their channels come first or last."""
    values = as_array(observation)
    planes, ranks, files = Rules(game).observation_shape
    # No board is as wide or as high as its observation is deep, so the shape tells the layout.
    file_axes = {(planes, ranks, files): -1, (ranks, files, planes): -2}
    for shape, axis in file_axes.items():
        if values.shape[-3:] == shape:
            return np.flip(values, axis).copy()
    expected = " or ".join(map(str, file_axes))
    raise OutflankError(f"an observation's shape must end in {expected}, not {values.shape}")


def mirror_action(game: str | Rules, action: ArrayLike) -> NDArray[np.int64]:
    """Mirrors action ids. The -1 that pads `Step.legal_actions` stays as it is."""
    ids, table = as_array(action), _mirrored_actions(game)
    if ids.size == 0:
        return ids.astype(np.int64)
    if ids.dtype.kind not in "iu":
        raise TypeError(f"actions must be integers, not {ids.dtype}")
    for extreme in (int(ids.min()), int(ids.max())):
        if not -1 <= extreme < len(table):
            last = len(table) - 1
            raise InvalidActionError(f"{extreme} is not an action id; they run from 0 to {last}")
    return np.where(ids < 0, -1, table[ids])


def mirror_policy(game: str | Rules, policy: ArrayLike) -> NDArray[Any]:
    """Mirrors anything with a value for each action id: probabilities, logits or masks.

    The last axis is the ids, or the last three are `Rules.action_shape`.
    """
    values, table, planes = as_array(policy), _mirrored_actions(game), Rules(game).action_shape
    if values.shape[-1:] != table.shape and values.shape[-3:] != planes:
        expected = f"{table.shape} or {planes}"
        raise OutflankError(f"a policy's shape must end in {expected}, not {values.shape}")
    return values.reshape(-1, len(table)).take(table, axis=1).reshape(values.shape)
