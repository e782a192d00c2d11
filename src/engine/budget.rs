//! When a search has to end.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};
use std::time::{Duration, Instant};

/// Bounds on one search. It ends at the first that it meets.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
#[non_exhaustive]
pub struct Limits {
    /// The positions to look at; for `mcts`, the simulations.
    pub nodes: Option<u64>,
    /// The depth in actions. It bounds `alphabeta` alone.
    pub depth: Option<u32>,
    /// The time.
    pub time: Option<Duration>,
}

/// Counts a search's nodes against its limits.
pub(super) struct Budget<'a> {
    pub nodes: u64,
    /// Whether the caller ended the search.
    pub stopped: bool,
    max_nodes: u64,
    deadline: Option<Instant>,
    /// The nodes between two looks at the clock and at `stop`.
    patience: u64,
    next_look: u64,
    stop: &'a mut dyn FnMut() -> bool,
}

impl<'a> Budget<'a> {
    pub fn new(limits: Limits, patience: u64, stop: &'a mut dyn FnMut() -> bool) -> Self {
        let deadline = limits.time.and_then(|time| Instant::now().checked_add(time));
        let max_nodes = limits.nodes.unwrap_or(u64::MAX);
        Self { nodes: 0, stopped: false, max_nodes, deadline, patience, next_look: 0, stop }
    }

    /// Counts one more node, unless the search has to end.
    #[inline(always)]
    pub fn spend(&mut self) -> Option<()> {
        if self.nodes >= self.next_look {
            self.look()?;
        }
        self.nodes += 1;
        Some(())
    }

    #[cold]
    fn look(&mut self) -> Option<()> {
        self.stopped = (self.stop)();
        let late = self.deadline.is_some_and(|deadline| Instant::now() >= deadline);
        let going = !self.stopped && !late && self.nodes < self.max_nodes;
        going.then(|| self.next_look = self.max_nodes.min(self.nodes + self.patience))
    }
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
