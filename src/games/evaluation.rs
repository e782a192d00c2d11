//! The [`Evaluation`] trait: what a search knows of a game beyond its rules.

#![cfg(not(target_os = "cuda"))]

use super::Game;
use super::network::{Features, Network};
use crate::board::Outcome;
use crate::board::cpu::Cpu;

/// The depth that a turn takes.
pub(crate) const TURN: i32 = 16;

/// The shape of a game's search. Depths are in parts of a [`TURN`].
#[derive(Clone, Copy)]
pub(crate) struct Tuning {
    /// What each iteration adds.
    pub step: i32,
    /// What a quiet action loses for each doubling of its place in the order.
    pub late_move_reduction: i32,
    /// What a quiet action loses besides, unless it is its turn's first.
    pub later_action_reduction: i32,
    /// What `end` loses.
    pub end: i32,
    /// How much more than the depth that is left a turn's first action may lose, and be tried.
    pub slack: i32,
    /// The same for any action, while all that were tried lose the game.
    pub losing_slack: i32,
    /// From this depth on, quiet actions are evaluated before they are put in order.
    pub glance: i32,
    /// The score that a turn is not expected to cost.
    pub margin: i32,
    /// The most that an action's record adds to its place in the order, as a score.
    pub history: i32,
    /// What an optional action has to gain, or else the player ends its turn.
    pub end_bonus: i32,
    /// The sixteenths of the drive that count against an opponent who only paces.
    pub drive_weight: i32,
    /// What a plan against one may cost, for each of its last turns in which it did.
    pub plan_bonus: i32,
}

/// What an action leaves, if its turn then ends.
pub(crate) enum Glimpse<P> {
    /// The start of a turn.
    Board(P),
    Over(Outcome),
    /// The opponent can win at once.
    Blunder,
}

pub(crate) trait Evaluation: Game {
    const TUNING: Tuning;
    #[cfg_attr(not(any(test, feature = "learn")), allow(dead_code))]
    const FEATURES: usize;

    /// The weights that `make weights` learns.
    fn network() -> &'static Network<'static>;

    /// Tells the features of the side to act and of the other, at the start of a turn.
    fn describe<C: Cpu, F: Features>(
        &self,
        cpu: C,
        position: &Self::Position,
        ours: &mut F,
        theirs: &mut F,
    );

    /// How good a running game looks to `greedy`, for the side to act; a foot soldier is 100. It is
    /// made by hand and stays as it is, as a yardstick.
    fn rule_of_thumb(&self, position: &Self::Position) -> i32;

    /// How far the side to act has got with its attack, as a score. See `engine::progress`.
    fn drive(&self, position: &Self::Position) -> i32;

    /// 0 for none.
    fn turn_limit(&self) -> u32;

    /// Whether a turn starts here.
    fn is_settled(position: &Self::Position) -> bool;

    /// Whether the side to act may lose unless it does something about it.
    fn is_pressed(position: &Self::Position) -> bool;

    /// The same board, for the other side to start a turn on.
    fn pass(&self, position: &Self::Position) -> Self::Position;

    /// A cheap look at a legal action, which may miss an ending.
    fn glimpse<C: Cpu>(
        &self,
        cpu: C,
        position: &Self::Position,
        action: Self::Action,
        scratch: &mut Self::Legal,
    ) -> Glimpse<Self::Position>;

    /// Visits the legal actions that a search follows past its horizon, each with roughly what it
    /// gains in hundredths of a foot soldier. A position that is not settled has at least one.
    fn forcing(
        &self,
        position: &Self::Position,
        legal: &Self::Legal,
        visit: impl FnMut(Self::Action, i32),
    );
}
