"""What the PettingZoo, Gymnasium and Stable-Baselines3 adapters have in common."""

import sys
from collections.abc import Iterable, Sequence
from typing import Any, Literal, TypeAlias

import numpy as np
from gymnasium import spaces
from numpy.typing import DTypeLike, NDArray

from outflank._errors import IllegalActionError, OutflankError
from outflank._native import Rules, State, VectorEnv, forfeit
from outflank._values import Outcome

Start: TypeAlias = str | State | Iterable[str | State] | None
OnIllegal: TypeAlias = Literal["raise", "forfeit"]
Seat: TypeAlias = Literal["white", "black", "random"]
Frame: TypeAlias = str | NDArray[np.uint8] | None

RENDER_METADATA: dict[str, Any] = {"render_modes": ["ansi", "human", "rgb_array"], "render_fps": 2}


def choice(what: str, given: str, choices: Sequence[str]) -> str:
    """The one of `choices` that `given` spells."""
    word = str(given).strip().lower()
    if word not in choices:
        raise OutflankError(f"{what} must be one of {', '.join(choices)}, not {given!r}")
    return word


def colours(seat: str) -> list[int]:
    """The colours that the caller may get."""
    seats = {"white": [0], "black": [1], "random": [0, 1]}
    return seats[choice("seat", seat, list(seats))]


def forfeits(on_illegal: str) -> bool:
    return choice("on_illegal", on_illegal, ["raise", "forfeit"]) == "forfeit"


def draw_seed(rng: np.random.Generator) -> int:
    return int(rng.integers(2**63))


def observation_space(rules: Rules, dtype: DTypeLike, channels_last: bool) -> spaces.Box:
    high = State(rules).observation(dtype=dtype, channels_last=channels_last)
    (high if channels_last else high.T)[...] = rules.plane_maxima
    return spaces.Box(np.zeros_like(high), high, dtype=high.dtype.type)


def render_mode(mode: str | None) -> str | None:
    return None if mode is None else choice("render_mode", mode, RENDER_METADATA["render_modes"])


def render(state: State, mode: str | None) -> Frame:
    """One frame. For a human, the board is printed."""
    if mode == "human":
        print(state.to_text(colour=sys.stdout.isatty()))
    return state.to_text() if mode == "ansi" else state.to_rgb() if mode == "rgb_array" else None


class Starts:
    """The positions at which one game after another starts."""

    def __init__(self, rules: Rules, start: Start) -> None:
        self._rules = rules
        self._start = start if start is None or isinstance(start, str | State) else list(start)
        # This refuses an empty list, a bad position and a finished game now, not at some reset.
        VectorEnv(rules, 1, threads=1, start=self._start)

    def draw(self, rng: np.random.Generator) -> State:
        start = self._start
        if isinstance(start, list):
            start = start[rng.integers(len(start))]
        if start is None:
            return State(self._rules)
        return VectorEnv(self._rules, 1, seed=draw_seed(rng), threads=1, start=start).state(0)


def play(state: State, action: Any, forfeits: bool) -> Outcome | None:
    """Plays an action, and returns the result if the game ends by it."""
    try:
        state.apply(action)
    except IllegalActionError:
        if not forfeits:
            raise
        return forfeit(state.player)
    return state.outcome
