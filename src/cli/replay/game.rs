//! One game of a file, as far as it can be played.

use crate::cli::exit::Exit;
use crate::record::{Record, action_list};
use crate::{Error, Outcome, Result, State};

pub(super) struct Game {
    /// The line of the record, or that of a list on which the fault is.
    pub line: usize,
    /// `None` if it could not be set up.
    pub state: Option<State>,
    /// The turns that were played before its first position.
    pub turns_before: u32,
    /// That of the state, or a forfeit.
    pub outcome: Option<Outcome>,
    /// What is wrong with it, and the exit status that this calls for.
    pub fault: Option<(u8, Error)>,
}

impl Game {
    pub fn of_record(line: usize, json: Result<String>) -> Self {
        let mut game = Self { line, state: None, turns_before: 0, outcome: None, fault: None };
        let played = json.and_then(|json| game.follow(&Record::from_json(&json)?));
        game.ended(played)
    }

    fn follow(&mut self, record: &Record) -> Result<()> {
        let state = self.state.insert(State::at(record.rules, record.start.as_deref())?);
        self.turns_before = state.turns();
        state.apply_all(&record.actions)?;
        self.outcome = record.outcome.or(state.outcome());
        self.fault = record.check_outcome(state).err().map(|error| (Exit::FAILED, error));
        Ok(())
    }

    /// A typed list, from its lines and their numbers.
    pub fn of_list(
        mut state: State,
        mut lines: impl Iterator<Item = (Result<String>, usize)>,
    ) -> Self {
        let (turns_before, mut line) = (state.turns(), 1);
        let played = lines.try_for_each(|(text, number)| {
            line = number;
            action_list::play(&mut state, &text?)
        });
        let outcome = state.outcome();
        Self { line, state: Some(state), turns_before, outcome, fault: None }.ended(played)
    }

    fn ended(self, played: Result<()>) -> Self {
        let fault = played.err().map(|error| (Exit::status_of(&error), error));
        Self { fault: fault.or(self.fault), ..self }
    }
}
