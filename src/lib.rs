//! The rules of two board games, Bayonet and Manevar.
//!
//! A [`State`] is one game with its history; a [`batch::Batch`] steps many at once. Both are
//! made from [`Rules`]: a game and its house rules.
//!
//! ```
//! use outflank::{GameKind, Rules, State};
//!
//! let mut state = State::new(Rules::standard(GameKind::Manevar));
//! state.apply("f4-f6")?;
//! assert_eq!(state.explain("f6-f7")?.rule, "M16");
//! while let Some(&action) = state.legal_actions().first() {
//!     state.apply(action)?;
//! }
//! assert!(state.outcome().is_some());
//! # Ok::<(), outflank::Error>(())
//! ```
//!
//! One step is one *action*, not one turn: the same player often acts several times in a row.
//!
//! | Feature | Adds |
//! |---|---|
//! | `cli` (default) | The `outflank` command, and `check` |
//! | `check` | The module `check`: rule checks from TOML and JSON files |
//! | `raster` | `State::to_rgb`: pictures as pixels |

#![deny(unsafe_code)]

pub mod batch;
#[cfg(feature = "check")]
pub mod check;
// For the binary and the Python package. It is no part of the stable API.
#[cfg(feature = "cli")]
#[doc(hidden)]
pub mod cli;
#[cfg(all(any(test, fuzzing), feature = "cli"))]
pub mod fuzz;
pub mod limits;
pub mod record;
pub mod search;

mod action;
mod bayonet;
mod cpu;
mod error;
mod explanation;
mod game;
mod games;
mod grid;
mod house_rule;
mod json;
mod manevar;
mod memory;
mod outcome;
mod piece;
mod render;
mod rng;
mod rules;
mod state;
mod tensor;
mod text;
mod threads;

pub use action::{Action, ActionKind, ActionRef};
pub use error::{Error, ErrorKind, Result};
pub use explanation::{Explanation, OutcomeExplanation};
pub use games::GameKind;
pub use grid::Square;
pub use house_rule::{HouseRule, RuleValue, RuleValues};
pub use outcome::{Outcome, Reason};
pub use piece::{Piece, Player};
#[cfg(feature = "raster")]
pub use render::Image;
pub use rules::Rules;
pub use search::playout::Playout;
pub use state::State;
pub use tensor::{Layout, Observations, Plane};

/// The version of this library.
pub const VERSION: &str = env!("CARGO_PKG_VERSION");
