//! Someone else's UGI engine as a contestant in the arena.

use std::time::Duration;

use super::split_at_word;
use crate::base::text;
use crate::protocols::Interrupted;
use crate::protocols::input::first_word;
use crate::protocols::process::{self, Process};
use crate::search::arena::{Contestant, Fault};
use crate::{Rules, State};

/// The most options of an engine that are noted.
const MAX_OPTIONS: usize = 1000;

/// How an engine is run.
#[derive(Clone)]
pub(crate) struct Terms {
    pub command: String,
    /// Names and values to set, after the house rules.
    pub options: Vec<(String, String)>,
    /// What follows `go`.
    pub limits: String,
    /// How long any answer may take.
    pub timeout: Duration,
    pub interrupted: Interrupted,
}

pub(crate) struct Client {
    terms: Terms,
    process: Process,
    /// The engine's options, once it has been greeted.
    options: Option<Vec<String>>,
    /// Whether the process is of no more use, so that the next game starts another.
    spent: bool,
}

impl Client {
    pub fn start(terms: Terms) -> crate::Result<Self> {
        Process::spawn(&terms.command, terms.interrupted).map(|process| Self::new(terms, process))
    }

    pub(crate) fn new(terms: Terms, process: Process) -> Self {
        Self { terms, process, options: None, spent: false }
    }

    /// Sends a command, and returns what follows the word `reply`. The lines before that are given
    /// to `other`, as their first word and the rest.
    fn ask(
        &mut self,
        command: &str,
        reply: &str,
        mut other: impl FnMut(&str, &str),
    ) -> Result<String, Fault> {
        self.process.send(command);
        let line = self.process.receive_if(self.terms.timeout, |line| {
            let (word, rest) = first_word(line);
            other(&word, rest);
            word == reply
        });
        self.spent = line.is_err();
        match line {
            Ok(line) => Ok(first_word(&line).1.into()),
            Err(process::Fault::Interrupted) => Err(Fault::Abort),
            Err(fault) => Err(Fault::Forfeit(format!("after {command:?} the engine {fault}"))),
        }
    }

    fn greet(&mut self, rules: &Rules) -> Result<(), Fault> {
        let mut known = Vec::new();
        self.ask("ugi", "ugiok", |word, rest| {
            if word == "option" && known.len() < MAX_OPTIONS {
                known.push(split_at_word(first_word(rest).1, "type").0.to_owned());
            }
        })?;
        self.options = Some(known);
        let house_rules = rules.house_rules().map(|setting| {
            let (name, value) = setting;
            (name.into(), value.to_string(), rules.changed().any(|changed| changed == setting))
        });
        let own = self.terms.options.clone().into_iter().map(|(name, value)| (name, value, true));
        for (name, value, needed) in house_rules.chain(own) {
            if !self.set(&name, &value) && needed {
                self.spent = true;
                return Err(Fault::Forfeit(format!("the engine has no option {name:?}")));
            }
        }
        Ok(())
    }

    /// Sets an option, if the engine has it.
    fn set(&mut self, name: &str, value: &str) -> bool {
        let known = self.options.iter().flatten().find(|known| known.eq_ignore_ascii_case(name));
        known
            .map(|name| self.process.send(format!("setoption name {name} value {value}")))
            .is_some()
    }
}

impl Contestant for Client {
    fn begin(&mut self, state: &State, seed: u64) -> Result<(), Fault> {
        if self.spent {
            let failed = |_| Fault::Forfeit("the engine could not be started again".into());
            *self = Self::start(self.terms.clone()).map_err(failed)?;
        }
        if self.options.is_none() {
            self.greet(state.rules())?;
        }
        if !self.terms.options.iter().any(|(name, _)| name.eq_ignore_ascii_case("seed")) {
            // 31 bits fit any engine's integers.
            self.set("seed", &(seed >> 33).to_string());
        }
        self.ask("isready", "readyok", |_, _| {})?;
        self.process.send("uginewgame");
        self.ask("isready", "readyok", |_, _| {}).map(drop)
    }

    fn choose(&mut self, state: &State, _: &mut dyn FnMut() -> bool) -> Result<u16, Fault> {
        self.process.send(position(state));
        let answer = self.ask(&format!("go {}", self.terms.limits), "bestmove", |_, _| {})?;
        let action = answer.split(text::is_blank).next().unwrap_or_default();
        state.action_id(action).map_err(|error| {
            self.spent = true;
            Fault::Forfeit(format!("bestmove: {error}"))
        })
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.process.send("quit");
    }
}

pub(crate) fn position(state: &State) -> String {
    let start = state.start_position();
    let usual = start == State::new(*state.rules()).position();
    let start = if usual { "startpos".into() } else { format!("fen {start}") };
    let actions: String = state.history_moves().iter().map(|action| format!(" {action}")).collect();
    format!("position {start}{}{actions}", if actions.is_empty() { "" } else { " moves" })
}
