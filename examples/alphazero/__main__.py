"""Trains a network by self-play, and measures it."""

import argparse
import json
import sys
import time
from dataclasses import fields, replace
from pathlib import Path
from typing import Any

import torch
from tqdm import tqdm

import outflank

from . import storage
from .config import Config
from .evaluation import Score, agent_player, network_player, play_match
from .plot import plot_strength
from .selfplay import SelfPlay
from .trainer import Trainer, Workers, untrained

SETTINGS = [setting for setting in fields(Config) if setting.metadata]


def parse() -> argparse.Namespace:
    parser = argparse.ArgumentParser(prog="python -m examples.alphazero", description=__doc__)
    commands = parser.add_subparsers(required=True)

    add = commands.add_parser("train", help="start a run, or resume the one in the folder")
    add.set_defaults(command=train)
    add.add_argument("game", choices=outflank.GAMES)
    add.add_argument("folder", type=Path)
    add.add_argument("--minutes", type=float, default=30, help="of the whole run (30)")
    add.add_argument("--iterations", type=int, default=sys.maxsize, help="of the whole run")
    add.add_argument("--save-every", type=float, default=60, metavar="SECONDS", help="(60)")
    add.add_argument("--ray", nargs="?", const="", metavar="ADDRESS", help="self-play on Ray")
    add.add_argument("--rule", action="append", default=[], metavar="NAME=VALUE")
    for setting in SETTINGS:
        kind = type(setting.default)
        how: dict[str, Any] = {"action": "store_true"} if kind is bool else {"type": kind}
        text = f"{setting.metadata['help']} ({setting.default})"
        add.add_argument(f"--{setting.name.replace('_', '-')}", default=None, help=text, **how)

    add = commands.add_parser("evaluate", help="play matches with a run's network")
    add.set_defaults(command=evaluate)
    add.add_argument("folder", type=Path)
    add.add_argument("opponents", nargs="+", help="agents' specs, or `untrained`")
    add.add_argument("--games", type=int, default=200, help="against each opponent (200)")
    add.add_argument("--simulations", type=int, default=32, help="for each action (32)")
    add.add_argument("--seed", type=int, default=0)
    return parser.parse_args()


def open_run(args: argparse.Namespace) -> Trainer:
    given = {s.name: getattr(args, s.name) for s in SETTINGS if getattr(args, s.name) is not None}
    given["game"] = args.game
    if args.rule:
        given["house_rules"] = dict(rule.partition("=")[::2] for rule in args.rule)
    if not (args.folder / storage.CHECKPOINT).exists():
        trainer = Trainer(Config(**given))
        args.folder.mkdir(parents=True, exist_ok=True)
        return trainer
    checkpoint = storage.load(args.folder)
    config = Config(**checkpoint["config"])
    if replace(config, **given) != config:
        kept = [f"{k}={getattr(config, k)}" for k, v in given.items() if getattr(config, k) != v]
        raise ValueError(f"{args.folder} holds a run with {', '.join(kept)}; use another folder")
    return Trainer(config, checkpoint)


def hire(config: Config, ray: str | None) -> Workers:
    if ray is None:
        worker = SelfPlay(config)
        return lambda jobs: [worker.run(job) for job in jobs]
    from .cluster import Cluster

    return Cluster(config, ray or None).run


def save(trainer: Trainer, folder: Path) -> None:
    storage.save(folder, trainer.checkpoint())
    report(trainer, folder)


def report(trainer: Trainer, folder: Path) -> None:
    with storage.replacing(folder / "log.jsonl") as file:
        file.writelines(f"{json.dumps(entry)}\n".encode() for entry in trainer.log)
    plot_strength(trainer.log, trainer.config.game, folder / "strength.png")


def train(args: argparse.Namespace) -> None:
    trainer, limit = open_run(args), args.minutes * 60
    if trainer.log:
        # The run may have been killed between its checkpoint and these.
        report(trainer, args.folder)
    workers, log = hire(trainer.config, args.ray), trainer.log
    seconds = saved = log[-1]["seconds"] if log else 0.0
    start, shape = time.monotonic() - seconds, "{l_bar}{bar}| {n:.0f}/{total:.0f} s{postfix}"
    with tqdm(total=limit, initial=min(seconds, limit), bar_format=shape, disable=None) as bar:
        while seconds < limit and len(log) < args.iterations:
            entry = trainer.iterate(workers)
            seconds = entry["seconds"] = time.monotonic() - start
            log.append(entry)
            for opponent, games in entry["scores"].items():
                bar.write(f"{seconds / 60:5.1f} min, against {opponent}: {Score(*games)}")
            losses = f"losses {entry['policy_loss']:.2f} and {entry['value_loss']:.3f}"
            bar.set_postfix_str(f"iteration {len(log)}, {losses}")
            bar.update(min(seconds, limit) - bar.n)
            if (
                seconds - saved >= args.save_every
                or seconds >= limit
                or len(log) == args.iterations
            ):
                save(trainer, args.folder)
                saved = seconds
    if log:
        games = sum(sum(entry["endings"].values()) for entry in log)
        inside = sum(entry["selfplay_network_seconds"] for entry in log)
        outside = 1 - inside / sum(entry["selfplay_seconds"] for entry in log)
        print(f"{len(log)} iterations and {games:,} games in {seconds / 60:.1f} minutes")
        print(f"{outside:.1%} of self-play was spent outside the network")


def evaluate(args: argparse.Namespace) -> None:
    checkpoint = storage.load(args.folder)
    config = Config(**checkpoint["config"])
    rules, networks = config.rules, [untrained(config), untrained(config)]
    networks[0].load_state_dict(checkpoint["average"])
    trained, first = (network_player(n, rules, args.games, args.simulations) for n in networks)
    others = [first if s == "untrained" else agent_player(s, args.seed) for s in args.opponents]
    for spec, other in zip(args.opponents, others, strict=True):
        score = play_match(rules, [trained, other], args.games, args.seed)
        print(f"against {spec}: {score}", flush=True)


def main() -> int:
    args = parse()
    # Without this, a GPU would not resume a run exactly.
    torch.use_deterministic_algorithms(torch.cuda.is_available(), warn_only=True)
    try:
        args.command(args)
    except (ValueError, OSError, ModuleNotFoundError) as error:
        print(f"error: {error}", file=sys.stderr)
        return 2
    except KeyboardInterrupt:
        return 130
    return 0


if __name__ == "__main__":
    sys.exit(main())
