"""Rule checks from files."""

import json
import os
from dataclasses import dataclass, field
from typing import Any

from outflank._native import run_checks


@dataclass(frozen=True, slots=True, repr=False)
class CheckReport:
    """The results of `check`. It is true if every check passed, and prints as the command does."""

    passed: int
    failed: int
    checks: list[dict[str, Any]]
    """Every check, with the fields that `outflank check --json` gives."""
    text: str
    """The failures, each with its board, and a line of totals."""
    junit: str = field(compare=False)
    """The report as JUnit XML."""

    def __bool__(self) -> bool:
        return not self.failed

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<CheckReport: {self.passed} passed, {self.failed} failed>"


def check(path: str | os.PathLike[str], *more: str | os.PathLike[str]) -> CheckReport:
    """Runs the checks in TOML, JSON and JSONL files, or in those under directories.

    A check that fails is in the report. A malformed check, or none at all, raises OutflankError.
    """
    report, text, junit = run_checks([path, *more])
    fields = json.loads(report)
    return CheckReport(fields["passed"], fields["failed"], fields["checks"], text, junit)
