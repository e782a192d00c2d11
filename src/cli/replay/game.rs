//! One game of a file, as far as it can be played.

use crate::cli::exit::Exit;
use crate::record::{Record, action_list};
use crate::{Error, Result, State};

pub(super) struct Game {
    /// The line of the record, or that of a list on which the fault is.
    pub line: usize,
    /// `None` if it could not be set up.
    pub state: Option<State>,
    /// The turns that were played before its first position.
    pub turns_before: u32,
    /// What is wrong with it, and the exit status that this calls for.
    pub fault: Option<(u8, Error)>,
}

impl Game {
    pub fn of_record(line: usize, record: Result<Record>) -> Self {
        let mut game = Self { line, state: None, turns_before: 0, fault: None };
        let played = record.and_then(|record| game.follow(&record));
        game.ended(played)
    }

    fn follow(&mut self, record: &Record) -> Result<()> {
        let state = self.state.insert(State::at(record.rules, record.start.as_deref())?);
        self.turns_before = state.turns();
        state.apply_all(&record.actions)?;
        self.fault = record.finish(state).err().map(|error| (Exit::FAILED, error));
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
        Self { line, state: Some(state), turns_before, fault: None }.ended(played)
    }

    fn ended(self, played: Result<()>) -> Self {
        let fault = played.err().map(|error| (Exit::status_of(&error), error));
        Self { fault: fault.or(self.fault), ..self }
    }
}
