//! Reads the details of a message back from JSON, by the types that its code declares.

#![cfg(not(target_os = "cuda"))]

use serde::Deserialize;
use serde_json::{Map, Value, from_value};

use super::GameKind;
use super::messages::{self, Occasion, Type};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::MAX_TEXT_BYTES;
use crate::base::{json, text};
use crate::board::details::{Detail, Details, PlacedPiece};
use crate::board::{Player, Square};

impl Details {
    /// For the bindings: reads the `details` of an explanation's JSON, given its `code`.
    ///
    /// # Errors
    ///
    /// [`InvalidArgument`](ErrorKind::InvalidArgument) for an unknown code, and
    /// [`InvalidData`](ErrorKind::InvalidData) for details that are not that code's.
    #[doc(hidden)]
    pub fn from_json(code: &str, json: &str) -> Result<Self> {
        let (mut details, mut wanted) = (Vec::new(), messages::entry(code)?.details);
        let mut given: Map<_, _> = json::read("the details", json, MAX_TEXT_BYTES)?;
        while let Some((&(name, kind), rest)) = wanted.split_first() {
            let lacking = || invalid(format!("{code} needs the detail {name}"));
            let detail = read(kind, given.remove(name).ok_or_else(lacking)?);
            let detail = detail.map_err(|error| error.within(name))?;
            // A code is its message's last detail.
            wanted = if let Detail::Code(inner) = detail {
                messages::entry(inner)?.details
            } else {
                rest
            };
            details.push((name, detail));
        }
        match given.keys().next() {
            Some(name) => Err(invalid(format!("{code} has no detail {}", text::quote(name)))),
            None => Ok(Self(details)),
        }
    }
}

fn invalid(message: String) -> Error {
    Error::new(ErrorKind::InvalidData, message)
}

fn read(kind: Type, value: Value) -> Result<Detail> {
    Ok(match kind {
        Type::Square => Detail::Square(from_value(value)?),
        Type::Player => Detail::Player(from_value(value)?),
        Type::Number => Detail::Number(from_value(value)?),
        Type::Piece => Detail::Piece(piece(from_value(value)?)?),
        Type::Pieces => {
            let all: Vec<_> = from_value(value)?;
            Detail::Pieces(all.into_iter().map(piece).collect::<Result<_>>()?)
        }
        Type::Code => match messages::entry(&from_value::<String>(value)?)? {
            entry if entry.occasion == Occasion::Outcome => Detail::Code(entry.code),
            entry => return Err(invalid(format!("{} is no outcome", entry.code))),
        },
    })
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Written {
    square: Square,
    player: Player,
    letter: char,
    name: String,
}

fn piece(Written { square, player, letter, name }: Written) -> Result<PlacedPiece> {
    let mut all = GameKind::ALL.iter().flat_map(|game| game.pieces());
    let piece = all.find(|it| (it.player, it.letter, it.name) == (player, letter, &name));
    let unknown =
        || invalid(format!("{player} has no {} with the letter {letter:?}", text::quote(&name)));
    Ok(PlacedPiece { square, piece: piece.ok_or_else(unknown)? })
}
