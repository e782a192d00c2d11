import copy
import json
import pickle
import random
from xml.etree import ElementTree

import numpy as np
import pytest

import outflank
from outflank import Piece, Rules, State
from support import LAST_ACTION, assert_same_step, played


def round_trip(value):
    return pickle.loads(pickle.dumps(value))


@pytest.mark.parametrize("duplicate", [State.copy, copy.copy, copy.deepcopy, round_trip])
def test_a_copy_has_the_history_and_the_house_rules(game, duplicate):
    state = played(game, 30, turn_limit=77)
    twin = duplicate(state)
    assert (twin, hash(twin), twin.key) == (state, hash(state), state.key)
    assert twin.rules.house_rules["turn_limit"] == 77
    assert [twin.undo() for _ in range(30)] == state.history()[::-1]
    assert twin == State(game, turn_limit=77) != State(game)
    assert len(state.history_moves()) == 30
    with pytest.raises(outflank.OutflankError, match="no action to undo"):
        twin.undo()


def random_rules(game, rng):
    pools = {
        "bayonet": {
            "files": range(4, 12),
            "ranks": range(6, 12),
            "camp": [2, 3],
            "escape_turns": range(1, 100),
            "edge_capture": ["edge", "corner", "home"],
            "freed_move": ["instead", "extra"],
            "captive": ["protected", "expendable"],
        },
        "manevar": {
            "mate": ["full", "leader", "off"],
            "charge": ["always", "engaged"],
            "cavalry_path": ["clear", "first"],
            "arrows": ["over", "blocked"],
            "sacrifice": ["any", "cavalry"],
        },
    }[game] | {"turn_limit": [0, 1, 30, 1_000_000]}
    assert pools.keys() == Rules(game).house_rules.keys()
    return Rules(game, **{name: rng.choice(pool) for name, pool in pools.items()})


def test_pickles_keep_everything_under_any_house_rules(game):
    rng = random.Random(0)
    for seed in range(100):
        state = State(random_rules(game, rng))
        state.play_randomly(seed, rng.choice([0, 9, 40, 400]))
        twin, record = round_trip(state), outflank.Record(state)
        assert (twin, twin.history(), twin.rules) == (state, state.history(), state.rules)
        assert (round_trip(record), round_trip(state.rules)) == (record, state.rules)
        if not state.outcome:
            env = outflank.VectorEnv(state.rules, 3, start=state, seed=seed)
            env.step(env.sample_actions())
            assert_same_step(*(e.step(e.sample_actions()) for e in (round_trip(env), env)))


def test_an_action_is_an_id_text_or_squares():
    expected = State("manevar")
    number = expected.action_id("f4-f6")
    expected.apply(number)
    for action in ["f4-f6", " F4 \u2013 F6 ", np.str_("f4f6"), ("f4", "F6"), np.int16(number)]:
        state = State("manevar")
        assert state.action(action) == outflank.Action("f4-f6", "move", "f4", "f6")
        state.apply(action)
        assert state == expected
    assert expected.last_turn() == ["f4-f6"]


@pytest.mark.parametrize(
    ("action", "error", "rule"),
    [
        ("@c5", outflank.IllegalActionError, "B4"),
        ("castle", outflank.InvalidActionError, None),
        (-1, outflank.InvalidActionError, None),
        (2**70, outflank.InvalidActionError, None),
        (1.0, TypeError, None),
        (True, TypeError, None),
        (None, TypeError, None),
        (("a1",), TypeError, None),
    ],
)
def test_a_refused_action_changes_nothing(action, error, rule):
    state = State("bayonet")
    with pytest.raises(error) as refusal:
        state.apply(action)
    assert getattr(round_trip(refusal.value), "rule", None) == rule
    assert state == State("bayonet")
    assert state.history() == []


def test_a_refusal_carries_the_explanation():
    state = State("manevar")
    verdict = state.explain("g1-g2")
    with pytest.raises(ValueError, match="g1-g2 is illegal") as refusal:
        state.apply("g1-g2")
    assert (verdict.legal, verdict.rule, refusal.value.rule) == (False, "M4", "M4")
    assert verdict.message in str(refusal.value)
    assert (bool(verdict), bool(state.explain("f4-f6"))) == (False, True)


def test_the_last_action_and_the_outcome_are_explained(game):
    position, action, winner, reason = LAST_ACTION[game]
    state = State(game, position)
    assert (state.outcome, state.explain_outcome()) == (None, None)
    verdict = state.explain(action)
    state.apply(action)
    assert state.outcome == verdict.outcome == outflank.Outcome(winner, reason, False, (1.0, -1.0))
    assert (verdict.legal, verdict.owes_sacrifice, str(verdict.action)) == (True, False, action)
    assert state.explain_outcome().rule == {"bayonet": "B16", "manevar": "M19"}[game]
    assert list(verdict.removed) == {"bayonet": [], "manevar": ["g12"]}[game]
    assert (state.legal_actions(), state.action_mask().any()) == ([], False)
    assert round_trip(verdict) == verdict


def test_queries():
    state = State("bayonet", LAST_ACTION["bayonet"][0])
    assert state.piece_at("B4") == state.pieces()["b4"] == Piece(1, "s", "soldier")
    assert state.piece_at("a1") is None
    assert state.targets("b4") == ["b3", "a4", "b5", "b6"]
    assert (state.clock("white"), state.clock(1), state.wires()) == (None, 1, [2, 6])

    state = State("manevar", "6k6/13/13/13/6N6/13/4h8/4H8/13/13/13/K11A b - 0")
    assert state.engaged() == ["e5", "e6"]
    assert (state.threats("black"), state.threats(0)) == (["g8"], [])
    assert "m3" in state.covered(0)
    assert state.covered(1) == []
    with pytest.raises(outflank.OutflankError, match="not a square"):
        state.piece_at("44")
    with pytest.raises(outflank.OutflankError, match="a player is"):
        state.covered(2)


def test_rules():
    rules = Rules(" Bayonet ", files=np.int64(6), captive="Expendable")
    assert (rules.game, rules.files, rules.ranks) == ("bayonet", 6, 8)
    assert rules.observation_shape == (len(rules.planes), 8, 6) == State(rules).observation().shape
    assert rules.num_actions == np.prod(rules.action_shape)
    assert {rules, round_trip(rules), eval(repr(rules)), Rules(rules)} == {rules}
    assert eval(repr(played(rules, 20))) == played(rules, 20)


@pytest.mark.parametrize(
    ("arguments", "keywords", "error", "message"),
    [
        (["manevr"], {}, outflank.InvalidRulesError, 'did you mean "manevar"'),
        (["manevar"], {"mat": "off"}, outflank.InvalidRulesError, 'did you mean "mate"'),
        (["bayonet"], {"files": 6.5}, outflank.InvalidRulesError, "whole number"),
        (["bayonet", "8/8"], {}, outflank.InvalidPositionError, "invalid position"),
        (["bayonet", "8" * 5000], {}, outflank.OutflankError, "the limit is"),
        ([Rules("bayonet")], {"files": 6}, TypeError, "has its house rules"),
        ([7], {}, TypeError, "game must be"),
    ],
)
def test_bad_arguments(arguments, keywords, error, message):
    with pytest.raises(error, match=message):
        State(*arguments, **keywords)


def test_observation_formats(game):
    state = played(game, 40)
    planes = state.observation()
    floats = state.observation(state.player, dtype="float32", channels_last=True)
    assert (planes.dtype, floats.dtype, state.action_mask().dtype) == ("u1", "f4", "i1")
    np.testing.assert_array_equal(floats, planes.transpose(1, 2, 0))
    with pytest.raises(outflank.OutflankError, match="uint8 or float32"):
        state.observation(dtype=float)


def test_stored_states_have_a_version(game):
    stored = json.loads(played(game, 5).to_json())
    assert State.from_json(json.dumps(stored)) == played(game, 5)
    with pytest.raises(outflank.OutflankError, match="version 99"):
        State.from_json(json.dumps(stored | {"version": 99}))


def test_pictures(game):
    state = played(game, 20)
    assert ElementTree.fromstring(state._repr_svg_()).tag.endswith("svg")
    assert str(state) == state.to_text() != str(State(game))
    assert "\x1b[" in state.to_text(colour=True)
    assert "<b>" not in state.to_html("<b>")
    assert "&lt;b&gt;" in state.to_html("<b>")
    height, width, colours = state.to_rgb().shape
    assert (height < width, colours) == (game == "manevar", 3)
