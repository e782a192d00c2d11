//! Long calls: without the GIL, and open to Ctrl-C.

use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::sync::{Mutex, PoisonError};
use std::thread;
use std::time::{Duration, Instant};

use outflank::search::Stopper;
use pyo3::prelude::*;

use crate::daemon;

/// Taking the GIL from a busy thread costs 5 ms, so it is not done at every chance.
pub const PATIENCE: Duration = Duration::from_millis(40);

/// The last thing that a call does before it keeps its changes. Otherwise Python would raise for a
/// signal that has come meanwhile as the call returns, and the result would be lost.
pub fn unless_signalled<T>(py: Python<'_>, result: PyResult<T>) -> PyResult<T> {
    daemon::guard();
    result.and_then(|value| py.check_signals().map(|()| value))
}

/// Runs `work` with the GIL released. It should call its argument every few milliseconds, and end
/// once that gives `true`: a signal handler has then raised, and that exception is the result.
pub fn interruptible<T: Send>(
    py: Python<'_>,
    work: impl FnOnce(&mut dyn FnMut() -> bool) -> T + Send,
) -> PyResult<T> {
    py.detach(|| {
        let (mut checked, mut signals) = (Instant::now(), Ok(()));
        let result = work(&mut || {
            if signals.is_ok() && checked.elapsed() >= PATIENCE {
                signals = daemon::attach(|py| py.check_signals());
                checked = Instant::now();
            }
            signals.is_err()
        });
        signals.map(|()| result)
    })
}

/// [`interruptible`] for work that never asks: it runs on another thread, and `stopper` ends it.
pub fn watched<T: Send>(
    py: Python<'_>,
    stopper: &Stopper,
    work: impl FnOnce() -> T + Send,
) -> PyResult<T> {
    let result = interruptible(py, |interrupted| {
        thread::scope(|scope| {
            let (done, waiting) = mpsc::channel::<()>();
            let worker = thread::Builder::new().spawn_scoped(scope, move || {
                let _hangs_up_at_the_end = done;
                work()
            })?;
            while waiting.recv_timeout(PATIENCE) == Err(RecvTimeoutError::Timeout) {
                if interrupted() {
                    stopper.stop();
                }
            }
            Ok(worker.join().unwrap_or_else(|panic| std::panic::resume_unwind(panic)))
        })
    });
    stopper.clear();
    result?
}

/// Items that may wait for a pipe for ever, and so are made on a thread of their own.
pub struct Feed<T>(Mutex<Receiver<T>>);

impl<T: Send + 'static> Feed<T> {
    /// The thread is one item ahead, and ends at its next item once this is dropped.
    pub fn start(mut items: impl Iterator<Item = T> + Send + 'static) -> PyResult<Self> {
        let (sender, receiver) = mpsc::sync_channel(0);
        thread::Builder::new().spawn(move || items.all(|item| sender.send(item).is_ok()))?;
        Ok(Self(Mutex::new(receiver)))
    }

    /// Waits for the next item. None is lost to Ctrl-C.
    pub fn next(&mut self, py: Python<'_>) -> PyResult<Option<T>> {
        let receiver = self.0.get_mut().unwrap_or_else(PoisonError::into_inner);
        interruptible(py, move |interrupted| {
            loop {
                match receiver.recv_timeout(PATIENCE) {
                    Err(RecvTimeoutError::Timeout) if !interrupted() => {}
                    item => return item.ok(),
                }
            }
        })
    }
}

/// Runs `work` with the GIL released. If it is on a pipe, Ctrl-C leaves it behind.
pub fn on_file<T: Send + 'static>(
    py: Python<'_>,
    is_pipe: bool,
    work: impl FnOnce() -> T + Send + 'static,
) -> PyResult<T> {
    if !is_pipe {
        return Ok(py.detach(work));
    }
    Ok(Feed::start(std::iter::once_with(work))?.next(py)?.expect("the work has a result"))
}
