//! The settings of a batch.

use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};
use crate::base::limits::{MAX_STARTS, MAX_TEXT_BYTES};
use crate::base::{memory, text};
use crate::engine::Strategy;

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
    /// Whether it keeps each game's actions, so that [`Batch::state`](super::Batch::state) and
    /// [`Batch::final_state`](super::Batch::final_state) have their histories.
    #[serde(skip_serializing_if = "std::ops::Not::not")]
    pub record: bool,
    /// For the bindings: a promise that nothing but this batch writes to an [`action_mask`](super::Outputs::action_mask)
    /// between two steps that are given it. The second then changes only the values that differ. Every
    /// other call writes it all. The promise is not stored.
    #[doc(hidden)]
    #[serde(skip)]
    pub borrow: bool,
}

impl Options {
    /// For the Python package: whether a step of so many games may keep a person waiting.
    #[doc(hidden)]
    pub fn may_be_slow(&self, games: usize) -> bool {
        match self.opponent.as_deref().map(Strategy::read) {
            Some(Ok(Strategy::Greedy)) => games > 256,
            Some(Ok(Strategy::Mcts(_) | Strategy::AlphaBeta { .. })) => true,
            _ => false,
        }
    }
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

/// Reads `usual` or `random_placement`.
impl FromStr for Start {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let index = text::find("start", name, &["usual", "random_placement"]);
        Ok([Self::Usual, Self::RandomPlacement][index.map_err(Error::argument)?].clone())
    }
}

impl Start {
    /// [`Start::Positions`], of texts that may be too many or too long to copy.
    ///
    /// # Errors
    ///
    /// [`Limit`](crate::ErrorKind::Limit) past [`MAX_STARTS`] or [`MAX_TEXT_BYTES`], and
    /// [`OutOfResources`](crate::ErrorKind::OutOfResources) if memory cannot hold them.
    pub fn positions(texts: impl IntoIterator<Item: AsRef<str>>) -> Result<Self> {
        let (texts, mut positions, mut bytes) = (texts.into_iter(), Vec::new(), 0);
        check_start_count(texts.size_hint().0)?;
        for (index, position) in texts.enumerate() {
            check_start_count(index + 1)?;
            text::check_length("a start position", position.as_ref(), MAX_TEXT_BYTES)?;
            match positions.try_reserve(1).and_then(|()| memory::copy_text(position.as_ref())) {
                Ok(copy) => positions.push(copy),
                Err(refusal) => {
                    // An error needs memory too.
                    drop(positions);
                    return Err(refusal.into());
                }
            }
            bytes += position.as_ref().len();
        }
        memory::ensure_margin(bytes)?;
        Ok(Self::Positions(positions))
    }

    /// The memory that it takes, with the allocator's share.
    pub(super) fn bytes(&self) -> usize {
        let Self::Positions(texts) = self else { return 0 };
        texts.iter().map(|text| text.len() + 64).fold(0, usize::saturating_add)
    }
}

pub(super) fn check_start_count(count: usize) -> Result<()> {
    Error::check_limit("the number of start positions", count, MAX_STARTS)
}

/// What an illegal action does in a batch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum OnIllegal {
    /// The step is refused, and no game changes.
    #[default]
    Raise,
    /// Its player loses that game, by [`Reason::Forfeit`](crate::Reason::Forfeit).
    Forfeit,
}

text::read_by_name!(
    OnIllegal,
    "value of on_illegal",
    InvalidArgument,
    [("raise", Self::Raise), ("forfeit", Self::Forfeit)]
);

/// The colours that the caller of a batch plays.
///
/// With one colour, [`Options::opponent`] plays the other within each reset and step, so it is
/// always the caller who is to act.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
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

text::read_by_name!(
    Seat,
    "seat",
    InvalidArgument,
    [
        ("both", Self::Both),
        ("white", Self::White),
        ("black", Self::Black),
        ("random", Self::Random)
    ]
);
