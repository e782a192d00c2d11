//! `outflank selfplay`

use std::time::Instant;

use clap::Args;
use serde::Serialize;

use super::exit::Result;
use super::files::Out;
use super::output::{self, Output};
use super::setup::Setup;
use super::threads::Threads;
use super::wording::{counted, grouped, tallied};
use super::{interrupt, values};
use crate::Rules;
use crate::base::ordered;
use crate::record::selfplay::{Played, Series};
use crate::search::Agent;
use crate::search::arena::{self, Tally};

/// The most random games, and the most actions, that a thread plays between two reports.
const GAMES_A_TASK: u64 = 32;
const ACTIONS_A_TASK: u64 = 1 << 22;

/// Play games on all cores, and say how they ended
#[derive(Args)]
pub(super) struct Selfplay {
    #[command(flatten)]
    setup: Setup,
    /// The number of games
    #[arg(long, short = 'n', value_name = "N", default_value = "1000", value_parser = values::count)]
    games: u64,
    /// A computer player for both sides, such as mcts:simulations=100, in place of random play
    #[arg(long, value_name = "SPEC")]
    agent: Option<String>,
    /// One seed gives the same games on any number of threads
    #[arg(long, short, value_name = "N", default_value = "0", value_parser = values::seed)]
    seed: u64,
    #[command(flatten)]
    threads: Threads,
    /// Leave a game unfinished after N actions
    #[arg(long, value_name = "N", value_parser = values::actions)]
    #[arg(default_value_t = arena::Options::default().max_actions)]
    max_actions: u64,
    #[command(flatten)]
    out: Out,
}

#[derive(Serialize)]
struct Summary {
    #[serde(flatten)]
    rules: Rules,
    seed: u64,
    #[serde(flatten)]
    tally: Tally,
    threads: usize,
    seconds: f64,
    steps_per_second: f64,
    interrupted: bool,
}

impl Selfplay {
    pub fn run(self, out: &mut Output) -> Result {
        let start = self.setup.state()?;
        let share = match &self.agent {
            Some(spec) => Agent::new(spec, 0).map(|_| 1)?,
            None => (ACTIONS_A_TASK / self.max_actions).clamp(1, GAMES_A_TASK),
        };
        let tasks = self.games.div_ceil(share);
        let threads = self.threads.count(tasks)?;
        interrupt::watch();
        let (mut file, mut tally) = (self.out.records()?, Tally::default());
        let (bar, began) = (output::progress(self.games, "games"), Instant::now());
        let series = Series {
            start: &start,
            agent: self.agent.as_deref(),
            seed: self.seed,
            max_actions: self.max_actions,
            is_recorded: self.out.path.is_some(),
        };
        let play = |(): &mut (), task: u64, stop: ordered::Stop<'_>| {
            let indices = (task * share..self.games).take(share as usize);
            let whole = |index| Some(series.play(index, stop)).filter(|_| !stop());
            let games: crate::Result<Vec<_>> = indices.map_while(whole).collect();
            Some(games).filter(|games| !games.as_ref().is_ok_and(Vec::is_empty))
        };
        let take = |games: crate::Result<Vec<Played>>| -> Result {
            for Played { outcome, turns, actions, record } in games? {
                record.map_or(Ok(()), |json| file.write(json))?;
                tally.add(outcome, turns - start.turns(), actions);
            }
            bar.set_position(tally.games);
            // What was played after Ctrl-C would leave gaps between the games.
            interrupt::check()
        };
        let result =
            ordered::map(&mut vec![(); threads], tasks, play, take, &mut interrupt::requested);
        drop(bar);
        let interrupted = interrupt::requested();
        if result.is_err() && !interrupted {
            return result;
        }
        file.finish()?;

        let (rules, seed, seconds) = (*start.rules(), self.seed, began.elapsed().as_secs_f64());
        let steps_per_second = tally.actions.total as f64 / seconds;
        let summary =
            Summary { rules, seed, tally, threads, seconds, steps_per_second, interrupted };
        out.result(&summary, summary.text())?;
        interrupt::check()
    }
}

impl Summary {
    fn text(&self) -> String {
        let Self { rules, seed, tally, seconds, .. } = self;
        format!(
            "{rules}: {}, seed {seed}{}\n{}{} in {seconds:.2} s on {}: {} steps/s",
            counted(tally.games, "game"),
            if self.interrupted { ", interrupted" } else { "" },
            tallied(tally),
            counted(tally.actions.total, "step"),
            counted(self.threads as u64, "thread"),
            grouped(self.steps_per_second as u64),
        )
    }
}
