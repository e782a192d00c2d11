//! Numbered tasks on several threads, with their results in order.

use std::num::NonZero;
use std::sync::mpsc;
use std::thread;

use super::exit::{Exit, Result};
use crate::error::Error;
use crate::limits::MAX_THREADS;

/// The results that a thread may be ahead by.
const BACKLOG: usize = 8;

/// The number of threads that `--threads` asks for, where 0 is one for each core.
pub(super) fn count(threads: usize) -> Result<usize> {
    Error::check_limit("the number of threads", threads, MAX_THREADS)?;
    let cores = || thread::available_parallelism().map_or(1, NonZero::get);
    Ok(if threads == 0 { cores() } else { threads })
}

/// Does `work` for each of `0..tasks`, and hands the results to `take` in that order until it fails.
pub(super) fn in_order<T: Send>(
    threads: usize,
    tasks: u64,
    work: impl Fn(u64) -> T + Sync,
    mut take: impl FnMut(T) -> Result,
) -> Result {
    let (threads, work) = ((count(threads)? as u64).min(tasks), &work);
    thread::scope(|scope| {
        let mut queues = Vec::new();
        for first in 0..threads {
            let (sender, queue) = mpsc::sync_channel(BACKLOG);
            let mut own = (first..tasks).step_by(threads as usize);
            thread::Builder::new()
                .spawn_scoped(scope, move || own.all(|task| sender.send(work(task)).is_ok()))
                .map_err(|error| Exit::usage(format_args!("cannot start a thread: {error}")))?;
            queues.push(queue);
        }
        queues.iter().cycle().map_while(|queue| queue.recv().ok()).try_for_each(&mut take)
    })
}
