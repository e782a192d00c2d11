//! The asking side of the protocol.

use std::collections::BTreeSet;
use std::time::Duration;

use crate::base::text;
use crate::protocols::Interrupted;
use crate::protocols::input::first_word;
use crate::protocols::process::{Fault, Process};
use crate::{Outcome, Rules, State};

/// Why a trial could not be judged.
pub(crate) enum Stop {
    Fault(Fault),
    /// The engine does not play by these rules, and says why.
    Declined(String),
    Error(crate::Error),
}

/// An answer without its first word, or the message of an `error`.
pub(crate) type Answer = Result<String, String>;

/// The engine under test. After a fault it is started anew.
pub(crate) struct Engine {
    command: String,
    timeout: Duration,
    pub interrupted: Interrupted,
    pub process: Option<Process>,
    /// The requests since the last `game`, and how many of them have been waited for.
    sent: Vec<String>,
    awaited: usize,
}

/// `game bayonet files=8 ranks=8 ...`, with every house rule that the first engines knew, and any
/// later one that is not at its default.
pub(crate) fn game_request(rules: &Rules) -> String {
    let later = rules.game().hints().later_house_rules;
    let named = |setting: &(&str, _)| {
        !later.contains(&setting.0) || rules.changed().any(|changed| changed == *setting)
    };
    let settings =
        rules.house_rules().filter(named).map(|(name, value)| format!(" {name}={value}"));
    format!("game {}{}", rules.game(), settings.collect::<String>())
}

impl Engine {
    pub fn new(command: &str, timeout: Duration, interrupted: Interrupted) -> Self {
        Self {
            command: command.into(),
            timeout,
            interrupted,
            process: None,
            sent: Vec::new(),
            awaited: 0,
        }
    }

    /// The requests of this game that changed its state, and then the one that was answered last.
    pub fn transcript(&self) -> Vec<String> {
        let Some((last, earlier)) = self.sent[..self.awaited].split_last() else {
            return Vec::new();
        };
        let changes =
            earlier.iter().filter(|request| !matches!(request.as_str(), "legal" | "outcome"));
        changes.chain([last]).cloned().collect()
    }

    pub fn begin(&mut self, rules: &Rules) -> Result<(), Stop> {
        // The last trial may have ended before its last answers, which no longer matter.
        while self.process.is_some() && self.awaited < self.sent.len() {
            _ = self.receive();
        }
        if self.process.is_none() {
            self.process =
                Some(Process::spawn(&self.command, self.interrupted).map_err(Stop::Error)?);
        }
        (self.sent, self.awaited) = (Vec::new(), 0);
        self.send(game_request(rules));
        self.answer("ok")?.map(drop).map_err(Stop::Declined)
    }

    /// Sends a request for a position and asks about that position, without waiting in between.
    /// [`Engine::outcome`] and then [`Engine::legal`] give the other two answers.
    pub fn advance(&mut self, request: String) -> Result<Answer, Stop> {
        [request, "outcome".into(), "legal".into()].into_iter().for_each(|line| self.send(line));
        self.answer("position")
    }

    pub fn outcome(&mut self) -> Result<Option<Outcome>, Stop> {
        let answer = self.plain_answer("outcome")?.to_lowercase();
        let outcome = match answer.split_whitespace().collect::<Vec<_>>()[..] {
            ["unfinished"] => return Ok(None),
            ["none", reason] => reason.parse().map(Outcome::undecided),
            [winner, reason] => winner
                .parse()
                .and_then(|winner| Ok(Outcome { winner: Some(winner), reason: reason.parse()? })),
            _ => Err(crate::Error::argument(format!(
                "an outcome is unfinished, or a winner and a reason, not {}",
                text::quote(&answer)
            ))),
        };
        outcome.map(Some).map_err(|error| self.nonsense(error))
    }

    /// The engine's legal actions, as `state` writes them.
    pub fn legal(&mut self, state: &State) -> Result<BTreeSet<String>, Stop> {
        let mut legal = BTreeSet::new();
        for word in self.plain_answer("legal")?.split_whitespace() {
            let action = state.action(word).map_err(|error| self.nonsense(error))?;
            if !legal.insert(action.to_string()) {
                return Err(self.nonsense(format_args!("it lists {action} twice")));
            }
        }
        Ok(legal)
    }

    fn send(&mut self, request: String) {
        self.process.iter_mut().for_each(|process| process.send(&request));
        self.sent.push(request);
    }

    fn receive(&mut self) -> Result<String, Stop> {
        let mut process = self.process.take().expect("a fault ends the trial");
        self.awaited += 1;
        let line = process.receive_if(self.timeout, |line| !line.starts_with('#'));
        self.process = line.is_ok().then_some(process);
        line.map_err(Stop::Fault)
    }

    fn answer(&mut self, keyword: &str) -> Result<Answer, Stop> {
        let line = self.receive()?;
        let (first, rest) = first_word(&line);
        let printable = || rest.trim().replace(char::is_control, " ");
        match first.as_str() {
            "error" => Ok(Err(printable())),
            first if first == keyword => Ok(Ok(printable())),
            _ => {
                let line = text::quote(&line);
                Err(self.nonsense(format_args!(
                    "{line}, where a line that begins with {keyword:?} was due"
                )))
            }
        }
    }

    /// The answer to a question that cannot fail.
    fn plain_answer(&mut self, keyword: &str) -> Result<String, Stop> {
        self.answer(keyword)?.map_err(|why| {
            self.nonsense(format_args!("it answers {keyword} with the error {why:?}"))
        })
    }

    fn nonsense(&mut self, what: impl ToString) -> Stop {
        self.process = None;
        Stop::Fault(Fault::Nonsense(what.to_string()))
    }
}

impl Drop for Engine {
    fn drop(&mut self) {
        self.send("quit".into());
    }
}
