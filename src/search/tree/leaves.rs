//! Handing out the leaves, and taking the network's answers.

use super::storage::{Scratch, StoredTree};
use super::{Forest, Logits, SIMULATION_COST, TREES_PER_TASK, TreeSearch};
use crate::base::error::{Error, Result};
use crate::batch::Outputs;
use crate::games::{FullGame, Game as _, on_game};
use crate::packed::tree::check_answer;

fn pending<G: FullGame>(trees: &[StoredTree<G>]) -> usize {
    trees.iter().map(StoredTree::pending).sum()
}

/// Each run of trees, after the row of its first leaf.
fn with_first_rows<G: FullGame, T: AsRef<[StoredTree<G>]>>(
    runs: impl ExactSizeIterator<Item = T>,
) -> impl ExactSizeIterator<Item = (usize, T)> {
    let mut next = 0;
    runs.map(move |trees| {
        let first = next;
        next += pending(trees.as_ref());
        (first, trees)
    })
}

impl TreeSearch {
    /// The number of leaves that wait for the network: at most
    /// [`leaves_per_tree`](super::TreeOptions::leaves_per_tree) for each root, and 0 once the search
    /// is done.
    pub fn pending(&self) -> usize {
        on_game!(&self.forest, |forest| pending(&forest.trees[..self.active]))
    }

    /// The rows of the leaves and of the answer: [`TreeSearch::pending`], and any
    /// [padding](super::TreeOptions::pad) after those. A row of padding has the game's start, and no
    /// legal action.
    pub fn num_leaves(&self) -> usize {
        match self.pending() {
            1.. if self.options.pad => self.num_trees() * self.options.leaves_per_tree as usize,
            pending => pending,
        }
    }

    /// For each of [`TreeSearch::num_leaves`] rows, the index of its tree, or -1 for padding.
    pub fn leaf_trees(&self) -> Vec<i32> {
        let mut indices = Vec::with_capacity(self.num_leaves());
        on_game!(&self.forest, |forest| for (tree, index) in
            forest.trees[..self.active].iter().zip(0..)
        {
            indices.resize(indices.len() + tree.pending(), index);
        });
        indices.resize(self.num_leaves(), -1);
        indices
    }

    /// Describes the pending leaves, in the order of their trees. The buffers have exactly
    /// [`TreeSearch::num_leaves`] rows. A leaf ends no game, so rewards and endings are 0.
    ///
    /// # Errors
    ///
    /// [`InvalidArgument`](crate::ErrorKind::InvalidArgument) for a buffer of the wrong length.
    pub fn leaves(&mut self, outputs: Outputs<'_>) -> Result<()> {
        let (rules, padding) = (&self.rules, self.num_leaves() - self.pending());
        let mut outputs = outputs.into_rows(rules, self.num_leaves())?;
        on_game!(&self.forest, |Forest { game, trees, .. }| {
            let ((cost, streamed), chunks) =
                (outputs.plan(), trees[..self.active].chunks(TREES_PER_TASK));
            let tasks = chunks.map(|trees| (outputs.take_rows(rules, pending(trees)), trees));
            self.pool.run(cost, tasks, |(outputs, trees)| {
                let leaves = trees.iter().flat_map(StoredTree::leaves);
                outputs.write(game, rules, streamed, leaves, std::iter::empty());
            });
            let start = game.start();
            let rest = std::iter::repeat_n((&start, &[][..]), padding);
            outputs.write(game, rules, false, rest, std::iter::empty());
        });
        Ok(())
    }

    /// Takes the network's logits and values in [`TreeSearch::num_leaves`] rows, and finds the next
    /// leaves. A value is for the side to act in the leaf, from -1 to 1. Padding is not read.
    ///
    /// # Errors
    ///
    /// [`InvalidArgument`](crate::ErrorKind::InvalidArgument) if nothing is pending, for a slice
    /// of the wrong length, or, with the row in [`Error::index`], for a value that is out of range
    /// or NaN, a legal action's logit that is NaN or positive infinity, or a row that rules out
    /// every action. The search is then unchanged, and can be given another answer.
    pub fn submit(&mut self, logits: Logits<'_>, values: &[f32]) -> Result<()> {
        let rows = self.num_leaves();
        if rows == 0 {
            return Err(Error::argument("no leaf is waiting for the network"));
        }
        logits.check(&self.rules, rows)?;
        Error::check_len("values", values.len(), rows)?;
        self.reserve(self.active)?;
        let (rules, options) = (&self.rules, &self.options);
        let answer = |row: usize| (logits.row(rules, row), values[row]);
        on_game!(&mut self.forest, |Forest { game, trees, .. }| {
            let trees = &mut trees[..self.active];
            // Every answer is checked before any is taken.
            let tasks = with_first_rows(trees.chunks(TREES_PER_TASK));
            self.pool.try_run(rows * SIMULATION_COST / 8, tasks, |(first, trees)| {
                let mut leaves = trees.iter().flat_map(StoredTree::leaves).zip(first..);
                leaves.try_for_each(|((_, ids), row)| {
                    let (logit, value) = answer(row);
                    let logits = ids.iter().enumerate().map(|(at, &id)| (id, logit(at, id)));
                    check_answer(logits, value).map_err(|why| Error::from(why).at("leaf", row))
                })
            })?;
            let tasks = with_first_rows(trees.chunks_mut(TREES_PER_TASK));
            let cost = rows * (rules.game().profile().step_cost + SIMULATION_COST);
            self.pool.run(cost, tasks, |(mut row, trees)| {
                let mut scratch = Scratch::new(&*game, options);
                for tree in trees.iter_mut().filter(|tree| tree.pending() > 0) {
                    let rows = row..row + tree.pending();
                    row = rows.end;
                    tree.answer(&mut scratch, rows.map(answer));
                }
            });
        });
        Ok(())
    }
}
