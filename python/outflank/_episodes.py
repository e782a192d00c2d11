"""Many games against an opponent, as the episodes of one agent: its rewards, and a step limit."""

import contextlib
import dataclasses
import json
import operator
import os
import sys
import threading
import weakref
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from outflank import _adapting, _atomic, _native, packed
from outflank._adapting import Function, Opponent
from outflank._errors import OutflankError
from outflank._native import REASONS, Rules, State, VectorEnv
from outflank._policy import Policy, Views
from outflank._values import Step

_FORFEIT = REASONS.index("forfeit")
_SETTINGS = "rules seed seat on_illegal start threads dtype channels_last masked max_episode_steps"

_starters: "weakref.WeakKeyDictionary[Episodes, int]" = weakref.WeakKeyDictionary()
"""The games that have a head start, each with the thread that gave it."""


def _cancel_own_head_starts() -> None:
    """Before a fork, whose child would lose those games. Other threads may be using theirs."""
    for reference in _starters.keyrefs():
        if (games := reference()) and _starters.get(games) == threading.get_ident():
            with contextlib.suppress(RuntimeError):  # Another thread has taken them over.
                games.cancel()


if sys.platform != "win32":
    os.register_at_fork(before=_cancel_own_head_starts)


class Played(NamedTuple):
    """A step, from the caller's side."""

    step: Step
    rewards: NDArray[np.float32]
    lengths: NDArray[np.int64]
    """The caller's actions in each game, up to its ending if it had one."""
    final_masks: NDArray[np.int8]
    """Beside `step.final_observation`. Only a game that `max_episode_steps` cut has actions."""


@dataclasses.dataclass
class _OfPlanes:
    function: Function

    def __call__(self, views: Views) -> Any:
        return self.function(views.observation, views.action_mask)


@dataclasses.dataclass
class Seating:
    """What the core uses while it plays against a policy."""

    rng: np.random.Generator
    colours: Sequence[int]
    positions: bytes | None = None
    """Those of all games, packed, while the policy chooses."""

    def draw(self, games: int) -> NDArray[np.int64]:
        """The caller's colours in new games. Seeded runs depend on these draws."""
        return self.rng.choice(self.colours, games).astype(np.int64)


def _for_the_core(opponent: str | Policy | Function) -> str | Policy:
    return Policy(_OfPlanes(opponent), legal_actions=False) if callable(opponent) else opponent


class Episodes:
    """Whatever changes the games comes after a `checkpoint`."""

    opponent: Opponent

    def __init__(
        self,
        game: str | Rules,
        num_envs: int,
        *,
        opponent: Opponent = "random",
        seat: _adapting.Seat = "random",
        on_illegal: _adapting.OnIllegal = "forfeit",
        start: _adapting.Start = None,
        seed: int | None = None,
        threads: int | None = None,
        dtype: DTypeLike = np.uint8,
        channels_last: bool = False,
        max_episode_steps: int | None = None,
        **house_rules: int | str,
    ) -> None:
        self._colours = _adapting.colours(seat)
        self._limit = _read_limit(max_episode_steps)
        opponent = _adapting.read_opponent(opponent)
        self._format: dict[str, Any] = {"dtype": dtype, "channels_last": channels_last}
        self.rules = Rules(game, **house_rules)
        self.env = VectorEnv(
            self.rules,
            num_envs,
            seed=seed,
            threads=threads,
            start=start,
            on_illegal=on_illegal,
            seat=self._seat,
            # A policy is not asked before the first reset: its network may not exist yet.
            opponent=opponent if isinstance(opponent, str) else None,
            **self._format,
        )
        self.set_opponent(opponent)
        self.observation_space = _adapting.observation_space(self.env.rules, **self._format)
        self._seating = Seating(np.random.default_rng(self.env.seed), self._colours)
        self._lengths = np.zeros(num_envs, np.int64)
        self._forfeited = 0
        self._last: Step | None = None

    def __getstate__(self) -> dict[str, Any]:
        self.cancel()
        return vars(self)

    def __setstate__(self, stored: dict[str, Any]) -> None:
        vars(self).update(stored)
        if "_policy" in stored:  # A pickle of release 1.0.
            self.opponent = self.env.opponent or "random"
            if (function := vars(self).pop("_policy")) is not None:
                batch = json.loads(self.env.to_json())
                batch["options"]["seat"] = self._seat
                self.env = VectorEnv.from_json(json.dumps(batch), **self._format)
                self.set_opponent(function)
            self._seating = Seating(vars(self).pop("_rng"), self._colours)
            self.rules, self._limit, self._forfeited = self.env.rules, None, 0
            self._lengths = np.zeros(len(self.env), np.int64)

    def checkpoint(self) -> _atomic.Restore:
        self.env._mark()
        self.env._seating = self._seating
        return _atomic.checkpoint(self, self._seating.rng, self.env._rewind)

    @property
    def last(self) -> Step:
        """The step that was returned last."""
        if self._last is None:
            raise RuntimeError("call reset() first")
        return self._last

    def refuse_setting(self, name: str) -> None:
        """For `set_attr`, which would otherwise keep a value that nothing reads."""
        if name in _SETTINGS.split() or name in self.env.rules.house_rules:
            raise AttributeError(f"{name} is fixed when the environment is made; opponent is not")

    def set_opponent(self, opponent: Opponent) -> None:
        """The games go on against it."""
        opponent = _adapting.read_opponent(opponent)
        self.cancel()
        self.env.opponent = _for_the_core(opponent)
        self.opponent = opponent

    @property
    def _seat(self) -> Any:
        return "random" if len(self._colours) > 1 else ("white", "black")[self._colours[0]]

    def state(self, index: int) -> State:
        """A copy of one game. The opponent may ask, though the environment is in use then."""
        if (rows := self._seating.positions) is None:
            self.cancel()
            return self.env.state(index)
        row = np.frombuffer(rows, np.uint8).reshape(-1, self.rules.packed_size)[[index]]
        return State(self.rules, *packed.unpack(self.rules, row))

    def reset(
        self,
        seed: int | None,
        chosen: NDArray[np.bool_] | None = None,
        start: _adapting.Start = None,
    ) -> Step:
        """Restarts all games or the chosen ones, for this once at `start` if there is one."""
        self.cancel()
        if seed is not None:
            rng = np.random.default_rng(_native.read_seed(seed))
            self.env._seating = self._seating = Seating(rng, self._colours)
        if chosen is None:
            step, chosen = self.env.reset(seed), np.ones(len(self.env), np.bool_)
        elif self._last is None and not chosen.all():
            raise RuntimeError("the first reset() is of all games")
        elif seed is None:
            step = self.env.reset(mask=chosen)
        else:
            others = self.env.positions()[~chosen]
            self.env.reset(seed)
            step = self.env.set_positions(np.flatnonzero(~chosen), others)
        self._lengths = np.where(chosen, 0, self._lengths)
        self._last = step if start is None else self._deal(start, chosen)
        return self._last

    def _deal(self, start: _adapting.Start, chosen: NDArray[np.bool_]) -> Step:
        env, seed, games = self.env, _adapting.draw_seed(self._seating.rng), np.flatnonzero(chosen)
        options = {"seat": self._seat, "opponent": env.opponent, **self._format}
        dealt = VectorEnv(
            env.rules, len(env), seed=seed, threads=env.threads, start=start, **options
        )
        return env.set_positions(games, dealt.positions()[games])

    def gains_by_starting(self, caller_works: bool) -> bool:
        """Whether `start` is likely to repay the change of threads."""
        # A policy stays on the caller's thread.
        if self._last is None or self.env.threads == 1 or not isinstance(self.opponent, str):
            return False
        return caller_works or self.opponent.strip().lower() != "random"

    def start(self, actions: ArrayLike) -> None:
        """Gives the next `step`, which has the same actions, a head start on another thread."""
        _starters[self] = threading.get_ident()
        # The step itself will refuse them.
        with contextlib.suppress(TypeError, ValueError):
            self.env.step_async(actions)

    def cancel(self) -> None:
        if self.env._started:
            self.env._rewind()
            _starters.pop(self, None)

    def step(self, actions: ArrayLike, active: NDArray[np.bool_] | None = None) -> Played:
        """Plays the caller's actions and the replies."""
        rewards = np.zeros(len(self.last.player), np.float32)
        if self.env._started:
            _starters.pop(self, None)
            step = self.env.step_wait()
        else:
            step = self.env.step(actions, active=active)
        self._lengths = lengths = self._lengths + (1 if active is None else active)
        if len(step.finished):
            rewards[step.finished] = step.rewards[step.finished, step.final_player]
            self._lengths = np.where(step.reason, 0, lengths)
            forfeits = int(np.count_nonzero(step.reason == _FORFEIT))
            self._forfeited = _adapting.count_forfeits(self._forfeited, forfeits, len(rewards))
        masks = np.zeros((len(step.finished), self.env.num_actions), np.int8)
        if self._limit and (due := self._lengths >= self._limit).any():
            step, masks = self._cut(step, due)
        self._last = step
        return Played(step, rewards, lengths, masks)

    def _cut(self, step: Step, due: NDArray[np.bool_]) -> tuple[Step, NDArray[np.int8]]:
        """Truncates games that are under way. Returns the masks of all endings, too."""
        restarted = self.reset(None, due)
        finished = np.flatnonzero(due | step.terminated | step.truncated)
        planes, players = step.observation[finished], step.player[finished]
        masks, over = step.action_mask[finished], ~due[finished]
        planes[over], players[over], masks[over] = step.final_observation, step.final_player, 0
        endings = {name: getattr(step, name) for name in ("rewards", "terminated", "reason")}
        endings.update(finished=finished, final_observation=planes, final_player=players)
        return dataclasses.replace(restarted, truncated=step.truncated | due, **endings), masks


def _read_limit(steps: int | None) -> int | None:
    """As in `gymnasium.make`, -1 is no limit."""
    if steps is None or operator.index(steps) == -1:
        return None
    if isinstance(steps, bool) or steps < 1:
        raise OutflankError(f"max_episode_steps must be at least 1, not {steps}")
    return int(steps)


# The names in pickles of release 1.0.
OneColour = Episodes
sys.modules["outflank._one_colour"] = sys.modules[__name__]
