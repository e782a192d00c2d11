//! One search tree, in memory that its owner provides: the host's lists, or an array on a GPU.
//!
//! It knows no game. A search goes in rounds: the tree adds some leaves, its owner plays the actions
//! that lead to them and [attaches](Tree::attach) the positions, and the network
//! [answers](Tree::answer).

mod checks;
pub(crate) mod kernel;
mod nodes;
mod options;
mod selection;
mod softmax;
mod walk;

pub(crate) use nodes::{Edge, Node, Nodes};
pub use options::{Algorithm, TreeOptions};
pub(crate) use selection::RootEdge;
pub(crate) use walk::{Finding, Head, Tree, check_answer};

/// Roughly what a simulation costs on a CPU beside its step, in nanoseconds.
pub(crate) const SIMULATION_COST: usize = 600;
