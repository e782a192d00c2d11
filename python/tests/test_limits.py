"""With little memory to spare, too much is refused and the interpreter lives."""

import pytest

from support import run_python

# `cap(n)` leaves the process n MiB more than it has.
PRELUDE = """
    import copy, itertools, os, pickle, resource, time
    import numpy as np
    import outflank
    from outflank import *

    def cap(spare):
        pages = int(open("/proc/self/statm").read().split()[0])
        size = pages * os.sysconf("SC_PAGE_SIZE") + (spare << 20)
        resource.setrlimit(resource.RLIMIT_AS, (size, resource.RLIM_INFINITY))
"""

PAST_A_LIMIT = [
    "VectorEnv('manevar', 10**12)",
    "VectorEnv('manevar', 10**5000)",
    "VectorEnv('manevar', 1, threads=10**9)",
    "VectorEnv('manevar', 1, start=huge)",
    "VectorEnv('manevar', 1, start=['/' + huge[:5000]])",
    "VectorEnv('manevar', 1, seat=huge)",
    "VectorEnv('manevar', 1, seat='white', opponent=huge)",
    "TreeSearch('manevar', 10**12)",
    "TreeSearch('manevar', 1000, simulations=10**6)",
    "TreeSearch('manevar', 1, algorithm=huge)",
    "State(huge)",
    "State('manevar', huge)",
    "State('manevar', mate=huge)",
    "State('manevar', **{huge: 1})",
    "State('manevar').apply(huge)",
    "State('manevar').apply((huge, huge))",
    "State('manevar').piece_at(huge)",
    "State('manevar').covered(huge)",
    "State('manevar').perft(10**9)",
    "State('manevar').to_html(huge)",
    "State.from_json(huge)",
    "Record.from_json(huge)",
    "State.from_json('[' * 10**4)",
    "Agent(huge)",
    "arena('bayonet', 'random', 'random', pairs=10**4, threads=10**9)",
    "arena('bayonet', 'random', 'random', opening_turns=10**9)",
]
PAST_THE_MEMORY = [
    "VectorEnv('manevar', 10**7)",
    "VectorEnv('bayonet', 50_000).reset().observation.repeat(2)",
    "VectorEnv('manevar', 1, start=itertools.repeat(State('manevar').position))",
    "VectorEnv.from_json(huge)",
    "TreeSearch('manevar', 10**6)",
    "State.from_json(items)",
    "Record.from_json(items)",
]


def test_each_is_refused():
    printed = run_python(f"""{PRELUDE}
    huge, items = "x" * (100 << 20), '{{"game": "bayonet", "actions": [' + '"",' * 10**7 + '""]}}'
    cap(64)
    for calls, refusal in [({PAST_A_LIMIT}, OutflankError), ({PAST_THE_MEMORY}, MemoryError)]:
        for call in calls:
            try:
                eval(call)
            except refusal as error:
                assert len(str(error)) < 300, call
                print(call)
    State("manevar").apply(Agent("alphabeta:nodes=1000")(State("manevar")))
    """)
    assert printed.splitlines() == PAST_A_LIMIT + PAST_THE_MEMORY


@pytest.mark.parametrize(
    "work",
    [
        "VectorEnv('manevar', N, threads=3, **BARE).reset()",
        "env.copy()",
        "pickle.loads(pickle.dumps(env))",
        "[env.step(env.sample_actions()) for _ in range(3)]",
        "TreeSearch('manevar', N // 16, simulations=3).run([State('manevar')] * (N // 16), guess)",
        "Agent('alphabeta:millis=3000').choose(State('manevar'), depth=1)",
    ],
)
def test_however_little_memory_is_left_work_is_done_or_refused(work):
    """A child for each cap. Every game of `env` ends in the same step, which takes the most."""
    printed = run_python(f"""{PRELUDE}
    N, BARE = 20_000, {{"observation": False, "action_mask": False}}
    guess = lambda leaves: (np.zeros((len(leaves), 578), "f4"), np.zeros(len(leaves), "f4"))
    env = VectorEnv("manevar", N, seed=0, threads=1, turn_limit=1, **BARE)
    for spare in [2, 4, 6, 8, 12, 16, 24, 32, 48, 64, 96, 1024]:
        if not os.fork():
            cap(spare)
            try:
                {work}
            except MemoryError:
                os._exit(3)
            os._exit(0)
        print(os.waitstatus_to_exitcode(os.wait()[1]))
    """)
    assert set(printed.split()) <= {"0", "3"}
    assert printed.split()[-1] == "0"


def test_with_no_room_for_a_thread_a_started_step_can_be_interrupted():
    script = """
    import signal
    env = VectorEnv("manevar", 1, seed=0, seat="white", threads=1)
    env.step([env.state(0).action_id("f4-f6")])
    env.opponent = "alphabeta:nodes=1000000000"
    cap(110)
    signal.signal(signal.SIGALRM, signal.default_int_handler)
    env.step_async([env.state(0).action_id("end")])
    try:
        signal.setitimer(signal.ITIMER_REAL, 0.1)
        env.step_wait()
    except KeyboardInterrupt:
        print(env.state(0).turns)
    """
    assert run_python(PRELUDE + script) == "0\n"
