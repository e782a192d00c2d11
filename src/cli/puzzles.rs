//! `outflank puzzles`

use std::ops::ControlFlow;

use clap::Args;
use serde::Serialize;

use super::exit::{Exit, Result};
use super::files::{self, Out};
use super::games::Input;
use super::output::Output;
use super::threads::Threads;
use super::wording::counted;
use super::{interrupt, values};
use crate::base::limits::MAX_SOLVE_TURNS;
use crate::check::puzzles::{Collection, Wanted};
use crate::record::entry::Game;

/// Mine games for forced wins with only one first turn, and write them as checks
#[derive(Args)]
#[command(mut_arg("out", |out| out.help("Write the checks to FILE, in TOML, and print a summary")))]
pub(super) struct Puzzles {
    #[command(flatten)]
    input: Input,
    /// Wins that take exactly N turns of the winner's
    #[arg(long, value_name = "N", default_value = "2", value_parser = values::whole::<u32, 1, { MAX_SOLVE_TURNS as u64 }>)]
    turns: u32,
    /// Give a position up if so many nodes find no win
    #[arg(long, value_name = "N", default_value = "2000", value_parser = values::count)]
    nodes: u64,
    /// End after N puzzles
    #[arg(long, short = 'n', value_name = "N", value_parser = values::count)]
    limit: Option<u64>,
    #[command(flatten)]
    threads: Threads,
    #[command(flatten)]
    out: Out,
}

#[derive(Default, Serialize)]
struct Summary {
    games: u64,
    #[serde(flatten)]
    found: Collection,
    interrupted: bool,
}

impl Puzzles {
    pub fn run(self, out: &mut Output) -> Result {
        self.out.check_free()?;
        let extension = self.out.path.as_ref().and_then(|path| path.extension());
        if extension
            .is_some_and(|it| ["json", "jsonl"].iter().any(|json| it.eq_ignore_ascii_case(json)))
        {
            return Err(Exit::usage("puzzles are written as TOML; give --out a .toml file"));
        }
        let mut summary = Summary::default();
        let wanted = Wanted { turns: self.turns, nodes: self.nodes, limit: self.limit };
        let read = self.input.read(&mut |file, entry| {
            let Game { line, state, fault, .. } = entry.play();
            if let Some((is_illegal, error)) = fault {
                return Err(Exit::new(
                    Exit::status(is_illegal),
                    format_args!("{file}:{line}: {error}"),
                ));
            }
            summary.games += 1;
            interrupt::watch();
            let source = format!("{file}, game {}", summary.games);
            if let Some(game) = state {
                let threads =
                    self.threads.count(u64::from(game.turns() - game.turns_at_start()) + 1)?;
                summary.found.mine_game(&game, &source, wanted, threads, &interrupt::requested)?;
            }
            let is_done = interrupt::requested() || summary.found.is_full(wanted);
            Ok(if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        });
        // The puzzles of the games before a bad one are kept.
        if summary.games == 0 || read.is_err() && summary.found.puzzles.is_empty() {
            read?;
            return Err(Exit::usage("the input holds 0 games"));
        }
        summary.interrupted = interrupt::requested();
        let checks: String =
            summary.found.puzzles.iter().map(|it| format!("{}\n", it.check)).collect();
        let mut found = format!(
            "{} in {} of {}; {} more unproven",
            counted(summary.found.puzzles.len() as u64, "puzzle"),
            counted(summary.found.positions, "position"),
            counted(summary.games, "game"),
            summary.found.unproven,
        );
        match &self.out.path {
            Some(path) if !checks.is_empty() => files::save(path, &format!("{checks}# {found}\n"))?,
            Some(path) => found += &format!("; nothing is written to {}", path.display()),
            None => {}
        }
        out.result(
            &summary,
            if self.out.path.is_some() { found } else { format!("{checks}# {found}") },
        )?;
        read.and(interrupt::check())
    }
}
