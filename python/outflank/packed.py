"""Positions as rows of `Rules.packed_size` bytes, and stateless functions over arrays of them.

`rows` is a uint8 array of NumPy, PyTorch or CuPy, with any leading axes. Results are arrays of the
same library on the same device; on a GPU the work is put on the current stream, with no wait.

A damaged row raises InvalidPositionError on the CPU, with its `index`. On a GPU every result for
it is 0 and it has no legal action; `damaged` and `Transition.damaged` flag it.
"""

from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any

import numpy as np
from numpy.typing import NDArray

from outflank import _kernels, _native
from outflank._devices import INTEGERS, Device, device_of
from outflank._native import Rules, State

__all__ = [
    "Transition",
    "action_mask",
    "damaged",
    "legal_actions",
    "observation",
    "pack",
    "step",
    "unpack",
]


@dataclass(frozen=True, slots=True, eq=False)
class Transition:
    """What `step` returns. Each array has the leading axes of its rows."""

    positions: Any
    """uint8: the rows after the actions. A game that ends does not restart."""
    player: Any
    """int8: the side to act in those, 0 for White and 1 for Black."""
    rewards: Any
    """float32: White's reward and Black's, where this action ended the game."""
    terminated: Any
    """bool: the game is won or drawn."""
    truncated: Any
    """bool: the game has reached the turn limit."""
    reason: Any
    """uint8: an index into `REASONS`, 0 where the game goes on."""
    illegal: Any
    """bool: the action was not legal, and the row is as it was. Always so once a game is over."""
    damaged: Any
    """bool: on a GPU, the row was no position."""


def pack(rules: str | Rules, positions: Iterable[str | State]) -> NDArray[np.uint8]:
    """A NumPy array with a row for each State, or position in the game's notation."""
    return _native.pack(Rules(rules), positions)


def unpack(rules: str | Rules, rows: Any) -> list[str]:
    """The position of each row, in the game's notation. A damaged one raises, on any device."""
    rules = Rules(rules)
    device, rows = _read(rules, rows)
    return _native.unpack(rules, device.to_host(rows).reshape(-1, rules.packed_size), 0)


def step(rules: str | Rules, rows: Any, actions: Any) -> Transition:
    """Plays one action id in each position."""
    wanted = [field.name for field in fields(Transition)]
    return Transition(**_run(Rules(rules), rows, wanted, actions=(actions,)))


def observation(
    rules: str | Rules, rows: Any, *, dtype: Any = None, channels_last: bool = False
) -> Any:
    """What the side to act observes: uint8 by default, float32, float16, or PyTorch's bfloat16."""
    form = _kernels.Format.read(dtype, channels_last)
    return _run(Rules(rules), rows, ["observation"], form)["observation"]


def action_mask(rules: str | Rules, rows: Any) -> Any:
    """A bool for each action id: whether it is legal."""
    return _run(Rules(rules), rows, ["action_mask", "ids"])["action_mask"]


def legal_actions(rules: str | Rules, rows: Any) -> Any:
    """`max_legal_actions` int16 for each row: its legal ids, ascending, and then -1."""
    return _run(Rules(rules), rows, ["legal_actions", "ids"])["legal_actions"]


def damaged(rules: str | Rules, rows: Any) -> Any:
    """A bool for each row: whether it is no possible position under these rules. No row raises."""
    return _run(Rules(rules), rows, [])["damaged"]


def _read(rules: Rules, rows: Any) -> tuple[Device, Any]:
    device = device_of(rows)
    rows = device.read("packed positions", rows, ["uint8"])
    _kernels.check_shape("packed positions", rows, (*rows.shape[:-1], rules.packed_size))
    return device, rows


def _run(
    rules: Rules,
    rows: Any,
    wanted: list[str],
    form: _kernels.Format = _kernels.Format(),  # noqa: B008
    actions: tuple[Any, ...] = (),
) -> dict[str, Any]:
    device, rows = _read(rules, rows)
    axes, inputs, results = tuple(rows.shape[:-1]), {"rows": rows}, {}
    for given in actions:
        ids = device.read("actions", given, INTEGERS, kept=2)
        _kernels.check_shape("actions", ids, axes)
        inputs[_kernels.action_array(ids)] = ids
    for name in {*wanted, "damaged"}:
        shape, dtype = _kernels.outputs(rules, form)[name]
        results[name] = device.empty(axes + shape, dtype)
    kernel = _kernels.kernel(rules, task="step" if actions else "look", **form._asdict())
    device.run(kernel, inputs | results)
    if wanted and device.stream() is None and results["damaged"].any():
        index = int(device.to_host(results["damaged"]).argmax())
        row = device.to_host(rows).reshape(-1, 1, rules.packed_size)[index]
        _native.unpack(rules, row, index)
    return results
