import random

import numpy as np
import pytest

import outflank
from outflank import Rules, State
from outflank.symmetry import mirror_action, mirror_observation, mirror_policy
from support import played

RULES = [Rules("bayonet"), Rules("bayonet", files=11, ranks=6), Rules("manevar", turn_limit=150)]


@pytest.mark.parametrize("rules", RULES, ids=repr)
@pytest.mark.parametrize("seed", range(3))
def test_the_mirror_commutes_with_play(rules, seed):
    state, rng = State(rules), random.Random(seed)
    mirror = state.mirrored()
    while not state.outcome:
        assert np.array_equal(mirror_observation(rules, state.observation()), mirror.observation())
        assert np.array_equal(mirror_policy(rules, state.action_mask()), mirror.action_mask())
        action = rng.choice(state.legal_actions())
        state.apply(action)
        mirror.apply(mirror_action(rules, action))
    assert (mirror, mirror.outcome) == (state.mirrored(), state.outcome)
    assert mirror.history() == state.mirrored().history()


@pytest.mark.parametrize("channels_last", [False, True])
def test_batches(game, channels_last):
    states = [played(game, 30, seed) for seed in range(4)]
    options = {"legal_actions": True, "channels_last": channels_last}
    step = outflank.VectorEnv(game, 4, start=states, **options).reset()
    mirror = outflank.VectorEnv(game, 4, start=map(State.mirrored, states), **options).reset()
    observation = mirror_observation(game, step.observation)
    assert observation.flags.c_contiguous
    assert np.array_equal(observation, mirror.observation)
    planes = step.action_mask.reshape(2, 2, *Rules(game).action_shape)
    assert np.array_equal(mirror_policy(game, planes), mirror.action_mask.reshape(planes.shape))
    ids = mirror_action(game, step.legal_actions)
    assert np.array_equal(np.sort(ids), np.sort(mirror.legal_actions))


def test_bad_input(game):
    with pytest.raises(ValueError, match="shape must end in"):
        mirror_observation(game, np.zeros((8, 8)))
    with pytest.raises(ValueError, match="shape must end in"):
        mirror_policy(game, np.zeros(5))
    with pytest.raises(outflank.InvalidActionError, match="-2 is not"):
        mirror_action(game, [0, -2])
    with pytest.raises(TypeError, match="integers"):
        mirror_action(game, [0.0])


def test_planes_are_not_mirrored_for_one_colour(game):
    """For either player, a piece stands on its own file, and the near rank is row 0."""
    state = played(game, 60)
    ranks = state.rules.ranks
    for player in (0, 1):
        planes, seen = state.observation(player), {}
        for square, piece in state.pieces().items():
            file, rank = ord(square[0]) - ord("a"), int(square[1:]) - 1
            seen.setdefault(piece.letter, set()).add((ranks - 1 - rank if player else rank, file))
        shown = [set(map(tuple, np.argwhere(plane).tolist())) for plane in planes]
        assert all(cells in shown for cells in seen.values())
