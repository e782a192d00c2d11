import os
import subprocess
import sys
from xml.etree import ElementTree

import pytest

import outflank
from support import ROOT


def test_the_conformance_files_run_as_they_are():
    files = ROOT / "tests" / "conformance"
    report = outflank.check(files / "bayonet.jsonl", str(files / "refused.jsonl"))
    assert report
    assert (report.passed, report.failed, len(report.checks)) == (408, 0, 408)


def test_a_failure_is_reported_and_a_malformed_check_raises(tmp_path):
    with pytest.raises(outflank.OutflankError, match="no checks"):
        outflank.check(tmp_path)
    with pytest.raises(OSError, match="missing"):
        outflank.check(tmp_path / "missing")
    (tmp_path / "count.jsonl").write_text('\n{"game": "bayonet", "perft": [17]}')
    report = outflank.check(tmp_path)
    assert not report
    assert (report.failed, report.checks[0]["failures"][0]["field"]) == (1, "perft")
    assert "count.jsonl:2" in str(report)
    assert ElementTree.fromstring(report.junit).find(".//failure") is not None
    (tmp_path / "count.jsonl").write_text('{"game": "bayonet", "preft": [16]}')
    with pytest.raises(outflank.OutflankError, match='did you mean "perft"'):
        outflank.check(tmp_path)


def test_checks_may_be_data_and_take_the_commands_options():
    start = outflank.State("manevar")
    checks = [
        {
            "game": "manevar",
            "position": start,
            "legal": set(start.legal_moves()),
            "perft": {1: 102},
        },
        {"game": "manevar", "name": "a slip", "allowed": ["f4xf6"]},
    ]
    report = outflank.check(checks, {"game": "bayonet", "perft": (16,)}, coverage=True)
    assert (report.passed, report.warned, report.checks[1]["line"]) == (3, 1, 2)
    assert "M15" in report.coverage[0]["unreached_rules"]
    strict = outflank.check(checks, strict=True, keywords="SLIP")
    assert (strict.passed, strict.failed) == (0, 1)
    assert outflank.check({"game": "bayonet", "perft": [16]}, rules={"files": 6}).changed == 1
    with pytest.raises(outflank.OutflankError, match="<data 1>:2: this check names no game"):
        outflank.check([checks[0], {"perft": [16]}])
    with pytest.raises(TypeError, match="cannot hold object"):
        outflank.check({"game": object()})


def test_a_state_brings_its_house_rules_into_a_check():
    state = outflank.State("bayonet", "s6P/8/8/8/8/8/8/p3S3 w move - - 0", camp=3)
    assert not outflank.check({"game": "bayonet", "position": state, "illegal": "e1-e3"})
    with pytest.raises(ValueError, match="other house rules"):
        outflank.check({"position": state, "rules": {"camp": 2}, "allowed": "e1-e3"})
    state.play_randomly(0)
    assert outflank.check({"position": state, "outcome": state.outcome}, strict=True)


def test_pytest_collects_each_check_once_it_is_asked_to(tmp_path):
    claims = ["allowed = 'f4-f6'", "allowed = 'f4xf6'", "allowed = 'f4-f8'"]
    (tmp_path / "checks").mkdir()
    (tmp_path / "checks/a.toml").write_text(
        "game = 'manevar'\n" + "".join(f"[[check]]\nname = 'same'\n{one}\n" for one in claims)
    )
    (tmp_path / "other.json").write_text('{"game": "bayonet", "preft": [16]}')

    def run(*arguments):
        command = [sys.executable, "-m", "pytest", "-q", *arguments]
        environment = {**os.environ, "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1"}
        done = subprocess.run(
            command, cwd=tmp_path, env=environment, capture_output=True, text=True
        )
        return done.stdout

    assert "no tests ran" in run()
    printed = run("-p", "outflank.pytest")
    assert "1 failed, 2 passed, 1 warning" in printed
    assert "a.toml:7: SlipWarning: allowed: f4xf6 is written as a capture" in printed
    assert "f4-f8 is illegal (M6)" in printed
    assert "1 failed in" in run("-poutflank.pytest", "--outflank-strict", "checks/a.toml::same #2")
    assert 'did you mean "perft"' in run("-p", "outflank.pytest", "other.json")


def test_players_and_turns_are_taken_as_the_module_gives_them():
    check = {"game": "manevar", "turns": [["f4-f6", "h4-h6"]], "next_player": 1}
    assert outflank.check(check, strict=True)
    assert not outflank.check(check | {"next_player": 0})
    with pytest.raises(TypeError, match="rules must be a dict"):
        outflank.check(check, rules="mate=off")
