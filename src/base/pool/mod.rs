//! Threads that belong to one owner, start when first needed and are joined when it is dropped.

#![cfg(not(target_os = "cuda"))]

mod workers;

use std::sync::{Mutex, PoisonError};

use crate::base::error::{Error, Result};
use crate::base::limits::MAX_THREADS;
use crate::base::threads::{HAS_THREADS, cores};
use workers::Workers;

/// The least work, in nanoseconds, that repays waking a thread, and handing work to one awake.
const WORTH_WAKING: usize = 25_000;
const WORTH_SHARING: usize = 2_000;

pub(crate) struct Pool {
    threads: usize,
    workers: Option<Workers>,
}

impl Pool {
    /// A pool of `threads`, the caller's included; 0 is one for each core.
    pub fn new(threads: usize) -> Result<Self> {
        Error::check_limit("the number of threads", threads, MAX_THREADS)?;
        let threads = if threads == 0 { cores() } else { threads };
        Ok(Self { threads: if HAS_THREADS { threads } else { 1 }, workers: None })
    }

    pub fn threads(&self) -> usize {
        self.threads
    }

    /// Starts the threads ahead of need, unless so few tasks could never be shared.
    pub fn start(&mut self, tasks: usize) {
        if self.threads.min(tasks) > 1 {
            self.workers();
        }
    }

    /// How many of so many small items to make one task, since the tasks are prepared one by one.
    pub fn grain(&self, items: usize) -> usize {
        (items / (8 * self.threads)).max(1)
    }

    /// Does `work` on each task, on as many threads as `cost` nanoseconds in all can keep busy.
    pub fn run<T: Send>(
        &mut self,
        cost: usize,
        tasks: impl ExactSizeIterator<Item = T>,
        work: impl Fn(T) + Sync,
    ) {
        // Threads that are awake tell of a tight loop, in which more of them will pay. All of them
        // take part, so that each has the same games as in the last call.
        let awake = self.workers.as_ref().map_or(0, Workers::awake);
        let worth = cost / WORTH_SHARING;
        let warm = if awake > 0 && worth > 1 { worth.clamp(awake + 1, 2 * awake + 2) } else { 0 };
        let wanted = warm.max(cost / WORTH_WAKING);
        let count = wanted.min(self.threads).min(tasks.len());
        let mut slots = Vec::new();
        let shared = count > 1 && slots.try_reserve_exact(tasks.len()).is_ok();
        let Some(workers) = shared.then(|| self.workers()).flatten() else {
            return tasks.for_each(work);
        };
        slots.extend(tasks.map(|task| Mutex::new(Some(task))));
        let claim = |slot: &Mutex<Option<T>>| slot.try_lock().ok()?.take();
        // Each worker has a stretch of its own, the same in every call, which keeps that data in
        // its cache. Then it helps the others, from the far ends of their stretches.
        let stretch =
            |worker| &slots[slots.len() * worker / count..slots.len() * (worker + 1) / count];
        workers.run(count, &|worker| {
            stretch(worker).iter().map_while(claim).for_each(&work);
            for other in (worker + 1..count).chain(0..worker) {
                stretch(other).iter().rev().map_while(claim).for_each(&work);
            }
        });
        slots.into_iter().filter_map(|slot| slot.into_inner().ok()?).for_each(work);
    }

    /// [`Pool::run`] for work that may fail. Every task is done, and the error is that of the first
    /// in their order, whatever the threads.
    pub fn try_run<T: Send, E: Send>(
        &mut self,
        cost: usize,
        tasks: impl ExactSizeIterator<Item = T>,
        work: impl Fn(T) -> Result<(), E> + Sync,
    ) -> Result<(), E> {
        let first = Mutex::new((usize::MAX, Ok(())));
        self.run(cost, tasks.enumerate(), |(index, task)| {
            if let failure @ Err(_) = work(task) {
                let mut first = first.lock().unwrap_or_else(PoisonError::into_inner);
                if index < first.0 {
                    *first = (index, failure);
                }
            }
        });
        first.into_inner().unwrap_or_else(PoisonError::into_inner).1
    }

    /// The running threads. If the system refuses them, the caller works alone from then on.
    fn workers(&mut self) -> Option<&mut Workers> {
        if self.workers.as_ref().is_none_or(Workers::are_lost) {
            self.workers = Workers::start(self.threads - 1);
            self.threads = if self.workers.is_some() { self.threads } else { 1 };
        }
        self.workers.as_mut()
    }
}

impl Clone for Pool {
    fn clone(&self) -> Self {
        Self { threads: self.threads, workers: None }
    }
}

#[cfg(test)]
mod tests {
    use std::panic::{AssertUnwindSafe, catch_unwind};
    use std::sync::Barrier;

    use super::Pool;

    #[test]
    fn each_task_is_done_once_whether_threads_sleep_or_not() {
        let (mut pool, mut counts) = (Pool::new(5).unwrap(), [0; 23]);
        for call in 0..2000 {
            pool.run([usize::MAX, 5000, 60_000][call % 3], counts.iter_mut(), |count| *count += 1);
            if call % 100 == 0 {
                std::thread::sleep(std::time::Duration::from_millis(1));
            }
        }
        assert_eq!(counts, [2000; 23]);
    }

    #[test]
    fn the_error_is_that_of_the_first_task_to_fail_in_their_order() {
        let (mut pool, all_at_work) = (Pool::new(4).unwrap(), Barrier::new(4));
        for first in (0..=4).cycle().take(200) {
            let work = |task| {
                all_at_work.wait();
                if task < first { Ok(()) } else { Err(task) }
            };
            assert_eq!(pool.try_run(usize::MAX, 0..4, work).err(), (first < 4).then_some(first));
        }
    }

    #[test]
    fn a_panic_on_any_thread_reaches_the_caller_and_the_pool_goes_on() {
        let (mut pool, all_at_work) = (Pool::new(3).unwrap(), Barrier::new(3));
        for failing in 0..4 {
            let work = |task| assert!((all_at_work.wait(), task).1 != failing);
            let result = catch_unwind(AssertUnwindSafe(|| pool.run(usize::MAX, 0..3, work)));
            assert_eq!(result.is_err(), failing < 3);
        }
    }
}
