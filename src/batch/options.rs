//! The settings of a batch.

use serde::{Deserialize, Serialize};

/// The settings of a [`Batch`](super::Batch). Through serde, each field may be left out.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct Options {
    /// The seed of all randomness.
    pub seed: u64,
    /// The most threads to use, the caller's included; 0 is one for each core.
    pub threads: usize,
    /// Where games start.
    pub start: Start,
    /// What an illegal action does.
    pub on_illegal: OnIllegal,
    /// The colours that the caller plays.
    pub seat: Seat,
    /// The spec of the [`Agent`](crate::search::Agent) that plays the other colour, if the caller
    /// has one only; `random` by default.
    pub opponent: Option<String>,
}

/// Where the games of a batch start.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Start {
    /// At the game's usual start.
    #[default]
    Usual,
    /// Bayonet: after a uniformly random placement.
    RandomPlacement,
    /// At these positions, dealt round in order: in a batch of `n`, game `i` starts for the `k`th
    /// time since a reset at position `(i + k * n) % len`.
    Positions(Vec<String>),
}

/// What an illegal action does in a batch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OnIllegal {
    /// The step is refused, and no game changes.
    #[default]
    Raise,
    /// Its player loses that game, by [`Reason::Forfeit`](crate::Reason::Forfeit).
    Forfeit,
}

/// The colours that the caller of a batch plays.
///
/// With one colour, [`Options::opponent`] plays the other within each reset and step, so it is
/// always the caller who is to act.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Seat {
    /// Self-play.
    #[default]
    Both,
    /// White in every game.
    White,
    /// Black in every game.
    Black,
    /// A colour drawn anew for each game.
    Random,
}
