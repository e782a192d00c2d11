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
