"""A UGI engine for Bayonet that cannot lose by the default rules: it paces behind a wall.

It has to choose its own set-up, so play it with `outflank arena --opening-turns 0`.
"""

import itertools
import sys
from collections.abc import Iterator


def plan(home: int, front: int) -> Iterator[str]:
    """Five soldiers as the wall, the sixth and the captive behind it, and then the pacing."""
    yield from (f"@{file}{front}" for file in "abcd")
    yield from (f"@{file}{home}" for file in "dba")
    yield from itertools.cycle([f"b{home}-c{home}", f"c{home}-b{home}"])


def main() -> None:
    history: list[str] = []
    actions, mine = plan(1, 2), ""
    for line in sys.stdin:
        match line.split():
            case ["ugi"]:
                print("id name Fortress")
                print(
                    "option name edge_capture type combo default edge var edge var corner var home"
                )
                print("ugiok", flush=True)
            case ["isready"]:
                print("readyok", flush=True)
            case ["position", "startpos", *rest]:
                history = rest[1:]
            case ["go", *_]:
                if len(history) in (0, 7):
                    actions = plan(8, 7) if history else plan(1, 2)
                has_moved = "-" in mine and history[-1:] == [mine]
                mine = "end" if has_moved else next(actions)
                print("bestmove", mine, flush=True)
            case ["quit"]:
                return


if __name__ == "__main__":
    main()
