//! A game of a file, which is a record or a typed game, and how far it can be played.

use serde_json::{Map, Value};

use super::Record;
use super::text::reader;
use crate::base::text;
use crate::{Error, ErrorKind, State};

/// A game of a file. A record is not played until it is asked for.
pub(crate) enum Entry {
    Json {
        line: usize,
        json: String,
    },
    Typed(Box<reader::Game>),
    /// The file cannot be read on, or its last record is cut off.
    Unreadable {
        line: usize,
        error: Error,
        is_torn: bool,
    },
}

/// A game, as far as it can be played.
#[derive(Default)]
pub(crate) struct Game {
    /// The line of the record, or that of a typed game on which the fault is.
    pub line: usize,
    /// `None` if it could not be set up.
    pub state: Option<State>,
    /// The turns that were played before its first position.
    pub turns_before: u32,
    pub tags: Map<String, Value>,
    /// `None` if there is a fault.
    pub record: Option<Record>,
    /// What is wrong with it, and whether that is against the rules, as opposed to unreadable.
    pub fault: Option<(bool, Error)>,
}

/// Tells a file's first line from a tag and from a comment. JSON may be malformed.
pub(crate) fn is_json(line: &str) -> bool {
    let marks: String = line.chars().filter(|&c| !text::is_blank(c)).take(256).collect();
    let Some(inside) = marks.strip_prefix('{') else {
        return marks.strip_prefix('[').is_some_and(|rest| !rest.starts_with(char::is_alphabetic));
    };
    match inside.split_once(':') {
        _ if inside.is_empty() || inside.starts_with(['}', char::REPLACEMENT_CHARACTER]) => true,
        Some((key, _)) => {
            let fields = ["version", "game", "rules", "start", "actions", "outcome", "tags"];
            key.ends_with(['"', '\'', '”']) || fields.contains(&key)
        }
        None => inside.starts_with('"') && !inside.contains('}'),
    }
}

impl Entry {
    pub fn play(self) -> Game {
        let mut game = Game::default();
        let record = match self {
            Self::Json { line, json } => {
                game.line = line;
                Record::from_json(&json).and_then(|record| {
                    game.tags.clone_from(&record.tags);
                    let start = State::at(record.rules, record.start.as_deref())?;
                    game.state.insert(start).apply_all(&record.actions).map(|()| record)
                })
            }
            Self::Typed(typed) => {
                (game.line, game.state, game.tags) = (typed.line, typed.state, typed.tags);
                typed.record
            }
            Self::Unreadable { line, error, .. } => {
                game.line = line;
                Err(error)
            }
        };
        game.turns_before = game.state.as_ref().map_or(0, State::turns_at_start);
        let finished = record
            .map_err(|error| (error.kind() == ErrorKind::IllegalAction, error))
            .and_then(|record| {
                let last = game.state.as_mut().expect("a game without a fault has been set up");
                record.finish(last).map(|()| record).map_err(|error| (true, error))
            });
        match finished {
            Ok(record) => game.record = Some(record),
            Err(fault) => game.fault = Some(fault),
        }
        game
    }
}
