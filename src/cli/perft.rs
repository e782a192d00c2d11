//! `outflank perft`

use std::time::Instant;

use clap::Args;
use serde_json::{Map, json};

use super::exit::Result;
use super::output::{self, Output};
use super::setup::Setup;
use super::threads::Threads;
use super::{interrupt, values};
use crate::base::limits::MAX_PERFT_DEPTH;
use crate::base::ordered;

/// Count the sequences of DEPTH actions
#[derive(Args)]
pub(super) struct Perft {
    #[command(flatten)]
    setup: Setup,
    /// The number of actions in a sequence
    #[arg(value_parser = values::whole::<u32, 0, { MAX_PERFT_DEPTH as u64 }>)]
    depth: u32,
    /// Also give the count after each first action
    #[arg(long)]
    divide: bool,
    #[command(flatten)]
    threads: Threads,
}

impl Perft {
    pub fn run(self, out: &mut Output) -> Result {
        let (state, began) = (self.setup.state()?, Instant::now());
        let first = if self.depth == 0 { Vec::new() } else { state.legal_moves() };
        interrupt::watch();
        let tasks = first.len() as u64;
        let bar = output::progress(tasks, "first actions");
        let count = |(): &mut (), index: u64, stop: ordered::Stop<'_>| {
            let mut child = state.without_history();
            child.apply_legal(state.legal_actions()[index as usize]);
            child.perft_until(self.depth - 1, stop).transpose()
        };
        let (mut counts, workers) = (Vec::new(), &mut vec![(); self.threads.count(tasks)?]);
        let take = |nodes: crate::Result<u64>| {
            bar.inc(1);
            nodes.map(|nodes| counts.push(nodes))
        };
        ordered::map(workers, tasks, count, take, &mut interrupt::requested)?;
        interrupt::check()?;
        drop(bar);

        let nodes = if self.depth == 0 { 1 } else { counts.iter().sum() };
        let seconds = began.elapsed().as_secs_f64();
        let mut json = json!({"depth": self.depth, "nodes": nodes, "seconds": seconds});
        let mut lines = Vec::new();
        if self.divide {
            let mut parts: Vec<_> = first.iter().map(ToString::to_string).zip(counts).collect();
            parts.sort();
            lines.extend(parts.iter().map(|(action, nodes)| format!("{action} {nodes}")));
            let parts = parts.into_iter().map(|(action, nodes)| (action, nodes.into()));
            json["divide"] = parts.collect::<Map<_, _>>().into();
        }
        lines.push(nodes.to_string());
        out.result(&json, lines.join("\n"))
    }
}
