//! Long calls: without the GIL, and open to Ctrl-C.

use std::time::{Duration, Instant};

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
