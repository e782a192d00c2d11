//! Ctrl-C. It kills the process as usual, until a command with work to save calls [`watch`].

use std::sync::atomic::{AtomicBool, Ordering};

use super::exit::{Exit, Result};

static REQUESTED: AtomicBool = AtomicBool::new(false);

/// From now on the first Ctrl-C or SIGTERM only sets [`requested`]; a second ends the process.
pub(super) fn watch() {
    // This fails if it has been done already.
    _ = ctrlc::set_handler(|| {
        if REQUESTED.swap(true, Ordering::Relaxed) {
            std::process::exit(Exit::INTERRUPTED.into());
        }
    });
}

pub(super) fn requested() -> bool {
    REQUESTED.load(Ordering::Relaxed)
}

/// Ends the command if it has been interrupted.
pub(super) fn check() -> Result {
    if requested() { Err(Exit::silent(Exit::INTERRUPTED)) } else { Ok(()) }
}
