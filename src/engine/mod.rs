//! Looking ahead from a position: perft, playouts, alpha-beta and plain MCTS.

mod alphabeta;
mod budget;
mod mcts;
mod perft;
mod playout;
mod strategy;

pub use budget::{Limits, Stopper};
pub(crate) use perft::perft;
pub use playout::Playout;
pub(crate) use playout::playout;
pub use strategy::Choice;
pub(crate) use strategy::Strategy;
