//! Threads: how many, and numbered tasks shared among them with their results in order.

use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::mpsc;
use std::thread;

use clap::Args;

use super::exit::Result;
use super::{interrupt, values};
use crate::base::limits::MAX_THREADS;
use crate::base::threads::{cores, ensure_room, refused};

/// The results that a thread may be ahead by.
const BACKLOG: usize = 8;

/// `--threads N`
#[derive(Args)]
pub(super) struct Threads {
    /// The number of threads; 0 is one for each core
    #[arg(long, short, value_name = "N", default_value = "0")]
    #[arg(value_parser = values::whole::<usize, 0, { MAX_THREADS as u64 }>)]
    threads: usize,
}

impl Threads {
    /// As many as were asked for, or as the cores and memory allow; and no more than `tasks`.
    pub fn count(&self, tasks: u64) -> Result<usize> {
        let wanted = if self.threads == 0 { cores() } else { self.threads };
        let mut threads = tasks.min(wanted as u64) as usize;
        while self.threads == 0 && threads > 1 && ensure_room(threads).is_err() {
            threads /= 2;
        }
        ensure_room(threads)?;
        Ok(threads)
    }
}

/// Does `work` for each of `0..tasks`, and hands the results to `take` in that order until it
/// fails. Then, and on Ctrl-C, the function that `work` is given tells it to stop.
pub(super) fn in_order<T: Send>(
    threads: usize,
    tasks: u64,
    work: impl Fn(u64, &mut dyn FnMut() -> bool) -> T + Sync,
    take: impl FnMut(T) -> Result,
) -> Result {
    let (work, ended) = (&work, &AtomicBool::new(false));
    let mut stop = || ended.load(Ordering::Relaxed) || interrupt::requested();
    thread::scope(|scope| {
        let start = |first: usize| {
            let (sender, queue) = mpsc::sync_channel(BACKLOG);
            let mut own = (first as u64..tasks).step_by(threads);
            let run = move || own.all(|task| sender.send(work(task, &mut stop)).is_ok());
            thread::Builder::new()
                .spawn_scoped(scope, run)
                .map(|_| queue)
                .map_err(|error| refused(error).into())
        };
        let result = (0..threads).map(start).collect::<Result<Vec<_>>>().and_then(|queues| {
            queues.iter().cycle().map_while(|queue| queue.recv().ok()).try_for_each(take)
        });
        ended.store(true, Ordering::Relaxed);
        result
    })
}
