"""Strength over time, as a picture."""

from pathlib import Path
from typing import Any

from matplotlib.figure import Figure

from .evaluation import Score
from .storage import replacing


def plot_strength(log: list[dict[str, Any]], game: str, path: Path) -> None:
    measured = [entry for entry in log if entry["scores"]]
    figure = Figure(figsize=(6.4, 3.6), layout="constrained")
    axes = figure.subplots()
    axes.set(title=game.title(), xlabel="minutes", ylabel="score, with its 95% interval")
    axes.set(ylim=(0, 1.02))
    axes.grid(alpha=0.3)
    minutes = [entry["seconds"] / 60 for entry in measured]
    for opponent in measured[0]["scores"] if measured else []:
        scores = [Score(*entry["scores"][opponent]) for entry in measured]
        axes.plot(minutes, [score.share for score in scores], "o-", label=f"against {opponent}")
        lows, highs = zip(*(score.interval for score in scores), strict=True)
        axes.fill_between(minutes, lows, highs, alpha=0.15)
        axes.legend(loc="lower right")
    with replacing(path) as file:
        figure.savefig(file, format="png", dpi=110)
