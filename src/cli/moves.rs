//! `outflank moves`

use clap::Args;
use serde_json::{Value, json};

use super::exit::{Exit, Result};
use super::output::Output;
use super::setup::Setup;
use crate::{Action, Square, State};

/// List the legal actions, one a line
#[derive(Args)]
pub(super) struct Moves {
    #[command(flatten)]
    setup: Setup,
    /// Only those of the piece on this square
    #[arg(long, value_name = "SQUARE")]
    from: Option<Square>,
    /// Put each action's id in front of it
    #[arg(long)]
    ids: bool,
    /// List whole turns in place of actions
    #[arg(long, conflicts_with_all = ["from", "ids"])]
    turns: bool,
    /// Only the first turn that reaches each position
    #[arg(long, requires = "turns")]
    distinct: bool,
}

impl Moves {
    pub fn run(self, out: &mut Output) -> Result {
        let state = self.setup.state()?;
        if self.turns {
            return list_turns(&state, self.distinct, out);
        }
        if let Some(from) = self.from.filter(|&from| !state.rules().size().contains(from)) {
            return Err(Exit::usage(format_args!("the board has no square {from}")));
        }
        let mut legal: Vec<_> = state.legal_actions().iter().zip(state.legal_moves()).collect();
        legal.retain(|(_, action)| self.from.is_none() || action.from == self.from);
        legal.sort_by_key(|(_, action)| (action.to.is_none(), action.from, action.to));
        if out.json {
            let actions = legal.iter().map(|&(&id, action)| facts(action, Some(id)));
            return out.line(actions.collect::<Value>());
        }
        let lines = legal.iter().map(|(id, action)| match self.ids {
            true => format!("{id}\t{action}\n"),
            false => format!("{action}\n"),
        });
        out.write(&lines.collect::<String>())
    }
}

/// They are written as they come: a set-up has millions.
fn list_turns(state: &State, distinct: bool, out: &mut Output) -> Result {
    let (mut text, mut separator) = (String::from(if out.json { "[" } else { "" }), "");
    for turn in state.legal_turns(distinct).map(|ids| state.texts(&ids)) {
        text +=
            &if out.json { format!("{separator}{}", json!(turn)) } else { turn.join(" ") + "\n" };
        separator = ",";
        if text.len() >= 1 << 14 {
            out.write(&std::mem::take(&mut text))?;
        }
    }
    out.write(&(text + if out.json { "]\n" } else { "" }))
}

/// An action as JSON. It has an id if it is legal.
pub(super) fn facts(action: Action, id: Option<u16>) -> Value {
    let Action { kind, from, to } = action;
    json!({"id": id, "text": action.to_string(), "kind": kind, "from": from, "to": to})
}
