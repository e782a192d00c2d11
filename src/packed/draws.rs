//! Which random numbers and which starts a batch's games get. Seeded runs depend on all of this.

use crate::base::rng;

/// What random numbers are drawn for. Each call has streams of its own, one to a game.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Draw {
    Reset,
    Step,
    Sample,
    /// A reset of chosen games.
    Restart,
}

impl Draw {
    /// The seed of one call's random numbers, and the tick that follows the call. A *tick* counts
    /// the calls since the batch's seed was set.
    #[inline(always)]
    pub fn key(self, seed: u64, tick: u64) -> (u64, u64) {
        // Tick 0 belongs to the first deal, whether or not a reset repeats it.
        let tick = if self == Self::Reset { tick } else { tick.max(1) };
        (rng::hash([seed, tick, self as u64]), tick.wrapping_add(1))
    }
}

/// Which of so many `starts` game `index` gets next. `round` counts its starts since a reset.
#[inline(always)]
pub(crate) fn next_start(index: usize, games: usize, round: &mut u32, starts: usize) -> usize {
    let dealt = index as u64 + u64::from(*round) * games as u64;
    *round = round.wrapping_add(1);
    (dealt % starts as u64) as usize
}
