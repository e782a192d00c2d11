//! Numbers and tallies as text.

use crate::record::outcome_text;
use crate::search::arena::{Ending, Lengths, Tally};

/// `1,234,567`
pub(super) fn grouped(number: u64) -> String {
    indicatif::HumanCount(number).to_string()
}

/// `1 game` or `2,000 games`
pub(super) fn counted(number: u64, noun: &str) -> String {
    format!("{} {noun}{}", grouped(number), if number == 1 { "" } else { "s" })
}

/// A line for each ending, and two on the games' lengths.
pub(super) fn tallied(tally: &Tally) -> String {
    let endings = tally.endings.iter().map(|&Ending { outcome, games }| {
        let share = 100.0 * games as f64 / tally.games as f64;
        format!("  {:<32}{:>12} {share:>5.1}%\n", outcome_text(outcome), grouped(games))
    });
    let lengths = [("turns", tally.turns), ("actions", tally.actions)].map(|(name, lengths)| {
        let Lengths { min, mean, max, .. } = lengths;
        format!("{name} a game: {mean:.1} on average, from {min} to {max}\n")
    });
    endings.chain(lengths).collect()
}
