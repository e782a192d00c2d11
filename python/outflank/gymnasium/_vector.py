"""Many games against an opponent, stepped natively."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium.vector import AutoresetMode
from gymnasium.vector.utils import batch_space
from numpy.typing import ArrayLike, NDArray

from outflank import _adapting
from outflank._errors import OutflankError
from outflank._native import REASONS, Rules, State
from outflank._one_colour import OneColour
from outflank._values import Step

_REASON_NAMES = np.array(REASONS, object)


class VectorEnv(gymnasium.vector.VectorEnv[NDArray[Any], ArrayLike, NDArray[Any]]):
    """`num_envs` games like that of `Env`, with its keywords, `threads` and `autoreset_mode`.

    A policy as the opponent gets a batch of observations and masks, and returns an action for each.

    With `SAME_STEP`, the default, a game restarts in the step that ends it, and the info has
    `final_obs` and `final_info`. With `NEXT_STEP` that step returns the last observation, and the
    next one ignores the game's action; the info is the new game's in both, so no mask is empty.
    """

    metadata = _adapting.RENDER_METADATA | {"autoreset_mode": AutoresetMode.SAME_STEP}

    def __init__(
        self,
        game: str | Rules,
        num_envs: int,
        *,
        autoreset_mode: AutoresetMode | str = AutoresetMode.SAME_STEP,
        render_mode: str | None = None,
        **options: Any,
    ) -> None:
        mode = AutoresetMode(autoreset_mode)
        if mode is AutoresetMode.DISABLED:
            raise OutflankError("autoreset_mode must be SAME_STEP or NEXT_STEP")
        self._games = OneColour(game, num_envs, **options)
        self._same_step = mode is AutoresetMode.SAME_STEP
        self._active: NDArray[np.bool_] | None = None
        self.rules, self.num_envs = self._games.env.rules, num_envs
        self.metadata = self.metadata | {"autoreset_mode": mode}
        self.render_mode = _adapting.render_mode(render_mode)
        self.single_observation_space = self._games.observation_space
        self.single_action_space = gymnasium.spaces.Discrete(self.rules.num_actions)
        self.observation_space = batch_space(self.single_observation_space, num_envs)
        self.action_space = batch_space(self.single_action_space, num_envs)

    def reset(
        self, *, seed: int | Sequence[int] | None = None, options: dict[str, Any] | None = None
    ) -> tuple[NDArray[Any], dict[str, Any]]:
        """Restarts every game. A list of seeds is folded into one."""
        if options and "reset_mask" in options:
            raise OutflankError("reset_mask is not supported: games restart by themselves")
        if isinstance(seed, Sequence):
            seed = _adapting.draw_seed(np.random.default_rng(seed))
        step, self._active = self._games.reset(seed), None
        super().reset(seed=None if seed is None else int(seed))
        return step.observation, self._info(step)

    def step(
        self, actions: ArrayLike
    ) -> tuple[NDArray[Any], NDArray[Any], NDArray[Any], NDArray[Any], dict[str, Any]]:
        (step, rewards), self._active = self._games.step(actions, self._active), None
        info = self._info(step)
        if len(step.finished):
            done = step.terminated | step.truncated
            ending = {"reason": _REASON_NAMES[step.reason], "_reason": done.copy()}
            if self._same_step:
                final = np.empty(self.num_envs, object)
                for index, planes in zip(step.finished, step.final_observation, strict=True):
                    final[index] = planes
                info.update(final_obs=final, _final_obs=done)
                info.update(final_info=ending, _final_info=done.copy())
            else:
                step.observation[step.finished] = step.final_observation
                info.update(ending)
                self._active = ~done
        return step.observation, rewards, step.terminated, step.truncated, info

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions of every game."""
        return self._games.last.action_mask.view(np.bool_)

    def sample_actions(self) -> NDArray[np.int32]:
        """A uniformly random legal action for each game."""
        return self._games.env.sample_actions()

    def game_state(self, index: int) -> State:
        """A copy of one game, at the position to act in next."""
        return self._games.env.state(index)

    def render(self) -> tuple[Any, ...] | None:
        states = map(self.game_state, range(self.num_envs))
        frames = tuple(_adapting.render(state, self.render_mode) for state in states)
        return None if frames[0] is None else frames

    def _info(self, step: Step) -> dict[str, Any]:
        everyone = np.ones((2, self.num_envs), np.bool_)
        return {
            "action_mask": step.action_mask,
            "_action_mask": everyone[0],
            "player": step.player,
            "_player": everyone[1],
        }
