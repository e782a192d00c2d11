//! What was found in the games so far.

use serde::Serialize;

use super::reviewing;
use crate::State;
use crate::cli::exit::Exit;
use crate::cli::show;
use crate::cli::wording::{counted, tallied};
use crate::record::entry::Game;
use crate::search::arena::Tally;
use crate::search::review::Review;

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

/// The first game that could be set up.
pub(super) struct First {
    pub state: State,
    pub title: String,
    pub tags: serde_json::Map<String, serde_json::Value>,
    pub fault: Option<String>,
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
    #[serde(skip)]
    pub first: Option<First>,
    /// That of the first game.
    #[serde(skip_serializing_if = "Option::is_none")]
    pub review: Option<Review>,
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

    pub fn add(&mut self, file: &str, game: Game, review: Option<Review>) {
        let Game { line, state, turns_before, tags, fault, .. } = game;
        if let Some((is_illegal, error)) = &fault {
            let status = Exit::status(*is_illegal);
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
            let title = format!("{file}, game {}", self.seen);
            let fault = fault.map(|(_, error)| error.to_string());
            (self.first, self.review) =
                (state.map(|state| First { state, title, tags, fault }), review);
        }
        self.position = self.single().map(State::position);
    }

    fn single(&self) -> Option<&State> {
        let First { state, .. } = self.first.as_ref()?;
        ((self.valid.games, self.invalid) == (1, 0)).then_some(state)
    }

    pub fn problems(&self) -> String {
        let mut text = String::new();
        for Problem { file, line, message, picture, .. } in &self.problems {
            text += &format!("{file}:{line}: {message}\n");
            text.extend(picture.iter().map(|picture| format!("\n{picture}\n\n")));
        }
        text
    }

    pub fn text(&self, kept_going: bool) -> String {
        let review = self.review.iter().map(|review| format!("\n\n{}", reviewing::text(review)));
        self.problems() + &self.totals(kept_going) + &review.collect::<String>()
    }

    fn totals(&self, kept_going: bool) -> String {
        let Self { valid, invalid, .. } = self;
        let games = counted(valid.games, "valid game");
        match self.single() {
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
