//! Rule checks, written in TOML, JSON or JSON lines. `docs/checks.md` describes the format.
//!
//! ```
//! let report = outflank::check::run(["tests/scenarios/bayonet"])?;
//! assert!(report.is_success(), "{report}");
//! # Ok::<(), outflank::Error>(())
//! ```

pub(crate) mod diagram;
mod document;
pub(crate) mod draft;
mod expectation;
pub(crate) mod files;
mod junit;
mod node;
mod report;
mod scenario;

use std::path::Path;
use std::time::{Duration, Instant};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::{memory, text, threads};
use files::Checks;
use node::Fault;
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
    let mut run = Run::default();
    for path in files::find(&paths)? {
        let is_pipe = !path.is_file();
        let add = move |stop: &mut dyn FnMut() -> bool| {
            let added = run.add(&path.display().to_string(), files::open(&path)?, stop)?;
            Ok::<_, Error>(added.map(|()| run))
        };
        let added =
            if is_pipe { threads::abandonable(add, stop)?.unwrap_or(Ok(None)) } else { add(stop) };
        let Some(added) = added? else { return Ok(None) };
        run = added;
    }
    run.finish(&text::list(paths.iter().map(|path| path.display()), "or")).map(Some)
}

/// [`run_until`] for the bytes of one file.
#[cfg(all(any(test, fuzzing), feature = "cli"))]
pub(crate) fn run_bytes(
    data: &[u8],
    format: files::Format,
    stop: &mut dyn FnMut() -> bool,
) -> Result<Option<Report>> {
    let mut run = Run::default();
    run.add("input", files::read(data, format), stop)?.map(|()| run.finish("input")).transpose()
}

/// The verdicts so far, and the faults of the files.
#[derive(Default)]
struct Run {
    report: Report,
    faults: Vec<String>,
    /// About the bytes of the report as text, and how many of them memory is known to have room for.
    size: usize,
    room: usize,
}

impl Run {
    /// Runs the checks of one file. `None` if `stop` cut it short.
    fn add(
        &mut self,
        file: &str,
        checks: Checks,
        stop: &mut dyn FnMut() -> bool,
    ) -> Result<Option<()>> {
        for check in checks {
            let began = Instant::now();
            match check {
                _ if self.faults.len() > MAX_FAULTS => break,
                Ok(check) => match check.run(file, stop) {
                    Some(verdict) if !stop() => self.keep(verdict, began.elapsed())?,
                    _ => return Ok(None),
                },
                Err(_) if self.faults.len() == MAX_FAULTS => self.faults.push("and more".into()),
                Err(Fault { line, message }) => {
                    self.faults.push(format!("{file}:{line}: {message}"));
                }
            }
        }
        Ok(Some(()))
    }

    fn keep(&mut self, verdict: Verdict, time: Duration) -> Result<()> {
        self.size += verdict.size();
        if self.size > self.room {
            self.room = 2 * self.size;
            // The report is held, and copied as it is written out.
            memory::ensure(6 * self.room)?;
        }
        self.report.add(verdict, time);
        Ok(())
    }

    fn finish(mut self, searched: &str) -> Result<Report> {
        if self.faults.is_empty() && self.report.checks.is_empty() {
            self.faults.push(format!("there are no checks in {searched}"));
        }
        if self.faults.is_empty() {
            return Ok(self.report);
        }
        Err(Error::new(ErrorKind::InvalidData, self.faults.join("\n")))
    }
}
