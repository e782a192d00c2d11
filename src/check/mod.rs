//! Rule checks, written in TOML, JSON or JSON lines. `docs/checks.md` describes the format.
//!
//! ```
//! let report = outflank::check::run(["tests/scenarios/bayonet"])?;
//! assert!(report.is_success(), "{report}");
//! # Ok::<(), outflank::Error>(())
//! ```

mod diagram;
mod document;
pub(crate) mod draft;
mod expectation;
mod files;
mod junit;
mod node;
mod report;
mod scenario;

use std::path::Path;

use crate::error::{Error, ErrorKind, Result};
use crate::text;
pub use report::{Failure, Report, Verdict};
#[cfg(feature = "cli")]
pub(crate) use {files::holds_checks, junit::junit_of_error};

/// The JSON Schema of a file of checks, and of one line of a JSON lines file.
pub const SCHEMA: &str = include_str!("schema.json");

/// The most faults in the files that one error lists.
const MAX_FAULTS: usize = 20;

/// Runs the checks in these files, and in the `.toml`, `.json` and `.jsonl` files anywhere under
/// these directories. A check that fails is no error: the report has it.
///
/// # Errors
///
/// [`ErrorKind::Io`] for a path that cannot be read. [`ErrorKind::InvalidData`], with the file and
/// line of each fault, for malformed checks, such as one with an unknown field or one that expects
/// nothing; and if there are no checks at all.
pub fn run(paths: impl IntoIterator<Item = impl AsRef<Path>>) -> Result<Report> {
    run_until(paths, &mut || false).map(Option::unwrap_or_default)
}

/// [`run`], which asks `stop` every few milliseconds and gives `None` if told to.
///
/// # Errors
///
/// As [`run`].
pub fn run_until(
    paths: impl IntoIterator<Item = impl AsRef<Path>>,
    stop: &mut dyn FnMut() -> bool,
) -> Result<Option<Report>> {
    let paths: Vec<_> = paths.into_iter().map(|path| path.as_ref().to_owned()).collect();
    let (mut report, mut faults) = (Report::default(), Vec::new());
    'files: for path in files::find(&paths)? {
        let file = path.display().to_string();
        for scenario in files::read(&path)? {
            match scenario {
                Ok(scenario) => match scenario.run(&file, stop) {
                    Some(verdict) if !stop() => report.add(verdict),
                    _ => return Ok(None),
                },
                Err(_) if faults.len() == MAX_FAULTS => {
                    faults.push("and more".into());
                    break 'files;
                }
                Err(node::Fault { line, message }) => {
                    faults.push(format!("{file}:{line}: {message}"));
                }
            }
        }
    }
    if faults.is_empty() && report.checks.is_empty() {
        let paths = text::list(paths.iter().map(|path| path.display()), "or");
        faults.push(format!("there are no checks in {paths}"));
    }
    if faults.is_empty() {
        return Ok(Some(report));
    }
    Err(Error::new(ErrorKind::InvalidData, faults.join("\n")))
}
