//! Squares, sets of squares, and boards as text.

pub(crate) mod board_text;
mod square;
mod wide;
mod word;

pub use square::Square;
pub(crate) use square::{DIAGONAL, Direction, EAST, NORTH, SOUTH, STRAIGHT, Size, WEST};
pub(crate) use wide::{Lanes, Wide};
pub(crate) use word::Word;
