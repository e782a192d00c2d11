//! `outflank selfplay`

use std::path::PathBuf;
use std::time::Instant;

use clap::Args;
use serde::Serialize;

use super::exit::Result;
use super::output::{self, Output, counted, grouped};
use super::setup::{self, Setup};
use super::tally::Tally;
use super::{interrupt, workers};
use crate::record::Record;
use crate::search::{Agent, Limits};
use crate::{Outcome, Playout, RuleValue, Rules, State, rng};

/// The random games that a thread plays between two reports.
const GAMES_A_TASK: u64 = 32;

/// Where a game is left unfinished if no turn limit ends it.
const ENDLESS_ACTIONS: u64 = 100_000;

/// Play games on all cores, and say how they ended
#[derive(Args)]
pub(super) struct Selfplay {
    #[command(flatten)]
    setup: Setup,
    /// The number of games
    #[arg(long, short = 'n', value_name = "N", default_value = "1000", value_parser = setup::count)]
    games: u64,
    /// A computer player for both sides, such as mcts:simulations=100, in place of random play
    #[arg(long, value_name = "SPEC")]
    agent: Option<String>,
    /// One seed gives the same games on any number of threads
    #[arg(long, short, default_value_t = 0)]
    seed: u64,
    /// 0 is one for each core
    #[arg(long, short, value_name = "N", default_value_t = 0)]
    threads: usize,
    /// Leave a game unfinished after N actions [default: 100000 if there is no turn limit]
    #[arg(long, value_name = "N", value_parser = setup::count)]
    max_actions: Option<u64>,
    /// Write the games to FILE as records, one a line
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Overwrite FILE if it exists
    #[arg(long, requires = "out")]
    force: bool,
}

struct Played {
    outcome: Option<Outcome>,
    actions: u64,
    turns: u32,
    record: Option<String>,
}

#[derive(Serialize)]
struct Summary<'a> {
    #[serde(flatten)]
    rules: Rules,
    seed: u64,
    #[serde(flatten)]
    tally: &'a Tally,
    threads: usize,
    seconds: f64,
    steps_per_second: f64,
    interrupted: bool,
}

impl Selfplay {
    pub fn run(self, out: &mut Output) -> Result {
        let (start, threads) = (self.setup.state()?, workers::count(self.threads)?);
        self.agent.iter().try_for_each(|spec| Agent::new(spec, 0).map(drop))?;
        interrupt::watch();
        let mut file =
            self.out.as_ref().map(|path| output::records(path, self.force)).transpose()?;
        let (mut tally, began) = (Tally::default(), Instant::now());
        let bar = output::progress(self.games, "games");
        let share = if self.agent.is_some() { 1 } else { GAMES_A_TASK };
        let play = |task: u64| -> crate::Result<Vec<Played>> {
            let indices = (task * share..self.games).take(share as usize);
            let games = indices.map(|index| self.play(&start, index));
            games.take_while(|_| !interrupt::requested()).collect()
        };
        let result = workers::in_order(threads, self.games.div_ceil(share), play, |games| {
            for Played { outcome, actions, turns, record } in games? {
                file.as_mut().zip(record).map_or(Ok(()), |(file, json)| file.write_json(json))?;
                tally.add(outcome, actions, turns);
            }
            bar.set_position(tally.games);
            interrupt::check()
        });
        drop(bar);
        let interrupted = interrupt::requested();
        if result.is_err() && !interrupted {
            return result;
        }

        let (rules, seed, seconds) = (*start.rules(), self.seed, began.elapsed().as_secs_f64());
        let steps_per_second = tally.actions.total as f64 / seconds;
        let text = format!(
            "{rules}: {}, seed {seed}{}\n{tally}{} in {seconds:.2} s on {}: {} steps/s",
            counted(tally.games, "game"),
            if interrupted { ", interrupted" } else { "" },
            counted(tally.actions.total, "step"),
            counted(threads as u64, "thread"),
            grouped(steps_per_second as u64),
        );
        let tally = &tally;
        let summary =
            Summary { rules, seed, tally, threads, seconds, steps_per_second, interrupted };
        out.result(&summary, text)?;
        result
    }

    fn play(&self, start: &State, index: u64) -> crate::Result<Played> {
        let endless = |rule| rule == ("turn_limit", RuleValue::Number(0));
        let limit =
            if start.rules().house_rules().any(endless) { ENDLESS_ACTIONS } else { u64::MAX };
        let (seed, limit) = (rng::hash([self.seed, index]), self.max_actions.unwrap_or(limit));
        if self.agent.is_none() && self.out.is_none() {
            let Playout { outcome, actions, turns } = start.playout(seed, limit);
            return Ok(Played { outcome, actions, turns, record: None });
        }
        let mut state = start.clone();
        match &self.agent {
            Some(spec) => play_with(Agent::new(spec, seed)?, &mut state, limit)?,
            None => _ = state.play_randomly(seed, limit),
        }
        let record = self.out.is_some().then(|| {
            let mut record = Record::from(&state);
            record.tags.insert("seed".into(), self.seed.into());
            record.tags.insert("index".into(), index.into());
            record.tags.extend(self.agent.clone().map(|spec| ("agent".into(), spec.into())));
            record.to_json()
        });
        let actions = (state.history().len() - start.history().len()) as u64;
        Ok(Played { outcome: state.outcome(), actions, turns: state.turns(), record })
    }
}

fn play_with(mut agent: Agent, state: &mut State, max_actions: u64) -> crate::Result<()> {
    for _ in 0..max_actions {
        if state.outcome().is_some() || interrupt::requested() {
            break;
        }
        let choice = agent.choose_until(state, Limits::default(), &mut interrupt::requested)?;
        state.apply(choice.action)?;
    }
    Ok(())
}
