//! The results of a run of checks.

use std::fmt::{self, Display};
use std::time::Duration;

use serde::Serialize;

use crate::games::Rules;
use crate::state::State;

/// The results of a run. It is shown as its failures and a line of totals, and through serde it is
/// what `outflank check --json` prints.
#[derive(Clone, Debug, Default, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Report {
    /// The number of checks that passed.
    pub passed: usize,
    /// The number of checks that failed.
    pub failed: usize,
    /// Every check, in the order of the files.
    pub checks: Vec<Verdict>,
    #[serde(skip)]
    pub(super) times: Times,
}

/// How long each check took. Reports are equal whatever their times.
#[derive(Clone, Debug, Default, Eq)]
pub(super) struct Times(pub Vec<Duration>);

impl PartialEq for Times {
    fn eq(&self, _: &Self) -> bool {
        true
    }
}

/// The result of one check.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Verdict {
    /// The path of its file.
    pub file: String,
    /// The line on which it begins, from 1.
    pub line: usize,
    /// Its name, if it has one.
    pub name: Option<String>,
    /// The numbers of the rules that it says it checks.
    pub cites: Vec<String>,
    /// Its game and house rules.
    #[serde(flatten)]
    pub rules: Rules,
    /// Empty if it passed.
    pub failures: Vec<Failure>,
}

/// An expectation that was not met.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[non_exhaustive]
pub struct Failure {
    /// The line of the expectation.
    pub line: usize,
    /// Its field, such as `"illegal"`.
    pub field: &'static str,
    /// What the check says.
    pub expected: String,
    /// What the rules say.
    pub actual: String,
    /// Sentences that explain the difference.
    pub reasons: Vec<String>,
    /// The position in which it was judged.
    pub position: String,
    /// That position drawn as text, unless it is impossible.
    pub board: Option<String>,
}

impl Report {
    /// Whether every check passed.
    pub fn is_success(&self) -> bool {
        self.failed == 0
    }

    pub(super) fn add(&mut self, verdict: Verdict, time: Duration) {
        *(if verdict.failures.is_empty() { &mut self.passed } else { &mut self.failed }) += 1;
        self.checks.push(verdict);
        self.times.0.push(time);
    }
}

impl Verdict {
    /// About its bytes, as text or in memory.
    pub(super) fn size(&self) -> usize {
        let failure = |found: &Failure| 1024 + found.expected.len() + found.position.len();
        let named = self.file.len() + self.name.as_ref().map_or(0, String::len);
        512 + named + 64 * self.cites.len() + self.failures.iter().map(failure).sum::<usize>()
    }

    /// `M12: an archer covers a square`, or as much of that as the check gives.
    pub(super) fn title(&self) -> String {
        let name = self.name.clone().unwrap_or_else(|| format!("the check on line {}", self.line));
        if self.cites.is_empty() { name } else { format!("{}: {name}", self.cites.join(" ")) }
    }
}

impl Failure {
    pub(super) fn new(
        line: usize,
        field: &'static str,
        expected: impl Display,
        actual: impl Display,
    ) -> Self {
        let (expected, actual) = (expected.to_string(), actual.to_string());
        Self {
            line,
            field,
            expected,
            actual,
            reasons: Vec::new(),
            position: String::new(),
            board: None,
        }
    }

    pub(super) fn at(self, state: &State) -> Self {
        Self { position: state.position(), board: Some(state.to_text(false)), ..self }
    }
}

/// Shows the title, then each position that has failures, and those.
impl Display for Verdict {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let word = if self.failures.is_empty() { "ok" } else { "FAILED" };
        write!(f, "{word} {}:{}: {}", self.file, self.line, self.title())?;
        for together in self.failures.chunk_by(|a, b| a.position == b.position) {
            let Failure { position, board, .. } = &together[0];
            writeln!(f, "\n")?;
            board
                .iter()
                .flat_map(|board| board.lines())
                .try_for_each(|row| writeln!(f, "  {row}"))?;
            write!(f, "  {}: {position}", self.rules)?;
            for Failure { line, field, expected, actual, reasons, .. } in together {
                write!(f, "\n\n  {}:{line}: {field}", self.file)?;
                write!(f, "\n    expected: {expected}\n    actual:   {actual}")?;
                reasons.iter().try_for_each(|reason| write!(f, "\n    {reason}"))?;
            }
        }
        Ok(())
    }
}

impl Display for Report {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut failed = self.checks.iter().filter(|check| !check.failures.is_empty());
        failed.try_for_each(|check| write!(f, "{check}\n\n"))?;
        write!(f, "{} passed, {} failed", self.passed, self.failed)
    }
}
