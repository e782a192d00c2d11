//! Errors, limits, text, JSON, randomness, memory, files and threads. Nothing here knows a game.

pub(crate) mod background;
pub(crate) mod error;
pub(crate) mod json;
pub mod limits;
pub(crate) mod memory;
pub(crate) mod ordered;
pub(crate) mod out;
pub(crate) mod pool;
pub(crate) mod replacement;
pub(crate) mod rng;
pub(crate) mod text;
pub(crate) mod threads;
