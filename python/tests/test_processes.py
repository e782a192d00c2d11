"""Threads, signals, forks and imports. What could hang runs in a process of its own."""

import contextlib
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest

from outflank import OutflankError, State, TreeSearch, VectorEnv
from support import assert_same_step, run_python

ENDLESS = "'alphabeta:millis=86400000'"
LONG_CALLS = {
    "perft": "State('manevar').perft(9)",
    "alphabeta": f"Agent({ENDLESS})(State('manevar'))",
    "mcts": "Agent('mcts:millis=86400000')(State('manevar'))",
    "playout": "Agent('mcts:simulations=99999')(State('manevar', turn_limit=0, mate='off'))",
    "first replies": f"VectorEnv('manevar', 99, seat='black', opponent={ENDLESS})",
    "step": "env.step(actions)",
    "arena": f"arena('manevar', {ENDLESS}, lambda state: state.legal_actions()[0])",
    "check": "check('slow.jsonl')",
}


@pytest.mark.parametrize("call", LONG_CALLS.values(), ids=LONG_CALLS)
def test_a_long_call_lets_other_threads_run_and_hears_ctrl_c(call, tmp_path):
    """The delay is in CPU time of one working thread, which a busy machine does not stretch."""
    (tmp_path / "slow.jsonl").write_text(
        '{"game": "manevar", "perft": [102, 10143, 590712, 58874719, 1, 1, 1]}\n' * 99
    )
    script = f"""
        import signal, threading, time
        from outflank import *

        env = VectorEnv("bayonet", 99, seat="white", threads=1, opponent={ENDLESS})
        for _ in range(6):
            env.step(env.sample_actions())
        actions, before, sent = env.sample_actions(), env.state(98), []

        def interrupt():
            time.sleep(0.2)
            sent.append(time.process_time())
            signal.raise_signal(signal.SIGINT)

        threading.Thread(target=interrupt).start()
        try:
            {call}
        except KeyboardInterrupt:
            print(time.process_time() - sent[0])
        assert env.state(98) == before
    """
    assert float(run_python(script, tmp_path)) < 0.2


def test_a_forked_child_does_not_wait_for_its_parents_threads():
    run_python("""
        import multiprocessing, outflank

        def play(_=None):
            for _ in range(10):
                step = env.step(env.sample_actions())
            return step.observation.tobytes(), outflank.VectorEnv("bayonet", 1).seed

        env = outflank.VectorEnv("manevar", 512, seed=0, threads=3)
        play()
        with multiprocessing.get_context("fork").Pool(1) as pool:
            child = pool.apply(play)
        parent = play()
        assert child[0] == parent[0] and child[1] != parent[1]
    """)


def together(*jobs):
    with ThreadPoolExecutor(len(jobs)) as pool:
        for job in [pool.submit(job) for job in jobs]:
            job.result()


def test_two_threads_on_one_environment_get_an_error_or_a_right_answer():
    env, expected = (VectorEnv("manevar", 256, seed=0, threads=1) for _ in range(2))
    actions, steps, refusals = np.full(256, -1), [], []

    def work():
        while len(steps) < 20 or not refusals:
            try:
                steps.append(env.step(actions, active=np.zeros(256, bool)).observation.sum())
            except RuntimeError as refusal:
                refusals.append(refusal)

    together(work, work)
    assert set(steps) == {expected.observe().observation.sum()}
    assert_same_step(env.observe(), expected.observe())


def test_two_threads_on_one_state_lose_no_action():
    state, played = State("manevar", mate="off"), []

    def work():
        for number in range(300):
            # Random play lets go of the GIL, so the other thread finds the state in use.
            with contextlib.suppress(RuntimeError, OutflankError):
                played.append(state.play_randomly(number, 2))
                state.undo()
                played.append(-1)

    together(work, work)
    assert sum(played) == len(state.history()) > 0
    assert State.from_json(state.to_json()) == state


def test_two_threads_on_one_search_get_an_error_or_a_right_answer():
    search, alone = (TreeSearch("bayonet", 64, seed=0, threads=1) for _ in range(2))
    env, answer = VectorEnv("bayonet", 64), (np.zeros((64, 98)), np.zeros(64))
    search.begin(env)

    def work():
        pending = True
        while pending:
            with contextlib.suppress(RuntimeError, OutflankError):
                if pending := search.pending:
                    search.submit(*answer)

    together(work, work)
    expected = alone.run(env, lambda _: answer)
    np.testing.assert_array_equal(search.results().legal_visits, expected.legal_visits)


def test_the_package_needs_numpy_alone():
    printed = run_python("""
        import sys
        before = set(sys.modules)
        import outflank
        loaded = {name.split(".")[0] for name in set(sys.modules) - before if name[0] != "_"}
        assert loaded - sys.stdlib_module_names <= {"numpy", "outflank", "cython_runtime"}, loaded

        sys.path[:] = [entry for entry in sys.path if "site-packages" not in entry]
        for name in ("gymnasium", "jax", "openspiel", "pettingzoo", "sb3", "torch"):
            try:
                getattr(outflank, name)
            except ModuleNotFoundError as error:
                print(error)
    """)
    assert printed.count("pip install 'outflank[") == 6
