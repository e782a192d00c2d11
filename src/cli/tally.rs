//! How a number of games ended, and how long they were.

use std::collections::BTreeMap;
use std::fmt;

use serde::{Serialize, Serializer};
use serde_json::json;

use super::output::grouped;
use crate::record::outcome_text;
use crate::{Outcome, Player};

#[derive(Default)]
pub(super) struct Tally {
    pub games: u64,
    pub actions: Lengths,
    turns: Lengths,
    endings: BTreeMap<Option<Outcome>, u64>,
}

#[derive(Default)]
pub(super) struct Lengths {
    pub total: u64,
    range: Option<(u64, u64)>,
}

impl Lengths {
    fn add(&mut self, length: u64) {
        let (min, max) = self.range.unwrap_or((length, length));
        self.range = Some((min.min(length), max.max(length)));
        self.total += length;
    }

    /// The least, the mean and the greatest.
    fn summary(&self, games: u64) -> (u64, f64, u64) {
        let (min, max) = self.range.unwrap_or_default();
        (min, self.total as f64 / games.max(1) as f64, max)
    }
}

impl Tally {
    pub fn add(&mut self, outcome: Option<Outcome>, actions: u64, turns: u32) {
        self.games += 1;
        self.actions.add(actions);
        self.turns.add(turns.into());
        *self.endings.entry(outcome).or_default() += 1;
    }

    /// The commonest first.
    fn endings(&self) -> Vec<(Option<Outcome>, u64)> {
        let mut endings: Vec<_> = self.endings.clone().into_iter().collect();
        endings.sort_by_key(|&(_, games)| std::cmp::Reverse(games));
        endings
    }

    fn wins(&self, player: Player) -> u64 {
        let won = |outcome: &Option<Outcome>| outcome.is_some_and(|end| end.winner == Some(player));
        self.endings.iter().filter(|(outcome, _)| won(outcome)).map(|(_, games)| games).sum()
    }
}

impl Serialize for Tally {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let [actions, turns] = [&self.actions, &self.turns].map(|lengths| {
            let (min, mean, max) = lengths.summary(self.games);
            json!({"total": lengths.total, "min": min, "mean": mean, "max": max})
        });
        let endings = self.endings().into_iter();
        let endings = endings.map(|(outcome, games)| json!({"outcome": outcome, "games": games}));
        json!({
            "games": self.games,
            "wins": Player::BOTH.map(|player| self.wins(player)),
            "endings": endings.collect::<Vec<_>>(),
            "actions": actions,
            "turns": turns,
        })
        .serialize(serializer)
    }
}

impl fmt::Display for Tally {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        for (outcome, games) in self.endings() {
            let share = 100.0 * games as f64 / self.games as f64;
            writeln!(f, "  {:<32}{:>12} {share:>5.1}%", outcome_text(outcome), grouped(games))?;
        }
        for (name, lengths) in [("turns", &self.turns), ("actions", &self.actions)] {
            let (min, mean, max) = lengths.summary(self.games);
            writeln!(f, "{name} a game: {mean:.1} on average, from {min} to {max}")?;
        }
        Ok(())
    }
}
