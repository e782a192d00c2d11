//! Ctrl-C. It kills the process as usual, until a command with work to save calls [`watch`].

use std::sync::atomic::{AtomicBool, AtomicU64, Ordering};
use std::time::Duration;

use super::exit::{Exit, Result};
use crate::base::threads;

/// How long a command that was interrupted waits for the other end of a pipe.
const PATIENCE: Duration = Duration::from_millis(250);

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// Counts the beginnings and ends of [`on_pipe`], and so is odd during one.
static PIPE_CALLS: AtomicU64 = AtomicU64::new(0);

/// From now on the first Ctrl-C or SIGTERM only sets [`requested`]; a second ends the process.
pub(super) fn watch() {
    // This fails if it has been done already.
    _ = ctrlc::set_handler(|| {
        if REQUESTED.swap(true, Ordering::Relaxed) {
            std::process::exit(Exit::INTERRUPTED.into());
        }
        _ = threads::spawn(end_if_blocked);
    });
}

fn end_if_blocked() {
    loop {
        let before = PIPE_CALLS.load(Ordering::Relaxed);
        std::thread::sleep(PATIENCE);
        if before % 2 == 1 && before == PIPE_CALLS.load(Ordering::Relaxed) {
            std::process::exit(Exit::INTERRUPTED.into());
        }
    }
}

/// Does what may wait for a pipe for ever. If it does so after Ctrl-C, the process ends.
pub(super) fn on_pipe<T>(call: impl FnOnce() -> T) -> T {
    PIPE_CALLS.fetch_add(1, Ordering::Relaxed);
    let result = call();
    PIPE_CALLS.fetch_add(1, Ordering::Relaxed);
    result
}

pub(super) fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

/// Ends the command if it has been interrupted.
pub(super) fn check() -> Result {
    if requested() { Err(Exit::silent(Exit::INTERRUPTED)) } else { Ok(()) }
}
