"""Many games against an opponent, as a native Stable-Baselines3 `VecEnv`."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from outflank import _registry
from outflank._native import REASONS, Rules, State

_registry.require("stable_baselines3", "sb3")

import gymnasium
from stable_baselines3.common import vec_env
from stable_baselines3.common.vec_env.base_vec_env import VecEnvIndices, VecEnvStepReturn

from outflank import _adapting
from outflank._one_colour import OneColour

__all__ = ["VecEnv"]


class VecEnv(vec_env.VecEnv):
    """`num_envs` games, with the keywords of `outflank.gymnasium.VectorEnv`.

    The info of a game that ends has `terminal_observation`, `TimeLimit.truncated`, the `reason`,
    and `is_success`, which is true after a win. MaskablePPO finds `action_masks` by itself.
    """

    def __init__(
        self, game: str | Rules, num_envs: int, *, render_mode: str | None = None, **options: Any
    ) -> None:
        self._games = OneColour(game, num_envs, **options)
        self._actions: NDArray[Any] = np.empty(0, np.int32)
        self.rules = self._games.env.rules
        self.render_mode = _adapting.render_mode(render_mode)
        action_space = gymnasium.spaces.Discrete(self.rules.num_actions)
        super().__init__(num_envs, self._games.observation_space, action_space)
        self.metadata["render_fps"] = _adapting.RENDER_METADATA["render_fps"]

    def reset(self) -> NDArray[Any]:
        step = self._games.reset(self._seeds[0])
        self._reset_seeds()
        self._reset_options()
        return step.observation

    def step_async(self, actions: NDArray[Any]) -> None:
        self._actions = actions

    def step_wait(self) -> VecEnvStepReturn:
        step, rewards = self._games.step(self._actions)
        infos: list[dict[str, Any]] = [{"TimeLimit.truncated": False} for _ in range(self.num_envs)]
        for index, planes in zip(step.finished.tolist(), step.final_observation, strict=True):
            infos[index] = {
                "terminal_observation": planes,
                "TimeLimit.truncated": bool(step.truncated[index]),
                "reason": REASONS[step.reason[index]],
                "is_success": bool(rewards[index] > 0),
            }
        return step.observation, rewards, step.terminated | step.truncated, infos

    def action_masks(self) -> NDArray[np.bool_]:
        """The legal actions of every game."""
        return self._games.last.action_mask.view(np.bool_)

    def game_state(self, index: int) -> State:
        """A copy of one game, at the position to act in next."""
        return self._games.env.state(index)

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
        if set(self._get_indices(indices)) != set(range(self.num_envs)):
            raise AttributeError("the games share every attribute; set it for all of them")
        setattr(self, attr_name, value)

    def env_is_wrapped(self, wrapper_class: type, indices: VecEnvIndices = None) -> list[bool]:
        return [False for _ in self._get_indices(indices)]

    def get_images(self) -> list[NDArray[np.uint8]]:
        return [self.game_state(index).to_rgb() for index in range(self.num_envs)]

    def close(self) -> None:
        """The threads end when the environment is freed; there is nothing else to release."""
