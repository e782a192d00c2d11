import copy
import pickle

import numpy as np
import pyspiel
import pytest
from open_spiel.python import rl_environment
from open_spiel.python.algorithms import mcts

import outflank
import outflank.openspiel
from support import LAST_ACTION, played


def test_the_librarys_own_checks(game):
    loaded = pyspiel.load_game(f"outflank_{game}", {"turn_limit": 30})
    pyspiel.random_sim_test(loaded, num_sims=2, serialize=True, verbose=False)


def test_house_rules_are_parameters():
    loaded = pyspiel.load_game("outflank_bayonet(files=6,captive=expendable)")
    rules = outflank.Rules("bayonet", files=6, captive="expendable")
    assert loaded.num_distinct_actions() == rules.num_actions
    assert tuple(loaded.observation_tensor_shape()) == rules.observation_shape
    for twin in (pickle.loads(pickle.dumps(loaded)), copy.deepcopy(loaded)):
        assert twin.new_initial_state().game_state.rules == rules
    with pytest.raises(ValueError, match="from 4 to 11"):
        pyspiel.load_game("outflank_bayonet(files=60)")


def test_a_state_follows_the_game_and_survives_copying(game):
    expected, state = played(game, 30), pyspiel.load_game(f"outflank_{game}").new_initial_state()
    for action in expected.history():
        state.apply_action(action)
    for twin in (state.clone(), copy.deepcopy(state), pickle.loads(pickle.dumps(state))):
        assert (str(twin), twin.current_player()) == (expected.position, expected.player)
        assert list(map(twin.action_to_string, twin.legal_actions())) == expected.legal_moves()
        assert twin.observation_tensor(1) == expected.observation(1).ravel().tolist()
        twin.apply_action(twin.legal_actions()[0])
    assert str(state) == expected.position


def test_returns(game):
    position, action, *_ = LAST_ACTION[game]
    state = pyspiel.load_game(f"outflank_{game}").new_initial_state(position)
    state.apply_action(state.string_to_action(action))
    assert (state.is_terminal(), state.returns()) == (True, [1, -1])


@pytest.mark.parametrize(
    "name", ["outflank_bayonet(turn_limit=30)", "outflank_manevar(turn_limit=12)"]
)
def test_the_mcts_bot_plays_a_whole_game(name):
    loaded, rng = pyspiel.load_game(name), np.random.RandomState(0)
    bot = mcts.MCTSBot(loaded, 2, 3, mcts.RandomRolloutEvaluator(1, rng), random_state=rng)
    state = loaded.new_initial_state()
    while not state.is_terminal():
        state.apply_action(bot.step(state))
    assert tuple(state.returns()) == state.game_state.outcome.rewards
    assert len(state.history()) <= loaded.max_game_length()


def test_the_rl_environment():
    step = rl_environment.Environment("outflank_bayonet").reset()
    assert step.observations["legal_actions"] == [outflank.State("bayonet").legal_actions(), []]


def test_past_actions_have_their_names(game):
    state, named = pyspiel.load_game(f"outflank_{game}").new_initial_state(), {}
    for action in played(game, 150).history():
        player = state.current_player()
        named[player, action] = state.action_to_string(player, action)
        state.apply_action(action)
        if player != state.current_player():
            assert state.action_to_string(player, action) == named[player, action]
    legal = {(state.current_player(), action) for action in state.legal_actions()}
    for past in named.keys() - legal:
        assert state.action_to_string(*past) == named[past]
