//! Numbered tasks shared among threads, with their results in order.

#![cfg(not(target_os = "cuda"))]

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::thread;
use std::time::Duration;

use ordered_channel::TryRecvError;

use crate::base::error::Error;
use crate::base::threads;

/// How long the caller's thread waits before it asks `stop` again.
const TICK: Duration = Duration::from_millis(20);

/// The results that a thread may be ahead of the caller by.
const BACKLOG: usize = 8;

/// Asked every few milliseconds whether the work is to end.
pub(crate) type Stop<'a> = &'a mut dyn FnMut() -> bool;

/// Raises a flag when its thread leaves off, by a panic too.
struct Halt<'a>(&'a AtomicBool);

impl Drop for Halt<'_> {
    fn drop(&mut self) {
        self.0.store(true, Ordering::Relaxed);
    }
}

/// Does `work` for each of `0..tasks`, on a thread for each worker, and hands the results to `take`
/// in that order. A lone worker works on the caller's thread, as `take` and `stop` always do.
///
/// All work is told to stop once `stop` says so, `take` fails, or some `work` gives `None`. The
/// results that there are by then are still taken, unless `take` has failed.
pub(crate) fn map<W: Send, T: Send, E: From<Error>>(
    workers: &mut [W],
    tasks: u64,
    work: impl Fn(&mut W, u64, Stop<'_>) -> Option<T> + Sync,
    mut take: impl FnMut(T) -> Result<(), E>,
    stop: Stop<'_>,
) -> Result<(), E> {
    if let [worker] = workers {
        return (0..tasks).map_while(|task| work(worker, task, stop)).try_for_each(take);
    }
    threads::ensure_room(workers.len())?;
    let (work, caller) = (&work, &thread::current());
    let (next, halted) = (&AtomicU64::new(0), &AtomicBool::new(false));
    let claim = move || Some(next.fetch_add(1, Ordering::Relaxed)).filter(|&task| task < tasks);
    thread::scope(|scope| {
        let _halt = Halt(halted);
        let (sender, mut results) = ordered_channel::bounded(BACKLOG * workers.len());
        for worker in workers {
            let sender = sender.clone();
            let run = move || {
                let (halt, stop) = (Halt(halted), &mut || halted.load(Ordering::Relaxed));
                let mut tasks = std::iter::from_fn(claim);
                if tasks.all(|task| {
                    let sent =
                        work(worker, task, stop).map(|done| sender.send(task as usize, done));
                    caller.unpark();
                    matches!(sent, Some(Ok(())))
                }) {
                    // This one has run out of tasks; the others finish theirs.
                    std::mem::forget(halt);
                }
                drop(sender);
                caller.unpark();
            };
            thread::Builder::new().spawn_scoped(scope, run).map_err(threads::refused)?;
        }
        drop(sender);
        loop {
            match results.try_recv() {
                Ok(result) => take(result)?,
                Err(TryRecvError::Empty) => thread::park_timeout(TICK),
                Err(TryRecvError::Disconnected) => return Ok(()),
            }
            if !halted.load(Ordering::Relaxed) && stop() {
                halted.store(true, Ordering::Relaxed);
            }
        }
    })
}
