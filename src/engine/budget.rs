//! When a search has to end.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::Duration;

/// Bounds on one search. It ends at the first that it meets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The positions to look at; for `mcts`, the simulations.
    pub nodes: Option<u64>,
    /// The iterations of `alphabeta`. Each looks a turn further in Bayonet, and half of one in Manevar.
    pub depth: Option<u32>,
    /// The time.
    pub time: Option<Duration>,
}

/// Stops an [`Agent`](crate::search::Agent) from any thread.
#[derive(Clone, Debug, Default)]
pub struct Stopper(Arc<AtomicBool>);

impl Stopper {
    /// Makes the search under way answer at once, with the best action so far. If none is under
    /// way, the next one does: a request is not lost to a search that was slow to start.
    pub fn stop(&self) {
        self.0.store(true, Ordering::Relaxed);
    }

    pub(crate) fn is_set(&self) -> bool {
        self.0.load(Ordering::Relaxed)
    }

    /// Withdraws a request that no search has taken up.
    pub fn clear(&self) {
        self.0.store(false, Ordering::Relaxed);
    }
}
