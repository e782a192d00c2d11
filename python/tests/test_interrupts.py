"""A call that Ctrl-C cuts short has changed nothing. One that returns is done whole."""

import contextlib
import copy
import os
import signal
import subprocess
import sys
import textwrap
import threading
import time
from functools import partial
from operator import methodcaller

import numpy as np
import pytest

import outflank
import outflank.gymnasium
import outflank.pettingzoo
from outflank import Agent, State, TreeSearch, VectorEnv
from support import arrays, first_legal

MOMENTS = 25
pytestmark = pytest.mark.filterwarnings("error::pytest.PytestUnraisableExceptionWarning")
FRAMEWORK = partial(pytest.param, marks=pytest.mark.frameworks)


@pytest.fixture(autouse=True)
def _alarm_is_ctrl_c():
    before = signal.signal(signal.SIGALRM, signal.default_int_handler)
    yield
    signal.signal(signal.SIGALRM, before)


def returns(call, target, delay):
    """Whether the call returns, with Ctrl-C after `delay`. No Python code stands in between."""
    results = []
    with contextlib.suppress(KeyboardInterrupt):
        signal.setitimer(signal.ITIMER_REAL, delay)
        results.extend(map(call, [target]))
        signal.setitimer(signal.ITIMER_REAL, 0)
    return bool(results)


def assert_whole_or_nothing(make, call, future):
    """`future` tells all that can be told of an object, by using it further."""
    target = make()
    began = time.perf_counter()
    call(target)
    took, expected = time.perf_counter() - began, {True: future(target), False: future(make())}
    with pytest.raises(AssertionError):
        np.testing.assert_equal(expected[True], expected[False])
    seen = set()
    for delay in [*np.linspace(1e-5, took, MOMENTS), *np.geomspace(5e-6, took, MOMENTS), 60]:
        target = make()
        seen.add(done := returns(call, target, delay))
        np.testing.assert_equal(future(target), expected[done])
    assert seen == {False, True}


def batch_future(env):
    return arrays(env.observe()), arrays(env.step(env.sample_actions())), env.to_json()


@pytest.mark.parametrize("options", [{}, {"seat": "black", "opponent": "alphabeta:nodes=20"}])
@pytest.mark.parametrize("method", ["step", "reset", "set_positions", "sample_actions"])
def test_a_batch(method, options):
    env = VectorEnv("manevar", 8 if options else 128, seed=0, turn_limit=4, **options)
    rows = env.positions()
    for _ in range(4):
        env.step(env.sample_actions())
    arguments = {
        "step": [env.sample_actions()],
        "reset": [7],
        "set_positions": [np.arange(len(env)), rows],
    }
    call = methodcaller(method, *arguments.get(method, []))
    assert_whole_or_nothing(env.copy, call, batch_future)


def test_out_shows_the_games_as_they_are_after_an_interrupted_step():
    env = VectorEnv("manevar", 1024, seed=0)
    out = env.observe()
    for delay in np.geomspace(1e-5, 1e-2, MOMENTS):
        returns(methodcaller("step", env.sample_actions(), out=out), env, delay)
        assert np.array_equal(out.action_mask, env.observe().action_mask)


def flat(leaves):
    return np.zeros((len(leaves), 98), np.float32), leaves.observation.mean((1, 2, 3)) % 1


@pytest.mark.parametrize("algorithm", ["gumbel", "puct"])
def test_a_search_with_trees_to_reuse(algorithm):
    games = VectorEnv("bayonet", 16, seed=0, start="random_placement")
    later = games.copy()

    def make():
        search = TreeSearch("bayonet", 16, algorithm=algorithm, simulations=12, seed=0, threads=1)
        search.run(games, flat)
        return search

    later.step(TreeSearch("bayonet", 16, seed=0).run(games, flat).actions)
    call = methodcaller("run", later, flat)
    assert_whole_or_nothing(make, call, lambda search: arrays(search.run(later, flat)))


@pytest.mark.parametrize("spec", ["alphabeta:level=2", "mcts:simulations=3"])
def test_an_agent(spec):
    def future(agent):
        return agent.__reduce__()[1]

    call = methodcaller("choose", State("manevar"))
    assert_whole_or_nothing(partial(Agent, spec, seed=0), call, future)


def test_random_play():
    call = methodcaller("play_randomly", 0)
    assert_whole_or_nothing(partial(State, "manevar"), call, State.to_json)


def gymnasium_future(env):
    return env.action_masks().copy(), env.step(env.action_masks().argmax(-1))[:4]


@pytest.mark.parametrize("opponent", ["random", first_legal])
@pytest.mark.parametrize("method", ["step", "reset"])
@pytest.mark.parametrize("kind", ["single", "vector", FRAMEWORK("sb3")])
def test_an_environment_with_an_opponent(kind, method, opponent):
    options = {"opponent": opponent, "start": "random_placement"}
    if kind == "single":
        env = outflank.gymnasium.Env("bayonet", **options)
    elif kind == "vector":
        env = outflank.gymnasium.VectorEnv("bayonet", 64, max_episode_steps=2, **options)
    else:
        env = outflank.sb3.VecEnv("bayonet", 64, seed=0, **options)
    env.reset(**{} if kind == "sb3" else {"seed": 0})
    env.step(env.action_masks().argmax(-1))
    actions = env.action_masks().argmax(-1)
    if kind == "sb3":
        env.step_async(actions)
    step = methodcaller("step_wait") if kind == "sb3" else methodcaller("step", actions)
    call = step if method == "step" else methodcaller("reset")
    future = (lambda env: gymnasium_future(env)[1][:3]) if kind == "sb3" else gymnasium_future
    assert_whole_or_nothing(partial(copy.deepcopy, env), call, future)


def test_pettingzoo():
    def future(env):
        return env.last(), env.game_state.to_json()

    make = partial(outflank.pettingzoo.env, "manevar", on_illegal="forfeit")
    assert_whole_or_nothing(make, methodcaller("step", "a1-a1"), future)


@pytest.mark.frameworks
def test_pytorchs_environment_on_the_cpu():
    def future(env):
        step = env.step(env.sample_actions())
        return step.observation.numpy(), env.state_dict()["tick"]

    env = outflank.torch.VectorEnv("manevar", 256, seed=0, device="cpu")
    call = methodcaller("step", env.sample_actions())
    assert_whole_or_nothing(partial(copy.deepcopy, env), call, future)


def test_replacing_a_file(tmp_path):
    def make():
        outflank.write_records(tmp_path / "games", [State("bayonet")], overwrite=True)
        return tmp_path / "games"

    def future(path):
        return path.read_text(), os.listdir(tmp_path)

    call = partial(outflank.write_records, games=[State("manevar")] * 300, overwrite=True)
    assert_whole_or_nothing(make, call, future)


@pytest.mark.parametrize("held_open", [False, True])
@pytest.mark.parametrize(
    "call",
    [
        lambda path: list(outflank.read_records(path)),
        lambda path: outflank.write_records(path, [State("manevar")] * 99_999),
        outflank.check,
    ],
    ids=["read", "write", "check"],
)
def test_ctrl_c_ends_the_wait_for_a_pipe(call, held_open, tmp_path):
    os.mkfifo(path := tmp_path / "pipe.jsonl")
    with open(path, "r+b", buffering=0) if held_open else contextlib.nullcontext():
        assert not returns(call, path, 0.1)


def test_a_running_search_refuses_other_calls():
    search, games = TreeSearch("bayonet", 2, seed=0), [State("bayonet")] * 2
    others = [("run", games, flat), ("begin", games), ("reset",), ("leaves",), ("submit", [], [])]

    def meddling(leaves):
        for other in others:
            with pytest.raises(RuntimeError, match="middle of a run"):
                methodcaller(*other)(search)
        return flat(leaves)

    expected = TreeSearch("bayonet", 2, seed=0).run(games, flat)
    np.testing.assert_equal(arrays(search.run(games, meddling)), arrays(expected))


@pytest.mark.parametrize("size", [(), (2,)], ids=["single", "vector"])
def test_an_environment_refuses_a_call_while_its_opponent_thinks(size):
    def meddling(observation, mask):
        thread = threading.Thread(target=meddle)
        thread.start()
        thread.join()
        return first_legal(observation, mask)

    def meddle():
        with pytest.raises(RuntimeError, match="another call") as refusal:
            env.reset()
        refusals.append(refusal)

    kind = outflank.gymnasium.VectorEnv if size else outflank.gymnasium.Env
    env, refusals = kind("bayonet", *size, seat="black", opponent=meddling), []
    env.reset()
    assert len(refusals) == 7


DAEMONS = {
    "run": "TreeSearch('bayonet', 8).run([State('bayonet')] * 8, network)",
    "arena": "arena('bayonet', player, 'random', threads=2)",
    "arena alone": "arena('bayonet', player, 'random', threads=1)",
    "agent": "Agent('alphabeta')(State('manevar'))",
    "perft": "State('manevar').perft(5)",
    "step": "env = VectorEnv('manevar', 999); env.step(env.sample_actions())",
    "starts": "VectorEnv('bayonet', 1, start=slowly())",
    "write": "write_records(os.devnull, slowly())",
}


@pytest.mark.parametrize("call", DAEMONS.values(), ids=DAEMONS)
def test_python_exits_while_a_daemon_thread_is_in_a_call(call):
    program = f"""
        import os, threading, time, numpy as np
        from outflank import *

        def network(leaves):
            time.sleep(0.001)
            return np.zeros((len(leaves), 98)), np.zeros(len(leaves))

        def player(state):
            time.sleep(0.001)
            return state.legal_actions()[0]

        def slowly():
            while not time.sleep(0.001):
                yield State("bayonet")

        def work():
            while True:
                {call}

        class Slow:
            def __del__(self, sleep=time.sleep):
                sleep(0.1)

        lingering = Slow()
        threading.Thread(target=work, daemon=True).start()
        time.sleep(0.1)
    """
    command = [sys.executable, "-c", textwrap.dedent(program)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=60)
    assert (done.returncode, done.stderr) == (0, "")
