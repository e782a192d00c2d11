//! Long calls: without the GIL, and open to Ctrl-C.

use std::sync::mpsc;
use std::thread;
use std::time::{Duration, Instant};

use outflank::search::Stopper;
use pyo3::prelude::*;

/// Taking the GIL from a busy thread costs 5 ms, so it is not done at every chance.
const PATIENCE: Duration = Duration::from_millis(40);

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
                signals = Python::attach(|py| py.check_signals());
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
            while waiting.recv_timeout(PATIENCE) == Err(mpsc::RecvTimeoutError::Timeout) {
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
