//! `outflank check`

use std::path::PathBuf;

use clap::Args;

use super::exit::{Exit, Result};
use super::output::Output;
use super::{files, interrupt};
use crate::check;

/// Run the rule checks in TOML, JSON and JSON lines files
#[derive(Args)]
pub(super) struct Check {
    /// Files, and directories to search for them
    #[arg(value_name = "FILE|DIR", required_unless_present = "schema")]
    paths: Vec<PathBuf>,
    /// Also write a JUnit report, in place of an earlier one
    #[arg(long, value_name = "FILE")]
    junit: Option<PathBuf>,
    /// List the checks that pass too
    #[arg(long, short)]
    verbose: bool,
    /// Print the JSON Schema of the files
    #[arg(long, conflicts_with_all = ["paths", "junit"])]
    schema: bool,
}

impl Check {
    pub fn run(self, out: &mut Output) -> Result {
        if self.schema {
            return out.write(check::SCHEMA);
        } else if let Some(path) = self.junit.as_ref().filter(|path| check::holds_checks(path)) {
            let path = path.display();
            return Err(Exit::usage(format_args!(
                "--junit takes the XML file to write, not {path}"
            )));
        }
        if self.junit.is_some() {
            interrupt::watch();
        }
        let report = check::run_until(&self.paths, &mut interrupt::requested);
        let saved = self.junit.as_ref().map_or(Ok(()), |path| {
            let xml = match &report {
                Ok(Some(report)) => report.to_junit(),
                Ok(None) => check::junit_of_error("the run was interrupted"),
                Err(error) => check::junit_of_error(&error.to_string()),
            };
            files::save(path, &xml)
        });
        let report = report?.ok_or(Exit::silent(Exit::INTERRUPTED))?;
        let listed = report.checks.iter().filter(|check| self.verbose && check.failures.is_empty());
        let passed: String = listed.map(|check| format!("{check}\n")).collect();
        out.result(&report, format_args!("{passed}{report}"))?;
        saved?;
        Exit::unless(report.is_success())
    }
}
