//! How a number of games ended, and how long they were.

use std::cmp::Reverse;

use serde::Serialize;

use crate::board::{Outcome, Player};

/// How a number of games ended, and how long they were.
#[derive(Clone, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Tally {
    /// Their number.
    pub games: u64,
    /// Those that White won.
    pub white_wins: u64,
    /// Those that Black won.
    pub black_wins: u64,
    /// How they ended, the commonest first.
    pub endings: Vec<Ending>,
    /// The turns of a game, from its first position.
    pub turns: Lengths,
    /// The actions of a game, from its first position.
    pub actions: Lengths,
}

/// The games that ended in one way.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Ending {
    /// `None` for games that were left unfinished.
    pub outcome: Option<Outcome>,
    /// How many.
    pub games: u64,
}

/// How long the games were.
#[derive(Clone, Copy, Debug, Default, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Lengths {
    /// All of them together.
    pub total: u64,
    /// The shortest.
    pub min: u64,
    /// The mean.
    pub mean: f64,
    /// The longest.
    pub max: u64,
}

impl Lengths {
    /// Adds the game that makes `games` in all.
    fn add(&mut self, length: u64, games: u64) {
        self.total += length;
        self.min = if games == 1 { length } else { self.min.min(length) };
        self.mean = self.total as f64 / games as f64;
        self.max = self.max.max(length);
    }
}

impl Tally {
    pub(crate) fn add(&mut self, outcome: Option<Outcome>, turns: u32, actions: usize) {
        let winner = outcome.and_then(|outcome| outcome.winner);
        self.games += 1;
        self.white_wins += u64::from(winner == Some(Player::White));
        self.black_wins += u64::from(winner == Some(Player::Black));
        match self.endings.iter_mut().find(|ending| ending.outcome == outcome) {
            Some(ending) => ending.games += 1,
            None => self.endings.push(Ending { outcome, games: 1 }),
        }
        self.endings.sort_by_key(|ending| (Reverse(ending.games), ending.outcome));
        self.turns.add(turns.into(), self.games);
        self.actions.add(actions as u64, self.games);
    }
}
