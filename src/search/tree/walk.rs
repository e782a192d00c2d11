//! One tree's search: down to a leaf, a pause for the network, and back up.

use super::nodes::{Nodes, ROOT, copy, growth};
use super::options::TreeOptions;
use super::results::ResultRows;
use super::selection::{Root, Selection, softmax};
use crate::base::rng::Rng;
use crate::board::cpu::with_cpu;
use crate::games::{Game, ID_BUFFER, IdBuffer};

pub(super) struct Tree<G: Game> {
    pub nodes: Nodes<G>,
    /// The node that waits for the network.
    leaf: Option<usize>,
    root: Root,
    simulations: u32,
    rng: Rng,
}

/// What the trees of one task share.
pub(super) struct Workbench<'a, G: Game> {
    game: &'a G,
    options: &'a TreeOptions,
    legal: G::Legal,
    buffer: IdBuffer,
    scores: Vec<f32>,
}

impl<'a, G: Game> Workbench<'a, G> {
    pub fn new(game: &'a G, options: &'a TreeOptions) -> Self {
        Self { game, options, legal: G::Legal::default(), buffer: ID_BUFFER, scores: Vec::new() }
    }

    fn selection<'b>(&'b mut self, tree: &'b Nodes<G>) -> Selection<'b, G> {
        Selection { tree, options: self.options, scores: &mut self.scores }
    }
}

/// The most nodes in a tree: those that are kept, and one for each simulation.
pub(super) fn capacity(options: &TreeOptions) -> usize {
    options.simulations as usize * if options.reuse { 2 } else { 1 } + 1
}

impl<G: Game> Tree<G> {
    /// A tree whose root has at most `edges`.
    pub fn new(options: &TreeOptions, edges: usize) -> Self {
        let (nodes, root) = (Nodes::new(capacity(options)), Root::new(edges));
        Self { nodes, leaf: None, root, simulations: 0, rng: Rng::new(0, 0) }
    }

    /// A tree without room, for a copy to go to.
    pub fn empty() -> Self {
        let (nodes, root) = (Nodes::new(0), Root::new(0));
        Self { nodes, leaf: None, root, simulations: 0, rng: Rng::new(0, 0) }
    }

    /// The most bytes that [`Tree::copy_from`] allocates.
    pub fn growth_to_copy(&self, source: &Self) -> usize {
        let (ours, theirs) = (&self.nodes, &source.nodes);
        growth(&ours.nodes, &theirs.nodes)
            + growth(&ours.edges, &theirs.edges)
            + growth(&ours.ids, &theirs.ids)
            + self.root.growth_to_copy(&source.root)
    }

    pub fn copy_from(&mut self, source: &Self) {
        let (ours, theirs) = (&mut self.nodes, &source.nodes);
        copy(&mut ours.nodes, &theirs.nodes);
        copy(&mut ours.edges, &theirs.edges);
        copy(&mut ours.ids, &theirs.ids);
        self.root.copy_from(&source.root);
        (self.leaf, self.simulations) = (source.leaf, source.simulations);
        self.rng = source.rng.clone();
    }

    /// What [`Tree::new`] takes, with the allocator's share: all but the edges.
    pub fn bytes(options: &TreeOptions, edges: usize) -> usize {
        size_of::<Self>() + capacity(options) * Nodes::<G>::NODE_BYTES + Root::bytes(edges) + 128
    }

    /// Starts a search from a position whose game is not over.
    pub fn begin(&mut self, bench: &mut Workbench<G>, position: &G::Position, rng: Rng) {
        (self.simulations, self.rng) = (0, rng);
        if bench.options.reuse
            && self.nodes.replant(position, bench.options.simulations as usize + 1)
        {
            bench.selection(&self.nodes).prepare(&mut self.root, &mut self.rng);
            return self.find_leaf(bench);
        }
        self.nodes.clear();
        self.leaf = Some(self.nodes.add(
            ROOT,
            *position,
            bench.game.legal_ids(position, &mut bench.buffer),
        ));
    }

    /// The position that waits for the network, and its legal actions.
    pub fn leaf(&self) -> Option<(&G::Position, &[u16])> {
        let node = &self.nodes.nodes[self.leaf?];
        Some((&node.position, &self.nodes.ids[node.edges()]))
    }

    /// Takes the network's answer for the leaf: `logit(k, id)` for its `k`th action, and a value.
    pub fn answer(
        &mut self,
        bench: &mut Workbench<G>,
        logit: impl Fn(usize, u16) -> f32,
        value: f32,
    ) {
        let Some(leaf) = self.leaf else { return };
        let range = self.nodes.nodes[leaf].edges();
        let (edges, scores) = (&mut self.nodes.edges[range.clone()], &mut bench.scores);
        scores.clear();
        scores.extend(self.nodes.ids[range].iter().enumerate().map(|(at, &id)| logit(at, id)));
        let highest = scores.iter().copied().fold(f32::NEG_INFINITY, f32::max);
        edges.iter_mut().zip(&*scores).for_each(|(edge, logit)| edge.logit = logit - highest);
        softmax(scores);
        edges.iter_mut().zip(&*scores).for_each(|(edge, &prior)| edge.prior = prior);
        self.nodes.nodes[leaf].estimate = value;
        self.nodes.back_up(leaf);
        if leaf == ROOT {
            bench.selection(&self.nodes).prepare(&mut self.root, &mut self.rng);
        }
        self.find_leaf(bench);
    }

    /// Simulates until the network is needed or the search is done. Finished games need none.
    fn find_leaf(&mut self, bench: &mut Workbench<G>) {
        self.leaf = None;
        while self.leaf.is_none() && self.simulations < bench.options.simulations {
            let mut selection = bench.selection(&self.nodes);
            let (mut parent, mut edge) =
                (ROOT, selection.at_root(&mut self.root, self.simulations));
            self.simulations += 1;
            let mut child = self.nodes.edges[edge].child as usize;
            while child != ROOT && !self.nodes.nodes[child].edges().is_empty() {
                (parent, edge) =
                    (child, self.nodes.nodes[child].edges().start + selection.below_root(child));
                child = self.nodes.edges[edge].child as usize;
            }
            if child == ROOT {
                child = self.grow(bench, parent, edge);
            }
            if self.nodes.nodes[child].edges().is_empty() {
                self.nodes.back_up(child);
            } else {
                self.leaf = Some(child);
            }
        }
    }

    /// Plays an edge's action, and adds the node that it leads to.
    fn grow(&mut self, bench: &mut Workbench<G>, parent: usize, edge: usize) -> usize {
        let Workbench { game, legal, buffer, .. } = bench;
        let (mut position, action) =
            (self.nodes.nodes[parent].position, game.decode(self.nodes.ids[edge]));
        let (outcome, count) = with_cpu!(|cpu| {
            let outcome = game.play(cpu, &mut position, action, legal);
            (outcome, game.list(cpu, &position, legal, buffer).len())
        });
        let child = self.nodes.add(parent, position, &buffer[..count]);
        self.nodes.edges[edge].child = child as u32;
        if let Some(outcome) = outcome {
            self.nodes.nodes[child].estimate = outcome.rewards()[G::player(&position) as usize];
        }
        child
    }

    /// Fills one row of the results of a finished search.
    pub fn report(&self, bench: &mut Workbench<G>, row: ResultRows<'_>) {
        let choice = bench.selection(&self.nodes).verdict(&self.root);
        let root = &self.nodes.nodes[ROOT];
        let visits = self.nodes.statistics(ROOT).map(|(_, visits, _)| visits);
        row.write(&self.nodes.ids[root.edges()], choice, root.mean(), &bench.scores, visits);
    }
}
