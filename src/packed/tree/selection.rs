//! The formulas by which a tree chooses edges, and its verdict at the end.

use super::nodes::{Edge, ROOT, Statistics};
use super::options::Algorithm;
use super::softmax::{argmax, normalise, softmax};
use super::walk::Tree;

/// What one search knows of an edge of the root beyond the tree itself.
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct RootEdge {
    /// Gumbel noise, or a draw from the Dirichlet distribution.
    noise: f32,
    /// The visits in this search alone: a reused tree had some before.
    pub(super) visits: u32,
}

/// Sequential halving: how many visits the action that gets this simulation has had so far, and
/// whether the actions have just been halved.
fn scheduled_visits(considered: u32, simulations: u32, mut simulation: u32) -> (u32, bool) {
    if considered <= 1 {
        return (simulation, false);
    }
    let (phases, mut actions, mut visits) = (considered.next_power_of_two().ilog2(), considered, 0);
    let mut halved = false;
    loop {
        let rounds = (simulations / (phases * actions)).max(1);
        if simulation < rounds * actions {
            return (visits + simulation / actions, halved && simulation == 0);
        }
        (simulation, visits) = (simulation - rounds * actions, visits + rounds);
        (actions, halved) = ((actions / 2).max(2), actions > 2);
    }
}

impl Tree<'_> {
    fn width(&self, index: usize) -> usize {
        self.nodes.nodes[index].edges().len()
    }

    /// Draws the noise for a root that has its priors.
    pub(super) fn prepare_root(&mut self) {
        let (width, options, rng) = (self.width(ROOT), self.options, &mut self.head.rng);
        let (edges, noise) = (&self.nodes.edges[..width], &mut self.scores[..width]);
        let possible = |logit: f32| logit > f32::NEG_INFINITY;
        for (noise, edge) in noise.iter_mut().zip(edges) {
            *noise = match options.algorithm {
                Algorithm::Gumbel => options.gumbel_scale * rng.gumbel() as f32,
                Algorithm::Puct if possible(edge.logit) => {
                    rng.log_gamma(options.dirichlet_alpha.into()) as f32
                }
                Algorithm::Puct => f32::NEG_INFINITY,
            };
        }
        if options.algorithm == Algorithm::Puct {
            softmax(noise);
        }
        for (edge, &noise) in self.root.iter_mut().zip(&*noise) {
            *edge = RootEdge { noise, visits: 0 };
        }
        let possible = edges.iter().filter(|edge| possible(edge.logit)).count();
        self.head.considered = options.max_considered.min(possible as u32);
        self.head.draw = self.head.rng.unit();
    }

    /// The root's edge for the next simulation. There is none if that depends on leaves that wait.
    pub(super) fn at_root(&mut self) -> Option<usize> {
        if self.options.algorithm == Algorithm::Puct {
            return Some(self.puct(ROOT));
        }
        let head = &self.head;
        let (visits, halved) = scheduled_visits(head.considered, head.budget, head.simulations);
        if halved && head.leaves > 0 {
            return None;
        }
        let edge = self.best_with(visits);
        if self.head.leaves == 0 {
            // Only this round's leaves have no visits.
            return Some(edge);
        }
        let child = self.nodes.child(ROOT, edge);
        child.is_none_or(|child| self.nodes.nodes[child].visits > 0).then_some(edge)
    }

    /// The edge to follow from any other node.
    pub(super) fn below_root(&mut self, index: usize) -> usize {
        if self.options.algorithm == Algorithm::Puct {
            return self.puct(index);
        }
        // The edge whose share of the visits lags most behind the improved policy. A walk that waits
        // counts as a visit, and not as a loss, which would rescale every other Q-value.
        let node = self.nodes.nodes[index];
        let (width, edges) = (node.edges().len(), node.edges());
        if (node.visits, node.waiting) == (1, 0) {
            // Nothing has improved the policy yet.
            let priors = self.scores.iter_mut().zip(&self.nodes.edges[edges]);
            priors.for_each(|(score, edge)| *score = edge.prior);
            return argmax(&self.scores[..width]);
        }
        let total = self.improve_logits(index).0 + node.waiting as f32;
        softmax(&mut self.scores[..width]);
        for (edge, tried) in self.nodes.tried(index) {
            self.scores[edge] -= tried.visits.saturating_add(tried.waiting) as f32 / (1.0 + total);
        }
        self.best_possible(index)
    }

    /// The edge with the highest score, of those that the network has not ruled out.
    fn best_possible(&mut self, index: usize) -> usize {
        let edges = &self.nodes.edges[self.nodes.nodes[index].edges()];
        let scores = &mut self.scores[..edges.len()];
        for (score, edge) in scores.iter_mut().zip(edges) {
            *score = if edge.logit > f32::NEG_INFINITY { *score } else { f32::NEG_INFINITY };
        }
        argmax(scores)
    }

    /// Leaves the policy target in `scores`. Returns the root's edge to play, and what an edge without
    /// visits is taken to be worth.
    pub(super) fn verdict(&mut self) -> (usize, f32) {
        let width = self.width(ROOT);
        if self.options.algorithm == Algorithm::Gumbel {
            let most = self.root[..width].iter().map(|edge| edge.visits).max();
            let verdict = (self.best_with(most.unwrap_or(0)), self.improve_logits(ROOT).1);
            softmax(&mut self.scores[..width]);
            return verdict;
        }
        let (shares, mean) = (&mut self.scores[..width], self.nodes.nodes[ROOT].mean);
        for (share, tried) in shares.iter_mut().zip(self.nodes.statistics(ROOT)) {
            *share = tried.visits as f32;
        }
        normalise(shares);
        let (best, temperature) = (argmax(shares), f64::from(self.options.temperature));
        if temperature == 0.0 {
            return (best, mean);
        }
        let weight = |share: &f32| libm::pow(f64::from(share / shares[best]), 1.0 / temperature);
        let mut point = self.head.draw * shares.iter().map(weight).sum::<f64>();
        let reached = |share| {
            point -= weight(share);
            point < 0.0
        };
        (shares.iter().position(reached).unwrap_or(best), mean)
    }

    /// The root's best edge, noise included, of those that have had `visits` in this search.
    fn best_with(&mut self, visits: u32) -> usize {
        self.improve_logits(ROOT);
        let width = self.width(ROOT);
        let scores = &mut self.scores[..width];
        for (score, edge) in scores.iter_mut().zip(&*self.root) {
            let noisy = *score + edge.noise;
            *score = if edge.visits == visits { noisy } else { f32::NEG_INFINITY };
        }
        argmax(scores)
    }

    /// Fills `scores` with the logits plus the weighed, completed Q-values. Returns the visits, and
    /// the value that completes them.
    fn improve_logits(&mut self, index: usize) -> (f32, f32) {
        let edges = &self.nodes.edges[self.nodes.nodes[index].edges()];
        let visited = self.nodes.tried(index).filter(|(_, tried)| tried.visits > 0);
        let (mut total, mut most, mut mass, mut weighted) = (0.0, 0.0f32, 0.0, 0.0);
        let (mut low, mut high) = (f32::INFINITY, f32::NEG_INFINITY);
        // The children are walked once: each notes its value, and NaN marks the other edges.
        let scores = &mut self.scores[..edges.len()];
        scores.fill(f32::NAN);
        for (edge, Statistics { visits, value, .. }) in visited {
            scores[edge] = value;
            let prior = f64::from(edges[edge].prior.max(f32::MIN_POSITIVE));
            (total, most) = (total + visits as f32, most.max(visits as f32));
            (mass, weighted) = (mass + prior, weighted + prior * f64::from(value));
            (low, high) = (low.min(value), high.max(value));
        }
        // An edge without visits is taken to be worth a mix of the estimate and the others.
        let average = if mass > 0.0 { (weighted / mass) as f32 } else { 0.0 };
        let mixed = (self.nodes.nodes[index].estimate + total * average) / (total + 1.0);
        let (low, high) = (low.min(mixed), high.max(mixed));
        let weight = (self.options.c_visit + most) * self.options.c_scale / (high - low).max(1e-8);
        for (score, edge) in scores.iter_mut().zip(edges) {
            *score = edge.logit + weight * (if score.is_nan() { mixed } else { *score } - low);
        }
        (total, mixed)
    }

    /// An edge without visits is taken to be worth its node's mean, and a walk that waits to be lost.
    fn puct(&mut self, index: usize) -> usize {
        let (node, fraction) = (&self.nodes.nodes[index], self.options.dirichlet_fraction);
        let walks = node.visits.saturating_add(node.waiting);
        let (mean, weight) = (node.mean, self.options.c_puct * libm::sqrtf(walks as f32));
        let score = |edge: &Edge, root: &RootEdge, tried: Statistics| {
            let noise = if index == ROOT { fraction * (root.noise - edge.prior) } else { 0.0 };
            let (visits, waiting) = (tried.visits as f32, tried.waiting as f32);
            let value = match (tried.visits, tried.waiting) {
                (0, 0) => mean,
                (0, _) => -1.0,
                (_, 0) => tried.value,
                _ => (tried.value * visits - waiting) / (visits + waiting),
            };
            value + weight * (edge.prior + noise) / (1.0 + visits + waiting)
        };
        let edges = &self.nodes.edges[node.edges()];
        for ((to, edge), root) in self.scores.iter_mut().zip(edges).zip(&*self.root) {
            *to = score(edge, root, Statistics::default());
        }
        for (edge, tried) in self.nodes.tried(index) {
            self.scores[edge] = score(&edges[edge], &self.root[edge], tried);
        }
        self.best_possible(index)
    }
}
