//! The [`Evaluation`] trait: what a search knows of a game beyond its rules.

#![cfg(not(target_os = "cuda"))]

use super::Game;

pub(crate) trait Evaluation: Game {
    /// How good a running game looks for the side to act, within ±20,000; a foot soldier is 100.
    fn evaluate(&self, position: &Self::Position) -> i32;
    /// Whether [`Evaluation::evaluate`] can be taken as it stands, with no turn left to finish.
    fn is_settled(position: &Self::Position) -> bool;
    /// Visits the legal actions that a search follows past its horizon, each with roughly what it
    /// gains. A position that is not settled has at least one.
    fn forcing(
        &self,
        position: &Self::Position,
        legal: &Self::Legal,
        visit: impl FnMut(Self::Action, i32),
    );
}
