import copy
import pickle
import warnings

import gymnasium
import numpy as np
import pytest
from gymnasium.utils.env_checker import check_env, data_equivalence
from gymnasium.vector import AutoresetMode

import outflank
import outflank.gymnasium
from support import LAST_ACTION, first_legal, run_python

OPPONENTS = pytest.mark.parametrize("opponent", ["random", "greedy", first_legal])


PLACED = "1ssPsss1/3s4/8/8/8/8/3S4/1SSpSSS1 w move - - 0"

pytestmark = pytest.mark.filterwarnings("ignore:.*games were forfeited")


def name(game, form=""):
    return f"outflank/{game.title()}{form}-v0"


@pytest.mark.filterwarnings("error")
@OPPONENTS
@pytest.mark.parametrize("seat", ["white", "black", "random"])
@pytest.mark.parametrize("form", ["", "Masked"])
def test_the_librarys_own_checks(game, opponent, seat, form):
    check_env(gymnasium.make(name(game, form), opponent=opponent, seat=seat).unwrapped)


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
    assert env.unwrapped.game_state.outcome.reason == "forfeit"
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


@pytest.mark.parametrize("mode", list(AutoresetMode))
@pytest.mark.parametrize("limit", [None, 1, 9])
def test_the_masked_vector_equals_gymnasiums_own_over_single_games(mode, limit):
    options = {"num_envs": 5, "seat": "black", "opponent": first_legal, "turn_limit": 6}
    options["max_episode_steps"] = limit
    native = gymnasium.make_vec(name("bayonet", "Masked"), autoreset_mode=mode, **options)
    synchronous = {"vectorization_mode": "sync", "vector_kwargs": {"autoreset_mode": mode}}
    reference = gymnasium.make_vec(name("bayonet", "Masked"), **synchronous, **options)
    assert native.observation_space == reference.observation_space
    np.testing.assert_equal(native.reset(seed=0), reference.reset(seed=0))
    keys, endings = set(), 0
    for index in range(80):
        actions = native.sample_actions()
        actions[0] = actions[0] if index % 5 else -1
        seen, rewards, terminated, truncated, info = native.step(actions)
        due, due_rewards, due_terminated, due_truncated, due_info = reference.step(actions)
        assert native.observation_space.contains(seen)
        # Gymnasium's TimeLimit also truncates a game that has just been lost.
        expected = [due["observation"], due_rewards, due_terminated, due_truncated & ~terminated]
        np.testing.assert_equal([seen["observation"], rewards, terminated, truncated], expected)
        np.testing.assert_equal(ending(info), ending(due_info))
        done = terminated | truncated
        shown = ~done if mode is AutoresetMode.NEXT_STEP else slice(None)
        assert np.array_equal(seen["action_mask"][shown], due["action_mask"][shown])
        for game in np.flatnonzero(done) if mode is AutoresetMode.SAME_STEP else []:
            final = {"observation": info["final_obs"][game]}
            final["action_mask"] = info["final_info"]["action_mask"][game]
            np.testing.assert_equal(final, due_info["final_obs"][game])
        if mode is AutoresetMode.DISABLED and done.any():
            with pytest.raises(gymnasium.error.ResetNeeded, match="reset_mask"):
                native.step(actions)
            for one in np.eye(5, dtype=bool)[done]:
                pair = (env.reset(options={"reset_mask": one})[0] for env in (native, reference))
                np.testing.assert_equal(*pair)
        keys.add(tuple(info))
        endings += done.sum()
    assert (len(keys), endings > 20) == (1, True)


def ending(info):
    """The player and the reason of the games that ended, and zeros."""
    inner = info.get("final_info", info)
    return {key: inner[key] * (inner["reason"] > 0) for key in ("player", "reason")}


def test_a_masked_game_has_the_same_numbers_at_every_step(game):
    env = gymnasium.make(name(game, "Masked"), seat="black", turn_limit=4)
    (seen, info), infos = env.reset(seed=0), []
    while seen["action_mask"].any():
        assert seen["observation"].dtype == np.float32
        infos.append(info)
        seen, *_, info = env.step(seen["action_mask"].argmax())
    assert all(info == {"player": 1, "reason": 0} for info in infos)
    assert info == {"player": 1, "reason": outflank.REASONS.index("turn_limit")}


@pytest.mark.parametrize("make", [gymnasium.make, gymnasium.make_vec])
def test_repeated_forfeits_warn_once(make):
    def forfeit(times):
        for _ in range(times):
            env.reset()
            env.step(-1 if make is gymnasium.make else [-1])

    env = make(name("bayonet")).unwrapped
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always")
        forfeit(9)
        assert not caught
        forfeit(30)
    assert ["BayonetMasked-v0" in str(warning.message) for warning in caught] == [True]


@OPPONENTS
def test_a_start_holds_for_one_reset(opponent):
    options = {"opponent": opponent, "seat": "white"}
    env, envs = (
        gymnasium.make(name("bayonet"), **options),
        gymnasium.make_vec(name("bayonet"), 3, **options),
    )
    placed, usual = (outflank.State("bayonet", at).observation() for at in (PLACED, None))
    for one in (env, envs):
        assert (one.reset(options={"start": PLACED})[0] == placed).all()
        with pytest.raises(outflank.InvalidPositionError):
            one.reset(options={"start": "8/8 w"})
        assert (
            one.unwrapped.action_masks() == outflank.State("bayonet", PLACED).action_mask()
        ).all()
        with pytest.warns(UserWarning, match="no option 'strat'"):
            assert (one.reset(options={"strat": PLACED})[0] == usual).all()
    seen, _ = envs.reset(options={"start": PLACED, "reset_mask": np.array([False, True, False])})
    np.testing.assert_equal(seen, [usual, placed, usual])


@OPPONENTS
def test_reset_mask_leaves_the_other_games_and_heeds_the_seed(opponent):
    envs = gymnasium.make_vec(name("bayonet"), 8, opponent=opponent, start="random_placement")
    chosen, runs = np.arange(8) % 2 == 0, []
    with pytest.raises(RuntimeError, match="first reset"):
        envs.reset(options={"reset_mask": chosen})
    for seed in (1, 2, 1):
        before, _ = envs.reset()
        after, _ = envs.reset(seed=seed, options={"reset_mask": chosen})
        assert np.array_equal(after[~chosen], before[~chosen])
        assert not envs.step(envs.action_masks().argmax(1))[2].any()
        runs.append(after[chosen].tobytes())
    assert runs[0] == runs[2] != runs[1]
    with pytest.raises(ValueError, match="reset_mask must be bool of shape"):
        envs.reset(options={"reset_mask": [0, 2]})


@OPPONENTS
@pytest.mark.parametrize("mode", ["vector_entry_point", "sync"])
def test_an_opponent_that_is_set_plays_on(opponent, mode):
    def counting(observation, mask):
        calls.append(1)
        return first_legal(observation, mask)

    envs, calls = gymnasium.make_vec(name("bayonet"), 6, mode, opponent=opponent), []
    _, info = envs.reset(seed=0)
    for newer in (counting, "greedy", counting):
        envs.set_attr("opponent", newer)
        with pytest.raises(ValueError, match="greedy"):
            envs.set_attr("opponent", "gredy")
        assert callable(newer) or envs.get_attr("opponent") == (newer,) * 6
        calls.clear()
        for _ in range(8):
            players = info["player"]
            _, _, terminated, _, info = envs.step(info["action_mask"].argmax(1))
            assert (terminated.any(), info["player"].tolist()) == (False, players.tolist())
        assert bool(calls) == (newer is counting)


def test_settings_that_would_be_ignored_are_refused():
    envs = gymnasium.make_vec(name("bayonet"), 2)
    for setting in ("seat", "turn_limit"):
        with pytest.raises(AttributeError, match="fixed"):
            envs.set_attr(setting, 1)
    with pytest.raises(ValueError, match="share opponent"):
        envs.set_attr("opponent", ["random", "greedy"])
    with pytest.raises(ValueError, match="at least 1"):
        gymnasium.make_vec(name("bayonet"), 2, max_episode_steps=0)
    for make in (outflank.State, outflank.gymnasium.MaskedEnv):
        with pytest.raises(TypeError, match="unexpected keyword argument 'frameskip'") as error:
            make("bayonet", frameskip=1)
        assert isinstance(error.value, outflank.InvalidRulesError)


@pytest.mark.parametrize("size", [(), (2,)], ids=["single", "vector"])
def test_a_subclass_may_keep_its_own_attribute_named_opponent(size):
    class League(outflank.gymnasium.VectorEnv if size else outflank.gymnasium.Env):
        def __init__(self):
            self.opponent = first_legal
            super().__init__("bayonet", *size, opponent=None)
            self.opponent = "league-3"

    env = League()
    env.reset()
    assert env.opponent == "league-3"
