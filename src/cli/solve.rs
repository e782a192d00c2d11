//! `outflank solve`

use clap::Args;
use serde_json::json;

use super::exit::Result;
use super::output::Output;
use super::setup::Setup;
use super::values;
use super::wording::{counted, grouped};
use crate::State;
use crate::base::limits::MAX_SOLVE_TURNS;
use crate::search::{Solution, Solved};

/// Say whether the side to act wins by force, and how
#[derive(Args)]
pub(super) struct Solve {
    #[command(flatten)]
    setup: Setup,
    /// By the end of its N-th turn
    #[arg(long, value_name = "N", default_value = "3", value_parser = values::whole::<u32, 1, { MAX_SOLVE_TURNS as u64 }>)]
    turns: u32,
    /// Give up after so many positions
    #[arg(long, value_name = "N", default_value_t = State::SOLVE_NODES, value_parser = values::count)]
    nodes: u64,
}

impl Solve {
    pub fn run(self, out: &mut Output) -> Result {
        let state = self.setup.state()?;
        let Solution { result, line, unique, nodes } =
            state.solve_until(self.turns, self.nodes, &mut || false)?;
        let mut texts = state.texts(&line.concat()).into_iter();
        let line: Vec<Vec<_>> =
            line.iter().map(|turn| texts.by_ref().take(turn.len()).collect()).collect();
        let (player, within) = (state.player(), counted(self.turns.into(), "turn"));
        let text = match result {
            Solved::Unknown => format!(
                "unknown: no answer after {} positions; --nodes allows more",
                grouped(nodes)
            ),
            Solved::NoWin => format!("no_win: {player} cannot force a win within {within}"),
            Solved::Win => {
                let sides = [player, player.opponent()].into_iter().cycle();
                let turns = line
                    .iter()
                    .zip(sides)
                    .map(|(turn, side)| format!("  {side}: {}\n", turn.join(" ")));
                let others = match unique {
                    Some(true) => "No other first turn does.",
                    Some(false) => "So does another first turn.",
                    None => "Whether another first turn does is unknown; --nodes allows more.",
                };
                format!(
                    "win: {player} wins by force within {within}\n{}{others}",
                    turns.collect::<String>()
                )
            }
        };
        out.result(&json!({"result": result, "turns": self.turns, "line": line, "unique": unique, "nodes": nodes}), text)
    }
}
