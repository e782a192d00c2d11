//! Walks of the game tree.

mod perft;
mod playout;

pub use perft::MAX_PERFT_DEPTH;
pub(crate) use perft::perft;
pub use playout::Playout;
pub(crate) use playout::playout;
