//! `outflank arena`

use std::cell::Cell;
use std::io::{self, Write};
use std::path::PathBuf;
use std::time::{Duration, Instant};

use clap::Args;
use serde::Serialize;

use super::exit::{Exit, Result};
use super::output::{self, Output, counted};
use super::setup::{self, Setup};
use super::tally::Tally;
use super::ugi::{Client, Terms};
use super::{interrupt, workers};
use crate::record::{Record, Writer};
use crate::search::Agent;
use crate::search::arena::{self, Contestant, Game, Options, Report, Table};
use crate::{Rules, text};

/// An outside engine's time for an action, in milliseconds, if no limit is given.
const USUAL_MOVETIME: u64 = 100;
/// The forfeits that the summary spells out. The records have all.
const MAX_FORFEITS_SHOWN: usize = 20;

/// Play a match in pairs of games with the colours swapped, and give the score and Elo
#[derive(Args)]
pub(super) struct Arena {
    #[command(flatten)]
    setup: Setup,
    /// An agent, such as greedy, mcts:simulations=200 or alphabeta:level=3, or "ugi:COMMAND"
    first: String,
    /// Its opponent
    second: String,
    /// The number of games, which is even: each opening is played twice
    #[arg(long, short = 'n', value_name = "N", default_value = "100", value_parser = even)]
    games: u64,
    /// The random turns that open a pair; unless it is 0, Bayonet's set-up is random too
    #[arg(long, value_name = "N", default_value_t = Options::default().opening_turns)]
    opening_turns: u32,
    /// One seed gives the same games on any number of threads, unless a player is timed
    #[arg(long, short, default_value_t = 0)]
    seed: u64,
    /// The games that are played at once; 0 is one for each core
    #[arg(long, short, value_name = "N", default_value_t = 0)]
    threads: usize,
    /// Score a game as a draw after N actions past its opening
    #[arg(long, value_name = "N", default_value_t = Options::default().max_actions, value_parser = setup::count)]
    max_actions: u64,
    /// Write the games to FILE as records, one a line
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Overwrite FILE if it exists
    #[arg(long, requires = "out")]
    force: bool,
    #[command(flatten)]
    engines: Engines,
}

#[derive(Args)]
#[command(next_help_heading = "Outside engines")]
struct Engines {
    /// Milliseconds for an action [default: 100 if no limit is given]
    #[arg(long, value_name = "MS", value_parser = setup::count)]
    movetime: Option<u64>,
    /// Nodes for an action
    #[arg(long, value_name = "N", value_parser = setup::count)]
    nodes: Option<u64>,
    /// Depth for an action
    #[arg(long, value_name = "N", value_parser = setup::count)]
    depth: Option<u64>,
    /// An engine forfeits if an answer takes this long, beyond --movetime
    #[arg(long, value_name = "SECONDS", default_value = "10", value_parser = setup::seconds)]
    timeout: Duration,
    /// Set an option of the first engine; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = setup::setting)]
    first_option: Vec<(String, String)>,
    /// Set an option of the second engine; may be repeated
    #[arg(long, value_name = "NAME=VALUE", value_parser = setup::setting)]
    second_option: Vec<(String, String)>,
}

fn even(text: &str) -> std::result::Result<u64, &'static str> {
    let games = setup::count(text).ok().filter(|games| games.is_multiple_of(2));
    games.ok_or("give an even number from 2 up: each opening is played twice")
}

/// The command of `ugi:COMMAND`.
fn engine_command(player: &str) -> Option<&str> {
    player.split_once(':').filter(|(kind, _)| text::word(kind) == "ugi").map(|split| split.1)
}

impl Engines {
    fn terms(&self, command: &str, options: &[(String, String)]) -> Terms {
        let usual = self.nodes.or(self.depth).is_none().then_some(USUAL_MOVETIME);
        let movetime = self.movetime.or(usual);
        let limits = [("movetime", movetime), ("nodes", self.nodes), ("depth", self.depth)];
        let limits = limits.iter().filter_map(|&(name, value)| Some(format!("{name} {}", value?)));
        Terms {
            command: command.into(),
            options: options.to_vec(),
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
            Some(command) => Ok(Box::new(Client::start(self.terms(command, options))?)),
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

#[derive(Serialize)]
struct Forfeit {
    /// The game's place in the match, from 1.
    game: u64,
    player: usize,
    reason: String,
}

#[derive(Serialize)]
struct Summary<'a> {
    #[serde(flatten)]
    rules: Rules,
    players: [&'a str; 2],
    seed: u64,
    opening_turns: u32,
    #[serde(flatten)]
    report: Report,
    forfeit_reasons: Vec<Forfeit>,
    threads: usize,
    seconds: f64,
}

impl Arena {
    pub fn run(self, out: &mut Output) -> Result {
        let start = self.setup.state()?;
        let (seed, opening_turns, pairs) = (self.seed, self.opening_turns, self.games / 2);
        let options = Options { pairs, seed, opening_turns, max_actions: self.max_actions };
        self.out.iter().try_for_each(|path| output::check_free(path, self.force))?;
        let mut tables = self.tables(pairs)?;
        interrupt::watch();

        let (mut tally, mut forfeit_reasons, mut written) = (Tally::default(), Vec::new(), Ok(()));
        let (bar, began) = (output::progress(self.games, "games"), Instant::now());
        let (mut file, unwritable) = (None, Cell::new(false));
        let each = &mut |game: Game| {
            if written.is_ok() {
                written = self.write(&mut file, &game);
                unwritable.set(written.is_err());
            }
            let actions = (game.state.history().len() - start.history().len()) as u64;
            tally.add(game.outcome, actions, game.state.turns() - start.turns());
            if let Some(forfeit) =
                forfeit(&game).filter(|_| forfeit_reasons.len() < MAX_FORFEITS_SHOWN)
            {
                let Forfeit { game, player, reason } = &forfeit;
                let player = self.players()[*player];
                bar.suspend(|| {
                    _ = writeln!(io::stderr(), "game {game}: {player} forfeits: {reason}")
                });
                forfeit_reasons.push(forfeit);
            }
            bar.inc(1);
        };
        let stop = &mut || interrupt::requested() || unwritable.get();
        let report = arena::play(&start, &options, &mut tables, each, stop)?;
        drop(bar);
        written?;

        let summary = Summary {
            rules: *start.rules(),
            players: self.players(),
            seed,
            opening_turns,
            report,
            forfeit_reasons,
            threads: tables.len(),
            seconds: began.elapsed().as_secs_f64(),
        };
        out.result(&summary, summary.text(&tally))?;
        interrupt::check()?;
        Exit::unless(summary.report.forfeits == [0, 0])
    }

    fn players(&self) -> [&str; 2] {
        [&self.first, &self.second]
    }

    fn tables(&self, pairs: u64) -> Result<Vec<Table<'static>>> {
        let engines = &self.engines;
        let limited = engines.movetime.or(engines.nodes).or(engines.depth).is_some();
        if limited && self.players().map(engine_command) == [None, None] {
            return Err(Exit::usage(
                "--movetime, --nodes and --depth are for outside engines; \
                 an agent has its limits in its spec, such as alphabeta:millis=100",
            ));
        }
        let table = |_| {
            let first = engines.contestant(&self.first, &engines.first_option)?;
            Ok([first, engines.contestant(&self.second, &engines.second_option)?])
        };
        (0..pairs.min(workers::count(self.threads)? as u64)).map(table).collect()
    }

    /// The file is made for the first game, so that a match that is refused overwrites nothing.
    fn write(&self, file: &mut Option<Writer>, game: &Game) -> Result {
        let Some(path) = &self.out else { return Ok(()) };
        let file = match file {
            Some(file) => file,
            None => file.insert(output::records(path, self.force)?),
        };
        Ok(file.write(&Record::from_match(game, self.players(), self.seed))?)
    }
}

fn forfeit(game: &Game) -> Option<Forfeit> {
    let (reason, loser) = (game.forfeit.clone()?, game.outcome?.winner?.opponent());
    let number = 2 * game.pair + game.first as u64 + 1;
    Some(Forfeit { game: number, player: game.contestant(loser), reason })
}

impl Summary<'_> {
    fn text(&self, tally: &Tally) -> String {
        let Self { rules, players: [first, second], seed, report, .. } = self;
        let forfeits = match report.forfeits {
            [0, 0] => String::new(),
            [first, second] => format!("forfeits: {first} by the first, {second} by the second\n"),
        };
        format!(
            "{rules}: {first} against {second}, {}, seed {seed}{}\n{report}\n{forfeits}{tally}\
             {:.1} s on {}; in brackets, 95% intervals",
            counted(report.games, "game"),
            if report.interrupted { ", interrupted" } else { "" },
            self.seconds,
            counted(self.threads as u64, "thread"),
        )
    }
}
