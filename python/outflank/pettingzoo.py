"""The games as PettingZoo AEC environments: `outflank.pettingzoo.env("bayonet")`.

Importing this module also registers `outflank/bayonet-v0` and `outflank/manevar-v0`.
"""

from typing import Any

import numpy as np
from numpy.typing import DTypeLike, NDArray

from outflank import _atomic, _kernels, _registry
from outflank._atomic import atomic
from outflank._native import Rules, State
from outflank._values import Outcome

_registry.require("pettingzoo", "pettingzoo")

from gymnasium import spaces
from pettingzoo import AECEnv

from outflank import _adapting

__all__ = ["Env", "env"]

_AGENTS = ("player_0", "player_1")
_PER_AGENT = ("agents", "rewards", "_cumulative_rewards", "terminations", "truncations", "infos")


class Env(AECEnv[str, dict[str, NDArray[Any]], Any]):  # type: ignore[misc]
    """One game between `player_0` (White) and `player_1`, who often act several times in a row.

    An observation has `observation`, from that agent's side, and an int8 `action_mask`, which is
    empty for the agent that is not to act. At the end each agent's info has the `reason`.

    The keywords are those of `outflank.VectorEnv`; of several starts, each reset draws one.
    """

    metadata = _adapting.RENDER_METADATA | {"name": "outflank", "is_parallelizable": False}

    game_state: State
    """The game under way, with its history."""

    _forfeited = 0

    def __init__(
        self,
        game: str | Rules,
        *,
        render_mode: str | None = None,
        start: _adapting.Start = None,
        on_illegal: _adapting.OnIllegal = "raise",
        dtype: DTypeLike = np.uint8,
        channels_last: bool = False,
        **house_rules: int | str,
    ) -> None:
        self.rules = rules = Rules(game, **house_rules)
        self.metadata = self.metadata | {"name": f"outflank_{rules.game}_v0"}
        self.render_mode = _adapting.render_mode(render_mode)
        self.possible_agents = list(_AGENTS)
        self.state_space = _adapting.observation_space(rules, dtype, channels_last)
        self.action_spaces = {agent: spaces.Discrete(rules.num_actions) for agent in _AGENTS}
        self.observation_spaces = {
            agent: _adapting.masked_space(
                rules, _adapting.observation_space(rules, dtype, channels_last)
            )
            for agent in _AGENTS
        }
        self._dtype, self._channels_last = np.dtype(dtype), channels_last
        self._forfeits = _adapting.forfeits(on_illegal)
        self._starts = _adapting.Starts(rules, start)
        self._rng = np.random.default_rng()
        self._begin(self._starts)

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    @atomic
    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        """Starts a game; at `options["start"]`, for this once, if there is one."""
        if seed is not None:
            self._rng = np.random.default_rng(seed)
        self._begin(self._starts.unless(options))
        if self.render_mode == "human":
            self.render()

    def _checkpoint(self) -> _atomic.Restore:
        history = _atomic.history_checkpoint(self.game_state)
        return _atomic.checkpoint(self, self._rng, history)

    def _infos(self, outcome: Outcome | None) -> dict[str, dict[str, Any]]:
        return {agent: {"reason": outcome.reason} if outcome else {} for agent in _AGENTS}

    def _begin(self, starts: _adapting.Starts) -> None:
        self.game_state = starts.draw(self._rng)
        self.agents = list(_AGENTS)
        self.agent_selection = _AGENTS[self.game_state.player]
        self.rewards = dict.fromkeys(_AGENTS, 0.0)
        self._cumulative_rewards = dict.fromkeys(_AGENTS, 0.0)
        self.terminations = dict.fromkeys(_AGENTS, False)
        self.truncations = dict.fromkeys(_AGENTS, False)
        self.infos = self._infos(None)
        self._over = False

    @atomic
    def step(self, action: Any) -> None:
        if self._over:
            if not self.agents:
                raise RuntimeError("the game is over; call reset()")
            # It changes these in place, and the checkpoint holds them.
            for name in _PER_AGENT:
                setattr(self, name, getattr(self, name).copy())
            self._was_dead_step(action)
            return
        outcome = _adapting.play(self.game_state, action, self._forfeits)
        self.agent_selection = _AGENTS[self.game_state.player]
        if outcome:
            self._over = True
            self.rewards = dict(zip(_AGENTS, outcome.rewards, strict=True))
            self._cumulative_rewards = self.rewards.copy()
            self.terminations = dict.fromkeys(_AGENTS, not outcome.truncated)
            self.truncations = dict.fromkeys(_AGENTS, outcome.truncated)
            self.infos = self._infos(outcome)
            self._forfeited = _adapting.count_forfeits(self._forfeited, outcome.reason == "forfeit")
        if self.render_mode == "human":
            self.render()

    def observe(self, agent: str) -> dict[str, NDArray[Any]]:
        if agent not in _AGENTS:
            raise KeyError(f"the agents are {' and '.join(_AGENTS)}, not {agent!r}")
        acts = agent == self.agent_selection and not self._over
        mask = self.game_state.action_mask() if acts else np.zeros(self.rules.num_actions, np.int8)
        return {"observation": self._planes(_AGENTS.index(agent)), "action_mask": mask}

    def state(self) -> NDArray[Any]:
        """The whole state: the observation from White's side."""
        return self._planes(0)

    def _planes(self, player: int) -> NDArray[Any]:
        state = self.game_state
        return state.observation(player, dtype=self._dtype, channels_last=self._channels_last)

    def render(self) -> _adapting.Frame:
        return _adapting.render(self.game_state, self.render_mode)

    def close(self) -> None:
        """There is nothing to release."""


class _MaskedEnv(Env):
    """Pickles name this class."""

    def _infos(self, outcome: Outcome | None) -> dict[str, dict[str, Any]]:
        return {
            agent: _adapting.numeric_info(player, outcome) for player, agent in enumerate(_AGENTS)
        }


def env(game: str | Rules, *, masked: bool = False, **options: Any) -> Env:
    """An `Env`. It checks its own input, so it needs none of PettingZoo's wrappers.

    masked: as in `outflank.gymnasium.MaskedEnv`, the planes are float32 and every info has the
        numbers `player` and `reason`.
    """
    if _kernels.switch("masked", masked):
        return _MaskedEnv(game, **{"dtype": np.float32, **options})
    return Env(game, **options)


_registry.register_with_imported_libraries()
