import copy
import pickle
from functools import partial

import numpy as np
import pettingzoo
import pytest
from pettingzoo import test as checks

import outflank
import outflank.pettingzoo
from outflank.pettingzoo import env as make
from support import LAST_ACTION


# The empty mask of a finished game is as it should be.
@pytest.mark.filterwarnings("error", "ignore:Action mask numpy array is all zeros")
@pytest.mark.filterwarnings("ignore:Observation space for each agent probably")
def test_the_librarys_own_checks(game):
    checks.api_test(make(game), num_cycles=2000)
    checks.api_test(make(game, turn_limit=5, dtype="float32", channels_last=True))
    checks.seed_test(partial(make, game), num_cycles=100)
    checks.render_test(partial(make, game))


def test_the_registry():
    env = pettingzoo.make("aec", "outflank/bayonet-v0", files=6)
    assert env.rules == outflank.Rules("bayonet", files=6)
    assert pettingzoo.make("aec", "outflank/manevar-v0").rules.game == "manevar"


def test_an_agent_acts_again_and_the_other_has_no_actions():
    env = make("manevar")
    env.reset()
    env.step("f4-f6")
    assert env.agent_selection == "player_0"
    for player, agent in enumerate(env.agents):
        seen = env.observe(agent)
        assert np.array_equal(seen["observation"], env.game_state.observation(player))
        assert (seen["action_mask"].dtype, seen["action_mask"].any()) == (np.int8, player == 0)


def endings(env):
    found = {}
    for agent in env.agent_iter():
        seen, reward, terminated, truncated, info = env.last()
        if terminated or truncated:
            found[agent] = (reward, terminated, truncated, info["reason"])
            assert not seen["action_mask"].any()
        env.step(None if agent in found else seen["action_mask"].argmax())
    return [found[agent] for agent in env.possible_agents]


def test_endings(game):
    position, action, _, reason = LAST_ACTION[game]
    env = make(game, start=position)
    env.step(action)
    assert endings(env) == [(1, True, False, reason), (-1, True, False, reason)]
    with pytest.raises(RuntimeError, match="reset"):
        env.step(None)
    assert endings(make(game, turn_limit=2)) == [(0, False, True, "turn_limit")] * 2


def test_illegal_actions(game):
    with pytest.raises(outflank.IllegalActionError):
        make(game).step("a1-a1")
    env = make(game, on_illegal="forfeit")
    env.step("a1-a1")
    assert endings(env) == [(-1, True, False, "forfeit"), (1, True, False, "forfeit")]


def test_the_seed_counts_and_a_copy_keeps_the_board():
    env, starts = make("bayonet", start="random_placement"), []
    for seed in (1, 2, 1):
        env.reset(seed=seed)
        starts.append(env.game_state.position)
    assert starts[0] == starts[2] != starts[1]
    env.step(env.game_state.legal_actions()[0])
    for twin in (copy.deepcopy(env), pickle.loads(pickle.dumps(env))):
        assert (twin.game_state, twin.agent_selection) == (env.game_state, env.agent_selection)


def test_a_start_holds_for_one_reset(game):
    env, position = make(game), LAST_ACTION[game][0]
    env.reset(options={"start": position})
    assert env.game_state.position == position
    env.reset()
    assert env.game_state == outflank.State(game)


def test_the_masked_form(game):
    checks.api_test(make(game, masked=True, turn_limit=5))
    env = pickle.loads(pickle.dumps(make(game, masked=True, on_illegal="forfeit")))
    seen, *_, info = env.last()
    assert (seen["observation"].dtype, info) == (np.float32, {"player": 0, "reason": 0})
    env.step(-1)
    assert env.infos["player_1"] == {"player": 1, "reason": outflank.REASONS.index("forfeit")}
