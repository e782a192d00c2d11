//! `outflank engine`

use clap::Args;

use super::exit::{Exit, Result};
use super::output::Output;
use super::setup::HouseRules;
use super::values;
use crate::GameKind;
use crate::base::limits::MAX_RECORD_BYTES;
use crate::protocols::input;
use crate::protocols::ugi::{inbox::Inbox, server, session::Session};

/// Be an engine that speaks UGI on standard input and output
#[derive(Args)]
pub(super) struct Engine {
    /// bayonet or manevar
    game: GameKind,
    #[command(flatten)]
    house_rules: HouseRules,
    /// The agent that plays; the limits of `go` replace its own
    #[arg(long, value_name = "SPEC", default_value = "alphabeta")]
    agent: String,
    /// The seed of its random choices
    #[arg(long, short, value_name = "N", default_value = "0", value_parser = values::seed)]
    seed: u64,
}

impl Engine {
    pub fn run(self, out: &mut Output) -> Result {
        if out.json {
            return Err(Exit::usage("engine speaks UGI, and takes no --json"));
        }
        let mut session = Session::new(self.house_rules.of(self.game)?, &self.agent, self.seed)?;
        let inbox = Inbox::new(input::lines(input::stdin(), MAX_RECORD_BYTES)?);
        server::serve(&mut session, inbox, &mut |reply| out.line(reply))
    }
}
