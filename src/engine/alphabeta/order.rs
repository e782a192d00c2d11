//! The order in which a position's actions are tried.

use crate::games::TURN;

/// An id that no action has: the side to act lets the other act in its place.
pub(super) const PASS: u16 = u16::MAX;

pub(super) const PASSING: i32 = i16::MAX as i32;
/// The action that was best before.
pub(super) const FIRST: i32 = PASSING - 1;
/// An action that gains nothing by force. Those that do lie around it, and quiet ones far below.
pub(super) const FORCING: i32 = 20_000;
const QUIET: i32 = 16_000;

/// An action with its priority, as one number by which actions are in order.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(super) struct Candidate(i32);

impl Candidate {
    #[inline(always)]
    pub fn new(priority: i32, id: u16) -> Self {
        Self(priority << 16 | i32::from(id))
    }

    #[inline(always)]
    pub fn id(self) -> u16 {
        self.0 as u16
    }

    #[inline(always)]
    pub fn priority(self) -> i32 {
        self.0 >> 16
    }

    #[inline(always)]
    pub fn is_quiet(self) -> bool {
        self.priority() <= QUIET
    }

    /// The best of some, and where it stands.
    #[inline(always)]
    pub fn best(all: &[Self]) -> Option<(usize, Self)> {
        let best = Self(all.iter().fold(i32::MIN, |best, next| best.max(next.0)));
        Some((all.iter().position(|&next| next == best)?, best))
    }
}

/// What is known of an action wherever it has been legal.
#[derive(Clone, Copy, Default)]
pub(super) struct Record {
    /// What it added to the evaluation when it was last looked at.
    gain: i16,
    /// How well it has done, within ±8,192.
    history: i16,
}

impl Record {
    /// `weight` is the most that its history counts for.
    #[inline(always)]
    pub fn priority(self, weight: i32) -> i32 {
        i32::from(self.gain) + ((i32::from(self.history) * weight) >> 13)
    }

    #[inline(always)]
    pub fn note_gain(&mut self, gain: i32) {
        self.gain = gain.clamp(-QUIET / 2, QUIET / 2) as i16;
    }

    /// The deeper the search, the more its result counts.
    #[inline(always)]
    pub fn note_result(&mut self, is_best: bool, depth: i32) {
        let change =
            if is_best { (8192 - self.history) / 32 } else { (-8192 - self.history) / 128 };
        self.history += change * (1 + depth / TURN).clamp(1, 8) as i16;
    }
}
