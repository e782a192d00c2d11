//! A plan against an opponent who only paces.
//!
//! A search expects the best defence, and so sees no point in a threat that can be met. Against a pacer
//! it spends its first nodes on what would be best if the pacing went on. The search proper then
//! favours that action: the longer the pacing, the more it dares, but never a loss that it can see.

use super::order::Candidate;
use crate::games::Evaluation;

/// The most nodes that go into a plan.
const MAX_NODES: u64 = 32_768;

pub(super) struct Plan {
    habits: Vec<u16>,
    /// The nodes at which it is made.
    pub nodes: u64,
}

impl Plan {
    /// For a search of about so many nodes. There is none without habits.
    pub fn new(habits: &[u16], nodes: u64) -> Option<Self> {
        (!habits.is_empty())
            .then(|| Self { habits: habits.to_vec(), nodes: (nodes / 2).min(MAX_NODES) })
    }

    /// How much worse its first action may be than the best.
    pub fn plan_bonus<G: Evaluation>(&self) -> i32 {
        G::TUNING.plan_bonus * self.habits.len() as i32
    }

    /// Keeps the candidates that it looks at. The opponent keeps to its habits while it can, and the
    /// player leaves out idle actions and starts no clock.
    pub fn narrow<G: Evaluation>(
        &self,
        position: &G::Position,
        is_ours: bool,
        [end, free]: [Option<u16>; 2],
        candidates: &mut Vec<Candidate>,
    ) {
        let settled = G::is_settled(position);
        let expected = if settled { &self.habits[..] } else { end.as_slice() };
        let listed = |&id: &u16| candidates.iter().copied().find(|candidate| candidate.id() == id);
        match expected.iter().find_map(listed) {
            Some(only) if !is_ours || (!settled && G::TUNING.end_bonus > 0) => {
                *candidates = vec![only]
            }
            _ => candidates.retain(|candidate| Some(candidate.id()) != free),
        }
    }
}
