"""The comparisons that `make bench` reports, as a table and as a chart."""

from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

GAMES = ("manevar", "bayonet")
Rates = dict[str, float]


@dataclass(frozen=True)
class Comparison:
    """One of our rows over the fastest of some others. `{game}` stands for each game."""

    work: str
    ours: str
    peers: tuple[str, ...]
    goals: tuple[float | None, float | None]
    charted: str = ""

    def peer(self, rates: Rates, game: str) -> str:
        return max((peer.format(game=game) for peer in self.peers), key=rates.__getitem__)

    def rate(self, rates: Rates, game: str) -> float:
        return rates[self.ours.format(game=game)]

    def ratio(self, rates: Rates, game: str) -> float:
        return self.rate(rates, game) / rates[self.peer(rates, game)]


def _compare(work: str, ours: str, peers: str, *goals: float | None, chart: str = "") -> Comparison:
    def whole(name: str) -> str:
        return name.replace("~", "outflank/{game}/")

    return Comparison(work, whole(ours), tuple(whole(peers).split()), (goals[0], goals[1]), chart)


# `~` is short for our own rows of the same game.
# fmt: off
COMPARISONS = [
    _compare("`VectorEnv`, observation and mask", "~obs", "openspiel/chess/obs", 8, 60,
             chart="Batch, observation and mask\nagainst OpenSpiel"),
    _compare("The same with `borrow=True`", "~borrow", "openspiel/chess/obs", 14, 80),
    _compare("Observation and mask, against Pgx", "~obs", "pgx/chess envpool/chess/1t", 150, 800,
             chart="The same, against the faster\nof Pgx and EnvPool"),
    _compare("`VectorEnv`, id lists", "~ids", "openspiel/chess/loop", 15, 80,
             chart="Batch, id lists\nagainst OpenSpiel"),
    _compare("One `State` in a Python loop", "~loop", "openspiel/chess/loop", 6, 15,
             chart="One game in a Python loop\nagainst OpenSpiel"),
    _compare("Playouts in Rust", "~playout", "cozy-chess/playout", 1, 7,
             chart="Playouts in Rust\nagainst cozy-chess"),
    _compare("Perft", "~perft", "cozy-chess/perft/start", 1, None,
             chart="Perft\nagainst cozy-chess"),
    _compare("PettingZoo adapter", "~pettingzoo", "pettingzoo/chess", 30, 30),
    _compare("`mcts` simulations", "~mcts", "openspiel/chess/mcts", None, 50),
    _compare("Batched Gumbel simulations", "~gumbel", "mctx/chess", 600, 2000),
    _compare("`out=`, 16,384 games", "~out", "~fill", 0.5, None),
    _compare("Two threads, 1,024 games", "~obs/2t", "~obs", 1.7, 1.7),
    _compare("All cores, 1,024 games, id lists", "~ids/all", "~ids", None, None),
    _compare("All cores, 16,384 games, id lists", "~ids/16384/all", "~ids/16384", None, None),
    _compare("Two threads, 8 games", "~small/2t", "~small/1t", None, None),
    _compare("102,400 games, no outputs", "~growth/102400", "~growth/1024", 1 / 1.5, 1 / 1.5),
    _compare("Gymnasium vector adapter", "~gymnasium", "~obs", 1 / 1.3, 1 / 1.3),
    _compare("Playouts from C", "c/{game}/playout", "rust/{game}/state", 1 / 1.3, 1 / 1.3),
    _compare("Playouts from C#, .NET", "csharp/{game}/playout", "rust/{game}/state", 0.5, 0.5),
    _compare("Playouts from C#, Mono", "csharp-mono/{game}/playout", "rust/{game}/state", 0.5, 0.5),
    _compare("The same, `MONO_THREADS_SUSPEND=preemptive`", "csharp-mono-preemptive/{game}/playout",
             "rust/{game}/state", 0.5, 0.5),
]
# fmt: on


def times(ratio: float) -> str:
    return f"{ratio:,.0f}×" if ratio >= 100 else f"{ratio:.3g}×"  # noqa: RUF001


def short(rate: float) -> str:
    scale, unit = (1e6, " M") if rate >= 1e6 else (1e3, " k") if rate >= 1e3 else (1, "")
    return f"{rate / scale:.3g}{unit}"


def table(rates: Rates) -> str:
    lines = ["| Work | Against | Manevar | Bayonet |", "|---|---|---|---|"]
    for comparison in COMPARISONS:
        peer = comparison.peer(rates, GAMES[0])
        own = GAMES[0] in peer
        against = f"`{peer.replace(GAMES[0], '*')}`" + ("" if own else f", {short(rates[peer])}/s")
        cells = [comparison.work, against]
        for game in GAMES:
            ratio, rate = comparison.ratio(rates, game), comparison.rate(rates, game)
            cells.append(f"**{times(ratio)}** ({short(rate)}/s)")
        lines.append(f"| {' | '.join(cells)} |")
    return "\n".join(lines)


def shortfalls(rates: Rates) -> Iterator[str]:
    for comparison in COMPARISONS:
        for game, goal in zip(GAMES, comparison.goals, strict=True):
            if goal is not None and (ratio := comparison.ratio(rates, game)) < goal:
                yield f"Below its goal of {times(goal)}: {comparison.work}, {game}, {times(ratio)}"


def draw(rates: Rates, path: Path) -> None:
    import matplotlib
    from matplotlib.figure import Figure

    charted = [comparison for comparison in COMPARISONS if comparison.charted]
    figure = Figure(figsize=(7.5, 4.4), layout="constrained")
    axes = figure.subplots()
    for game, offset, colour in zip(GAMES, (-0.19, 0.19), ("#2b6cb0", "#dd8a1e"), strict=True):
        ratios = [comparison.ratio(rates, game) for comparison in charted]
        rows, lengths = [row + offset for row in range(len(ratios))], [r - 1 for r in ratios]
        axes.barh(rows, lengths, 0.36, left=1, color=colour, label=game.title())
        for row, ratio in zip(rows, ratios, strict=True):
            axes.text(max(ratio, 1) * 1.08, row, times(ratio), va="center", fontsize=9)
    axes.set_yticks(range(len(charted)), [comparison.charted for comparison in charted], fontsize=9)
    axes.set(xscale="log", xlim=(0.3, 5000), xlabel="times the peer's speed at chess, on one core")
    axes.xaxis.set_major_formatter(lambda ratio, _: times(ratio))
    axes.axvline(1, color="#444", linewidth=1)
    axes.invert_yaxis()
    axes.spines[["top", "right"]].set_visible(False)
    axes.legend(loc="lower right", frameon=False)
    with matplotlib.rc_context({"svg.hashsalt": "outflank"}):
        figure.savefig(path, metadata={"Date": None})
