//! `outflank bench`

use std::hint::black_box;
use std::time::{Duration, Instant};

use clap::Args;
use serde::Serialize;

use super::exit::{Exit, Result};
use super::output::Output;
use super::threads::Threads;
use super::values;
use super::wording::grouped;
use crate::base::{ordered, text};
use crate::batch::{Batch, Options, Outputs};
use crate::{GameKind, Layout, Observations, State};

const RUNS: usize = 3;

/// The observations and masks of so many games of Manevar take about 1 GiB.
const MAX_BATCH: u64 = 1 << 16;

/// Measure perft, random playouts and batched steps
#[derive(Args)]
#[command(mut_arg("threads", |threads| threads.default_value("1")))]
pub(super) struct Bench {
    /// Only the rows whose names hold one of these, such as manevar or playout
    names: Vec<String>,
    /// The length of one run; a row is the best of three
    #[arg(long, default_value = "0.5", value_parser = values::seconds)]
    seconds: Duration,
    #[command(flatten)]
    threads: Threads,
    /// The games in a batch
    #[arg(long, value_name = "N", default_value = "1024")]
    #[arg(value_parser = values::whole::<usize, 1, MAX_BATCH>)]
    batch: usize,
}

#[derive(Clone, Copy, PartialEq, Eq)]
enum Workload {
    Perft,
    Playout,
    Step,
    StepObserved,
}

const WORKLOADS: [(Workload, &str, &str); 4] = [
    (Workload::Perft, "perft", "nodes"),
    (Workload::Playout, "playout", "steps"),
    (Workload::Step, "step", "steps"),
    (Workload::StepObserved, "step+obs+mask", "steps"),
];

#[derive(Serialize)]
struct Row {
    name: String,
    unit: &'static str,
    per_second: f64,
    threads: usize,
}

impl Bench {
    pub fn run(self, out: &mut Output) -> Result {
        let all = GameKind::ALL.iter().flat_map(|&game| {
            WORKLOADS
                .map(|(work, name, unit)| (format!("outflank/{game}/{name}"), game, work, unit))
        });
        let mut chosen: Vec<_> = all.collect();
        let selects = |part: &str, name: &str| name.contains(&text::word(part));
        if let Some(part) = self.names.iter().find(|p| !chosen.iter().any(|row| selects(p, &row.0)))
        {
            let games = GameKind::ALL.iter().map(|game| game.name());
            let known: Vec<_> = games.chain(WORKLOADS.map(|workload| workload.1)).collect();
            return Err(Exit::usage(text::unknown("row", part, &known)));
        }
        chosen.retain(|row| self.names.is_empty() || self.names.iter().any(|p| selects(p, &row.0)));

        let (threads, mut rows) = (self.threads.count(u64::MAX)?, Vec::new());
        for (name, game, workload, unit) in chosen {
            let mut per_second = 0.0;
            for _ in 0..RUNS {
                per_second = self.measure(game, workload, threads)?.max(per_second);
            }
            if !out.json {
                out.line(format_args!("{name:<32}{:>15} {unit}/s", grouped(per_second as u64)))?;
            }
            rows.push(Row { name, unit, per_second, threads });
        }
        if out.json { out.result(&rows, "") } else { Ok(()) }
    }

    fn measure(&self, game: GameKind, workload: Workload, threads: usize) -> Result<f64> {
        if matches!(workload, Workload::Step | Workload::StepObserved) {
            return self.steps(game, threads, workload == Workload::StepObserved);
        }
        let (start, (root, depth)) = (State::new(game), game.hints().perft_sample);
        let root = State::at(game.into(), root)?;
        let one_thread = |(): &mut (), thread: u64, _: &mut dyn FnMut() -> bool| {
            let mut seed = thread << 32;
            Some(self.rate(|| {
                seed += 1;
                match workload {
                    Workload::Perft => black_box(&root).perft(depth),
                    _ => Ok(start.playout(seed, u64::MAX).actions),
                }
            }))
        };
        let mut total = 0.0;
        let add = |rate: crate::Result<f64>| -> Result {
            total += rate?;
            Ok(())
        };
        ordered::map(&mut vec![(); threads], threads as u64, one_thread, add, &mut || false)?;
        Ok(total)
    }

    fn steps(&self, game: GameKind, threads: usize, observed: bool) -> Result<f64> {
        let mut batch = Batch::new(game, self.batch, Options { threads, ..Options::default() })?;
        let rows = if observed { self.batch } else { 0 };
        let mut observations = zeros(rows * batch.rules().observation_len())?;
        let mut masks = zeros(rows * batch.rules().num_actions())?;
        let (mut actions, mut rewards) = (zeros(self.batch)?, zeros(2 * self.batch)?);
        Ok(self.rate(|| {
            let mut outputs = Outputs { rewards: Some(&mut rewards), ..Outputs::default() };
            if observed {
                outputs.observation =
                    Some(Observations::U8(&mut observations, Layout::ChannelsFirst));
                outputs.action_mask = Some(&mut masks);
            }
            batch.sample_actions(&mut actions)?;
            batch.step(&actions, outputs)?;
            Ok(self.batch as u64)
        })?)
    }

    /// Repeats `work` for one run, and gives the sum of its results for each second.
    fn rate(&self, mut work: impl FnMut() -> crate::Result<u64>) -> crate::Result<f64> {
        let (began, mut done) = (Instant::now(), 0);
        loop {
            done += work()?;
            let elapsed = began.elapsed();
            if elapsed >= self.seconds {
                return Ok(done as f64 / elapsed.as_secs_f64());
            }
        }
    }
}

fn zeros<T: Clone + Default>(len: usize) -> crate::Result<Vec<T>> {
    let mut values = Vec::new();
    values.try_reserve_exact(len)?;
    values.resize(len, T::default());
    Ok(values)
}
