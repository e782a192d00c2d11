"""Many games in which the caller plays one colour and an opponent the other."""

import dataclasses
from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from outflank import _adapting
from outflank._errors import IllegalActionError, OutflankError
from outflank._native import Agent, Rules, VectorEnv
from outflank._values import Step

Policy: TypeAlias = Callable[[NDArray[Any], NDArray[np.int8]], Any]
"""From observations and action masks to actions."""

MAX_DEALS = 1000
"""How often in a row an opponent may end a new game before the caller has acted in it."""


def never_reaches_the_caller() -> OutflankError:
    return OutflankError("from this start, the game ends before the caller's first action")


class OneColour:
    """A `VectorEnv` in whose steps it is always the caller who is to act.

    An opponent that has a name plays inside the native step. A policy is called here, for as long
    as any game waits for it.
    """

    def __init__(
        self,
        game: str | Rules,
        num_envs: int,
        *,
        opponent: str | Agent | Policy = "random",
        seat: _adapting.Seat = "random",
        on_illegal: _adapting.OnIllegal = "forfeit",
        start: _adapting.Start = None,
        seed: int | None = None,
        threads: int | None = None,
        dtype: DTypeLike = np.uint8,
        channels_last: bool = False,
        **house_rules: int | str,
    ) -> None:
        self._colours = _adapting.colours(seat)
        self._policy = opponent if callable(opponent) and not isinstance(opponent, Agent) else None
        self._format: dict[str, Any] = {"dtype": dtype, "channels_last": channels_last}
        native: dict[str, Any] = {} if self._policy else {"seat": seat, "opponent": opponent}
        self.env = VectorEnv(
            Rules(game, **house_rules),
            num_envs,
            seed=seed,
            threads=threads,
            start=start,
            on_illegal=on_illegal,
            **native,
            **self._format,
        )
        self.observation_space = _adapting.observation_space(self.env.rules, **self._format)
        self._rng = np.random.default_rng(self.env.seed)
        self._seats = np.zeros(num_envs, np.int8)
        self._last: Step | None = None

    @property
    def last(self) -> Step:
        """The step that was returned last."""
        if self._last is None:
            raise RuntimeError("call reset() first, and again after an error from the opponent")
        return self._last

    def reset(self, seed: int | None) -> Step:
        step = self.env.reset(seed)
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        if self._policy:
            self._seats[:] = self._rng.choice(self._colours, len(self._seats))
            step = self._reply(self._policy, step, under_way=False)
        self._last = step
        return step

    def step(
        self, actions: ArrayLike, active: NDArray[np.bool_] | None = None
    ) -> tuple[Step, NDArray[np.float32]]:
        """Plays the caller's actions and the replies. Returns the caller's rewards too."""
        rewards = np.zeros(len(self.last.player), np.float32)
        step = self.env.step(actions, active=active)
        if self._policy:
            step = self._reply(self._policy, step, under_way=True)
        if len(step.finished):
            rewards[step.finished] = step.rewards[step.finished, step.final_player]
        self._last = step
        return step, rewards

    def _reply(self, policy: Policy, first: Step, *, under_way: bool) -> Step:
        """Lets the policy act, and folds the endings of its steps into those of `first`."""
        self._last = None
        step, seats = first, self._seats
        # Only a game's first ending counts: in any later one the caller has not acted.
        deals = np.full(len(seats), 0 if under_way else 1)
        finals: dict[int, tuple[NDArray[Any], int]] = {}
        positions = {
            name: getattr(first, name) for name in ("observation", "action_mask", "player")
        }
        while True:
            for index in step.finished.tolist():
                if not deals[index]:
                    for name in ("rewards", "terminated", "truncated", "reason"):
                        getattr(first, name)[index] = getattr(step, name)[index]
                    final = self.env.final_state(index)
                    finals[index] = final.observation(seats[index], **self._format), seats[index]
                deals[index] += 1
                if deals[index] > MAX_DEALS:
                    raise never_reaches_the_caller()
                seats[index] = self._rng.choice(self._colours)
            waiting = step.player != seats
            if not waiting.any():
                break
            step = self.env.step(self._ask(policy, step, waiting), active=waiting, out=positions)

        finished = sorted(finals)
        planes = np.array([finals[index][0] for index in finished], first.observation.dtype)
        return dataclasses.replace(
            first,
            finished=np.array(finished, np.int64),
            final_observation=planes.reshape(-1, *self.env.observation_shape),
            final_player=np.array([finals[index][1] for index in finished], np.int8),
        )

    def _ask(self, policy: Policy, step: Step, waiting: NDArray[np.bool_]) -> NDArray[np.int64]:
        """The policy's actions. An illegal one is an error, not a win for the caller."""
        rows = np.flatnonzero(waiting)
        chosen = np.asarray(policy(step.observation[rows], step.action_mask[rows]))
        if chosen.shape != rows.shape or chosen.dtype.kind not in "iu":
            found = f"{chosen.dtype} of shape {chosen.shape}"
            raise TypeError(f"the opponent must return integers of shape {rows.shape}, not {found}")
        ids = chosen.astype(np.int64)
        in_range = ids.clip(0, self.env.num_actions - 1)
        for row in np.flatnonzero((ids != in_range) | (step.action_mask[rows, in_range] == 0)):
            try:
                self.env.state(rows[row]).apply(ids[row])
            except IllegalActionError as error:
                message = f"the opponent in game {rows[row]}: {error}"
                raise type(error)(message, error.rule, int(rows[row])) from None
        actions = np.zeros(len(waiting), np.int64)
        actions[rows] = ids
        return actions
