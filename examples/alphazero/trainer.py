"""The training loop: self-play, then gradient steps, over and over."""

import time
from collections import Counter
from collections.abc import Callable
from dataclasses import asdict
from typing import Any

import numpy as np
import torch

import outflank

from .config import Config
from .evaluation import agent_player, network_player, play_match
from .network import DEVICE, Network
from .replay import Replay, Samples
from .selfplay import OUTPUTS, Job, Rollout, new_games

Workers = Callable[[list[Job]], list[Rollout]]


def untrained(config: Config) -> Network:
    torch.manual_seed(config.seed)
    return Network(config)


class Trainer:
    """All randomness follows from the seed and the iteration, so a checkpoint holds none."""

    def __init__(self, config: Config, checkpoint: dict[str, Any] | None = None) -> None:
        self.config, self.network = config, untrained(config)
        # What is measured: a running average of the weights, which plays better than the latest.
        self.average = untrained(config)
        self.optimizer = torch.optim.AdamW(self.network.parameters(), config.learning_rate)
        self.replay = Replay(config.rules, config.buffer)
        self.log: list[dict[str, Any]] = []
        if checkpoint is None:
            seeds = np.random.default_rng(config.seed).integers(2**62, size=config.workers)
            self.envs = [new_games(config, int(seed)) for seed in seeds]
            return
        self.network.load_state_dict(checkpoint["network"])
        self.average.load_state_dict(checkpoint["average"])
        self.optimizer.load_state_dict(checkpoint["optimizer"])
        self.replay.add(Samples(**{k: v.numpy() for k, v in checkpoint["replay"].items()}))
        restore = outflank.VectorEnv.from_json
        self.envs = [restore(env, **OUTPUTS) for env in checkpoint["envs"]]
        self.log = checkpoint["log"]

    def checkpoint(self) -> dict[str, Any]:
        assert self.replay.samples is not None
        return {
            "config": asdict(self.config),
            "network": self.network.state_dict(),
            "average": self.average.state_dict(),
            "optimizer": self.optimizer.state_dict(),
            "replay": {k: torch.from_numpy(v) for k, v in self.replay.samples._asdict().items()},
            "envs": [env.to_json() for env in self.envs],
            "log": self.log,
        }

    def iterate(self, workers: Workers) -> dict[str, Any]:
        """One iteration. Returns its entry for the log."""
        config, iteration = self.config, len(self.log)
        rng = np.random.default_rng([config.seed, iteration])
        weights = {name: value.cpu() for name, value in self.network.state_dict().items()}
        rollouts = workers([Job(weights, env, int(rng.integers(2**62))) for env in self.envs])
        self.envs = [rollout.env for rollout in rollouts]
        for rollout in rollouts:
            self.replay.add(rollout.samples)

        positions = sum(len(rollout.samples.value) for rollout in rollouts)
        steps = max(1, round(positions * config.replay / config.batch))
        learned = [self.learn(self.replay.draw(config.batch, rng)) for _ in range(steps)]
        policy_loss, value_loss, seconds = np.mean(learned, axis=0).tolist()
        for mean, latest in zip(self.average.parameters(), self.network.parameters(), strict=True):
            mean.data.lerp_(latest.data, max(0.05, 4 / (iteration + 4)))
        due = iteration % config.evaluate_every == config.evaluate_every - 1
        return {
            "iteration": iteration + 1,
            "endings": dict(Counter(end for rollout in rollouts for end in rollout.endings)),
            "policy_loss": policy_loss,
            "value_loss": value_loss,
            "selfplay_seconds": sum(rollout.seconds for rollout in rollouts),
            "selfplay_network_seconds": sum(rollout.network_seconds for rollout in rollouts),
            "gradient_seconds": seconds * steps,
            "scores": self.measure(iteration) if due else {},
        }

    def learn(self, samples: Samples) -> tuple[float, float, float]:
        """One gradient step. Returns the two losses and the seconds that it took."""
        start = time.perf_counter()
        observation, legal, policy, value = (torch.from_numpy(a).to(DEVICE) for a in samples)
        logits, predicted = self.network(observation, legal)
        policy_loss = -(policy * logits.log_softmax(1)).sum(1).mean()
        value_loss = (predicted - value).square().mean()
        self.optimizer.zero_grad()
        (policy_loss + 2 * value_loss).backward()
        torch.nn.utils.clip_grad_norm_(self.network.parameters(), 2.0)
        self.optimizer.step()
        return policy_loss.item(), value_loss.item(), time.perf_counter() - start

    def measure(self, seed: int) -> dict[str, list[int]]:
        """Wins, draws and losses against each opponent."""
        config, rules, games = self.config, self.config.rules, self.config.evaluation_games
        player = network_player(self.average, rules, games, config.simulations)
        return {
            spec: list(play_match(rules, [player, agent_player(spec, seed)], games, seed))
            for spec in config.opponents.split()
        }
