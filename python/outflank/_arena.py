"""Matches between two players."""

import json
import math
import secrets
from collections.abc import Callable
from dataclasses import astuple, dataclass, field
from typing import SupportsIndex, TypeAlias

from outflank._native import Agent, Record, Rules, State, run_arena, subtract
from outflank._pickles import open_older_pickles
from outflank._policy import Policy

Player: TypeAlias = str | Agent | Policy | Callable[[State], SupportsIndex | str | tuple[str, str]]


@dataclass(frozen=True, slots=True)
class Estimate:
    """A figure with its 95% confidence interval."""

    value: float
    low: float
    high: float

    def __sub__(self, other: "Estimate") -> "Estimate":
        """The difference between the figures of two matches, with its interval."""
        if not isinstance(other, Estimate):
            return NotImplemented
        return Estimate(*subtract(astuple(self), astuple(other)))


@dataclass(frozen=True, slots=True)
class MatchReport:
    """The result of `arena`, from the first player's side. A game without a winner is a draw."""

    games: int
    wins: int
    draws: int
    losses: int
    score: Estimate
    """The share of the points."""
    elo: Estimate
    """That share as a difference in Elo: infinite at 0 and 1."""
    white_score: Estimate
    """White's share of the points."""
    forfeits: tuple[int, int]
    """The games that each player lost by an illegal action."""
    seed: int
    records: list[Record] = field(repr=False)
    """Every game, tagged with its players, its pair and the reason for a forfeit."""
    text: str = field(repr=False)
    passed: bool | None = None
    """Whether the `sprt` has ended for the greater lead or for the lesser, if it has."""
    draw_share: Estimate = field(kw_only=True)
    """The share of the games without a winner."""
    mean_turns: Estimate = field(kw_only=True)
    """The turns of a game."""

    def __str__(self) -> str:
        return self.text


open_older_pickles(MatchReport)


def _name(player: str | Policy | Callable[..., object]) -> str:
    if isinstance(player, Policy):
        return _name(player._function)
    if isinstance(player, str):
        return player
    if not callable(player):
        found = type(player).__name__
        raise TypeError(f"a player is a Policy, a spec, an Agent or a callable, not {found}")
    return getattr(player, "__name__", type(player).__name__)


def arena(
    game: str | Rules | State,
    first: Player,
    second: Player,
    *,
    pairs: int = 50,
    seed: int | None = None,
    opening_turns: int = 2,
    threads: int | None = None,
    sprt: tuple[int, int] | None = None,
    **house_rules: int | str,
) -> MatchReport:
    """Plays pairs of games from random openings, with the colours swapped within each pair.

    game: a name, Rules, or a State from which the openings go on.
    first, second: an Agent or its spec, which takes its seeds from `seed`; a Policy, for which the
        games are played side by side; or a callable, which gets a copy of the State and returns an
        action. An illegal action forfeits that game, and an exception ends the match and is raised.
    opening_turns: the random turns of an opening. Unless it is 0, Bayonet's set-up is random too.
    threads: the games at a time. By default one for each core; but with a callable one in all, so
        that it is called on this thread alone, as a Policy always is.
    sprt: two leads in Elo, the lesser first. The match ends as soon as a sequential test can tell
        which of them the first player has, and `pairs` is then the most.
    """
    if isinstance(game, State) and house_rules:
        raise TypeError(f"a State has its house rules already, and {house_rules} were given too")
    start = game if isinstance(game, State) else State(game, None, **house_rules)
    players = [player.spec if isinstance(player, Agent) else player for player in (first, second)]
    seed = secrets.randbits(32) if seed is None else seed
    if threads is None:
        threads = 1 if any(map(callable, players)) else 0
    names = [_name(player) for player in players]
    stored, text, records = run_arena(
        start, players, names, (pairs, seed, opening_turns, threads), sprt
    )

    report = json.loads(stored)
    # JSON has null for an infinite Elo.
    elo = {
        end: math.copysign(math.inf, report["score"][end] - 0.5) if value is None else value
        for end, value in report["elo"].items()
    }
    unbounded = {"low": -math.inf, "high": math.inf}
    turns = {
        end: unbounded[end] if value is None else value
        for end, value in report["mean_turns"].items()
    }
    if causes := [cause for record in records if (cause := record.tags.get("forfeit"))]:
        by_first, by_second = report["forfeits"]
        text += f"\nforfeits: {by_first} by {names[0]} and {by_second} by {names[1]}; {causes[0]}"
    return MatchReport(
        **{name: report[name] for name in ("games", "wins", "draws", "losses")},
        score=Estimate(**report["score"]),
        elo=Estimate(**elo),
        white_score=Estimate(**report["white_score"]),
        forfeits=tuple(report["forfeits"]),
        seed=seed,
        records=records,
        text=text,
        passed=report["sprt"]["passed"] if sprt else None,
        draw_share=Estimate(**report["draw_share"]),
        mean_turns=Estimate(**turns),
    )
