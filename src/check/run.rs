//! From checks to a report.

use std::time::{Duration, Instant};

use super::coverage::Coverage;
use super::expectation::Reach;
use super::files::Checks;
use super::node::Fault;
use super::scenario::Scenario;
use super::{MAX_FAULTS, Options, Report, Verdict};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::{memory, text};
use crate::games::{GameKind, Rules};

/// The verdicts so far, and the faults of the files.
#[derive(Default)]
pub(super) struct Run {
    options: Options,
    report: Report,
    faults: Vec<String>,
    /// The checks that the keywords have not selected.
    left_out: usize,
    /// The keywords that have selected no check.
    idle_keywords: Vec<String>,
    /// About the bytes of the report as text, and how many of them memory is known to have room for.
    size: usize,
    room: usize,
}

impl Run {
    pub fn new(options: &Options) -> Result<Self> {
        options.check()?;
        let mut run = Self {
            options: options.clone(),
            idle_keywords: options.keywords.clone(),
            ..Self::default()
        };
        run.report.changed = (!options.house_rules.is_empty()).then_some(0);
        Ok(run)
    }

    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Runs the checks of one file. `None` if `stop` cut it short.
    pub fn add(
        &mut self,
        file: &str,
        checks: Checks,
        stop: &mut dyn FnMut() -> bool,
    ) -> Result<Option<()>> {
        for check in checks {
            match check {
                _ if self.faults.len() > MAX_FAULTS => break,
                Ok(check) if self.add_one(file, &check, stop)?.is_none() => return Ok(None),
                Ok(_) => {}
                Err(fault) => self.add_fault(file, fault),
            }
        }
        Ok(Some(()))
    }

    pub fn add_fault(&mut self, file: &str, Fault { line, message }: Fault) {
        match self.faults.len() {
            ..MAX_FAULTS => self.faults.push(format!("{file}:{line}: {message}")),
            MAX_FAULTS => self.faults.push("and more".into()),
            _ => {}
        }
    }

    pub fn add_one(
        &mut self,
        file: &str,
        check: &Scenario,
        stop: &mut dyn FnMut() -> bool,
    ) -> Result<Option<()>> {
        let began = Instant::now();
        let selecting = self.options.selecting(file, check.name.as_deref(), &check.cites);
        self.idle_keywords.retain(|keyword| !selecting.contains(&keyword));
        if selecting.is_empty() && !self.options.keywords.is_empty() {
            self.left_out += 1;
            return Ok((!stop()).then_some(()));
        }
        let judged = check.run(file, &self.options, stop).filter(|_| !stop());
        judged.map(|(verdict, reach)| self.keep(verdict, &reach, began.elapsed())).transpose()
    }

    fn keep(&mut self, verdict: Verdict, reach: &Reach, time: Duration) -> Result<()> {
        self.size += verdict.size();
        if self.size > self.room {
            self.room = 2 * self.size;
            // The report is held, and copied as it is written out.
            memory::ensure(6 * self.room)?;
        }
        let (game, games) = (verdict.rules.game(), &mut self.report.coverage);
        if self.options.coverage && games.iter().all(|covered| covered.game != game) {
            games.push(Coverage::new(game));
        }
        let covered = games.iter_mut().filter(|it| it.game == game && verdict.failures.is_empty());
        covered.for_each(|covered| covered.add(reach));
        self.report.add(verdict, time);
        Ok(())
    }

    pub fn check_faults(&self) -> Result<()> {
        match self.faults.is_empty() {
            true => Ok(()),
            false => Err(Error::new(ErrorKind::InvalidData, self.faults.join("\n"))),
        }
    }

    pub fn finish(self, searched: &str) -> Result<Report> {
        self.check_faults()?;
        let has_checks =
            |game: &&GameKind| self.report.checks.iter().any(|it| it.rules.game() == **game);
        let games: Vec<_> = GameKind::ALL.iter().filter(has_checks).collect();
        let idle = self
            .options
            .house_rules
            .iter()
            .find(|(name, _)| !games.iter().any(|&&game| Rules::is_house_rule(game, name)));
        let message = match (self.report.checks.is_empty(), idle) {
            (true, _) if self.left_out == 0 => format!("there are no checks in {searched}"),
            _ if !self.idle_keywords.is_empty() => {
                let keywords = self.idle_keywords.iter().map(|keyword| text::quote(keyword));
                format!("no check in {searched} matches {}", text::list(keywords, "or"))
            }
            (_, Some((name, _))) => {
                format!("no check is of a game with the house rule {}", text::word(name))
            }
            (_, None) => return Ok(self.report),
        };
        Err(Error::new(ErrorKind::InvalidData, message))
    }
}
