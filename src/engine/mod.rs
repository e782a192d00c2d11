//! Looking ahead from a position: perft, playouts, turns, alpha-beta, plain MCTS and the solver.

mod alphabeta;
mod answers;
mod budget;
mod greedy;
#[cfg(feature = "learn")]
pub mod learn;
mod mcts;
mod perft;
mod playout;
mod progress;
mod score;
mod solver;
mod strategy;
mod thinking;
mod turns;

pub(crate) use alphabeta::{Entry, MAX_KEPT};
pub use answers::{Choice, Line};
pub use budget::{Limits, Stopper};
pub(crate) use perft::perft;
pub use playout::Playout;
pub(crate) use playout::playout;
pub(crate) use progress::{Opening, RECENT_TURNS};
pub(crate) use solver::solve;
pub use solver::{Solution, Solved};
pub(crate) use strategy::{Past, Strategy};
pub(crate) use thinking::Thinking;
pub(crate) use turns::TurnWalk;
