//! The threads of a pool. Each has a place of its own for its job, so that handing out a short one
//! takes no queue, no allocation and no wait for a thread that is still asleep.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::atomic::{AtomicBool, AtomicUsize, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use crate::base::threads::{HAS_THREADS, ensure_room};

/// How long a thread stays awake for the next call. Waking it takes longer than a small step.
const LINGER: Duration = Duration::from_micros(100);

type Job<'a> = &'a (dyn Fn(usize) + Sync);

/// The threads other than the caller's.
pub(super) struct Workers {
    shared: Arc<Shared>,
    threads: Vec<JoinHandle<()>>,
    process: u32,
}

struct Shared {
    seats: Vec<Seat>,
    awake: AtomicUsize,
    closed: AtomicBool,
}

/// No two share a pair of cache lines.
#[derive(Default)]
#[repr(align(128))]
struct Seat {
    called: AtomicBool,
    /// The worker holds the lock for as long as it works.
    desk: Mutex<Desk>,
}

#[derive(Default)]
struct Desk {
    job: Option<Job<'static>>,
    panic: Option<Box<dyn std::any::Any + Send>>,
}

impl Seat {
    fn lock(&self) -> MutexGuard<'_, Desk> {
        let desk = spin(|| self.desk.try_lock().ok());
        desk.unwrap_or_else(|| self.desk.lock().unwrap_or_else(PoisonError::into_inner))
    }
}

/// Tries again and again, for [`LINGER`] at most.
fn spin<T>(mut attempt: impl FnMut() -> Option<T>) -> Option<T> {
    let mut start = None;
    loop {
        for _ in 0..32 {
            if let Some(found) = attempt() {
                return Some(found);
            }
            std::hint::spin_loop();
        }
        if start.get_or_insert_with(Instant::now).elapsed() > LINGER {
            return None;
        }
        thread::yield_now();
    }
}

impl Shared {
    fn serve(&self, index: usize) {
        let seat = &self.seats[index];
        let is_called = || seat.called.load(Ordering::Acquire);
        loop {
            while !is_called() {
                thread::park();
            }
            self.awake.fetch_add(1, Ordering::Relaxed);
            while spin(|| is_called().then_some(())).is_some() {
                seat.called.swap(false, Ordering::AcqRel);
                if self.closed.load(Ordering::Relaxed) {
                    return;
                }
                let mut desk = seat.lock();
                if let Some(job) = desk.job.take() {
                    desk.panic = catch_unwind(AssertUnwindSafe(|| job(index + 1))).err();
                }
            }
            self.awake.fetch_sub(1, Ordering::Relaxed);
        }
    }
}

impl Workers {
    pub fn start(count: usize) -> Option<Self> {
        (HAS_THREADS && ensure_room(count).is_ok()).then_some(())?;
        let seats = (0..count).map(|_| Seat::default()).collect();
        let shared = Arc::new(Shared { seats, awake: 0.into(), closed: false.into() });
        let mut workers = Self { shared, threads: Vec::new(), process: std::process::id() };
        for index in 0..count {
            let shared = Arc::clone(&workers.shared);
            let thread = thread::Builder::new().name("outflank".into());
            workers.threads.push(thread.spawn(move || shared.serve(index)).ok()?);
        }
        Some(workers)
    }

    /// A forked child has none of these threads.
    pub fn are_lost(&self) -> bool {
        self.process != std::process::id()
    }

    pub fn awake(&self) -> usize {
        self.shared.awake.load(Ordering::Relaxed)
    }

    fn call(&self, index: usize) {
        self.shared.seats[index].called.store(true, Ordering::Release);
        self.threads[index].thread().unpark();
    }

    /// Calls `job(0)`, and meanwhile offers each other number below `count` to the same thread as
    /// every time. One that has not begun by the end of `job(0)` is left out.
    pub fn run(&mut self, count: usize, job: Job<'_>) {
        // SAFETY: a worker uses the job only while it holds its seat's lock. Every seat is locked
        // and emptied below, and no panic can pass that by.
        #[allow(unsafe_code)]
        let lent = unsafe { std::mem::transmute::<Job<'_>, Job<'static>>(job) };
        let seats = &self.shared.seats[..count - 1];
        let work = || {
            for (index, seat) in seats.iter().enumerate() {
                seat.lock().job = Some(lent);
                self.call(index);
            }
            job(0);
        };
        let mut panic = catch_unwind(AssertUnwindSafe(work)).err();
        for seat in seats {
            let theirs = std::mem::take(&mut *seat.lock()).panic;
            panic = panic.or(theirs);
        }
        if let Some(panic) = panic {
            resume_unwind(panic);
        }
    }
}

impl Drop for Workers {
    fn drop(&mut self) {
        if self.are_lost() {
            return std::mem::forget(std::mem::take(&mut self.threads));
        }
        self.shared.closed.store(true, Ordering::Relaxed);
        (0..self.threads.len()).for_each(|index| self.call(index));
        self.threads.drain(..).for_each(|thread| _ = thread.join());
    }
}
