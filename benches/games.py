"""Measures the games themselves with `outflank arena`, and prints the tables of docs/games.md.

The agents are limited by nodes, so the figures do not depend on the machine or on its load.
"""

import argparse
import json
import shlex
import subprocess
import sys
from collections import Counter
from dataclasses import dataclass
from typing import Any

Report = dict[str, Any]


@dataclass(frozen=True)
class Match:
    """Two agents, each `random` or alpha-beta with so many nodes for an action."""

    game: str
    nodes: tuple[int, int]
    games: int
    rules: str = ""
    opening_turns: int = 2


def mirror(game: str, nodes: int, games: int, rules: str = "") -> Match:
    """An agent against itself. In Bayonet it chooses its own set-up, which varies the games."""
    return Match(game, (nodes, nodes), games, rules, 0 if game == "bayonet" and nodes else 2)


BAYONET_RULES = [
    "files=6,ranks=6",
    "files=10,ranks=10",
    "camp=3",
    "escape_turns=5",
    "escape_turns=20",
    "edge_capture=corner",
    "edge_capture=home",
    "freed_move=extra",
    "captive=expendable",
    "turn_limit=2000",
]
MANEVAR_RULES = [
    "mate=leader",
    "mate=off",
    "charge=engaged",
    "cavalry_path=first",
    "arrows=blocked",
    "sacrifice=cavalry",
]

MIRRORS = [
    mirror("bayonet", 0, 10_000),
    mirror("bayonet", 20_000, 50),
    Match("bayonet", (2_000, 2_000), 100),
    *(mirror("bayonet", 2_000, 100, rules) for rules in ["", *BAYONET_RULES]),
    mirror("manevar", 0, 2_000),
    mirror("manevar", 10_000, 40),
    *(mirror("manevar", 1_000, 100, rules) for rules in ["", *MANEVAR_RULES]),
]
HANDICAPS = [
    Match("bayonet", (8_000, 2_000), 60, opening_turns=0),
    Match("manevar", (4_000, 1_000), 60),
]


def play(command: list[str], match: Match, scale: float, seed: int) -> Report:
    agents = [f"alphabeta:nodes={nodes}" if nodes else "random" for nodes in match.nodes]
    games = 2 * max(1, round(match.games * scale / 2))
    arguments = ["arena", match.game, *agents, f"--games={games}", f"--seed={seed}", "--json"]
    arguments += [f"--opening-turns={match.opening_turns}"]
    arguments += [f"--rule={match.rules}"] if match.rules else []
    done = subprocess.run(command + arguments, stdout=subprocess.PIPE, check=False)
    if done.returncode:
        sys.exit(f"{shlex.join(command + arguments)} ended with status {done.returncode}")
    report: Report = json.loads(done.stdout)
    return report


def share(estimate: Report) -> str:
    return "{value:.0%} ({low:.0%} to {high:.0%})".format(**estimate)


def elo(estimate: Report) -> str:
    value, low, high = (
        "unbounded" if estimate[key] is None else f"{estimate[key]:+.0f}"
        for key in ("value", "low", "high")
    )
    return f"{value} ({low} to {high})"


def endings(report: Report) -> str:
    reasons: Counter[str] = Counter()
    for ending in report["endings"]:
        reasons[ending["outcome"]["reason"] if ending["outcome"] else "unfinished"] += ending[
            "games"
        ]
    shares = ((reason, games / report["games"]) for reason, games in reasons.most_common())
    return ", ".join(f"`{reason}` {part:.0%}" for reason, part in shares if part > 0.005)


def mirror_row(match: Match, report: Report) -> list[str]:
    rules = f"`{match.rules}`" if match.rules else "default"
    if match.game == "bayonet" and match.opening_turns and match.nodes[0]:
        rules += ", random set-up"
    return [
        rules,
        f"{match.nodes[0]:,}" if match.nodes[0] else "random",
        f"{report['games']:,}",
        share(report["white_score"]),
        "{mean:.0f} ({min} to {max})".format(**report["turns"]),
        endings(report),
    ]


def handicap_row(match: Match, report: Report) -> list[str]:
    return [
        match.game.title(),
        "{:,} against {:,}".format(*match.nodes),
        "{wins}, {draws}, {losses}".format(**report),
        share(report["score"]),
        elo(report["elo"]),
    ]


def print_row(cells: list[str]) -> None:
    print("| " + " | ".join(cells) + " |", flush=True)


def print_head(*names: str) -> None:
    print()
    print_row(list(names))
    print("|---" * len(names) + "|")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--outflank", default="outflank", help="the command to run")
    parser.add_argument("--scale", type=float, default=1, help="multiplies the number of games")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    command = shlex.split(args.outflank)

    for game in ("bayonet", "manevar"):
        print_head(game.title(), "Nodes", "Games", "White's share", "Turns", "Endings")
        for match in (match for match in MIRRORS if match.game == game):
            print_row(mirror_row(match, play(command, match, args.scale, args.seed)))
    print_head("Game", "Nodes", "Won, drawn, lost", "Score", "Elo")
    for match in HANDICAPS:
        print_row(handicap_row(match, play(command, match, args.scale, args.seed)))


if __name__ == "__main__":
    main()
