//! Squares, players and reasons, read from their names.

#![cfg(not(target_os = "cuda"))]

use std::str::FromStr;

use super::{Player, Reason, Square};
use crate::base::error::{Error, Result};
use crate::base::text;

impl FromStr for Square {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        match Self::read(&text::word(name)) {
            Some((square, "")) => Ok(square),
            _ => Err(Error::argument(format!("{} is not a square like e4", text::quote(name)))),
        }
    }
}

impl From<Square> for String {
    fn from(square: Square) -> Self {
        square.to_string()
    }
}

impl TryFrom<String> for Square {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        name.parse()
    }
}

text::read_by_name!(Player, "player", InvalidArgument, Self::BOTH.map(|it| (it.name(), it)));

text::read_by_name!(Reason, "reason", InvalidArgument, Self::ALL.iter().map(|&it| (it.name(), it)));
