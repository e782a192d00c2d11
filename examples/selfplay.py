"""Random self-play of both games on all cores, with observations and masks."""

import argparse
import time

import numpy as np

import outflank


def play(game: str, num_envs: int, seconds: float, seed: int) -> None:
    env = outflank.VectorEnv(game, num_envs, seed=seed)
    step = env.reset()
    endings = np.zeros(len(outflank.REASONS), np.int64)
    wins = np.zeros(2, np.int64)
    steps, start = 0, time.perf_counter()
    while (elapsed := time.perf_counter() - start) < seconds or not endings.any():
        # With a network: actions, log_probs = env.sample_logits(network(step.observation))
        step = env.step(env.sample_actions())
        steps += num_envs
        endings += np.bincount(step.reason[step.finished], minlength=len(endings))
        wins += (step.rewards[step.finished] > 0).sum(axis=0)

    games = endings.sum()
    print(f"{game}: {steps / elapsed:,.0f} steps/s, {num_envs} games on {env.threads} threads")
    print(f"  observation {step.observation.shape}, action mask {step.action_mask.shape}")
    print(f"  {games:,} games ended: White won {wins[0]:,} and Black {wins[1]:,}")
    for reason in np.flatnonzero(endings):
        print(f"  {endings[reason] / games:7.1%}  {outflank.REASONS[reason]}")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--envs", type=int, default=1024, help="games at a time")
    parser.add_argument("--seconds", type=float, default=3.0, help="time for each game")
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    for game in outflank.GAMES:
        play(game, args.envs, args.seconds, args.seed)


if __name__ == "__main__":
    main()
