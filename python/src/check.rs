//! The native half of `outflank.check`.

use std::path::PathBuf;

use pyo3::prelude::*;

use crate::errors::OrRaise;
use crate::interrupt::interruptible;

/// Runs rule checks, and returns the report as JSON, as text and as JUnit XML.
#[pyfunction]
pub fn run_checks(py: Python<'_>, paths: Vec<PathBuf>) -> PyResult<(String, String, String)> {
    let report = interruptible(py, |stop| outflank::check::run_until(&paths, stop))?;
    let report = report.or_raise()?.unwrap_or_default();
    let json = serde_json::to_string(&report).expect("a report is text and numbers");
    Ok((json, report.to_string(), report.to_junit()))
}
