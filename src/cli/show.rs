//! `outflank show`

use clap::Args;
use serde_json::{Map, Value, json};

use super::exit::Result;
use super::output::Output;
use super::setup::Setup;
use crate::{Player, State};

/// Draw a position
#[derive(Args)]
pub(super) struct Show {
    #[command(flatten)]
    setup: Setup,
}

impl Show {
    pub fn run(self, out: &mut Output) -> Result {
        let state = self.setup.state()?;
        let _ = out.colour();
        out.result(&facts(&state), state.position())
    }
}

fn facts(state: &State) -> Value {
    let pieces = state.pieces().into_iter().map(|(square, piece)| (square.into(), json!(piece)));
    json!({
        "game": state.rules().game(),
        "rules": state.rules().settings(),
        "position": state.position(),
        "player": state.player(),
        "turns": state.turns(),
        "outcome": state.outcome(),
        "pieces": pieces.collect::<Map<_, _>>(),
        "engaged": state.engaged(),
        "covered": Player::BOTH.map(|player| state.covered(player)),
        "threats": Player::BOTH.map(|player| state.threats(player)),
        "clocks": Player::BOTH.map(|player| state.clock(player)),
        "wires": state.wires(),
    })
}
