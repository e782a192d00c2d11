"""Matches between a network and other players, under the run's own rules."""

import math
from collections.abc import Callable
from typing import NamedTuple

import outflank

from .network import Evaluator, Network

Player = Callable[[list[outflank.State]], list[int]]

# Both games of a pair open with the same random actions, so that no two pairs are alike.
OPENING = 4


class Score(NamedTuple):
    wins: int
    draws: int
    losses: int

    @property
    def share(self) -> float:
        return (self.wins + self.draws / 2) / sum(self)

    @property
    def interval(self) -> tuple[float, float]:
        """Wilson's 95% interval. Draws make it wider than it need be."""
        share, spread = self.share, 1.96**2 / sum(self)
        middle, half = share + spread / 2, math.sqrt(spread * (share * (1 - share) + spread / 4))
        return (middle - half) / (1 + spread), (middle + half) / (1 + spread)

    def __str__(self) -> str:
        low, high = self.interval
        games = f"{self.wins} won, {self.draws} drawn, {self.losses} lost"
        return f"{self.share:.1%} (95%: {low:.1%} to {high:.1%}; {games})"


def network_player(network: Network, rules: outflank.Rules, games: int, simulations: int) -> Player:
    search = outflank.TreeSearch(
        rules,
        games,
        simulations=simulations,
        gumbel_scale=0,
        reuse=False,
        seed=0,
        threads=1,
        legal_actions=True,
    )
    evaluator = Evaluator(network)
    return lambda states: search.run(states, evaluator, policy=False).actions.tolist()


def agent_player(spec: str, seed: int) -> Player:
    agent = outflank.Agent(spec, seed=seed)
    return lambda states: [agent.choose(state).action for state in states]


def play_match(rules: outflank.Rules, players: list[Player], games: int, seed: int) -> Score:
    """The first player's score. It is White in the even games."""
    states = [outflank.State(rules) for _ in range(games)]
    for index, state in enumerate(states):
        state.play_randomly(seed=seed * games + index // 2, max_actions=OPENING)
    while running := [(i % 2, state) for i, state in enumerate(states) if state.outcome is None]:
        for seat, player in enumerate(players):
            turn = [s for white, s in running if s.outcome is None and s.player == white ^ seat]
            for state, action in zip(turn, player(turn) if turn else [], strict=True):
                state.apply(action)
    winners = [state.outcome.winner for state in states if state.outcome]
    wins = sum(winner == index % 2 for index, winner in enumerate(winners))
    return Score(wins, winners.count(None), games - wins - winners.count(None))
