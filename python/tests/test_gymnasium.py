import copy
import pickle

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode

import outflank
import outflank.gymnasium
from support import LAST_ACTION, first_legal, run_python

OPPONENTS = pytest.mark.parametrize("opponent", ["random", "greedy", first_legal])


def name(game):
    return f"outflank/{game.title()}-v0"


@pytest.mark.filterwarnings("error")
@OPPONENTS
@pytest.mark.parametrize("seat", ["white", "black", "random"])
def test_the_librarys_own_checks(game, opponent, seat):
    check_env(gymnasium.make(name(game), opponent=opponent, seat=seat).unwrapped)


@pytest.mark.parametrize("imports", ["gymnasium, outflank", "outflank.gymnasium, gymnasium"])
def test_importing_registers(imports):
    run_python(f"import {imports}; gymnasium.make('outflank/Manevar-v0').reset()")


@pytest.mark.parametrize(("seat", "player"), [("white", 0), ("black", 1)])
def test_a_whole_game_from_the_agents_side(seat, player):
    env, rewards = gymnasium.make(name("bayonet"), seat=seat).unwrapped, set()
    for seed in range(8):
        (observation, info), done = env.reset(seed=seed), False
        env.action_space.seed(seed)
        while not done:
            assert env.game_state.player == info["player"] == player
            assert np.array_equal(env.action_masks(), env.game_state.action_mask())
            action = env.action_space.sample(info["action_mask"])
            observation, reward, terminated, truncated, info = env.step(action)
            assert np.array_equal(observation, env.game_state.observation(player))
            done = terminated or truncated
            assert done == bool(env.game_state.outcome)
        outcome = env.game_state.outcome
        assert (reward, truncated) == (outcome.rewards[player], outcome.truncated)
        assert info["reason"] == outcome.reason
        rewards.add(reward)
    assert rewards >= {1, -1}
    with pytest.raises(gymnasium.error.ResetNeeded):
        env.step(0)


def test_illegal_actions(game):
    env = gymnasium.make(name(game))
    _, reward, terminated, truncated, info = env.step(env.reset()[1]["action_mask"].argmin())
    assert (reward, terminated, truncated, info["reason"]) == (-1, True, False, "forfeit")
    env = gymnasium.make(name(game), on_illegal="raise")
    with pytest.raises(outflank.IllegalActionError):
        env.step(env.reset()[1]["action_mask"].argmin())


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_faults_of_the_opponent_are_errors(make):
    env = make(name("bayonet"), seat="black", opponent=lambda _, mask: mask.argmin(axis=-1))
    with pytest.raises(outflank.IllegalActionError, match="the opponent"):
        env.reset()
    with pytest.raises(Exception, match="call reset"):
        env.unwrapped.step([0])
    with pytest.raises(ValueError, match="greedy"):
        make(name("bayonet"), opponent="gredy")
    with pytest.raises(ValueError, match="seat must be"):
        make(name("bayonet"), seat="both")
    position, action, *_ = LAST_ACTION["bayonet"]
    last = outflank.State("bayonet", position).action_id(action)
    options = {"start": position, "opponent": lambda _, mask: np.full(mask.shape[:-1], last)}
    with pytest.raises(ValueError, match="before the caller's first action"):
        make(name("bayonet"), seat="white", **options).reset()


def follow(env, steps):
    """Plays the first legal action, and returns all that the environment said."""
    said = []
    for _ in range(steps):
        said.append(env.step(env.action_masks().argmax(axis=-1)))
        if isinstance(env, gymnasium.Env) and (said[-1][2] or said[-1][3]):
            said.append(env.reset())
    return tuple(said)


@OPPONENTS
@pytest.mark.parametrize("options", [{}, {"num_envs": 6}], ids=["single", "vector"])
def test_the_seed_counts_and_a_copy_resumes_exactly(opponent, options):
    make = gymnasium.make_vec if options else gymnasium.make
    options = options | {"opponent": opponent, "turn_limit": 9, "start": "random_placement"}
    env, runs = make(name("bayonet"), **options).unwrapped, []
    for seed in (1, 2, 1):
        runs.append((env.reset(seed=seed), *follow(env, 12)))
    assert data_equivalence(runs[0], runs[2], exact=True)
    assert not data_equivalence(runs[0], runs[1], exact=True)
    twins = [copy.deepcopy(env), pickle.loads(pickle.dumps(env))]
    expected = follow(env, 12)
    assert all(data_equivalence(follow(twin, 12), expected, exact=True) for twin in twins)


@pytest.mark.parametrize("mode", [AutoresetMode.SAME_STEP, AutoresetMode.NEXT_STEP])
@pytest.mark.parametrize("seat", ["white", "black"])
def test_the_native_vector_equals_gymnasiums_own_over_single_games(game, mode, seat):
    limit = {"bayonet": 60, "manevar": 6}[game]
    options = {"num_envs": 4, "seat": seat, "opponent": first_legal, "turn_limit": limit}
    native = gymnasium.make_vec(name(game), autoreset_mode=mode, **options)
    synchronous = {"vectorization_mode": "sync", "vector_kwargs": {"autoreset_mode": mode}}
    reference = gymnasium.make_vec(name(game), **synchronous, **options)
    assert isinstance(native, outflank.gymnasium.VectorEnv)
    assert native.metadata["autoreset_mode"] is mode
    assert native.observation_space == reference.observation_space
    assert np.array_equal(native.reset(seed=0)[0], reference.reset(seed=0)[0])
    reasons = set()
    for index in range(200):
        actions = native.sample_actions()
        actions[0] = actions[0] if index % 10 else -1
        (*found, info), (*expected, expected_info) = native.step(actions), reference.step(actions)
        np.testing.assert_equal(found, expected)
        ending = info.get("final_info", info)
        assert np.array_equal(
            ending.get("reason"), expected_info.get("final_info", expected_info).get("reason")
        )
        reasons.update(ending.get("reason", []))
        assert data_equivalence(info.get("final_obs"), expected_info.get("final_obs"))
        running = ~(found[2] | found[3])
        assert np.array_equal(info["action_mask"][running], expected_info["action_mask"][running])
    assert reasons >= {"forfeit", "turn_limit"}


@OPPONENTS
@pytest.mark.parametrize("mode", [AutoresetMode.SAME_STEP, AutoresetMode.NEXT_STEP])
def test_vector_rewards_are_the_agents(opponent, mode):
    env = gymnasium.make_vec(name("bayonet"), 16, opponent=opponent, autoreset_mode=mode)
    wrapped = gymnasium.wrappers.vector.RecordEpisodeStatistics(env)
    _, info = wrapped.reset(seed=0)
    assert set(info["player"]) == {0, 1}
    _, rewards, terminated, _, info = wrapped.step(np.full(16, -1))
    assert (rewards.tolist(), terminated.all()) == ([-1] * 16, True)
    assert info["episode"]["r"].tolist() == [-1] * 16


def test_vector_rendering():
    env = gymnasium.make_vec(name("bayonet"), 2, render_mode="ansi")
    env.reset(seed=[1, 2])
    assert env.render() == (env.game_state(0).to_text(), env.game_state(1).to_text())
