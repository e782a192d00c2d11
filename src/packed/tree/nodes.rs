//! The nodes and edges of one search tree.

use core::ops::Range;

/// No edge leads to the root, so its index also stands for "no child".
pub(super) const ROOT: usize = 0;

/// Values are for the side to act in the node's position. Any bytes are a node, and an [`Edge`].
#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct Node {
    /// The sum of the values that were backed up through here, `estimate` included.
    total: f64,
    /// `total / visits`, which is read far more often than it changes.
    pub(super) mean: f32,
    /// The network's value, or the result of a finished game.
    pub(super) estimate: f32,
    /// 0 until its estimate has been backed up.
    pub(super) visits: u32,
    /// The walks of this round that came through here and have no value yet.
    pub(super) waiting: u32,
    pub(super) parent: u32,
    first_edge: u32,
    /// Few edges have a child, so the children are a list, in the order of their edges.
    first_child: u32,
    next_sibling: u32,
    /// 0 for a finished game, and until the node has its position.
    edge_count: u16,
    /// Which of its parent's edges leads here.
    pub(super) edge: u16,
    player: u8,
}

impl Node {
    #[inline(always)]
    pub fn edges(&self) -> Range<usize> {
        self.first_edge as usize..self.first_edge as usize + usize::from(self.edge_count)
    }
}

#[derive(Clone, Copy, Default)]
#[repr(C)]
pub(crate) struct Edge {
    /// The network's logit, less the node's highest.
    pub(super) logit: f32,
    pub(super) prior: f32,
}

/// What has come of an edge.
#[derive(Clone, Copy, Default)]
pub(super) struct Statistics {
    pub visits: u32,
    pub waiting: u32,
    /// The mean, for the player who takes the edge, if it has visits.
    pub value: f32,
}

/// A parent always comes before its children, and a node's edges stand side by side.
pub(crate) struct Nodes<'a> {
    /// How many nodes and edges are in use.
    pub used: &'a mut [u32; 2],
    pub nodes: &'a mut [Node],
    /// Each node's position, in `stride` words.
    pub words: &'a mut [u64],
    pub stride: usize,
    pub edges: &'a mut [Edge],
    /// Each edge's action.
    pub ids: &'a mut [u16],
}

impl Nodes<'_> {
    pub(super) fn len(&self) -> usize {
        self.used[0] as usize
    }

    #[inline(always)]
    pub(super) fn position(&self, index: usize) -> &[u64] {
        &self.words[index * self.stride..][..self.stride]
    }

    #[inline(always)]
    pub(super) fn set_position(&mut self, index: usize, words: impl Iterator<Item = u64>) {
        let place = &mut self.words[index * self.stride..][..self.stride];
        place.iter_mut().zip(words).for_each(|(to, from)| *to = from);
    }

    /// Adds a node that has neither a position nor edges yet, and returns its index.
    pub(super) fn add(&mut self, parent: usize, edge: usize) -> usize {
        let index = self.len();
        self.nodes[index] = Node { parent: parent as u32, edge: edge as u16, ..Node::default() };
        self.used[0] += 1;
        self.link(index);
        index
    }

    /// Puts a node among its parent's children.
    fn link(&mut self, index: usize) {
        let Node { parent, edge, .. } = self.nodes[index];
        if index == ROOT {
            return;
        }
        let before = self.children(parent as usize).take_while(|(_, it)| it.edge < edge).last();
        let link = match before.map(|(sibling, _)| sibling) {
            Some(sibling) => &mut self.nodes[sibling].next_sibling,
            None => &mut self.nodes[parent as usize].first_child,
        };
        self.nodes[index].next_sibling = core::mem::replace(link, index as u32);
    }

    #[inline(always)]
    fn children(&self, index: usize) -> impl Iterator<Item = (usize, &Node)> + Clone {
        let at = |index: u32| {
            (index as usize != ROOT).then(|| (index as usize, &self.nodes[index as usize]))
        };
        core::iter::successors(
            at(self.nodes[index].first_child),
            move |(_, it)| at(it.next_sibling),
        )
    }

    /// The node to which one of a node's edges leads, if there is one yet.
    #[inline(always)]
    pub(super) fn child(&self, index: usize, edge: usize) -> Option<usize> {
        self.children(index).find(|(_, it)| usize::from(it.edge) == edge).map(|(child, _)| child)
    }

    /// Gives a node its player and its edges. Nodes get them in their order.
    #[inline(always)]
    pub(super) fn branch(
        &mut self,
        index: usize,
        player: u8,
        ids: impl ExactSizeIterator<Item = u16>,
    ) {
        let node = &mut self.nodes[index];
        (node.player, node.first_edge, node.edge_count) = (player, self.used[1], ids.len() as u16);
        self.used[1] += ids.len() as u32;
        self.ids[node.edges()].iter_mut().zip(ids).for_each(|(to, id)| *to = id);
    }

    /// Calls `visit` for a node and for each one above it.
    #[inline(always)]
    pub(super) fn climb(&mut self, mut index: usize, mut visit: impl FnMut(&mut Node)) {
        loop {
            let node = &mut self.nodes[index];
            visit(node);
            if index == ROOT {
                return;
            }
            index = node.parent as usize;
        }
    }

    /// Counts a visit to a node that ended in its estimate, all the way up to the root.
    pub(super) fn back_up(&mut self, index: usize) {
        let Node { player, estimate, .. } = self.nodes[index];
        self.climb(index, |node| {
            node.total += f64::from(if node.player == player { estimate } else { -estimate });
            node.visits = node.visits.saturating_add(1);
            node.mean = (node.total / f64::from(node.visits)) as f32;
        });
    }

    /// The edges of a node that have a child, ascending.
    #[inline(always)]
    pub(super) fn tried(&self, index: usize) -> impl Iterator<Item = (usize, Statistics)> + Clone {
        let player = self.nodes[index].player;
        self.children(index).map(move |(_, child @ &Node { visits, waiting, edge, .. })| {
            let value =
                f32::from_bits(child.mean.to_bits() ^ u32::from(child.player != player) << 31);
            (edge.into(), Statistics { visits, waiting, value })
        })
    }

    /// All the edges of a node.
    #[inline(always)]
    pub(super) fn statistics(&self, index: usize) -> impl Iterator<Item = Statistics> + Clone {
        let mut tried = self.tried(index).peekable();
        (0..self.nodes[index].edges().len()).map(move |edge| {
            tried.next_if(|next| next.0 == edge).map_or_else(Statistics::default, |next| next.1)
        })
    }

    /// Makes the best known node with this position the root, and keeps the `limit` oldest nodes
    /// from there down. Tells whether there is such a node.
    #[inline(always)]
    pub(super) fn replant(
        &mut self,
        position: impl Iterator<Item = u64> + Clone,
        limit: usize,
    ) -> bool {
        let known = |&index: &usize| {
            let mut pairs = self.position(index).iter().zip(position.clone());
            self.nodes[index].visits > 0 && pairs.all(|(&ours, word)| ours == word)
        };
        let root = (0..self.len()).filter(known).max_by_key(|&index| self.nodes[index].visits);
        root.map(|root| self.keep_below(root, limit)).is_some()
    }

    fn keep_below(&mut self, root: usize, limit: usize) {
        // Until a node has moved, `waiting` is 0 if it is dropped, and else one more than its new index.
        let (len, mut kept) = (self.len(), 0);
        for index in root..len {
            let Node { parent, visits, .. } = self.nodes[index];
            let above =
                if parent as usize >= root { self.nodes[parent as usize].waiting } else { 0 };
            let above = if index == root { 1 } else { above };
            let stays = above > 0 && visits > 0 && (kept as usize) < limit;
            kept += u32::from(stays);
            let node = &mut self.nodes[index];
            (node.waiting, node.parent) = if stays { (kept, above - 1) } else { (0, 0) };
        }
        // Everything moves toward the front, so no node is overwritten before its turn.
        *self.used = [0; 2];
        for index in root..len {
            let (node, to, first_edge) = (self.nodes[index], self.len(), self.used[1]);
            if node.waiting == 0 {
                continue;
            }
            self.edges.copy_within(node.edges(), first_edge as usize);
            self.ids.copy_within(node.edges(), first_edge as usize);
            for word in 0..self.stride {
                self.words[to * self.stride + word] = self.words[index * self.stride + word];
            }
            self.nodes[to] =
                Node { first_edge, waiting: 0, first_child: 0, next_sibling: 0, ..node };
            self.link(to);
            *self.used = [to as u32 + 1, first_edge + u32::from(node.edge_count)];
        }
    }
}
