import copy
import pickle
from concurrent.futures import ThreadPoolExecutor, as_completed

import numpy as np
import pytest

import outflank
from outflank import Agent, State
from support import LAST_ACTION, played

ENDLESS = "alphabeta:millis=86400000"


@pytest.mark.parametrize("spec", ["greedy", "mcts:simulations=100", "alphabeta:level=3"])
def test_an_agent_takes_the_leader(spec):
    position, action, *_ = LAST_ACTION["manevar"]
    state = State("manevar", position)
    assert Agent(spec, seed=0)(state) == state.action_id(action)


def test_choices_follow_the_seed(game):
    state, agent = played(game, 20), Agent("random", seed=1)
    first = [agent(state) for _ in range(20)]
    twins = [
        agent,
        copy.deepcopy(agent),
        pickle.loads(pickle.dumps(agent)),
        Agent("random", seed=1),
    ]
    own, copied, unpickled, restarted = ([twin(state) for _ in range(20)] for twin in twins)
    assert own == copied == unpickled != first == restarted


def test_limits_replace_those_of_the_spec(game):
    state, agent = played(game, 20), Agent(ENDLESS)
    assert agent.choose(state, nodes=300).nodes == 300
    assert agent.choose(state, depth=2).depth == 2
    assert agent.choose(state, millis=1).action in state.legal_actions()


def test_another_thread_stops_a_search_and_cannot_start_a_second():
    agent, state = Agent(ENDLESS), State("manevar")
    with ThreadPoolExecutor(2) as pool:
        searches = [pool.submit(agent.choose, state) for _ in range(2)]
        refused = next(as_completed(searches))
        agent.stop()
    assert isinstance(refused.exception(), RuntimeError)
    searches.remove(refused)
    assert searches[0].result().stopped
    assert searches[0].result().action in state.legal_actions()


def test_bad_input():
    with pytest.raises(outflank.OutflankError, match='did you mean "alphabeta"'):
        Agent("alfabeta")
    with pytest.raises(outflank.OutflankError, match="over"):
        Agent("random")(played("bayonet", 1000, turn_limit=1))
    with pytest.raises(outflank.OutflankError, match="needs a seat"):
        outflank.VectorEnv("bayonet", 1, opponent="greedy")


def test_a_searching_opponent_beats_random_play_inside_the_step():
    env = outflank.VectorEnv(
        "bayonet", 16, seed=0, seat="white", opponent=Agent("alphabeta:level=2")
    )
    rewards = []
    while len(rewards) < 30:
        step = env.step(env.sample_actions())
        rewards.extend(step.rewards[step.finished, 0])
        assert not step.player.any()
    assert np.mean(rewards) < -0.6
