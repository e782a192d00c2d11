//! `outflank show`

use clap::Args;
use serde_json::{Value, json};

use super::exit::Result;
use super::output::Output;
use super::setup::Setup;
use crate::base::text;
use crate::record::standing;
use crate::{Piece, Player, Square, State};

/// Draw a position
#[derive(Args)]
pub(super) struct Show {
    #[command(flatten)]
    setup: Setup,
    /// Print an SVG picture
    #[arg(long, conflicts_with = "json")]
    svg: bool,
}

impl Show {
    pub fn run(self, out: &mut Output) -> Result {
        let state = self.setup.state()?;
        let picture = if self.svg { state.to_svg() } else { picture(&state, out.colour()) };
        out.result(&facts(&state), picture)
    }
}

/// The board, the position as text, and what there is to know about it.
pub(super) fn picture(state: &State, colour: bool) -> String {
    let mut lines = vec![state.to_text(colour), String::new(), state.position()];
    let mut squares = |label: &str, squares: Vec<Square>| {
        lines.extend(
            (!squares.is_empty()).then(|| format!("{label} {}", text::list(squares, "and"))),
        );
    };
    squares("engaged:", state.engaged());
    for player in Player::BOTH {
        squares(&format!("{player}'s Leader is threatened from"), state.threats(player));
    }
    let clock = |player| Some(format!("{player}'s clock is at {}", state.clock(player)?));
    lines.extend(Player::BOTH.into_iter().filter_map(clock));
    lines.push(standing(state));
    lines.join("\n")
}

/// Pieces as a JSON object, with their squares for keys.
pub(super) fn by_square(pieces: &[(Square, Piece)]) -> Value {
    pieces.iter().map(|(square, piece)| (square.to_string(), json!(piece))).collect()
}

fn facts(state: &State) -> Value {
    json!({
        "game": state.rules().game(),
        "rules": state.rules().settings(),
        "position": state.position(),
        "player": state.player(),
        "turns": state.turns(),
        "outcome": state.outcome(),
        "pieces": by_square(&state.pieces()),
        "engaged": state.engaged(),
        "covered": Player::BOTH.map(|player| state.covered(player)),
        "threats": Player::BOTH.map(|player| state.threats(player)),
        "clocks": Player::BOTH.map(|player| state.clock(player)),
        "wires": state.wires(),
    })
}
