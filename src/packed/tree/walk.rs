//! One tree's search: down to some leaves, a pause for the network, and back up.

use core::ops::Range;

use super::nodes::{Nodes, ROOT};
use super::options::TreeOptions;
use super::selection::RootEdge;
use super::softmax::{highest, softmax};
use crate::base::rng::Rng;
use crate::packed::refusal::Refusal;
use crate::packed::sampling;

/// For each leaf of a round, how many walks may end at one that is waiting already.
const COLLISIONS: u32 = 2;

/// How far a search has come. Any bytes are one.
#[derive(Clone, Default)]
#[repr(C)]
pub(crate) struct Head {
    pub(super) rng: Rng,
    /// PUCT: the uniform number by which the action is drawn.
    pub(super) draw: f64,
    /// The simulations that are done or under way, and those to do in all.
    pub(super) simulations: u32,
    pub(super) budget: u32,
    /// How many of the newest nodes are this round's leaves.
    pub(super) leaves: u32,
    /// The root's actions that the network has not ruled out, up to `max_considered`.
    pub(super) considered: u32,
}

/// It has room for [`TreeOptions::capacity`] nodes, and for the edges of the next round's leaves.
pub(crate) struct Tree<'a> {
    pub options: &'a TreeOptions,
    pub head: &'a mut Head,
    pub nodes: Nodes<'a>,
    /// Each of these two has room for the most edges of a node.
    pub root: &'a mut [RootEdge],
    pub scores: &'a mut [f32],
}

/// What a search has found of one action.
pub(crate) struct Finding {
    pub id: u16,
    pub policy: f32,
    pub visits: i32,
    pub q: f32,
}

/// Refuses an answer: each legal action's id and logit, and the value.
#[inline(always)]
pub(crate) fn check_answer(
    logits: impl Iterator<Item = (u16, f32)>,
    value: f32,
) -> Result<(), Refusal> {
    // A little slack, for a network that adds up its value in half precision.
    if !(-1.01..=1.01).contains(&value) {
        return Err(Refusal::Value(value));
    }
    sampling::best(logits).map(drop).map_err(Refusal::Logits)
}

impl Tree<'_> {
    pub fn clear(&mut self) {
        (*self.nodes.used, self.head.leaves) = ([0; 2], 0);
    }

    pub fn is_empty(&self) -> bool {
        self.nodes.len() == 0
    }

    /// Starts a search, and its first round, from a position whose game is not over.
    #[inline(always)]
    pub fn begin(&mut self, position: impl Iterator<Item = u64> + Clone, budget: u32, rng: Rng) {
        *self.head = Head { rng, budget, ..Head::default() };
        let limit = self.options.simulations as usize + 1;
        if self.options.reuse && self.nodes.replant(position.clone(), limit) {
            self.prepare_root();
            return self.find_leaves();
        }
        self.clear();
        self.nodes.add(ROOT, 0);
        self.nodes.set_position(ROOT, position);
        self.head.leaves = 1;
    }

    /// This round's leaves. There are none once the search is done.
    pub fn leaves(&self) -> Range<usize> {
        self.nodes.len() - self.head.leaves as usize..self.nodes.len()
    }

    /// A position, and the action that leads from it to the leaf, unless that is the root.
    pub fn origin(&self, leaf: usize) -> (&[u64], Option<u16>) {
        let node = &self.nodes.nodes[leaf];
        let edge = self.nodes.nodes[node.parent as usize].edges().start + usize::from(node.edge);
        (self.nodes.position(node.parent as usize), (leaf != ROOT).then(|| self.nodes.ids[edge]))
    }

    /// Gives a leaf its position. If that has no action, `result` stands in for an answer.
    #[inline(always)]
    pub fn attach(
        &mut self,
        leaf: usize,
        position: impl Iterator<Item = u64>,
        (player, result): (u8, f32),
        ids: impl ExactSizeIterator<Item = u16>,
    ) {
        self.nodes.set_position(leaf, position);
        self.nodes.branch(leaf, player, ids);
        self.nodes.nodes[leaf].estimate = result;
    }

    /// Takes a sound answer for a leaf: `logit(k, id)` for its `k`th action, and a value.
    #[inline(always)]
    pub fn answer(&mut self, leaf: usize, logit: impl Fn(usize, u16) -> f32, value: f32) {
        let range = self.nodes.nodes[leaf].edges();
        let (ids, scores) = (&self.nodes.ids[range.clone()], &mut self.scores[..range.len()]);
        for (at, (score, &id)) in scores.iter_mut().zip(ids).enumerate() {
            *score = logit(at, id);
        }
        let (edges, highest) = (&mut self.nodes.edges[range], highest(scores));
        edges.iter_mut().zip(&*scores).for_each(|(edge, score)| edge.logit = score - highest);
        softmax(scores);
        edges.iter_mut().zip(&*scores).for_each(|(edge, &prior)| edge.prior = prior);
        self.nodes.nodes[leaf].estimate = value;
    }

    /// Backs up the leaves, which have their answers, and starts the next round.
    pub fn next_round(&mut self) {
        for leaf in self.leaves() {
            self.nodes.back_up(leaf);
            if self.nodes.nodes[leaf].waiting > 0 {
                self.nodes.climb(leaf, |node| node.waiting = 0);
            }
            if leaf == ROOT {
                self.prepare_root();
            }
        }
        self.find_leaves();
    }

    /// Simulates until the round is full. A game that is known to be over needs no leaf.
    fn find_leaves(&mut self) {
        let (most, mut collisions) = (self.options.leaves_per_tree, 0);
        self.head.leaves = 0;
        while self.head.leaves < most
            && self.head.simulations < self.head.budget
            && collisions < COLLISIONS * most
        {
            let Some(first) = self.at_root() else { return };
            let (mut parent, mut edge) = (ROOT, first);
            let mut known = self.nodes.child(ROOT, edge);
            while let Some(child) = known.filter(|&it| !self.nodes.nodes[it].edges().is_empty()) {
                (parent, edge) = (child, self.below_root(child));
                known = self.nodes.child(parent, edge);
            }
            if known.is_some_and(|child| self.nodes.nodes[child].visits == 0) {
                // It is no simulation, but turns the next walks further away from here.
                collisions += 1;
            } else {
                self.root[first].visits += 1;
                self.head.simulations += 1;
            }
            let child = known.unwrap_or_else(|| {
                self.head.leaves += 1;
                self.nodes.add(parent, edge)
            });
            if self.nodes.nodes[child].visits > 0 {
                self.nodes.back_up(child);
            } else if most > 1 {
                self.nodes.climb(child, |node| node.waiting += 1);
            }
        }
    }

    /// Of a finished search: the action to play, the root's mean value, and each of its actions.
    #[inline(always)]
    pub fn report(&mut self) -> (u16, f32, impl Iterator<Item = Finding> + Clone) {
        let (choice, untried) = self.verdict();
        let edges = self.nodes.statistics(ROOT).zip(&*self.nodes.ids).zip(&*self.scores);
        let findings = edges.map(move |((tried, &id), &policy)| Finding {
            id,
            policy,
            visits: tried.visits.try_into().unwrap_or(i32::MAX),
            q: if tried.visits > 0 { tried.value } else { untried },
        });
        (self.nodes.ids[choice], self.nodes.nodes[ROOT].mean, findings)
    }
}
