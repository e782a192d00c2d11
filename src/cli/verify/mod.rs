//! `outflank verify`

mod coverage;
mod dealer;
mod engine;
#[cfg(any(test, fuzzing))]
pub(crate) mod fuzz;
mod reference;
mod scenario;
mod shrink;
mod trial;

use std::time::Duration;

use clap::Args;
use serde::Serialize;

use super::exit::{Exit, Result};
use super::files::{self, Out};
use super::output::{self, Output};
use super::process::Fault;
use super::setup::Setup;
use super::wording::counted;
use super::{input, interrupt, values};
use crate::Rules;
use coverage::Coverage;
use dealer::Dealer;
use engine::{Engine, Stop};
use trial::{Finding, Trial, Wrong};

/// Test another implementation of a game against this one
#[derive(Args)]
#[command(mut_arg("out", |out| out.help("Write the first difference to FILE as a check, in TOML")))]
pub(super) struct Verify {
    #[command(flatten)]
    setup: Setup,
    /// The command that starts the other engine; it speaks the protocol of docs/verify.md
    #[arg(long, short, value_name = "COMMAND", required_unless_present = "serve")]
    engine: Option<String>,
    /// The number of games, most of them short skirmishes
    #[arg(long, short = 'n', value_name = "N", default_value = "1000", value_parser = values::count)]
    games: u64,
    /// One seed gives the same games
    #[arg(long, short, value_name = "N", default_value = "0", value_parser = values::seed)]
    seed: u64,
    /// Also vary the house rules that --rule does not set
    #[arg(long, conflicts_with_all = ["position", "after"])]
    vary: bool,
    /// How long the engine may take over one answer
    #[arg(long, value_name = "SECONDS", default_value = "30", value_parser = values::seconds)]
    timeout: Duration,
    #[command(flatten)]
    out: Out,
    /// Be the engine: answer the protocol on the standard streams
    #[arg(long, conflicts_with_all = ["engine", "out", "json"])]
    serve: bool,
}

#[derive(Serialize)]
struct Report {
    #[serde(flatten)]
    rules: Rules,
    seed: u64,
    /// `agrees`, `differs`, `hung`, `died`, `nonsense` or `interrupted`
    result: &'static str,
    /// The games in which the engine agreed to the end.
    games: u64,
    /// With `--vary`, the games whose house rules the engine declined.
    declined: u64,
    #[serde(flatten)]
    coverage: Coverage,
    problem: Option<Problem>,
}

#[derive(Serialize)]
struct Problem {
    message: String,
    rule: Option<&'static str>,
    /// What to send the engine to see it again.
    requests: Vec<String>,
    /// The difference as a check, in TOML.
    check: Option<String>,
}

impl Verify {
    pub fn run(self, out: &mut Output) -> Result {
        let mut start = self.setup.state()?;
        let Some(command) = &self.engine else {
            return reference::serve(&mut start, input::stdin(), out);
        };
        self.out.check_free()?;
        let (rules, seed) = (*start.rules(), self.seed);
        let given = self.setup.position.is_some() || !self.setup.after.is_empty();
        let varied = self.vary.then(|| self.setup.house_rules.settings());
        let mut dealer = Dealer::new(rules, seed, given.then(|| start.position()), varied);
        let mut engine = Engine::new(command, self.timeout);
        let coverage = Coverage::new(rules.game(), seed);
        let mut report = Report {
            rules,
            seed,
            result: "agrees",
            games: 0,
            declined: 0,
            coverage,
            problem: None,
        };

        let bar = output::progress(self.games, "games");
        for index in 0..self.games {
            let trial = dealer.deal(index);
            match trial.run(&mut engine, &mut |state| report.coverage.add(state)) {
                Ok(None) => report.games += 1,
                Err(Stop::Declined(_)) if trial.rules != rules => report.declined += 1,
                Ok(Some(finding)) => {
                    bar.set_message("(shrinking a difference)");
                    report.differs(&shrink::shrink(finding, &mut engine));
                    break;
                }
                Err(stop) => {
                    report.stopped(stop, &trial, &engine)?;
                    break;
                }
            }
            bar.inc(1);
        }
        drop((bar, engine));

        let check = report.problem.as_ref().and_then(|problem| problem.check.as_ref());
        let saved = self.out.path.as_ref().zip(check).map(|(path, toml)| files::save(path, toml));
        out.result(&report, report.text())?;
        saved.transpose()?;
        interrupt::check()?;
        Exit::unless(report.problem.is_none())
    }
}

impl Report {
    fn differs(&mut self, finding: &Finding) {
        let requests = finding.trial.requests();
        let last = match finding.wrong {
            Wrong::Omits(_) | Wrong::Allows(_) => Some("legal".into()),
            Wrong::Outcome(_) => Some("outcome".into()),
            Wrong::Position(_) | Wrong::Refuses(_) => None,
        };
        self.result = "differs";
        self.problem = Some(Problem {
            message: format!("the engine {}", finding.complaint()),
            rule: Some(finding.rule),
            requests: requests.into_iter().chain(last).collect(),
            check: Some(scenario::write(finding)),
        });
    }

    fn stopped(&mut self, stop: Stop, trial: &Trial, engine: &Engine) -> Result {
        let fault = match stop {
            Stop::Exit(exit) => return Err(exit),
            Stop::Declined(why) => {
                return Err(Exit::usage(format_args!(
                    "the engine declines {}: {why}",
                    trial.rules
                )));
            }
            Stop::Fault(fault) => fault,
        };
        self.result = match fault {
            Fault::Hung(_) => "hung",
            Fault::Died(_) => "died",
            Fault::Nonsense(_) => "nonsense",
            Fault::Interrupted => "interrupted",
        };
        let (message, requests) = (format!("the engine {fault}"), engine.transcript());
        let problem = Problem { message, rule: None, requests, check: None };
        self.problem = (fault != Fault::Interrupted).then_some(problem);
        Ok(())
    }

    fn text(&self) -> String {
        let Self { rules, seed, coverage, .. } = self;
        let extent = format!(
            "{} ({})",
            counted(self.games, "game"),
            counted(coverage.positions, "position")
        );
        let mut text = match &self.problem {
            None if self.result == "interrupted" => format!("interrupted after {extent}\n"),
            None => format!("the engine agrees on {extent} of {rules}, seed {seed}\n"),
            Some(Problem { message, requests, check, .. }) => format!(
                "{message}\n\n{}To see it again, send:\n  {}\n\nBefore that it agreed on {extent}, seed {seed}\n",
                check.as_ref().map_or(String::new(), |toml| format!("{toml}\n")),
                requests.join("\n  "),
            ),
        };
        if self.declined > 0 {
            text += &format!("it declined the house rules of {}\n", counted(self.declined, "game"));
        }
        if coverage.positions > 0 {
            text += &coverage.to_string();
        }
        text
    }
}
