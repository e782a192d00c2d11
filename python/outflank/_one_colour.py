"""Many games in which the caller plays one colour and an opponent the other."""

import dataclasses
import json
import operator
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from outflank import _adapting, _atomic
from outflank._adapting import MAX_DEALS, Opponent, Policy, never_reaches_the_caller
from outflank._errors import IllegalActionError, OutflankError
from outflank._native import REASONS, Rules, VectorEnv, as_array
from outflank._values import Step

_FORFEIT = REASONS.index("forfeit")
_SETTINGS = "rules seed seat on_illegal start threads dtype channels_last masked max_episode_steps"


class Played(NamedTuple):
    """A step, from the caller's side."""

    step: Step
    rewards: NDArray[np.float32]
    lengths: NDArray[np.int64]
    """The caller's actions in each game, up to its ending if it had one."""
    final_masks: NDArray[np.int8]
    """Beside `step.final_observation`. Only a game that `max_episode_steps` cut has actions."""


class OneColour:
    """A `VectorEnv` in whose steps it is always the caller who is to act.

    An opponent that has a name plays inside the native step. A policy is called here, for as long
    as any game waits for it. Whatever changes the games comes after a `checkpoint`.
    """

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
        self.opponent = _adapting.read_opponent(opponent)
        self._format: dict[str, Any] = {"dtype": dtype, "channels_last": channels_last}
        self.env = VectorEnv(
            Rules(game, **house_rules),
            num_envs,
            seed=seed,
            threads=threads,
            start=start,
            on_illegal=on_illegal,
            **self._seating(),
            **self._format,
        )
        self.observation_space = _adapting.observation_space(self.env.rules, **self._format)
        self._rng = np.random.default_rng(self.env.seed)
        self._seats = np.zeros(num_envs, np.int8)
        self._lengths = np.zeros(num_envs, np.int64)
        self._forfeited = 0
        self._last: Step | None = None

    def __setstate__(self, stored: dict[str, Any]) -> None:
        vars(self).update(stored)
        if "_policy" in stored:  # A pickle of release 1.0.
            policy, options = vars(self).pop("_policy"), json.loads(self.env.to_json())["options"]
            self.opponent = options.get("opponent") or "random" if policy is None else policy
            self._limit, self._forfeited = None, 0
            self._lengths = np.zeros(len(self.env), np.int64)

    def checkpoint(self) -> _atomic.Restore:
        self.env._mark()
        return _atomic.checkpoint(self, self._rng, self.env._rewind)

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
        before, self.opponent = self.opponent, _adapting.read_opponent(opponent)
        if isinstance(before, str) or isinstance(self.opponent, str):
            stored = json.loads(self.env.to_json())
            stored["options"].update(self._seating())
            self.env = VectorEnv.from_json(json.dumps(stored), **self._format)
            self._seats = self.env.observe().player

    def _seating(self) -> dict[str, Any]:
        if not isinstance(self.opponent, str):
            return {"seat": "both", "opponent": None}
        seat = "random" if len(self._colours) > 1 else ("white", "black")[self._colours[0]]
        return {"seat": seat, "opponent": self.opponent}

    def reset(
        self,
        seed: int | None,
        chosen: NDArray[np.bool_] | None = None,
        start: _adapting.Start = None,
    ) -> Step:
        """Restarts all games or the chosen ones, for this once at `start` if there is one."""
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
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self._lengths = np.where(chosen, 0, self._lengths)
        self._last = self._open(step, chosen)[0] if start is None else self._deal(start, chosen)
        return self._last

    def _deal(self, start: _adapting.Start, chosen: NDArray[np.bool_]) -> Step:
        env, start = self.env, _adapting.read_start(start)
        for _ in range(MAX_DEALS):
            seed, games = _adapting.draw_seed(self._rng), np.flatnonzero(chosen)
            dealt = VectorEnv(
                env.rules, len(env), seed=seed, threads=env.threads, start=start, **self._seating()
            )
            step, chosen = self._open(env.set_positions(games, dealt.positions()[games]), chosen)
            if not chosen.any():
                return step
        raise never_reaches_the_caller()

    def _open(self, step: Step, new: NDArray[np.bool_]) -> tuple[Step, NDArray[np.bool_]]:
        """Seats a policy in new games and lets it begin. Returns the games that it ended, too."""
        deals = np.ones(len(new), np.int64)
        if not isinstance(self.opponent, str):
            drawn = self._rng.choice(self._colours, len(new)).astype(np.int8)
            self._seats = np.where(new, drawn, self._seats)
            step = self._reply(self.opponent, step, deals)
        return step, deals > 1

    def step(self, actions: ArrayLike, active: NDArray[np.bool_] | None = None) -> Played:
        """Plays the caller's actions and the replies."""
        rewards = np.zeros(len(self.last.player), np.float32)
        step = self.env.step(actions, active=active)
        if not isinstance(self.opponent, str):
            step = self._reply(self.opponent, step, np.zeros(len(rewards), np.int64))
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

    def _reply(self, policy: Policy, first: Step, deals: NDArray[np.int64]) -> Step:
        """Lets the policy act, and folds the endings of its steps into those of `first`.

        `deals` counts each game's restarts since the caller last acted in it. Only an ending at 0
        is the caller's.
        """
        step, seats = first, self._seats.copy()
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

        self._seats, finished = seats, sorted(finals)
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
        chosen = as_array(policy(step.observation[rows], step.action_mask[rows]))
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


def _read_limit(steps: int | None) -> int | None:
    """As in `gymnasium.make`, -1 is no limit."""
    if steps is None or operator.index(steps) == -1:
        return None
    if isinstance(steps, bool) or steps < 1:
        raise OutflankError(f"max_episode_steps must be at least 1, not {steps}")
    return int(steps)
