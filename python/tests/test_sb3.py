import multiprocessing
import os
import pickle
from concurrent.futures import ThreadPoolExecutor
from functools import partial

import gymnasium
import numpy as np
import pytest

import outflank
import outflank.gymnasium
from support import LAST_ACTION, first_legal

pytestmark = [pytest.mark.frameworks, pytest.mark.filterwarnings("ignore:.*games were forfeited")]


@pytest.mark.filterwarnings("ignore:.*(image|CnnPolicy)")
def test_the_librarys_own_checks(game):
    from stable_baselines3.common.env_checker import check_env

    check_env(outflank.gymnasium.Env(game))


def test_the_native_vec_env_equals_the_librarys_own_over_single_games():
    from sb3_contrib.common.maskable.utils import get_action_masks
    from stable_baselines3.common.vec_env import DummyVecEnv

    options = {"opponent": first_legal, "seat": "black", "turn_limit": 8}
    native = outflank.sb3.VecEnv("bayonet", 3, **options)
    reference = DummyVecEnv([partial(outflank.gymnasium.Env, "bayonet", **options)] * 3)
    assert np.array_equal(native.reset(), reference.reset())
    rng, truncations = np.random.default_rng(0), set()
    for index in range(60):
        masks = get_action_masks(native)
        assert np.array_equal(masks, get_action_masks(reference))
        actions = (masks * rng.random(masks.shape)).argmax(axis=1)
        actions[0] = actions[0] if index % 7 else -1
        (*found, infos), (*expected, expected_infos) = native.step(actions), reference.step(actions)
        np.testing.assert_equal(found, expected)
        for info, expected_info, done in zip(infos, expected_infos, found[2], strict=True):
            for key in ("terminal_observation", "TimeLimit.truncated", "reason"):
                assert np.array_equal(info.get(key), expected_info.get(key))
            truncations |= {info["TimeLimit.truncated"]} if done else set()
    assert truncations == {False, True}


def test_a_win_is_a_success():
    position, action, *_ = LAST_ACTION["manevar"]
    env = outflank.sb3.VecEnv("manevar", 1, start=position, seat="white", render_mode="rgb_array")
    env.reset()
    _, rewards, dones, infos = env.step(np.array([env.game_state(0).action_id(action)]))
    assert (rewards[0], dones[0], infos[0]["is_success"]) == (1, True, True)
    assert np.array_equal(env.render(), env.game_state(0).to_rgb())


def test_the_seed_counts():
    env, starts = outflank.sb3.VecEnv("bayonet", 4, start="random_placement"), []
    for seed in (1, 2, 1):
        env.seed(seed)
        starts.append(env.reset().tobytes())
    assert starts[0] == starts[2] != starts[1]


@pytest.mark.filterwarnings("ignore:.*fork")
def test_maskable_ppo_plays_only_legal_actions_in_forked_workers():
    from sb3_contrib import MaskablePPO
    from stable_baselines3.common.vec_env import SubprocVecEnv

    parent = outflank.VectorEnv("manevar", 512, threads=2)
    parent.step(parent.sample_actions())
    make = partial(gymnasium.make, "outflank/Bayonet-v0", on_illegal="raise", turn_limit=10)
    env = SubprocVecEnv([make] * 2, start_method="fork")
    try:
        model = MaskablePPO("MlpPolicy", env, n_steps=32, n_epochs=1, seed=0).learn(64)
    finally:
        env.close()
    assert model.num_timesteps == 64


def test_the_masked_form_equals_the_librarys_own_with_its_monitor():
    from stable_baselines3.common.monitor import Monitor
    from stable_baselines3.common.vec_env import DummyVecEnv

    options = {"opponent": first_legal, "seat": "black", "turn_limit": 4}
    native = outflank.sb3.VecEnv("bayonet", 3, masked=True, **options)
    single = partial(outflank.gymnasium.MaskedEnv, "bayonet", **options)
    reference = DummyVecEnv([lambda: Monitor(single())] * 3)
    np.testing.assert_equal(native.reset(), dict(reference.reset()))
    lengths = set()
    for index in range(40):
        actions = native.action_masks().argmax(1)
        actions[0] = actions[0] if index % 4 else -1
        found, expected = native.step(actions), reference.step(actions)
        for info in found[3] + expected[3]:
            info.pop("is_success", None)
            if "episode" in info:
                assert info["episode"].pop("t") >= 0
                lengths.add(info["episode"]["l"])
        np.testing.assert_equal(found, expected)
    assert len(lengths) > 2


def test_ppo_logs_episodes_through_vec_normalize():
    from sb3_contrib import MaskablePPO
    from stable_baselines3.common.vec_env import VecNormalize

    env = outflank.sb3.VecEnv("bayonet", 2, masked=True, on_illegal="raise", turn_limit=4)
    env = VecNormalize(env, norm_obs_keys=["observation"])
    model = MaskablePPO("MultiInputPolicy", env, n_steps=32, n_epochs=1).learn(64)
    assert model.ep_info_buffer
    assert (env.reset()["observation"] % 1).any()


def test_an_opponent_and_options_that_are_set_take_effect():
    env = outflank.sb3.VecEnv("bayonet", 2, seat="black", opponent=lambda *_: 1 / 0)
    env.set_attr("opponent", first_legal)
    start = LAST_ACTION["bayonet"][0]
    env.set_options([{}, {"start": start}])
    env.reset()
    assert [env.game_state(index).position == start for index in range(2)] == [False, True]
    env.reset()
    assert env.game_state(0) == env.game_state(1)
    with pytest.raises(AttributeError, match="fixed"):
        env.set_attr("seat", "white")


def against_greedy(threads):
    return outflank.sb3.VecEnv("bayonet", 3, seed=0, opponent="greedy", threads=threads)


@pytest.mark.parametrize(
    ("opponent", "expected"),
    [(" Random", [True, False, True, False]), ("greedy", [True] * 4), (first_legal, [False] * 4)],
)
def test_a_step_goes_to_another_thread_if_that_may_pay(opponent, expected, monkeypatch):
    env, started, now = outflank.sb3.VecEnv("bayonet", 8, opponent=opponent, threads=2), [], 0
    monkeypatch.setattr("time.perf_counter", lambda: now)
    env.reset()
    for seconds_of_work in (1e-6, 1e-3, 1e-6, 1e-6):
        env.step_async(env.action_masks().argmax(1))
        started.append(env._games.env._started)
        now += seconds_of_work
        env.step_wait()
    assert started == expected


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_started_step_is_finished_on_both_sides_of_a_fork():
    plain, env = against_greedy(1), against_greedy(2)
    plain.reset(), env.reset()
    actions = env.action_masks().argmax(1)
    expected = plain.step(actions)[0]
    env.step_async(actions)
    if (child := os.fork()) == 0:
        try:
            os._exit(7 if np.array_equal(env.step_wait()[0], expected) else 1)
        finally:
            os._exit(2)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 7
    assert np.array_equal(env.step_wait()[0], expected)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_fork_leaves_the_step_of_another_thread_alone():
    env = against_greedy(2)
    env.reset()
    env.step_async(env.action_masks().argmax(1))
    env.step_wait()
    with ThreadPoolExecutor(1) as collector:
        collector.submit(env.step_async, env.action_masks().argmax(1)).result()
    if (child := os.fork()) == 0:
        os._exit(0)
    os.waitpid(child, 0)
    assert env._games.env._started
    assert not env.step_wait()[2].any()


def test_a_started_step_is_not_seen_until_it_is_waited_for():
    plain, env = (against_greedy(threads) for threads in (1, 2))
    np.testing.assert_equal(env.reset(), plain.reset())
    for number in range(20):
        actions, before = env.action_masks().argmax(1), env.game_state(1)
        env.step_async(actions)
        assert env._games.env._started
        if number % 4 == 1:
            assert env.game_state(1) == before
        elif number % 4 == 2:
            env = pickle.loads(pickle.dumps(env))
        np.testing.assert_equal(env.step_wait()[:3], plain.step(actions)[:3])
    env.step_async(actions)
    np.testing.assert_equal(env.reset(), plain.reset())
    env.step_async(np.zeros(4, int))
    with pytest.raises(outflank.OutflankError, match="shape"):
        env.step_wait()


@pytest.mark.parametrize("threads", [1, 2])
def test_a_started_step_keeps_its_actions(threads):
    import torch

    env = against_greedy(threads)
    env.reset()
    for form in (torch.tensor, memoryview, list, partial(multiprocessing.RawArray, "q")):
        actions = form(env.action_masks().argmax(1))
        env.step_async(actions)
        actions[0] = -1
        assert not env.step_wait()[2].any()


@pytest.mark.parametrize("threads", [1, 2])
def test_bad_actions_are_refused_by_the_second_half(threads):
    import torch

    env, floats = against_greedy(threads), torch.zeros(3, requires_grad=True) * 2
    env.reset()
    for actions, error, message in [
        (floats, TypeError, "must be integers"),
        (list(floats), RuntimeError, "requires grad"),
        (np.ma.masked_equal([0, 1, 2], 0), TypeError, "mask would be ignored"),
        ([[0], 1, 2], ValueError, "inhomogeneous"),
    ]:
        env.step_async(actions)
        with pytest.raises(error, match=message):
            env.step_wait()


def test_a_step_goes_through_the_halves_of_a_subclass():
    class Shaped(outflank.sb3.VecEnv):
        def step_wait(self):
            observation, rewards, *rest = super().step_wait()
            return observation, rewards + 1, *rest

    env = Shaped("bayonet", 2, seed=0, threads=2)
    env.reset()
    assert env.step(memoryview(env.action_masks().argmax(1)))[1].tolist() == [1, 1]
