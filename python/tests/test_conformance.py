"""Every case of tests/conformance/, through Python."""

import json
from pathlib import Path

import pytest

import outflank

CASES = Path(__file__).parents[2] / "tests" / "conformance"
COUNTS = {
    "bayonet": 384,
    "manevar": 449,
    "more-house-rules": 124,
    "perft": 27,
    "refused": 24,
    "hard-mates": 3,
}


def check(case):
    if case.get("refused"):
        with pytest.raises(outflank.InvalidPositionError):
            outflank.State(case["game"], case["position"], **case["rules"])
        return
    state = outflank.State(case["game"], case["position"], **case["rules"])
    assert state.position == case["position"]
    if "legal" in case:
        assert sorted(state.legal_moves()) == sorted(case["legal"]), case
        assert state.action_mask().nonzero()[0].tolist() == state.legal_actions(), case
    if "outcome" in case:
        names, outcome = {0: "white", 1: "black", None: None}, state.outcome
        found = outcome and {"winner": names[outcome.winner], "reason": outcome.reason}
        assert found == case["outcome"], case
    for depth, count in enumerate(case.get("perft", []), 1):
        assert state.perft(depth) == count, case
    if "action" in case:
        by_id = state.copy()
        by_id.apply(state.legal_actions()[state.legal_moves().index(case["action"])])
        state.apply(case["action"])
        assert state.position == by_id.position == case["next"], case


@pytest.mark.parametrize("name", COUNTS)
def test_conformance(name):
    lines = (CASES / f"{name}.jsonl").read_text().splitlines()
    assert len(lines) == COUNTS[name]
    for line in lines:
        check(json.loads(line))
