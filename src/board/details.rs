//! What a message says, as data.

#![cfg(not(target_os = "cuda"))]

use serde::ser::{Serialize, Serializer};

use crate::board::{Piece, Player, Square};

/// A piece where it stands.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, serde::Serialize)]
#[non_exhaustive]
pub struct PlacedPiece {
    /// Where it stands before the action.
    pub square: Square,
    /// What it is.
    #[serde(flatten)]
    pub piece: Piece,
}

/// One thing that a message names. In JSON it is its value alone.
#[derive(Clone, Debug, PartialEq, Eq, serde::Serialize)]
#[serde(untagged)]
#[non_exhaustive]
pub enum Detail {
    /// A square, which may be off the board if the action's is.
    Square(Square),
    /// A piece.
    Piece(PlacedPiece),
    /// One piece or more.
    Pieces(Vec<PlacedPiece>),
    /// A side.
    Player(Player),
    /// A count, or an action's id.
    Number(u32),
    /// The code of another message, whose details stand beside this one.
    Code(&'static str),
}

/// The details of a message, by name. A code always has the same ones, in the same order.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Details(pub(crate) Vec<(&'static str, Detail)>);

impl Details {
    /// The detail of that name, such as `"obstacle"`.
    pub fn get(&self, name: &str) -> Option<&Detail> {
        self.iter().find(|named| named.0 == name).map(|named| named.1)
    }

    /// Each name with its detail.
    pub fn iter(&self) -> impl Iterator<Item = (&'static str, &Detail)> {
        self.0.iter().map(|(name, detail)| (*name, detail))
    }
}

impl Serialize for Details {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        serializer.collect_map(self.iter())
    }
}

/// A sentence before it is put into words.
#[derive(Clone, Debug)]
pub(crate) struct Message {
    pub code: &'static str,
    pub details: Details,
}
