"""Rule checks, from files or as Python data."""

import json
import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, SupportsIndex, TypeAlias

from outflank._native import Rules, State, run_checks
from outflank._pickles import open_older_pickles
from outflank._values import Action, Outcome

Source: TypeAlias = str | os.PathLike[str] | Mapping[str, Any] | Sequence[Mapping[str, Any]]


@dataclass(frozen=True, slots=True, repr=False)
class CheckReport:
    """The results of `check`. It is true if every check passed, and prints as the command does."""

    passed: int
    failed: int
    checks: list[dict[str, Any]]
    """Every check, with the fields that `outflank check --json` gives."""
    text: str
    """The failures, each with its board, the warnings, and a line of totals."""
    junit: str = field(compare=False)
    """The report as JUnit XML."""
    warned: int = 0
    """The checks with warnings."""
    changed: int | None = None
    """With `rules`, the checks that come out otherwise than under their own."""
    coverage: list[dict[str, Any]] | None = None
    """If it was asked for: each `game`, with its `unreached_rules` and `unreached_codes`."""

    def __bool__(self) -> bool:
        return not self.failed

    def __str__(self) -> str:
        return self.text

    def __repr__(self) -> str:
        return f"<CheckReport: {self.passed} passed, {self.failed} failed>"


open_older_pickles(CheckReport)


def read_report(report: str, text: str, junit: str) -> CheckReport:
    return CheckReport(**json.loads(report), text=text, junit=junit)


def _plain(value: object) -> object:
    """What JSON has for a value."""
    match value:
        case None | bool() | int() | float() | str():
            return value
        case State():
            return value.position
        case Action():
            return value.text
        case Outcome():
            winner = None if value.winner is None else ("white", "black")[value.winner]
            return {"winner": winner, "reason": value.reason}
        case Mapping():
            return {name: _field(name, _plain(one)) for name, one in _with_rules(value).items()}
        case set() | frozenset():
            return sorted(map(_plain, value), key=str)
        case Iterable() if not isinstance(value, bytes):
            return list(map(_plain, value))
        case SupportsIndex():
            return int(value)
    raise TypeError(f"a check cannot hold {type(value).__name__}")


def _field(name: str, value: object) -> object:
    """A player and a turn, as the module gives them, in the words of a check."""
    if name in ("player", "next_player", "winner") and type(value) is int and value in (0, 1):
        return ("white", "black")[value]
    if name == "turns" and isinstance(value, list):
        return [" ".join(map(str, turn)) if isinstance(turn, list) else turn for turn in value]
    return value


def _with_rules(table: Mapping[str, Any]) -> Mapping[str, Any]:
    """Rules and a State bring their game and house rules, which the check must not contradict."""
    game, settings, start = (table.get(name) for name in ("game", "rules", "position"))
    given = [one for one in (game, settings) if isinstance(one, Rules)]
    given += [start.rules] if isinstance(start, State) else []
    if not given:
        return table
    rules = given[0]
    if isinstance(settings, Mapping):
        given.append(Rules(rules.game, **{**rules.house_rules, **settings}))
    if any(one != rules for one in given) or (
        isinstance(game, str) and Rules(game).game != rules.game
    ):
        raise ValueError(f"a check has {rules!r}, and names another game or other house rules")
    return {**table, "game": rules.game, "rules": rules.house_rules}


def _document(checks: Mapping[str, Any] | Sequence[Mapping[str, Any]]) -> str:
    """JSON in which the n-th check of a list is on line n."""
    if isinstance(checks, Mapping):
        return json.dumps(_plain(checks))
    return "[" + ",\n".join(json.dumps(_plain(one)) for one in checks) + "]"


def check(
    path: Source,
    *more: Source,
    strict: bool = False,
    keywords: str | Iterable[str] = (),
    rules: Mapping[str, int | str] | None = None,
    coverage: bool = False,
) -> CheckReport:
    """Runs the checks in TOML, JSON and JSONL files, in those under directories, or in Python data.

    A dict or a list holds what a JSON file would. A State may stand for a position with its game
    and house rules, Rules for those two, an Outcome for an outcome and a set for a list. Actions
    are text, not ids. A failed check is in the report. A malformed one, or none at all, raises
    OutflankError.

    strict: whether a warning fails its check.
    keywords: if any, only the checks run whose name or file contains one, or that cite that rule.
    rules: house rules that prevail over the checks' own. The report tells which checks change.
    coverage: whether the report tells which rules and refusal codes no check reaches.
    """
    paths, documents = list[str | os.PathLike[str]](), list[tuple[str, str]]()
    for source in (path, *more):
        if isinstance(source, str | os.PathLike):
            paths.append(source)
        elif isinstance(source, Mapping | list | tuple):
            documents.append((f"<data {len(documents) + 1}>", _document(source)))
        else:
            raise TypeError(f"checks are a path, a dict or a list, not {type(source).__name__}")
    if not isinstance(rules, Mapping | None):
        raise TypeError(f"rules must be a dict of house rules, not {type(rules).__name__}")
    words = [keywords] if isinstance(keywords, str) else list(keywords)
    settings = [(name, str(value)) for name, value in (rules or {}).items()]
    return read_report(*run_checks(paths, documents, words, settings, (strict, coverage)))
