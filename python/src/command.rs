//! The `outflank` command.

use std::ffi::OsString;
use std::io::Write;

use pyo3::prelude::*;

/// Runs the command on the process's standard streams, and returns its exit status.
#[pyfunction]
pub fn run_command(py: Python<'_>, args: Vec<OsString>) -> u8 {
    py.detach(|| {
        let status = outflank::cli::run(args);
        // A Rust program does this as it exits; Python knows nothing of the buffer.
        _ = std::io::stdout().flush();
        status
    })
}
