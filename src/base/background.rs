//! A thread that does one job at a time while its owner does something else.

#![cfg(not(target_os = "cuda"))]

use std::sync::{Arc, Condvar, Mutex, MutexGuard, PoisonError};
use std::thread::{self, JoinHandle};
use std::time::Duration;

use crate::base::threads::{HAS_THREADS, ensure_room};

type Job<T> = Box<dyn FnOnce() -> T + Send>;

pub(crate) struct Background<T> {
    desk: Arc<Desk<T>>,
    thread: Option<JoinHandle<()>>,
    process: u32,
}

/// Not a channel: waiting on one leaves a thread-local behind, which keeps a C library loaded.
struct Desk<T> {
    tray: Mutex<Tray<T>>,
    changed: Condvar,
}

struct Tray<T> {
    job: Option<Job<T>>,
    result: Option<T>,
    closed: bool,
}

impl<T> Desk<T> {
    fn lock(&self) -> MutexGuard<'_, Tray<T>> {
        self.tray.lock().unwrap_or_else(PoisonError::into_inner)
    }

    fn change(&self, change: impl FnOnce(&mut Tray<T>)) {
        change(&mut self.lock());
        self.changed.notify_all();
    }

    fn next_job(&self) -> Option<Job<T>> {
        let tray = self.changed.wait_while(self.lock(), |tray| tray.job.is_none() && !tray.closed);
        tray.unwrap_or_else(PoisonError::into_inner).job.take()
    }
}

impl<T: Send + 'static> Background<T> {
    /// `None` if the system has no thread to give.
    pub fn new() -> Option<Self> {
        (HAS_THREADS && ensure_room(1).is_ok()).then_some(())?;
        let tray = Mutex::new(Tray { job: None, result: None, closed: false });
        let desk = Arc::new(Desk { tray, changed: Condvar::new() });
        let theirs = Arc::clone(&desk);
        let thread = thread::Builder::new().name("outflank".into()).spawn(move || {
            while let Some(job) = theirs.next_job() {
                let result = job();
                theirs.change(|tray| tray.result = Some(result));
            }
        });
        Some(Self { desk, thread: Some(thread.ok()?), process: std::process::id() })
    }

    /// The job must not panic.
    pub fn start(&self, job: impl FnOnce() -> T + Send + 'static) {
        self.desk.change(|tray| tray.job = Some(Box::new(job)));
    }

    /// The job's result, if it comes in time.
    pub fn wait(&self, most: Duration) -> Option<T> {
        let desk = &self.desk;
        let tray = desk.changed.wait_timeout_while(desk.lock(), most, |tray| tray.result.is_none());
        tray.unwrap_or_else(PoisonError::into_inner).0.result.take()
    }
}

impl<T> Background<T> {
    /// Whether the thread was left behind by a fork.
    pub fn is_lost(&self) -> bool {
        self.process != std::process::id()
    }
}

/// Waits for the job.
impl<T> Drop for Background<T> {
    fn drop(&mut self) {
        if self.is_lost() {
            return std::mem::forget((self.thread.take(), Arc::clone(&self.desk)));
        }
        self.desk.change(|tray| tray.closed = true);
        self.thread.take().map(JoinHandle::join);
    }
}
