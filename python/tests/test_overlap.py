"""`step_async`, `step_wait` and `borrow=True`."""

import copy
import os
import pickle
import signal
import threading
import time

import numpy as np
import pytest

import outflank
from outflank import VectorEnv
from support import assert_same_step


def first_legal(views):
    assert threading.current_thread() is threading.main_thread()
    return views.legal_actions[:, 0]


@pytest.mark.parametrize("borrow", [False, True])
@pytest.mark.parametrize("opponent", [None, "greedy", outflank.Policy(first_legal)], ids=type)
def test_they_give_the_same_steps(game, borrow, opponent):
    options = {"seed": 1, "turn_limit": 5, "legal_actions": True, "threads": 2}
    options |= {"seat": "random", "opponent": opponent} if opponent else {}
    plain, env = VectorEnv(game, 70, **options), VectorEnv(game, 70, borrow=borrow, **options)
    for number in range(40):
        actions, active = plain.sample_actions(), np.arange(70) % 7 != number % 7
        expected = plain.step(actions, active=active)
        if number % 3:
            env.step_async(env.sample_actions(), active=active)
            assert_same_step(env.step_wait(), expected)
        else:
            assert_same_step(env.step(env.sample_actions(), active=active), expected)
        if number % 11 == 10:
            assert_same_step(env.reset(mask=~active), plain.reset(mask=~active))


def test_the_games_are_out_of_reach_until_the_wait():
    env = VectorEnv("bayonet", 3, seed=0)
    before, actions = env.reset(), env.sample_actions()
    with pytest.raises(RuntimeError, match="call step_async"):
        env.step_wait()
    env.step_async(actions)
    calls = [env.reset, env.observe, env.positions, env.sample_actions, env.copy, env.to_json]
    calls += [lambda: env.step(actions), lambda: env.step_async(actions), lambda: env.state(0)]
    calls += [lambda: outflank.Agent("random").choose_batch(env)]
    for call in calls:
        with pytest.raises(RuntimeError, match="call step_wait"):
            call()
    assert (len(env), env.rules.game) == (3, "bayonet")
    assert not np.array_equal(env.step_wait().observation, before.observation)


@pytest.mark.parametrize("borrow", [False, True])
def test_the_wait_raises_for_an_illegal_action(borrow):
    env = VectorEnv("manevar", 3, seed=0, borrow=borrow)
    before, actions = copy.deepcopy(env.reset()), env.sample_actions()
    actions[1] = 0
    env.step_async(actions)
    with pytest.raises(outflank.IllegalActionError) as caught:
        env.step_wait()
    assert caught.value.index == 1
    assert_same_step(env.observe(), before)


def test_the_step_runs_with_nobody_waiting():
    env = VectorEnv("bayonet", 3, seed=0, borrow=True)
    lent, deadline = env.reset(), time.monotonic() + 60
    env.step_async(env.sample_actions())
    while not lent.observation[-1, 0].any():
        assert time.monotonic() < deadline
    env.step_wait()


def slow(**options):
    env = VectorEnv("manevar", 2, seed=0, seat="white", threads=1, **options)
    env.step([env.state(0).action_id("f4-f6")] * 2)
    env.opponent = "alphabeta:nodes=1000000000"
    return env, [env.state(0).action_id("end")] * 2


def test_ctrl_c_takes_the_step_back_and_the_borrowed_arrays_show_that():
    env, actions = slow(borrow=True)
    lent = env.observe()
    before = copy.deepcopy(lent)
    env.step_async(actions)
    threading.Timer(0.1, os.kill, [os.getpid(), signal.SIGINT]).start()
    with pytest.raises(KeyboardInterrupt):
        env.step_wait()
    assert_same_step(lent, before)
    assert_same_step(env.observe(), before)


def test_an_environment_can_be_dropped_in_a_step():
    env, actions = slow(borrow=True)
    lent = env.observe()
    before = lent.observation.copy()
    env.step_async(actions)
    del env
    assert not np.array_equal(lent.observation, before)


@pytest.mark.filterwarnings("ignore:.*fork")
def test_a_forked_child_steps_on_or_is_told_why_not():
    idle, busy = VectorEnv("bayonet", 2, seed=0), VectorEnv("bayonet", 2, seed=0)
    for env in (idle, busy):
        env.step_async(env.sample_actions())
    idle.step_wait()
    if (child := os.fork()) == 0:
        try:
            idle.step_async(idle.sample_actions())
            idle.step_wait()
            busy.step_wait()
        except outflank.OutflankError as error:
            del idle, busy, env
            os._exit(7 if "forked" in str(error) else 1)
        finally:
            os._exit(2)
    assert os.waitstatus_to_exitcode(os.waitpid(child, 0)[1]) == 7
    assert busy.step_wait().player.tolist() == [0, 0]


def test_borrowed_arrays_are_shared_and_read_only_in_copies_too(game):
    env = VectorEnv(game, 3, seed=0, borrow=True)
    for each in (env, env.copy(), pickle.loads(pickle.dumps(env))):
        first, second = each.observe(), each.step(each.sample_actions())
        assert np.shares_memory(first.action_mask, second.action_mask)
        np.testing.assert_array_equal(second.action_mask[2], each.state(2).action_mask())
        with pytest.raises(ValueError, match="read-only"):
            second.action_mask[0] = 0
        with pytest.raises(outflank.OutflankError, match="does not go with borrow"):
            each.reset(out=second)


def test_any_call_but_a_step_mends_a_borrowed_mask_that_was_written_to():
    env = VectorEnv("bayonet", 3, seed=0, borrow=True)
    mask = env.reset().action_mask
    expected = mask.copy()
    for call in (
        env.reset,
        env.observe,
        lambda: env.reset(mask=[True, False, False]),
        lambda: env.set_positions([0], env.positions()[:1]),
    ):
        mask.base[:] = 1
        np.testing.assert_array_equal(call().action_mask, expected)
    assert VectorEnv.from_json(env.to_json()).observe().action_mask.flags.writeable
