//! A tree in the host's memory, whose room for edges grows as it is needed.

use std::ops::Range;

use crate::base::error::Result;
use crate::base::rng::Rng;
use crate::board::cpu::with_cpu;
use crate::games::{Game, ID_BUFFER, IdBuffer, Words};
use crate::packed::tree::{Edge, Head, Node, Nodes, RootEdge, Tree, TreeOptions};

use super::results::ResultRows;

/// An edge with its action.
pub(super) const EDGE_BYTES: usize = size_of::<Edge>() + size_of::<u16>();

pub(super) struct StoredTree<G: Game> {
    head: Head,
    used: [u32; 2],
    nodes: Vec<Node>,
    words: Vec<u64>,
    edges: Vec<Edge>,
    ids: Vec<u16>,
    root: Vec<RootEdge>,
    /// The nodes that wait for the network, each with its edges. A finished game is none of them.
    leaves: Vec<(usize, Range<usize>, G::Position)>,
}

/// What the trees of one task share.
pub(super) struct Scratch<'a, G: Game> {
    game: &'a G,
    options: &'a TreeOptions,
    legal: G::Legal,
    buffer: IdBuffer,
    scores: [f32; ID_BUFFER.len()],
}

impl<'a, G: Game> Scratch<'a, G> {
    pub fn new(game: &'a G, options: &'a TreeOptions) -> Self {
        Self {
            game,
            options,
            legal: G::Legal::default(),
            buffer: ID_BUFFER,
            scores: [0.0; ID_BUFFER.len()],
        }
    }
}

/// Borrows a tree, but for its list of leaves.
macro_rules! open {
    ($stored:ident, $scratch:ident) => {
        Tree {
            options: $scratch.options,
            head: &mut $stored.head,
            nodes: Nodes {
                used: &mut $stored.used,
                nodes: &mut $stored.nodes,
                words: &mut $stored.words,
                stride: G::WORDS,
                edges: &mut $stored.edges,
                ids: &mut $stored.ids,
            },
            root: &mut $stored.root,
            scores: &mut $scratch.scores,
        }
    };
}

impl<G: Game> StoredTree<G> {
    /// With room for so many nodes and leaves, and for a root of `width` edges.
    pub fn new(nodes: usize, leaves: usize, width: usize) -> Self {
        Self {
            head: Head::default(),
            used: [0; 2],
            nodes: vec![Node::default(); nodes],
            words: vec![0; nodes * G::WORDS],
            edges: Vec::new(),
            ids: Vec::new(),
            root: vec![RootEdge::default(); width],
            leaves: Vec::with_capacity(leaves),
        }
    }

    /// What [`StoredTree::new`] takes, with the allocator's share.
    pub fn bytes(nodes: usize, leaves: usize, width: usize) -> usize {
        size_of::<Self>()
            + nodes * (size_of::<Node>() + 8 * G::WORDS)
            + leaves * size_of::<(usize, Range<usize>, G::Position)>()
            + width * size_of::<RootEdge>()
            + 192
    }

    pub fn clear(&mut self) {
        self.used = [0; 2];
        self.leaves.clear();
    }

    /// The room to add so that `count` more edges fit: none, or enough to grow by a quarter too,
    /// up to `limit` edges in all.
    pub fn edges_wanted(&self, count: usize, limit: usize) -> usize {
        let (used, room) = (self.used[1] as usize, self.ids.len());
        if room >= (used + count).min(limit) {
            0
        } else {
            (used + count + used / 4).min(limit) - room
        }
    }

    pub fn reserve_edges(&mut self, count: usize, limit: usize) -> Result<()> {
        let more = self.edges_wanted(count, limit);
        self.edges.try_reserve_exact(more)?;
        self.ids.try_reserve_exact(more)?;
        self.edges.resize(self.ids.len() + more, Edge::default());
        self.ids.resize(self.edges.len(), 0);
        Ok(())
    }

    /// The most bytes that [`StoredTree::copy_from`] allocates.
    pub fn growth_to_copy(&self, source: &Self) -> usize {
        let [nodes, edges] = source.used.map(|used| used as usize);
        let fixed = Self::bytes(source.nodes.len(), source.leaves.capacity(), source.root.len());
        usize::from(self.nodes.len() < nodes) * fixed
            + usize::from(self.ids.len() < edges) * source.ids.len() * EDGE_BYTES
    }

    /// Copies what is in use. If there is no room, it takes as much as the original has.
    pub fn copy_from(&mut self, source: &Self) {
        fn copy<T: Copy>(to: &mut Vec<T>, from: &[T], used: usize) {
            match to.get_mut(..used) {
                Some(to) => to.copy_from_slice(&from[..used]),
                None => *to = from.to_vec(),
            }
        }
        let [nodes, edges] = source.used.map(|used| used as usize);
        copy(&mut self.nodes, &source.nodes, nodes);
        copy(&mut self.words, &source.words, nodes * G::WORDS);
        copy(&mut self.edges, &source.edges, edges);
        copy(&mut self.ids, &source.ids, edges);
        copy(
            &mut self.root,
            &source.root,
            source.nodes[..nodes].first().map_or(0, |root| root.edges().len()),
        );
        self.leaves.clone_from(&source.leaves);
        (self.head, self.used) = (source.head.clone(), source.used);
    }

    /// Starts a search from a position whose game is not over.
    pub fn begin(
        &mut self,
        scratch: &mut Scratch<G>,
        position: &G::Position,
        budget: u32,
        rng: Rng,
    ) {
        open!(self, scratch).begin(G::pack(position).into_iter(), budget, rng);
        self.expand(scratch);
    }

    pub fn pending(&self) -> usize {
        self.leaves.len()
    }

    /// The positions that wait for the network, each with its legal actions.
    pub fn leaves(&self) -> impl Iterator<Item = (&G::Position, &[u16])> + Clone {
        self.leaves.iter().map(|(_, edges, position)| (position, &self.ids[edges.clone()]))
    }

    /// Takes the network's answer for each leaf in turn: the logit of its `k`th action, and a value.
    pub fn answer<L: Fn(usize, u16) -> f32>(
        &mut self,
        scratch: &mut Scratch<G>,
        mut answers: impl Iterator<Item = (L, f32)>,
    ) {
        let mut tree = open!(self, scratch);
        with_cpu!(
            |_cpu| for ((leaf, ..), (logit, value)) in self.leaves.iter().zip(&mut answers) {
                tree.answer(*leaf, logit, value);
            }
        );
        tree.next_round();
        self.expand(scratch);
    }

    /// Plays the actions that lead to the round's leaves, and goes on if none needs the network.
    fn expand(&mut self, scratch: &mut Scratch<G>) {
        let (game, legal, buffer) = (scratch.game, &mut scratch.legal, &mut scratch.buffer);
        let mut tree = open!(self, scratch);
        self.leaves.clear();
        while !tree.leaves().is_empty() {
            for leaf in tree.leaves() {
                let ((from, id), mut words) = (tree.origin(leaf), Words::default());
                words[..G::WORDS].copy_from_slice(from);
                let mut position = game.unpack(&words);
                let (outcome, ids) = match id {
                    None => (None, game.legal_ids(&position, buffer).len()),
                    Some(id) => with_cpu!(|cpu| {
                        let outcome = game.play(cpu, &mut position, game.decode(id), legal);
                        (outcome, game.list(cpu, &position, legal, buffer).len())
                    }),
                };
                let player = G::player(&position);
                let result = outcome.map_or(0.0, |outcome| outcome.rewards()[player as usize]);
                let ids = buffer[..ids].iter().copied();
                tree.attach(leaf, G::pack(&position).into_iter(), (player as u8, result), ids);
                let edges = tree.nodes.nodes[leaf].edges();
                self.leaves.extend(outcome.is_none().then_some((leaf, edges, position)));
            }
            if !self.leaves.is_empty() {
                return;
            }
            tree.next_round();
        }
    }

    /// Fills one row of the results of a finished search.
    pub fn report(&mut self, scratch: &mut Scratch<G>, row: ResultRows<'_>) {
        let mut tree = open!(self, scratch);
        let (action, value, findings) = tree.report();
        row.write(action, value, findings);
    }
}
