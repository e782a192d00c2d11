"""Whole turns, analysis, thinking in slices and the solver."""

import itertools
import pickle

import pytest

import outflank

# The soldier has to reach the captive on his home rank, and then declare him free.
RESCUE = "7s/4s3/8/8/8/8/p7/2P4S w move - - 0"


def test_turns_come_as_they_are_asked_for():
    state = outflank.State("manevar")
    turns = state.legal_turns()
    first = next(turns)
    state.apply_turn(first)
    assert (state.turns, tuple(state.history())) == (1, first)
    assert 1 + sum(1 for _ in turns) == 91_707
    assert sum(1 for _ in outflank.State("manevar").legal_turns(distinct=True)) == 22_891


@pytest.mark.parametrize("turn", ["f4-f6 h4-h6", ["f4-f6", ("h4", "h6")], "F4-F6, h4h6 end"])
def test_a_turn_is_text_or_actions(turn):
    state = outflank.State("manevar")
    state.apply_turn(turn)
    assert (state.player, state.last_turn()[:2]) == (1, ["f4-f6", "h4-h6"])


@pytest.mark.parametrize(
    "turn", ["f4-f6 f6-f7", "f4-f6 h4-h6 f9-f7", [], itertools.repeat("f4-f6")]
)
def test_a_bad_turn_changes_nothing(turn):
    state = outflank.State("manevar")
    with pytest.raises(outflank.OutflankError):
        state.apply_turn(turn)
    assert not state.history()


def test_a_turn_may_come_from_a_generator_that_reads_the_state():
    state = outflank.State("manevar")
    state.apply_turn(state.action_id(action) for action in ("f4-f6",))
    assert state.last_turn() == ["f4-f6", "end"]


def test_an_analysis_tells_of_a_win():
    state, agent = outflank.State("bayonet", RESCUE), outflank.Agent("alphabeta:level=3", seed=0)
    before = pickle.dumps(agent)
    lines = agent.analyse(state, lines=3)
    assert len(lines) == 3
    assert (lines[0].value, lines[0].wins_in) == (1, 1)
    assert pickle.dumps(agent) == before
    assert pickle.loads(pickle.dumps(lines)) == lines
    state.apply_turn(lines[0].actions)
    assert state.outcome.winner == 0


@pytest.mark.parametrize(
    ("spec", "lines"), [("greedy", 1), ("alphabeta", 0), ("alphabeta", -1), ("alphabeta", 257)]
)
def test_a_bad_analysis_is_refused(spec, lines):
    with pytest.raises(outflank.OutflankError):
        outflank.Agent(spec).analyse(outflank.State("manevar"), lines)


def test_a_thought_outlives_its_state_and_chooses_the_same():
    state = outflank.State("manevar")
    choice = outflank.Agent("alphabeta:level=4", seed=1).choose(state)
    thought = outflank.Agent("alphabeta:level=4", seed=1).begin(state)
    state.play_randomly(0)
    assert [thought.think(nodes=2000) for _ in range(3)] == [False, False, True]
    assert thought.best() == choice


def test_the_solver_gives_each_answer():
    state = outflank.State("bayonet", RESCUE)
    found = outflank.solve(state, turns=1)
    assert (found.result, found.unique) == ("win", True)
    assert found.line == ((state.action_id("h1-d1"), found.line[0][1]),)
    assert outflank.solve(outflank.State("manevar"), 1).result == "no_win"
    assert outflank.solve(outflank.State("manevar"), 3, nodes=100).result == "unknown"
    with pytest.raises(outflank.OutflankError, match="at least 1 turn"):
        outflank.solve(state, 0)


@pytest.mark.parametrize(
    ("players", "passed"), [(("greedy", "random"), True), (("random", "greedy"), False)]
)
def test_a_sequential_test_ends_a_match_early(players, passed):
    report = outflank.arena("manevar", *players, pairs=500, sprt=(0, 50))
    assert report.passed is passed
    assert len(report.records) < 100
