"""The kernels' tasks, and the shape and type of each array that they write."""

import json
from functools import lru_cache
from typing import Any, NamedTuple

from outflank._devices import dtype_name
from outflank._errors import OutflankError
from outflank._native import Kernel, Rules

OBSERVATION_DTYPES = ("uint8", "float32", "float16", "bfloat16")


@lru_cache(maxsize=256)
def kernel(rules: Rules, *search: str, **settings: str | bool) -> Kernel:
    """A task for trees also takes the search's options, as JSON."""
    return Kernel(rules, ",".join([json.dumps(settings), *search]))


class Format(NamedTuple):
    """The form of observations, under the names of the kernels' settings."""

    observation: str = "uint8"
    channels_last: bool = False

    @classmethod
    def read(cls, dtype: Any, channels_last: bool) -> "Format":
        name = "uint8" if dtype is None else dtype_name(dtype)
        if name not in OBSERVATION_DTYPES:
            raise OutflankError(f"dtype must be one of {', '.join(OBSERVATION_DTYPES)}, not {name}")
        return cls(name, switch("channels_last", channels_last))


def switch(name: str, value: Any) -> bool:
    if value not in (False, True):
        raise TypeError(f"{name} must be True or False, not {value!r}")
    return bool(value)


@lru_cache(maxsize=64)
def outputs(rules: Rules, form: Format) -> dict[str, tuple[tuple[int, ...], str]]:
    """For each array: the shape of one game's part, and the name of its type."""
    planes, ranks, files = rules.observation_shape
    shape = (ranks, files, planes) if form.channels_last else (planes, ranks, files)
    return {
        "observation": (shape, form.observation),
        "action_mask": ((rules.num_actions,), "bool"),
        "legal_actions": ((rules.max_legal_actions,), "int16"),
        "legal_counts": ((), "int32"),
        "player": ((), "int8"),
        "rewards": ((2,), "float32"),
        "terminated": ((), "bool"),
        "truncated": ((), "bool"),
        "reason": ((), "uint8"),
        "illegal": ((), "bool"),
        "damaged": ((), "bool"),
        "positions": ((rules.packed_size,), "uint8"),
        "final_positions": ((rules.packed_size,), "uint8"),
        "sampled": ((), "int64"),
        "log_probs": ((), "float32"),
        "values": ((), "float32"),
        "legal_policy": ((rules.max_legal_actions,), "float32"),
        "legal_visits": ((rules.max_legal_actions,), "int32"),
        "legal_q": ((rules.max_legal_actions,), "float32"),
        # A mask or a list of legal actions is written from these.
        "ids": ((1 + rules.max_legal_actions,), "int16"),
    }


def signed(counter: int) -> int:
    """The int64 that has the bits of a seed or another unsigned counter."""
    return counter - (counter >> 63 << 64)


def action_array(actions: Any) -> str:
    """The name by which the kernels take actions of this type."""
    return "long_actions" if actions.dtype.itemsize == 8 else "actions"


def check_shape(what: str, array: Any, *shapes: tuple[int, ...]) -> None:
    if (found := tuple(array.shape)) not in shapes:
        raise OutflankError(f"{what} must have shape {' or '.join(map(str, shapes))}, not {found}")


def check_logits(rules: Rules, logits: Any, rows: int) -> bool:
    """Tells whether they are in the order of the legal actions, and not by id."""
    shapes = [(rules.num_actions,), rules.action_shape, (rules.max_legal_actions,)]
    check_shape("logits", logits, *((rows, *shape) for shape in shapes))
    return tuple(logits.shape[1:]) == shapes[2]
