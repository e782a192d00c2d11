//! A choice in the making, which goes on a slice at a time.

use std::time::{Duration, Instant};

use super::alphabeta::{AlphaBeta, Entry};
use super::mcts::Mcts;
use super::{Choice, Limits, Line};
use crate::games::Evaluation;

pub(super) enum Method<G: Evaluation> {
    Done(Choice),
    Mcts(Box<Mcts<G>>),
    AlphaBeta(AlphaBeta<'static, G>),
}

pub(crate) struct Thinking<G: Evaluation> {
    method: Method<G>,
    max_nodes: u64,
    time: Option<Duration>,
    /// The time inside [`Thinking::think`], which alone counts.
    spent: Duration,
}

impl<G: Evaluation> Thinking<G> {
    pub(super) fn new(method: Method<G>, limits: Limits) -> Self {
        Self {
            method,
            max_nodes: limits.nodes.unwrap_or(u64::MAX),
            time: limits.time,
            spent: Duration::ZERO,
        }
    }

    fn nodes(&self) -> u64 {
        match &self.method {
            Method::Done(choice) => choice.nodes,
            Method::Mcts(tree) => tree.simulations(),
            Method::AlphaBeta(search) => search.nodes(),
        }
    }

    pub fn is_done(&self) -> bool {
        let finished = match &self.method {
            Method::Done(_) => true,
            Method::Mcts(tree) => tree.simulations() == u64::from(u32::MAX),
            Method::AlphaBeta(search) => search.is_done(),
        };
        let late = self.time.is_some_and(|time| self.spent >= time && self.nodes() > 0);
        finished || late || self.nodes() >= self.max_nodes
    }

    /// Thinks for so many more nodes, or until it is done. It asks `stop` about once a millisecond,
    /// and tells whether that said so.
    pub fn think(&mut self, nodes: u64, stop: &mut dyn FnMut() -> bool) -> bool {
        let until = self.nodes().saturating_add(nodes).min(self.max_nodes);
        let clock = self.time.map(|_| (Instant::now(), self.spent));
        while !self.is_done() && self.nodes() < until {
            let seen = self.nodes();
            match &mut self.method {
                Method::Done(_) => {}
                Method::Mcts(tree) => (seen..until).take(4).for_each(|_| tree.simulate()),
                Method::AlphaBeta(search) => search.run(until.min(seen + 512), self.max_nodes),
            }
            self.spent = clock.map_or(self.spent, |(began, before)| before + began.elapsed());
            if stop() {
                return true;
            }
        }
        false
    }

    /// The best action so far.
    pub fn choice(&self) -> Choice {
        match &self.method {
            Method::Done(choice) => *choice,
            Method::Mcts(tree) => tree.choice(),
            Method::AlphaBeta(search) => search.choice(),
        }
    }

    fn search(&self) -> Option<&AlphaBeta<'static, G>> {
        if let Method::AlphaBeta(search) = &self.method { Some(search) } else { None }
    }

    /// The line that the best action so far begins, if an alpha-beta search has one.
    pub fn line(&self) -> Option<Line> {
        let search = self.search()?;
        Some(search.line()?.0).filter(|line| line.actions[0] == search.choice().action)
    }

    /// If the turn goes on after the best action: where, and what the search there can start with.
    pub fn kept(&self) -> Option<(G::Position, Vec<Entry>)> {
        self.search()?.kept()
    }

    /// Searches for one line after another, each within the limits, and gives them best first.
    pub fn analyse(mut self, count: usize, stop: &mut dyn FnMut() -> bool) -> Vec<Line> {
        if let Method::AlphaBeta(search) = &mut self.method {
            search.be_thorough();
        }
        let mut lines = Vec::new();
        while lines.len() < count {
            let stopped = self.think(u64::MAX, stop);
            let Method::AlphaBeta(search) = &mut self.method else { break };
            let Some((line, key)) = search.line().filter(|_| !stopped || lines.is_empty()) else {
                break;
            };
            lines.push(line);
            if stopped {
                break;
            }
            search.exclude(key);
            self.spent = Duration::ZERO;
        }
        let nearness = |line: &Line| line.wins_in.map_or(0, |turns| -turns);
        lines.sort_by(|a, b| b.value.total_cmp(&a.value).then(nearness(b).cmp(&nearness(a))));
        lines
    }
}
