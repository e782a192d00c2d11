"""The tensors of a step, and those that a caller gives to write them into."""

from collections.abc import Mapping
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import torch
from torch import Tensor

from outflank import _kernels, packed
from outflank._errors import OutflankError
from outflank._native import Rules


# A tensor that can be switched off is typed `| Any`, which spares its readers a check for None.
@dataclass(slots=True, eq=False, repr=False)
class Step:
    """What a `VectorEnv` of n games returns. A tensor that is switched off is None.

    The first five fields describe the position to act in next. The others describe the action
    before it. A game that this action ended has restarted already.
    """

    observation: Tensor | Any
    """(n, planes, ranks, files), from the acting player's side."""
    action_mask: Tensor | Any
    """(n, num_actions) bool: True for a legal action."""
    legal_actions: Tensor | Any
    """(n, max_legal_actions) int16: the legal ids, ascending, and then -1."""
    legal_counts: Tensor | Any
    """(n,) int32: the number of legal actions."""
    player: Tensor
    """(n,) int8: the side to act, 0 for White and 1 for Black."""
    rewards: Tensor
    """(n, 2) float32: White's reward and Black's."""
    terminated: Tensor
    """(n,) bool: the game was won, drawn or forfeited."""
    truncated: Tensor
    """(n,) bool: the game reached the turn limit."""
    reason: Tensor
    """(n,) uint8: an index into `REASONS`, 0 where no game ended."""
    illegal: Tensor
    """(n,) bool: the action was not legal."""
    final_positions: Tensor
    """(n, packed_size) uint8: every game's position after the action, before any restart."""
    _rules: Rules
    _format: tuple[str, bool]

    @property
    def finished(self) -> Tensor:
        """(k,) int64: the indices of the games that ended. Finding k waits for the GPU."""
        return (self.terminated | self.truncated).nonzero()[:, 0]

    @property
    def final_observation(self) -> Tensor | Any:
        """(k, planes, ranks, files): the last observation of each of `finished`."""
        if self.observation is None:
            return None
        rows, (dtype, channels_last) = self.final_positions[self.finished], self._format
        return packed.observation(self._rules, rows, dtype=dtype, channels_last=channels_last)

    @property
    def final_player(self) -> Tensor | Any:
        """(k,) int8: the side from which `final_observation` is seen."""
        finished = self.finished
        no_action = torch.full_like(finished, -1)
        return packed.step(self._rules, self.final_positions[finished], no_action).player

    def __repr__(self) -> str:
        return f"<Step of {len(self.player)} games on {self.player.device}>"


def read_out(
    out: Step | Mapping[str, Tensor],
    layouts: Mapping[str, tuple[tuple[int, ...], str]],
    device: torch.device,
    inputs: Mapping[str, Tensor],
) -> dict[str, Tensor]:
    """The caller's tensors by field name. Each is writable, and overlaps no other in the call."""
    if isinstance(out, Step):
        out = {name: getattr(out, name) for name in layouts}
    elif not isinstance(out, Mapping):
        raise TypeError(f"out must be a Step or a dict of tensors, not {type(out).__name__}")
    spans = [(tensor.data_ptr(), tensor.nbytes, name) for name, tensor in inputs.items()]
    for name, tensor in out.items():
        if name not in layouts:
            raise OutflankError(f"out has {name!r}; this environment writes {', '.join(layouts)}")
        what, (shape, dtype) = f"out[{name!r}]", layouts[name]
        if not isinstance(tensor, Tensor) or tensor.dtype != getattr(torch, dtype):
            found = tensor.dtype if isinstance(tensor, Tensor) else type(tensor).__name__
            raise TypeError(f"{what} must be a tensor of {dtype}, not {found}")
        if tensor.device != device:
            raise OutflankError(f"{what} must be on {device}, not on {tensor.device}")
        _kernels.check_shape(what, tensor, shape)
        if not tensor.is_contiguous() or tensor.requires_grad or tensor.is_neg():
            raise OutflankError(f"{what} must be contiguous, and need no gradient")
        spans.append((tensor.data_ptr(), tensor.nbytes, what))
    for (start, size, one), (next_start, _, other) in pairwise(sorted(spans)):
        if start + size > next_start:
            raise OutflankError(f"{one} and {other} overlap")
    return dict(out)
