"""What several test files need."""

import dataclasses
import random
import subprocess
import sys
import textwrap
from pathlib import Path

import numpy as np

import outflank

ROOT = Path(__file__).parents[2]

# In Bayonet Black moves b4-b6 and is out of time. In Manevar White takes the Leader.
LAST_ACTION = {
    "bayonet": ("8/8/4SPS1/2sSS1s1/1sSf4/8/8/8 b move - 1 0", "b4-b6", 0, "out_of_time"),
    "manevar": ("6k6/13/13/13/6N6/13/13/13/13/13/13/K12 w - 0", "g8xg12", 0, "leader_captured"),
}


def played(game, actions, seed=0, **rules):
    """A state after some random actions, or at its end if that comes sooner."""
    state, rng = outflank.State(game, **rules), random.Random(seed)
    while len(state.history()) < actions and not state.outcome:
        state.apply(rng.choice(state.legal_actions()))
    return state


def arrays(step):
    fields = {field.name: getattr(step, field.name) for field in dataclasses.fields(step)}
    return {name: array for name, array in fields.items() if array is not None}


def assert_same_step(one, other):
    np.testing.assert_equal(arrays(one), arrays(other))


def first_legal(observation, mask):
    """A policy, for one game or a batch."""
    return mask.argmax(axis=-1)


def run_python(code, cwd=None):
    """Runs a script in a process of its own, and returns what it printed."""
    command = [sys.executable, "-c", textwrap.dedent(code)]
    done = subprocess.run(command, capture_output=True, text=True, timeout=120, cwd=cwd)
    assert done.returncode == 0, done.stderr
    return done.stdout
