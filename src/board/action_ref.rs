//! Actions as callers name them.

#![cfg(not(target_os = "cuda"))]

use super::{Intent, Square};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::MAX_TEXT_BYTES;
use crate::base::text;

/// An action as a caller names it. Integers, text and pairs of squares convert into this.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum ActionRef<'a> {
    /// An id, from the acting player's side of the board.
    Id(i64),
    /// Text in the game's notation, in any letter case and with any spaces.
    Text(&'a str),
    /// The piece on the first square acts on the second.
    Squares(Square, Square),
}

macro_rules! action_ref_from {
    ($($source:ty => |$value:pat_param| $result:expr;)*) => {$(
        impl<'a> From<$source> for ActionRef<'a> {
            fn from($value: $source) -> Self {
                $result
            }
        }
    )*};
}

action_ref_from! {
    u16 => |id| Self::Id(id.into());
    i32 => |id| Self::Id(id.into());
    i64 => |id| Self::Id(id);
    &'a str => |text| Self::Text(text);
    &'a String => |text| Self::Text(text);
    (Square, Square) => |(from, to)| Self::Squares(from, to);
}

impl Intent {
    /// Reads the notation of any game; `None` if it is that of none.
    pub fn read(text: &str) -> Result<Option<Self>> {
        text::check_length("the action", text, MAX_TEXT_BYTES)?;
        let text: String = text.chars().filter(|&c| !text::is_blank(c)).map(text::plain).collect();
        let whole =
            |text| Square::read(text).filter(|(_, rest)| rest.is_empty()).map(|read| read.0);
        Ok(match (text.as_str(), text.split_once('@')) {
            ("free", _) => Some(Self::Free),
            ("end", _) => Some(Self::End),
            (_, Some(("", square))) => whole(square).map(Self::Place),
            (_, Some(("sac", square))) => whole(square).map(Self::Sacrifice),
            (pair, _) => Square::read(pair).and_then(|(from, rest)| {
                Some(Self::Pair(from, whole(rest.strip_prefix(['-', 'x', ':']).unwrap_or(rest))?))
            }),
        })
    }
}

pub(crate) fn unreadable(text: &str, examples: &str) -> Error {
    let message = format!("{} is not an action; write {examples}", text::quote(text));
    Error::new(ErrorKind::InvalidAction, message)
}
