//! What was found in the games so far.

use serde::Serialize;

use super::game::Game;
use crate::State;
use crate::cli::show;
use crate::cli::wording::{counted, tallied};
use crate::search::arena::Tally;

/// The most bad games that are described. All are counted.
const MAX_PROBLEMS: usize = 20;

#[derive(Serialize)]
struct Problem {
    file: String,
    line: usize,
    rule: Option<&'static str>,
    message: String,
    /// The position that the game reached, and the number of actions that led there.
    position: Option<String>,
    played: Option<usize>,
    #[serde(skip)]
    picture: Option<String>,
}

#[derive(Default, Serialize)]
pub(super) struct Summary {
    #[serde(flatten)]
    valid: Tally,
    pub invalid: u64,
    /// Those of the invalid games that were cut off. They do not stop the run.
    #[serde(skip)]
    pub torn: u64,
    problems: Vec<Problem>,
    /// The last position, if there is one game and it is valid.
    position: Option<String>,
    /// The first game that could be set up, and a title for it.
    #[serde(skip)]
    pub first: Option<(State, String)>,
    /// The games that were read, those that were passed over included.
    #[serde(skip)]
    pub seen: u64,
    #[serde(skip)]
    pub status: u8,
    #[serde(skip)]
    colour: bool,
}

impl Summary {
    pub fn new(colour: bool) -> Self {
        Self { colour, ..Self::default() }
    }

    pub fn add(&mut self, file: &str, Game { line, state, turns_before, fault }: Game) {
        if let Some((status, error)) = fault {
            (self.invalid, self.status) = (self.invalid + 1, self.status.max(status));
            self.problems.extend((self.problems.len() < MAX_PROBLEMS).then(|| Problem {
                file: file.into(),
                line,
                rule: error.rule(),
                message: error.to_string(),
                position: state.as_ref().map(State::position),
                played: state.as_ref().map(|state| state.history().len()),
                picture: state.as_ref().map(|state| show::picture(state, self.colour)),
            }));
        } else if let Some(state) = &state {
            self.valid.add(state.outcome(), state.turns() - turns_before, state.history().len());
        }
        if self.first.is_none() {
            self.first = state.map(|state| (state, format!("{file}, game {}", self.seen)));
        }
        self.position = self.single().map(State::position);
    }

    fn single(&self) -> Option<&State> {
        let (state, _) = self.first.as_ref()?;
        ((self.valid.games, self.invalid) == (1, 0)).then_some(state)
    }

    pub fn text(&self, kept_going: bool) -> String {
        let (Self { valid, invalid, .. }, mut text) = (self, String::new());
        for Problem { file, line, message, picture, .. } in &self.problems {
            text += &format!("{file}:{line}: {message}\n");
            text.extend(picture.iter().map(|picture| format!("\n{picture}\n\n")));
        }
        let games = counted(valid.games, "valid game");
        text + &match self.single() {
            Some(state) => {
                let picture = show::picture(state, self.colour);
                format!("{picture}\n\n{games} of {}", counted(valid.actions.total, "action"))
            }
            None if *invalid == 0 => format!("{games}\n{}", tallied(valid)),
            None if *invalid == self.torn && valid.games > 0 => {
                format!("{games}, {invalid} cut off\n{}", tallied(valid))
            }
            None if kept_going || valid.games == 0 => format!("{games}, {invalid} invalid"),
            None => format!("stopped at the first bad game, after {games}"),
        }
    }
}
