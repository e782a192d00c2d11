//! Computer players, and tree search for a caller's network.
//!
//! ```
//! use outflank::search::Agent;
//! use outflank::{GameKind, State};
//!
//! let mut state = State::new(GameKind::Manevar);
//! let mut agent = Agent::new("alphabeta:level=3", 0)?;
//! state.apply(agent.choose(&state)?.action)?;
//! # Ok::<(), outflank::Error>(())
//! ```

pub mod arena;

mod agent;
mod alphabeta;
mod budget;
mod mcts;
mod perft;
pub(crate) mod playout;
mod strategy;
mod tree;

pub use agent::{Agent, Choice, Stopper};
pub use budget::Limits;
pub(crate) use perft::perft;
pub(crate) use playout::playout;
pub(crate) use strategy::Strategy;
pub use tree::{Algorithm, Logits, TreeOptions, TreeResults, TreeSearch};
