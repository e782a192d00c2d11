"""The Python program of watch.py."""

import sys

import pytest

import outflank

GAMES = 1000


def cycle(number):
    state = outflank.State(outflank.GAMES[number % 2])
    state.apply(outflank.Agent("random", seed=number)(state))
    with pytest.raises(outflank.IllegalActionError):
        state.copy().apply("a1-a9")
    # One in a thousand is large enough to start its threads.
    env = outflank.VectorEnv(state.rules, 2 if number % 1000 else GAMES, threads=2)
    env.step(env.sample_actions())
    outflank.TreeSearch(state.rules, 1, simulations=2, threads=1).begin([state])


envs = {
    tenths: outflank.VectorEnv(game, GAMES, seed=0, threads=2, action_mask=False)
    for game, tenths in [("bayonet", 9), ("manevar", 1)]
}
for line in sys.stdin:
    (steps, cycles), ended = map(int, line.split()), 0
    for tenths, env in envs.items():
        for _ in range(steps * tenths // 10 // GAMES):
            ended += len(env.step(env.sample_actions()).finished)
    for number in range(cycles):
        cycle(number)
    print(ended, flush=True)
