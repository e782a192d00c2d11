//! From the players' names to contestants, and the flags for those that are outside engines.

use std::time::Duration;

use clap::Args;

use crate::base::text;
use crate::cli::exit::{Exit, Result};
use crate::cli::interrupt;
use crate::cli::values::{self, MAX_SECONDS};
use crate::protocols::ugi::client::{Client, Terms};
use crate::search::Agent;
use crate::search::arena::{Contestant, Table};

/// An outside engine's time for an action, in milliseconds, if no limit is given.
const USUAL_MOVETIME: u64 = 100;
const MAX_DEPTH: u64 = 1000;

#[derive(Args)]
#[command(next_help_heading = "Outside engines")]
pub(super) struct Engines {
    /// Milliseconds for an action [default: 100 if no limit is given]
    #[arg(long, value_name = "MS", value_parser = values::whole::<u64, 1, { 1000 * MAX_SECONDS }>)]
    movetime: Option<u64>,
    /// Nodes for an action
    #[arg(long, value_name = "N", value_parser = values::count)]
    nodes: Option<u64>,
    /// Depth for an action
    #[arg(long, value_name = "N", value_parser = values::whole::<u64, 1, MAX_DEPTH>)]
    depth: Option<u64>,
    /// An engine forfeits if an answer takes this long, beyond --movetime
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = values::seconds)]
    timeout: Duration,
    /// Set an option of the first engine; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = values::setting)]
    first_option: Vec<(String, String)>,
    /// Set an option of the second engine; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = values::setting)]
    second_option: Vec<(String, String)>,
}

/// The command of `ugi:COMMAND`.
fn engine_command(player: &str) -> Option<&str> {
    player.split_once(':').filter(|(kind, _)| text::word(kind) == "ugi").map(|split| split.1)
}

impl Engines {
    /// Makes both contestants, and starts those that are engines.
    pub fn table(&self, [first, second]: [&str; 2]) -> Result<Table<'static>> {
        let limited = self.movetime.or(self.nodes).or(self.depth).is_some();
        if limited && [first, second].map(engine_command) == [None, None] {
            return Err(Exit::usage(
                "--movetime, --nodes and --depth are for outside engines; \
                 an agent has its limits in its spec, such as alphabeta:millis=100",
            ));
        }
        let first = self.contestant(first, &self.first_option)?;
        Ok([first, self.contestant(second, &self.second_option)?])
    }

    fn terms(&self, command: &str, options: &[(String, String)]) -> Terms {
        let usual = self.nodes.or(self.depth).is_none().then_some(USUAL_MOVETIME);
        let movetime = self.movetime.or(usual);
        let limits = [("movetime", movetime), ("nodes", self.nodes), ("depth", self.depth)];
        let limits = limits.iter().filter_map(|&(name, value)| Some(format!("{name} {}", value?)));
        Terms {
            command: command.into(),
            options: options.to_vec(),
            interrupted: interrupt::requested,
            limits: limits.collect::<Vec<_>>().join(" "),
            timeout: self.timeout + Duration::from_millis(movetime.unwrap_or(0)),
        }
    }

    fn contestant(
        &self,
        player: &str,
        options: &[(String, String)],
    ) -> Result<Box<dyn Contestant>> {
        match engine_command(player) {
            Some(command) => {
                interrupt::watch();
                Ok(Box::new(Client::start(self.terms(command, options))?))
            }
            None if options.is_empty() => match Agent::new(player, 0) {
                Ok(agent) => Ok(Box::new(agent)),
                Err(error) if player.contains(['/', '\\']) => {
                    Err(Exit::usage(format_args!("{error}; an outside engine is \"ugi:COMMAND\"")))
                }
                Err(error) => Err(error.into()),
            },
            None => Err(Exit::usage(format_args!("{player:?} takes its options in its spec"))),
        }
    }
}
