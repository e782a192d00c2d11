//! The part of a position's notation that the games share.

#![cfg(not(target_os = "cuda"))]

use super::{Faults, Notation};
use crate::base::error::{Error, Result};
use crate::base::limits::MAX_TEXT_BYTES;
use crate::base::text;
use crate::board::{Player, Square, board_text};

/// The fields of a position's text: those that every game has, and the rest between them.
pub(crate) struct Fields<const OWN: usize> {
    /// Each piece's square, player and index in [`Profile::pieces`].
    pub pieces: Vec<(Square, Player, usize)>,
    pub player: Player,
    /// The game's own fields, in lower case.
    pub own: [String; OWN],
    pub turns: u32,
}

impl<const OWN: usize> Fields<OWN> {
    /// Reads a position of `game`, whose own fields are called `names`.
    pub fn read<G: Notation>(game: &G, position: &str, names: [&str; OWN]) -> Result<Self> {
        text::check_length("the position", position, MAX_TEXT_BYTES)?;
        let position = position.replace(", ", ",");
        let fields: Vec<_> = position.split(text::is_blank).filter(|f| !f.is_empty()).collect();
        if fields.len() != OWN + 3 {
            let (expected, names, found) = (OWN + 3, names.join(", "), fields.len());
            return Err(Error::position(format!(
                "expected {expected} fields (board, side to act, {names}, turns played), found {found}"
            )));
        }
        let letters = board_text::read(fields[0], game.size()).map_err(Error::position)?;
        let pieces = letters.into_iter().map(|(square, letter)| {
            let types = G::PROFILE.pieces;
            let kind = types.iter().position(|kind| kind.0 == letter.to_ascii_uppercase());
            let kind = kind.ok_or_else(|| {
                let known = text::list(types.iter().map(|kind| kind.0), "and");
                Error::position(format!(
                    "{letter:?} on {square} is no piece; the letters are {known}"
                ))
            })?;
            Ok((square, Player::BOTH[usize::from(letter.is_ascii_lowercase())], kind))
        });
        let player = match text::word(fields[1]).as_str() {
            "w" => Player::White,
            "b" => Player::Black,
            other => {
                let other = text::quote(other);
                return Err(Error::position(format!(
                    "the side to act must be w or b, not {other}"
                )));
            }
        };
        let turns = text::number(fields[OWN + 2]).ok_or_else(|| {
            let (max, found) = (u32::MAX, text::quote(fields[OWN + 2]));
            Error::position(format!("the turns played must be from 0 to {max}, not {found}"))
        })?;
        let own = std::array::from_fn(|index| text::word(fields[index + 2]));
        Ok(Self { pieces: pieces.collect::<Result<_>>()?, player, own, turns })
    }

    /// The text of a position whose own fields are `own`.
    pub fn write<G: Notation>(game: &G, position: &G::Position, own: [String; OWN]) -> String {
        let letter_at = |square| game.piece_at(position, square).map(|piece| piece.letter);
        let board = board_text::write(game.size(), letter_at);
        let side = &G::player(position).name()[..1];
        format!("{board} {side} {} {}", own.join(" "), G::turns(position))
    }
}

/// Runs a check of a position, and refuses it with every fault that was found.
pub(crate) fn refuse_faults(check: impl FnOnce(&mut dyn Faults)) -> Result<()> {
    let mut faults = Vec::new();
    check(&mut |fault: std::fmt::Arguments<'_>| faults.push(fault.to_string()));
    if faults.is_empty() { Ok(()) } else { Err(Error::position(faults.join("; "))) }
}
