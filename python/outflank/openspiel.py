"""Importing this module registers `outflank_bayonet` and `outflank_manevar` with OpenSpiel.

House rules are parameters: `pyspiel.load_game("outflank_bayonet(files=6)")`.
"""

from typing import Any

import numpy as np

from outflank import _native, _registry
from outflank._errors import InvalidActionError, OutflankError

_registry.require("pyspiel", "openspiel")

import pyspiel
from open_spiel.python.observation import IIGObserverForPublicInfoGame

__all__ = ["BayonetGame", "ManevarGame", "State"]

_LONGEST = 2**30
"""Stands for a game without a turn limit; OpenSpiel adds to it in 32 bits."""


def _game_type(name: str) -> Any:
    return pyspiel.GameType(
        short_name=f"outflank_{name}",
        long_name=name.title(),
        dynamics=pyspiel.GameType.Dynamics.SEQUENTIAL,
        chance_mode=pyspiel.GameType.ChanceMode.DETERMINISTIC,
        information=pyspiel.GameType.Information.PERFECT_INFORMATION,
        utility=pyspiel.GameType.Utility.ZERO_SUM,
        reward_model=pyspiel.GameType.RewardModel.TERMINAL,
        max_num_players=2,
        min_num_players=2,
        provides_information_state_string=True,
        provides_information_state_tensor=False,
        provides_observation_string=True,
        provides_observation_tensor=True,
        parameter_specification=_native.Rules(name).house_rules,
    )


class _Game(pyspiel.Game):  # type: ignore[misc]
    name: str

    def __init__(self, params: dict[str, int | str] | None = None) -> None:
        self.rules = rules = _native.Rules(self.name, **(params or {}))
        # Neither a turn nor the set-up has more actions than the board has squares.
        turns = int(rules.house_rules["turn_limit"])
        length = (turns + 1) * rules.files * rules.ranks if turns else _LONGEST
        info = pyspiel.GameInfo(
            num_distinct_actions=rules.num_actions,
            max_chance_outcomes=0,
            num_players=2,
            min_utility=-1.0,
            max_utility=1.0,
            utility_sum=0.0,
            max_game_length=length,
        )
        super().__init__(_game_type(self.name), info, params or {})

    def new_initial_state(self, position: str | None = None) -> "State":
        """A game at its start, or at a position in Outflank's notation."""
        return State(self, position)

    def make_py_observer(self, iig_obs_type: Any = None, params: Any = None) -> Any:
        if params:
            raise OutflankError(f"observations take no parameters, and got {params}")
        if iig_obs_type is None or (iig_obs_type.public_info and not iig_obs_type.perfect_recall):
            return _Observer(self.rules)
        return IIGObserverForPublicInfoGame(iig_obs_type, params)

    def __reduce__(self) -> tuple[Any, ...]:
        # OpenSpiel's own pickle would restore the C++ half alone.
        return type(self), (self.get_parameters(),)


class BayonetGame(_Game):
    """`outflank_bayonet`."""

    name = "bayonet"


class ManevarGame(_Game):
    """`outflank_manevar`."""

    name = "manevar"


class State(pyspiel.State):  # type: ignore[misc]
    """A game under way. The same player often acts several times in a row."""

    def __init__(self, game: _Game, position: str | None = None) -> None:
        super().__init__(game)
        self.game_state = _native.State(game.rules, position)
        """The `outflank.State` behind this one."""

    def current_player(self) -> Any:
        return pyspiel.PlayerId.TERMINAL if self.is_terminal() else self.game_state.player

    def is_terminal(self) -> bool:
        return self.game_state.outcome is not None

    def returns(self) -> list[float]:
        outcome = self.game_state.outcome
        return list(outcome.rewards) if outcome else [0.0, 0.0]

    def _legal_actions(self, player: int) -> list[int]:
        return self.game_state.legal_actions()

    def _apply_action(self, action: int) -> None:
        self.game_state.apply(action)

    def _action_to_string(self, player: int, action: int) -> str:
        """The text of an id depends on who plays it, and on what stands on its squares.

        An action that cannot be played now is named as `player` last played it, or else as it
        would have read when that player last acted. One with no text is "#id".
        """
        state = self.game_state
        if player != state.player or action not in state.legal_actions():
            state = self._when_named(player, action)
        try:
            return state.action(action).text if player == state.player else f"#{action}"
        except InvalidActionError:
            return f"#{action}"

    def _when_named(self, player: int, action: int) -> _native.State:
        past, last = self.game_state.copy(), None
        for played in reversed(self.game_state.history()):
            while past.undo() is None:
                pass
            if past.player == player:
                if played == action:
                    return past
                last = last or past.copy()
        return last if last and player != self.game_state.player else self.game_state

    def __str__(self) -> str:
        return self.game_state.position


class _Observer:
    """The planes from one player's side, and the position as text."""

    def __init__(self, rules: _native.Rules) -> None:
        planes = np.zeros(rules.observation_shape, np.float32)
        self.dict, self.tensor = {"observation": planes}, planes.reshape(-1)

    def set_from(self, state: State, player: int) -> None:
        self.dict["observation"][...] = state.game_state.observation(player)

    def string_from(self, state: State, player: int) -> str:
        return state.game_state.position


for _class in (BayonetGame, ManevarGame):
    pyspiel.register_game(_game_type(_class.name), _class)
