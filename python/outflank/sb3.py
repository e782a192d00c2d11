"""Many games against an opponent, as a native Stable-Baselines3 `VecEnv`."""

import time
from typing import Any

import numpy as np
from numpy.typing import NDArray

from outflank import _atomic, _kernels, _registry
from outflank._atomic import atomic
from outflank._native import REASONS, Rules, State, as_array

_registry.require("stable_baselines3", "sb3")

import gymnasium
from stable_baselines3.common import vec_env
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from outflank import _adapting
from outflank._episodes import Episodes

__all__ = ["VecEnv"]

_WORTH_OVERLAPPING = 100e-6
"""The seconds between a step's halves that tell of work. A wrapper calls one after the other."""


class VecEnv(vec_env.VecEnv):
    """`num_envs` games, with the keywords of `outflank.gymnasium.VectorEnv`.

    The info of a game that ends has `terminal_observation`, `TimeLimit.truncated`, the `reason`,
    `is_success`, which is true after a win, and the `episode` that the logger reads. MaskablePPO
    finds `action_masks` by itself.

    masked: as in `outflank.gymnasium.MaskedEnv`, the observation is a dict of float32 planes and
        the mask, and every info has the numbers `player` and `reason`.
    """

    _masked = False
    _began = time.time()

    _overlaps = True
    _caller_works = True
    """Whether the caller worked between the halves of the last step."""
    _asked = 0.0

    def __init__(
        self,
        game: str | Rules,
        num_envs: int,
        *,
        render_mode: str | None = None,
        masked: bool = False,
        **options: Any,
    ) -> None:
        self._masked, self._began = _kernels.switch("masked", masked), time.time()
        if masked:
            options.setdefault("dtype", np.float32)
        self._games = Episodes(game, num_envs, **options)
        self._actions: NDArray[Any] = np.empty(0, np.int32)
        self.rules = self._games.rules
        self.render_mode = _adapting.render_mode(render_mode)
        planes = self._games.observation_space
        space = _adapting.masked_space(self.rules, planes) if masked else planes
        super().__init__(num_envs, space, gymnasium.spaces.Discrete(self.rules.num_actions))
        self.metadata["render_fps"] = _adapting.RENDER_METADATA["render_fps"]

    opponent = _adapting.OpponentAttribute()

    def _get_opponent(self) -> _adapting.Opponent:
        return self._games.opponent

    @atomic
    def _set_opponent(self, opponent: _adapting.Opponent) -> None:
        self._games.set_opponent(opponent)

    @atomic
    def reset(self) -> Any:
        """Restarts every game; at the `start` that `set_options` has given it, if there is one."""
        step = self._games.reset(self._seeds[0])
        # Games that share their options are dealt their starts together.
        for options in {id(options): options for options in self._options if options}.values():
            start = _adapting.reset_options(options, "start").get("start")
            if start is not None:
                chosen = np.array([others is options for others in self._options])
                step = self._games.reset(None, chosen, start)
        self._reset_seeds()
        self._reset_options()
        return self._form(step.observation, step.action_mask)

    def step(self, actions: NDArray[Any]) -> VecEnvStepReturn:
        """`step_async` and `step_wait`, with no other thread: there is nothing to overlap."""
        self._overlaps = False
        try:
            return super().step(actions)
        finally:
            self._overlaps = True

    def step_async(self, actions: NDArray[Any]) -> None:
        """May start the step on another thread. Until `step_wait`, the games are as before it."""
        self._games.cancel()
        if self._overlaps:
            try:
                actions = as_array(actions).copy()
            except (TypeError, ValueError, RuntimeError):
                pass  # The step itself will refuse them.
            else:
                if self._games.gains_by_starting(self._caller_works):
                    self._start(actions)
        self._actions, self._asked = actions, time.perf_counter()

    @atomic
    def _start(self, actions: NDArray[Any]) -> None:
        self._games.start(actions)
        self._actions = actions

    @atomic
    def step_wait(self) -> VecEnvStepReturn:
        if self._overlaps:
            self._caller_works = time.perf_counter() - self._asked > _WORTH_OVERLAPPING
        step, rewards, lengths, final_masks = self._games.step(self._actions)
        infos: list[dict[str, Any]] = [{"TimeLimit.truncated": False} for _ in range(self.num_envs)]
        if self._masked:
            for info, player in zip(infos, step.player.tolist(), strict=True):
                info.update(player=player, reason=0)
        seconds = round(time.time() - self._began, 6)
        for row, index in enumerate(step.finished.tolist()):
            reward, reason = float(rewards[index]), int(step.reason[index])
            infos[index] = {
                "terminal_observation": self._form(step.final_observation[row], final_masks[row]),
                "TimeLimit.truncated": bool(step.truncated[index]),
                "reason": reason if self._masked else REASONS[reason],
                "is_success": reward > 0,
                "episode": {"r": reward, "l": int(lengths[index]), "t": seconds},
            }
            if self._masked:
                infos[index]["player"] = int(step.final_player[row])
        observation = self._form(step.observation, step.action_mask)
        return observation, rewards, step.terminated | step.truncated, infos

    def _checkpoint(self) -> _atomic.Restore:
        return _atomic.checkpoint(self, None, self._games.checkpoint())

    def _form(self, planes: NDArray[Any], mask: NDArray[np.int8]) -> Any:
        return {"observation": planes, "action_mask": mask} if self._masked else planes

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions of every game."""
        return self._games.last.action_mask.view(np.bool_)

    def game_state(self, index: int) -> State:
        """A copy of one game, at the position to act in next."""
        return self._games.state(index)

    def env_method(
        self, method_name: str, *args: Any, indices: VecEnvIndices = None, **kwargs: Any
    ) -> list[Any]:
        """Each game has the methods `action_masks` and `render`."""
        games = self._get_indices(indices)
        if method_name == "action_masks":
            masks = self.action_masks()
            return [masks[index] for index in games]
        if method_name == "render":
            return [_adapting.render(self.game_state(index), self.render_mode) for index in games]
        raise AttributeError(f"a game has action_masks and render, and no method {method_name!r}")

    def get_attr(self, attr_name: str, indices: VecEnvIndices = None) -> list[Any]:
        """The games share every attribute."""
        return [getattr(self, attr_name) for _ in self._get_indices(indices)]

    def set_attr(self, attr_name: str, value: Any, indices: VecEnvIndices = None) -> None:
        """Sets what the games share, such as `opponent`."""
        self._games.refuse_setting(attr_name)
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise AttributeError("the games share every attribute; set it for all of them")
        setattr(self, attr_name, value)

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def get_images(self) -> list[NDArray[np.uint8]]:
        return [self.game_state(index).to_rgb() for index in range(self.num_envs)]

    def close(self) -> None:
        """The threads end when the environment is freed; there is nothing else to release."""
