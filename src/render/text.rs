//! The board as text.

use super::scene;
use crate::board::{Player, Square};
use crate::state::State;

pub(super) fn text(state: &State, colour: bool) -> String {
    let (size, wires) = (state.rules().size(), state.wires());
    let shading = colour.then(|| Shading::new(state));
    // A shaded square is three columns wide, with its letter in the middle.
    let (indent, gap) = if colour { (" ", "  ") } else { ("", " ") };
    let files: Vec<_> = (0..size.files).map(|file| char::from(b'a' + file).to_string()).collect();
    let files = format!("{indent}{}", files.join(gap));
    let mut lines = Vec::new();
    for rank in (0..size.ranks).rev() {
        let squares = (0..size.files).map(|file| Square::new(file, rank));
        let row = match &shading {
            Some(shading) => squares.map(|square| shading.square(state, square)).collect(),
            None => squares.map(|square| letter(state, square)).collect::<Vec<_>>().join(gap),
        };
        lines.push(format!("{:>2}  {row}", rank + 1));
        if wires.contains(&rank) {
            lines.push(format!("    {}", "~".repeat(files.len() + indent.len())));
        }
    }
    lines.push(format!("    {files}"));
    lines.join("\n")
}

fn letter(state: &State, square: Square) -> String {
    state.piece_at(square).map_or('.', |piece| piece.letter).into()
}

struct Shading {
    visited: Vec<Square>,
    engaged: Vec<Square>,
}

impl Shading {
    fn new(state: &State) -> Self {
        Self { visited: scene::visited(&scene::explain_last_turn(state)), engaged: state.engaged() }
    }

    /// Sets both colours, from the 256 of xterm, so that light and dark terminals look alike.
    fn square(&self, state: &State, square: Square) -> String {
        let ground = match (square.file + square.rank) % 2 {
            _ if self.visited.contains(&square) => 136,
            0 => 65,
            _ => 101,
        };
        let ink = match state.piece_at(square).map(|piece| piece.player) {
            Some(Player::White) => "1;38;5;231",
            Some(Player::Black) => "1;38;5;16",
            None => "38;5;239",
        };
        let line = if self.engaged.contains(&square) { ";4" } else { "" };
        format!("\x1b[48;5;{ground};{ink}{line}m {} \x1b[0m", letter(state, square))
    }
}
