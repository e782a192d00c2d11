//! The players and their pieces.

use core::fmt;

use crate::board::{Size, Square};

/// One of the two sides. As a number, White is 0 and Black is 1.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[cfg_attr(not(target_os = "cuda"), derive(serde::Serialize), serde(rename_all = "lowercase"))]
pub enum Player {
    /// The side that starts, from rank 1.
    White,
    /// The other side.
    Black,
}

impl Player {
    /// White, then Black.
    pub const BOTH: [Self; 2] = [Self::White, Self::Black];

    /// The other side.
    #[inline(always)]
    pub const fn opponent(self) -> Self {
        match self {
            Self::White => Self::Black,
            Self::Black => Self::White,
        }
    }

    /// `"white"` or `"black"`.
    pub const fn name(self) -> &'static str {
        match self {
            Self::White => "white",
            Self::Black => "black",
        }
    }

    /// Converts between a square and the same square as seen from this side of the board.
    pub(crate) const fn view(self, size: Size, square: Square) -> Square {
        match self {
            Self::White => square,
            Self::Black => size.flip(square),
        }
    }
}

/// Shows `White` or `Black`.
impl fmt::Display for Player {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        fmt::Debug::fmt(self, f)
    }
}

/// A piece of either game.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(not(target_os = "cuda"), derive(serde::Serialize))]
#[non_exhaustive]
pub struct Piece {
    /// Whose colour it has. A Bayonet prisoner has his rescuer's.
    pub player: Player,
    /// Its letter in a position: a capital for White.
    pub letter: char,
    /// Its name in the rule book, such as `"heavy infantry"`.
    pub name: &'static str,
}

/// A kind of piece: its capital letter and its name.
pub(crate) type PieceType = (char, &'static str);

impl Piece {
    pub(crate) fn new(player: Player, (capital, name): PieceType) -> Self {
        let letter = if player == Player::White { capital } else { capital.to_ascii_lowercase() };
        Self { player, letter, name }
    }
}

/// Shows the colour and the name: `white archer`.
impl fmt::Display for Piece {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "{} {}", self.player.name(), self.name)
    }
}
