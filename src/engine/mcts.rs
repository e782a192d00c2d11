//! Monte Carlo tree search without a network: UCT, with one random playout a simulation.

use super::Choice;
use super::playout;
use crate::base::rng::Rng;
use crate::board::cpu::with_cpu;
use crate::board::{Outcome, Player};
use crate::games::{Game, ID_BUFFER};

/// UCB1's constant, for rewards from -1 to 1.
const EXPLORATION: f32 = std::f32::consts::SQRT_2;
/// The tree stops growing here, at about 100 MB; the simulations go on.
const MAX_NODES: usize = 1 << 22;
/// A playout that is longer counts as a draw. The default turn limits end one sooner.
const MAX_PLAYOUT: u64 = 4000;
/// How many playouts' worth of doubt the value that is reported starts with.
const DOUBT: f32 = 16.0;

/// An action, and what came of it. A node's children stand side by side, in random order.
#[derive(Clone, Copy, Default)]
struct Node {
    /// The sum of the rewards of the player who took the action.
    total: i64,
    visits: u32,
    first_child: u32,
    children: u16,
    action: u16,
    /// Whether the action wins on the spot.
    wins: bool,
}

impl Node {
    fn children(&self) -> std::ops::Range<usize> {
        self.first_child as usize..self.first_child as usize + usize::from(self.children)
    }

    fn mean(&self) -> f32 {
        self.total as f32 / self.visits.max(1) as f32
    }
}

pub(super) struct Mcts<G: Game> {
    game: G,
    root: G::Position,
    rng: Rng,
    tree: Vec<Node>,
    path: Vec<(usize, Player)>,
    depth: u32,
}

impl<G: Game> Mcts<G> {
    pub fn new(game: G, root: G::Position, mut rng: Rng) -> Self {
        let mut tree = vec![Node::default()];
        expand(&game, &mut tree, 0, &root, &mut rng);
        Self { game, root, rng, tree, path: Vec::new(), depth: 0 }
    }

    pub fn simulations(&self) -> u64 {
        self.tree[0].visits.into()
    }

    pub fn simulate(&mut self) {
        let Self { game, root, rng, tree, path, depth } = self;
        let outcome = simulate(game, tree, *root, path, rng);
        tree[0].visits = tree[0].visits.saturating_add(1);
        for &(index, player) in &*path {
            tree[index].visits = tree[index].visits.saturating_add(1);
            tree[index].total += outcome.map_or(0, |end| end.rewards()[player as usize] as i64);
        }
        *depth = (*depth).max(path.len() as u32);
    }

    pub fn choice(&self) -> Choice {
        let (root, children) = (&self.tree[0], self.tree[self.tree[0].children()].iter());
        let all: i64 = children.clone().map(|node| node.total).sum();
        let best = children.max_by_key(|node| (node.wins, node.visits, node.total)).unwrap_or(root);
        // An action may be the best only for having won its one playout. So its mean is drawn toward
        // that of all the playouts, and that toward a draw.
        let usual = all as f32 / (root.visits as f32 + DOUBT);
        let mean = (best.total as f32 + DOUBT * usual) / (best.visits as f32 + DOUBT);
        let value = if best.wins { 1.0 } else { mean.clamp(-0.999, 0.999) };
        Choice {
            action: best.action,
            value,
            nodes: self.simulations(),
            depth: self.depth,
            stopped: false,
        }
    }
}

/// Walks down to an action not tried before, and plays on at random. `path` gets each node on the
/// way, with the player who chose it.
fn simulate<G: Game>(
    game: &G,
    tree: &mut Vec<Node>,
    mut position: G::Position,
    path: &mut Vec<(usize, Player)>,
    rng: &mut Rng,
) -> Option<Outcome> {
    let (mut index, mut legal) = (0, G::Legal::default());
    path.clear();
    while tree[index].children > 0 {
        index = select(tree, &tree[index]);
        let (player, action) = (G::player(&position), game.decode(tree[index].action));
        path.push((index, player));
        if let Some(outcome) = with_cpu!(|cpu| game.play(cpu, &mut position, action, &mut legal)) {
            tree[index].wins = outcome.winner == Some(player);
            return Some(outcome);
        }
        if tree[index].visits > 0 && tree[index].children == 0 && tree.len() < MAX_NODES {
            expand(game, tree, index, &position, rng);
        }
    }
    playout(game, &mut position, rng, MAX_PLAYOUT, |_| {}).outcome
}

fn expand<G: Game>(
    game: &G,
    tree: &mut Vec<Node>,
    index: usize,
    position: &G::Position,
    rng: &mut Rng,
) {
    let (mut buffer, first) = (ID_BUFFER, tree.len());
    let ids = game.legal_ids(position, &mut buffer);
    if index == 0 || tree.try_reserve(ids.len()).is_ok() {
        tree.extend(ids.iter().map(|&action| Node { action, ..Node::default() }));
        rng.shuffle(&mut tree[first..]);
        (tree[index].first_child, tree[index].children) = (first as u32, ids.len() as u16);
    }
}

fn select(tree: &[Node], parent: &Node) -> usize {
    let log_visits = libm::logf(parent.visits.max(1) as f32);
    let (mut best, mut highest) = (0, f32::NEG_INFINITY);
    for index in parent.children() {
        let child = &tree[index];
        if child.visits == 0 || child.wins {
            return index;
        }
        let bound = child.mean() + EXPLORATION * (log_visits / child.visits as f32).sqrt();
        if bound > highest {
            (best, highest) = (index, bound);
        }
    }
    best
}
