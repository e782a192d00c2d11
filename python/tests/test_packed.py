import json

import numpy as np
import pytest

import outflank
from outflank import REASONS, InvalidPositionError, OutflankError, Rules, State, packed
from support import LAST_ACTION, ROOT, played

FUNCTIONS = [packed.unpack, packed.observation, packed.action_mask, packed.legal_actions]


@pytest.fixture
def states(game):
    return [played(game, 7 * seed, seed) for seed in range(6)]


def test_rows_say_what_their_states_do(game, states):
    rows = packed.pack(game, [states[0], *(state.position for state in states[1:])])
    assert (rows.shape, rows.dtype) == ((6, Rules(game).packed_size), np.uint8)
    assert packed.unpack(game, rows) == [state.position for state in states]
    planes = np.stack([state.observation() for state in states])
    np.testing.assert_array_equal(packed.observation(game, rows), planes, strict=True)
    last = packed.observation(game, rows, dtype=np.float16, channels_last=True)
    np.testing.assert_array_equal(last, np.moveaxis(planes, 1, -1).astype(np.float16), strict=True)
    np.testing.assert_equal(packed.action_mask(game, rows), [s.action_mask() != 0 for s in states])
    for ids, state in zip(packed.legal_actions(game, rows).tolist(), states, strict=True):
        assert ids == state.legal_actions() + [-1] * (len(ids) - len(state.legal_actions()))


def test_a_step_ends_a_game_once_and_flags_what_is_illegal(game):
    position, action, _, reason = LAST_ACTION[game]
    state = State(game, position)
    rows, action = packed.pack(game, [state] * 4), state.action_id(action)
    after = packed.step(game, rows, [action, -1, 2**32 + action, state.action_mask().argmin()])
    state.apply(action)
    assert packed.unpack(game, after.positions) == [state.position, *[position] * 3]
    assert after.illegal.tolist() == [False, True, True, True]
    assert after.rewards.tolist() == [[1, -1], *[[0, 0]] * 3]
    assert (REASONS[after.reason[0]], after.player[0]) == (reason, state.player)

    again = packed.step(game, after.positions[0], action)
    assert (again.illegal, again.terminated, again.rewards.any()) == (True, True, False)
    assert not packed.action_mask(game, after.positions[0]).any()


def test_the_turn_limit_truncates():
    rules = Rules("manevar", turn_limit=1)
    state = State(rules)
    state.apply("f4-f6")
    after = packed.step(rules, packed.pack(rules, [state]), [state.action_id("end")])
    assert (after.truncated[0], after.terminated[0]) == (True, False)


def test_rows_can_have_any_axes_and_strides(game, states):
    rows = packed.pack(game, states)
    expected = packed.observation(game, rows)
    grid = packed.observation(game, rows.reshape(2, 3, -1))
    np.testing.assert_equal(grid, expected.reshape(2, 3, *expected.shape[1:]))
    np.testing.assert_equal(packed.observation(game, rows[::-2]), expected[::-2])
    odd = np.frombuffer(b"\0" + rows.tobytes(), np.uint8, offset=1).reshape(rows.shape)
    np.testing.assert_equal(packed.observation(game, odd), expected)
    assert packed.step(game, packed.pack(game, []), []).rewards.shape == (0, 2)


def test_a_batch_that_takes_threads_is_no_different(game, states):
    rows = packed.pack(game, states)
    many = packed.legal_actions(game, np.tile(rows, (2000, 1, 1)))
    assert (many == packed.legal_actions(game, rows)).all()


@pytest.mark.parametrize("function", [*FUNCTIONS, lambda *args: packed.step(*args, [0] * 6)])
def test_a_damaged_row_is_refused_by_its_index(game, states, function):
    rows = packed.pack(game, states)
    rows[4, 13] ^= 16
    with pytest.raises(InvalidPositionError, match=r"row 4: .* is damaged") as refusal:
        function(game, rows)
    assert refusal.value.index == 4
    assert np.flatnonzero(packed.damaged(game, rows)).tolist() == [4]


def test_a_refusal_names_its_cause():
    rows = packed.pack("bayonet", [State("bayonet")])
    later = rows.copy()
    later[0, -8] = 2
    for rules, given, error, message in [
        ("bayonet", later, InvalidPositionError, "format version 2"),
        ("bayonet", rows * 0, InvalidPositionError, "no packed position of bayonet"),
        (Rules("bayonet", files=7), rows, InvalidPositionError, "8 files"),
        ("manevar", rows, OutflankError, r"must have shape \(1, 112\)"),
        ("bayonet", rows.astype(np.int64), TypeError, "must be uint8, not int64"),
    ]:
        with pytest.raises(error, match=message):
            packed.observation(rules, given)
    with pytest.raises(TypeError, match="not float64"):
        packed.step("bayonet", rows, [1.0])
    with pytest.raises(OutflankError, match="actions must have shape"):
        packed.step("bayonet", rows, [1, 2])
    with pytest.raises(OutflankError, match="dtype must be one of"):
        packed.observation("bayonet", rows, dtype=np.int32)
    with pytest.raises(InvalidPositionError, match="row 1: "):
        packed.pack("bayonet", [State("bayonet"), State("manevar")])
    with pytest.raises(TypeError, match="a list of positions"):
        packed.pack("bayonet", State("bayonet").position)


def test_stored_rows_are_unchanged():
    for case in map(json.loads, (ROOT / "tests/frozen/packed.jsonl").read_text().splitlines()):
        rules = outflank.Rules(case["game"], **case["rules"])
        row = np.frombuffer(bytes.fromhex(case["row"]), np.uint8)
        assert packed.unpack(rules, row) == [case["position"]]
        assert packed.pack(rules, [case["position"]]).tobytes() == row.tobytes()
