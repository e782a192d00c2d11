//! The formulas by which a tree chooses edges, and its verdict at the end.

use super::nodes::{Nodes, ROOT, copy, growth};
use super::options::{Algorithm, TreeOptions};
use crate::base::rng::Rng;
use crate::games::Game;

/// What one search knows of the root's edges beyond the tree itself.
pub(super) struct Root {
    /// Gumbel noise, or a draw from the Dirichlet distribution.
    noise: Vec<f32>,
    /// The visits in this search alone: a reused tree had some before.
    visits: Vec<u32>,
    /// The actions that the network has not ruled out, up to `max_considered`.
    considered: u32,
    /// PUCT: the uniform number by which the action is drawn.
    draw: f64,
}

impl Root {
    pub fn new(edges: usize) -> Self {
        let (noise, visits) = (Vec::with_capacity(edges), Vec::with_capacity(edges));
        Self { noise, visits, considered: 0, draw: 0.0 }
    }

    pub fn bytes(edges: usize) -> usize {
        edges * (size_of::<f32>() + size_of::<u32>())
    }

    pub fn growth_to_copy(&self, source: &Self) -> usize {
        growth(&self.noise, &source.noise) + growth(&self.visits, &source.visits)
    }

    pub fn copy_from(&mut self, source: &Self) {
        copy(&mut self.noise, &source.noise);
        copy(&mut self.visits, &source.visits);
        (self.considered, self.draw) = (source.considered, source.draw);
    }
}

/// The index of the first of the highest scores.
fn argmax(scores: impl Iterator<Item = f32>) -> usize {
    let higher = |best: (usize, f32), next: (usize, f32)| if next.1 > best.1 { next } else { best };
    scores.enumerate().fold((0, f32::NEG_INFINITY), higher).0
}

pub(super) fn softmax(scores: &mut [f32]) {
    let highest = scores.iter().copied().fold(f32::NEG_INFINITY, f32::max);
    scores.iter_mut().for_each(|score| *score = libm::expf(*score - highest));
    normalise(scores);
}

fn normalise(weights: &mut [f32]) {
    let total: f32 = weights.iter().sum();
    weights.iter_mut().for_each(|weight| *weight /= total);
}

/// Sequential halving: how many visits the action that gets this simulation has had so far.
fn scheduled_visits(considered: u32, simulations: u32, mut simulation: u32) -> u32 {
    if considered <= 1 {
        return simulation;
    }
    let (phases, mut actions, mut visits) = (considered.next_power_of_two().ilog2(), considered, 0);
    loop {
        let rounds = (simulations / (phases * actions)).max(1);
        if simulation < rounds * actions {
            return visits + simulation / actions;
        }
        (simulation, visits) = (simulation - rounds * actions, visits + rounds);
        actions = (actions / 2).max(2);
    }
}

/// One tree, read under one set of options.
pub(super) struct Selection<'a, G: Game> {
    pub tree: &'a Nodes<G>,
    pub options: &'a TreeOptions,
    /// A value for each edge of one node.
    pub scores: &'a mut Vec<f32>,
}

impl<G: Game> Selection<'_, G> {
    /// Draws the noise for a root that has its priors.
    pub fn prepare(&mut self, root: &mut Root, rng: &mut Rng) {
        let (edges, options) = (&self.tree.edges[self.tree.nodes[ROOT].edges()], self.options);
        let possible = |logit: f32| logit > f32::NEG_INFINITY;
        root.noise.clear();
        root.noise.extend(edges.iter().map(|edge| match options.algorithm {
            Algorithm::Gumbel => options.gumbel_scale * rng.gumbel() as f32,
            Algorithm::Puct if possible(edge.logit) => {
                rng.log_gamma(options.dirichlet_alpha.into()) as f32
            }
            Algorithm::Puct => f32::NEG_INFINITY,
        }));
        if options.algorithm == Algorithm::Puct {
            softmax(&mut root.noise);
        }
        root.visits.clear();
        root.visits.resize(edges.len(), 0);
        root.considered = options
            .max_considered
            .min(edges.iter().filter(|edge| possible(edge.logit)).count() as u32);
        root.draw = rng.unit();
    }

    /// The root's edge for the simulation with this number.
    pub fn at_root(&mut self, root: &mut Root, simulation: u32) -> usize {
        let choice = match self.options.algorithm {
            Algorithm::Gumbel => self.best_with(
                root,
                scheduled_visits(root.considered, self.options.simulations, simulation),
            ),
            Algorithm::Puct => self.puct(ROOT, Some(&root.noise)),
        };
        root.visits[choice] += 1;
        choice
    }

    /// The edge to follow from any other node.
    pub fn below_root(&mut self, index: usize) -> usize {
        if self.options.algorithm == Algorithm::Puct {
            return self.puct(index, None);
        }
        // The edge whose share of the visits lags most behind the improved policy.
        let visits = self.improved_logits(index);
        softmax(self.scores);
        let edges = self.tree.statistics(index).zip(self.scores.iter());
        argmax(edges.map(|((_, count, _), share)| share - count as f32 / (1.0 + visits)))
    }

    /// Leaves the policy target in `scores`, and returns the root's edge to play.
    pub fn verdict(&mut self, root: &Root) -> usize {
        if self.options.algorithm == Algorithm::Gumbel {
            let choice = self.best_with(root, root.visits.iter().copied().max().unwrap_or(0));
            softmax(self.scores);
            return choice;
        }
        self.scores.clear();
        self.scores.extend(self.tree.statistics(ROOT).map(|(_, visits, _)| visits as f32));
        normalise(self.scores);
        let (best, temperature) =
            (argmax(self.scores.iter().copied()), f64::from(self.options.temperature));
        if temperature == 0.0 {
            return best;
        }
        let weight =
            |share: &f32| libm::pow(f64::from(share / self.scores[best]), 1.0 / temperature);
        let mut point = root.draw * self.scores.iter().map(weight).sum::<f64>();
        let reached = |share| {
            point -= weight(share);
            point < 0.0
        };
        self.scores.iter().position(reached).unwrap_or(best)
    }

    /// The root's best edge, noise included, of those that have had `visits` in this search.
    fn best_with(&mut self, root: &Root, visits: u32) -> usize {
        self.improved_logits(ROOT);
        let edges = self.scores.iter().zip(&root.noise).zip(&root.visits);
        argmax(edges.map(
            |((score, noise), &count)| {
                if count == visits { score + noise } else { f32::NEG_INFINITY }
            },
        ))
    }

    /// Fills `scores` with the logits plus the weighed, completed Q-values. Returns the visits.
    fn improved_logits(&mut self, index: usize) -> f32 {
        let statistics = self.tree.statistics(index);
        let (mut visits, mut most, mut mass, mut weighted) = (0.0, 0.0f32, 0.0, 0.0);
        let (mut low, mut high) = (f32::INFINITY, f32::NEG_INFINITY);
        for (edge, count, value) in statistics.clone().filter(|&(_, count, _)| count > 0) {
            let prior = f64::from(edge.prior.max(f32::MIN_POSITIVE));
            (visits, most) = (visits + count as f32, most.max(count as f32));
            (mass, weighted) = (mass + prior, weighted + prior * f64::from(value));
            (low, high) = (low.min(value), high.max(value));
        }
        // An edge without visits is taken to be worth a mix of the estimate and the others.
        let average = if mass > 0.0 { (weighted / mass) as f32 } else { 0.0 };
        let mixed = (self.tree.nodes[index].estimate + visits * average) / (visits + 1.0);
        let (low, high) = (low.min(mixed), high.max(mixed));
        let weight = (self.options.c_visit + most) * self.options.c_scale / (high - low).max(1e-8);
        self.scores.clear();
        self.scores.extend(statistics.map(|(edge, count, value)| {
            edge.logit + weight * (if count > 0 { value } else { mixed } - low)
        }));
        visits
    }

    /// An edge without visits is taken to be worth its node's mean.
    fn puct(&self, index: usize, noise: Option<&[f32]>) -> usize {
        let (node, fraction) = (&self.tree.nodes[index], self.options.dirichlet_fraction);
        let (mean, weight) = (node.mean(), self.options.c_puct * (node.visits as f32).sqrt());
        argmax(self.tree.statistics(index).enumerate().map(|(at, (edge, visits, value))| {
            let prior =
                noise.map_or(edge.prior, |noise| edge.prior + fraction * (noise[at] - edge.prior));
            let score =
                if visits > 0 { value } else { mean } + weight * prior / (1.0 + visits as f32);
            if edge.logit > f32::NEG_INFINITY { score } else { f32::NEG_INFINITY }
        }))
    }
}
