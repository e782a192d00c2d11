"""Self-play on a GPU: Outflank and Pgx in one run. It prints a row at a time, then the ratios.

It needs the outflank wheel, PyTorch, JAX and Pgx, and no checkout. docs/gpu.md has the method.
"""

import argparse
import json
import os
import time
from collections.abc import Callable
from typing import Any

os.environ.setdefault("XLA_PYTHON_CLIENT_PREALLOCATE", "false")

import jax
import jax.numpy as jnp
import pgx
import torch
from pgx.experimental import auto_reset

import outflank.jax
import outflank.torch

STEPS = 32
# For each game: Pgx's game that it is held against, and the ratio that is the goal.
PEERS = {"manevar": ("chess", 20), "bayonet": ("othello", 3)}

Work = Callable[[], object]
"""Plays STEPS steps, and waits for the device."""


def spread(game: str, games: int, args: argparse.Namespace, **options: Any) -> Any:
    """An environment whose games have reached every stage."""
    env = outflank.torch.VectorEnv(game, games, seed=0, device=args.device, **options)
    step = env.reset()
    for _ in range(args.spread):
        env.step(env.sample_actions(), out=step)
    return env


def repeated(once: Callable[[], object], device: str, captured: bool) -> Work:
    def run() -> None:
        for _ in range(STEPS):
            once()

    if device == "cpu":
        return run
    launch: Callable[[], None] = run
    if captured:
        graph = torch.cuda.CUDAGraph()
        with torch.cuda.graph(graph):
            run()
        launch = graph.replay

    # A graph holds addresses alone, so this keeps the tensors at them alive.
    def work(_alive: object = once) -> None:
        launch()
        torch.cuda.synchronize()

    return work


def with_torch(game: str, games: int, args: argparse.Namespace, captured: bool = True) -> Work:
    env = spread(game, games, args)
    return repeated(lambda: env.step(env.sample_actions()), args.device, captured)


def without_outputs(game: str, games: int, args: argparse.Namespace) -> Work:
    env = spread(game, games, args, observation=False, action_mask=False)
    return repeated(lambda: env.step(env.sample_actions()), args.device, captured=True)


def fill(game: str, games: int, args: argparse.Namespace) -> Work:
    step = outflank.torch.VectorEnv(game, games, device=args.device).reset()
    size = step.observation.nbytes + step.action_mask.nbytes
    words = torch.empty(size // 4, dtype=torch.int32, device=args.device)
    return repeated(words.zero_, args.device, captured=True)


def scanned(advance: Callable[..., Any], state: Any, games: int) -> Work:
    def step(state: Any, key: jax.Array) -> tuple[Any, jax.Array]:
        action_key, start_key, place_key = jax.random.split(key, 3)
        logits = jnp.where(state.legal_action_mask, 0.0, -jnp.inf)
        actions = jax.random.categorical(action_key, logits)
        # An observation that nothing reads would not be computed.
        seen = state.observation.reshape(games, -1)[:, jax.random.randint(place_key, (), 0, 64)]
        return jax.vmap(advance)(state, actions, jax.random.split(start_key, games)), seen.sum()

    @jax.jit
    def run(state: Any, number: int) -> Any:
        return jax.lax.scan(step, state, jax.random.split(jax.random.key(number), STEPS))

    calls = 0

    def work() -> None:
        nonlocal state, calls
        (state, _), calls = jax.block_until_ready(run(state, calls)), calls + 1

    return work


def with_jax(game: str, games: int, args: argparse.Namespace) -> Work:
    rows = spread(game, games, args, observation=False, action_mask=False).positions()
    env = outflank.jax.make(game, auto_reset=True)
    return scanned(env.step, jax.jit(jax.vmap(env.from_packed))(rows.cpu().numpy()), games)


def with_pgx(game: str, games: int, _: argparse.Namespace) -> Work:
    env = pgx.make(PEERS[game][0])
    state = jax.jit(jax.vmap(env.init))(jax.random.split(jax.random.key(0), games))
    return scanned(auto_reset(env.step, env.init), state, games)


ROWS: dict[str, Callable[[str, int, argparse.Namespace], Work]] = {
    "torch/graph": with_torch,
    "torch/eager": lambda game, games, args: with_torch(game, games, args, captured=False),
    "torch/no-outputs": without_outputs,
    "fill": fill,
    "jax": with_jax,
    "pgx": with_pgx,
}


def calls_a_second(work: Work, seconds: float) -> float:
    """The better of two runs, after a call that compiles."""
    work()
    rates = []
    for _ in range(2):
        start, calls = time.perf_counter(), 0
        while (elapsed := time.perf_counter() - start) < seconds or calls == 0:
            work()
            calls += 1
        rates.append(calls / elapsed)
    return max(rates)


def report(game: str, rates: dict[str, dict[int, float]]) -> None:
    peer, goal = PEERS[game]
    print(f"\n| {game}, M steps/s | At its best batch | Over Pgx's {peer} | At the smallest |")
    print("|---|---|---|---|")
    for row, by_size in rates.items():
        best, least = max(by_size, key=by_size.__getitem__), min(by_size)
        ratios = by_size[best] / max(rates["pgx"].values()), by_size[least] / rates["pgx"][least]
        cells = f"{by_size[best] / 1e6:.3g} at {best:,} | {ratios[0]:.3g} | {ratios[1]:.3g}"
        print(f"| `{row}` | {cells} |")
    print(f"\nThe goals for `torch/graph` are {goal}, and 1 at 1,024 games.")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--device", choices=["cuda", "cpu"], default="cuda")
    parser.add_argument("--batches", type=int, nargs="+", default=[1024, 16384, 65536])
    parser.add_argument("--seconds", type=float, default=0.7, help="the length of a run")
    parser.add_argument("--spread", type=int, default=3000, help="our steps before the timing")
    args = parser.parse_args()
    # This raises if JAX cannot use the device, so that Pgx is never timed on another.
    device = jax.devices(args.device)[0]
    jax.config.update("jax_default_device", device)
    hardware, found = device.device_kind, {}
    for game in PEERS:
        rates: dict[str, dict[int, float]] = {row: {} for row in ROWS}
        for row, make in ROWS.items():
            for games in args.batches:
                rate = calls_a_second(make(game, games, args), args.seconds) * STEPS * games
                rates[row][games] = rate
                name = f"{row}/{PEERS[game][0] if row == 'pgx' else game}/{games}"
                print(json.dumps({"name": name, "rate": round(rate), "on": hardware}), flush=True)
                torch.cuda.empty_cache()
        found[game] = rates
    for game, rates in found.items():
        report(game, rates)


if __name__ == "__main__":
    main()
