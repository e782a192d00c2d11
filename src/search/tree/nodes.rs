//! The nodes and edges of one search tree.

use std::ops::Range;

use crate::base::error::Result;
use crate::games::Game;

/// No edge leads to the root, so its index also stands for "no child yet".
pub(super) const ROOT: usize = 0;

/// Values are for the side to act in the node's position.
#[derive(Clone, Copy)]
pub(super) struct Node<P> {
    pub position: P,
    /// The sum of the values that were backed up through here, `estimate` included.
    pub total: f64,
    /// The network's value, or the result of a finished game.
    pub estimate: f32,
    /// 0 until the node has its estimate.
    pub visits: u32,
    pub parent: u32,
    first_edge: u32,
    /// 0 for a finished game.
    edge_count: u16,
}

impl<P> Node<P> {
    pub fn edges(&self) -> Range<usize> {
        self.first_edge as usize..self.first_edge as usize + usize::from(self.edge_count)
    }

    pub fn mean(&self) -> f32 {
        (self.total / f64::from(self.visits)) as f32
    }
}

#[derive(Clone, Copy, Default)]
pub(super) struct Edge {
    /// The network's logit, less the node's highest.
    pub logit: f32,
    pub prior: f32,
    pub child: u32,
}

/// An edge with its action.
pub(super) const EDGE_BYTES: usize = size_of::<Edge>() + size_of::<u16>();

/// A parent always comes before its children, and a node's edges stand side by side.
pub(super) struct Nodes<G: Game> {
    pub nodes: Vec<Node<G::Position>>,
    pub edges: Vec<Edge>,
    /// Each edge's action.
    pub ids: Vec<u16>,
}

impl<G: Game> Nodes<G> {
    pub const NODE_BYTES: usize = size_of::<Node<G::Position>>();

    pub fn new(nodes: usize) -> Self {
        Self { nodes: Vec::with_capacity(nodes), edges: Vec::new(), ids: Vec::new() }
    }

    /// The room to add so that `count` more edges fit: none, or enough to grow by a quarter too,
    /// up to `limit` edges in all.
    pub fn edges_wanted(&self, count: usize, limit: usize) -> usize {
        let len = self.edges.len();
        let fits = self.edges.capacity().min(self.ids.capacity()) >= (len + count).min(limit);
        if fits { 0 } else { (count + len / 4).min(limit - len) }
    }

    pub fn reserve_edges(&mut self, count: usize, limit: usize) -> Result<()> {
        let more = self.edges_wanted(count, limit);
        self.edges.try_reserve_exact(more)?;
        Ok(self.ids.try_reserve_exact(more)?)
    }

    pub fn clear(&mut self) {
        self.nodes.clear();
        self.edges.clear();
        self.ids.clear();
    }

    /// Adds a node that has no estimate yet, and returns its index.
    pub fn add(&mut self, parent: usize, position: G::Position, ids: &[u16]) -> usize {
        let (first_edge, edge_count) = (self.edges.len() as u32, ids.len() as u16);
        let parent = parent as u32;
        self.nodes.push(Node {
            position,
            total: 0.0,
            estimate: 0.0,
            visits: 0,
            parent,
            first_edge,
            edge_count,
        });
        self.ids.extend_from_slice(ids);
        self.edges.resize(self.ids.len(), Edge::default());
        self.nodes.len() - 1
    }

    /// Counts a visit to a node that ended in its estimate, all the way up to the root.
    pub fn back_up(&mut self, mut index: usize) {
        let Node { position, estimate, .. } = self.nodes[index];
        loop {
            let node = &mut self.nodes[index];
            let same_player = G::player(&node.position) == G::player(&position);
            node.total += f64::from(if same_player { estimate } else { -estimate });
            node.visits = node.visits.saturating_add(1);
            if index == ROOT {
                return;
            }
            index = node.parent as usize;
        }
    }

    /// For each of a node's edges, the visits and the mean value for the node's player.
    pub fn statistics(&self, index: usize) -> impl Iterator<Item = (&Edge, u32, f32)> + Clone {
        let node = &self.nodes[index];
        self.edges[node.edges()].iter().map(move |edge| match &self.nodes[edge.child as usize] {
            _ if edge.child as usize == ROOT => (edge, 0, 0.0),
            child if G::player(&child.position) == G::player(&node.position) => {
                (edge, child.visits, child.mean())
            }
            child => (edge, child.visits, -child.mean()),
        })
    }

    /// Makes the best known node with this position the root, and keeps the `limit` oldest nodes
    /// from there down. Tells whether there is such a node.
    pub fn replant(&mut self, position: &G::Position, limit: usize) -> bool {
        let known = |&index: &usize| {
            self.nodes[index].visits > 0 && self.nodes[index].position == *position
        };
        let Some(root) =
            (0..self.nodes.len()).filter(known).max_by_key(|&index| self.nodes[index].visits)
        else {
            return false;
        };
        // Everything moves toward the front, so it can be done in place.
        let (mut new_index, mut nodes, mut edges) = (vec![None; self.nodes.len()], 0, 0);
        for index in root..self.nodes.len() {
            let node = self.nodes[index];
            let parent =
                if index == root { Some(ROOT as u32) } else { new_index[node.parent as usize] };
            if let Some(parent) = parent.filter(|_| node.visits > 0 && nodes < limit) {
                self.edges.copy_within(node.edges(), edges);
                self.ids.copy_within(node.edges(), edges);
                self.nodes[nodes] = Node { parent, first_edge: edges as u32, ..node };
                new_index[index] = Some(nodes as u32);
                (nodes, edges) = (nodes + 1, edges + node.edges().len());
            }
        }
        self.nodes.truncate(nodes);
        self.edges.truncate(edges);
        self.ids.truncate(edges);
        for edge in &mut self.edges {
            edge.child = new_index[edge.child as usize].unwrap_or(ROOT as u32);
        }
        true
    }
}

/// The bytes that [`copy`] allocates, with the allocator's share.
pub(super) fn growth<T>(to: &Vec<T>, from: &Vec<T>) -> usize {
    if to.capacity() < from.len() { from.capacity() * size_of::<T>() + 32 } else { 0 }
}

/// Copies a list. If there is no room, it takes as much as the original has.
pub(super) fn copy<T: Copy>(to: &mut Vec<T>, from: &Vec<T>) {
    to.clear();
    if to.capacity() < from.len() {
        to.reserve_exact(from.capacity());
    }
    to.extend_from_slice(from);
}
