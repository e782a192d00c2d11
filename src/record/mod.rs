//! Played games as JSON lines, one game a line.
//!
//! ```
//! use outflank::record::{Reader, Record};
//! use outflank::{GameKind, State};
//!
//! let mut state = State::new(GameKind::Bayonet);
//! state.play_randomly(7, 10_000);
//! let mut record = Record::from(&state);
//! record.tags.insert("event".into(), "practice".into());
//! let line = record.to_json();
//!
//! for record in Reader::new(line.as_bytes()) {
//!     assert_eq!(record?.replay()?, state);
//! }
//! # Ok::<(), outflank::Error>(())
//! ```

#[cfg(feature = "check")]
pub(crate) mod action_list;
pub(crate) mod fields;
pub(crate) mod lines;
mod stream;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::error::{Error, ErrorKind, Result};
use crate::games::GameKind;
use crate::outcome::{Outcome, Reason};
use crate::rules::{Rules, Settings};
use crate::state::State;
use crate::text;
pub use stream::{Reader, Writer};

/// The version of the format that is written. Every earlier one is read.
pub const VERSION: u32 = 1;

/// The longest record that is read, in bytes: room for the longest game that a turn limit allows.
pub const MAX_BYTES: usize = 64 << 20;

/// A game as a file tells it. [`Record::replay`] holds it against the rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// The game and its house rules.
    pub rules: Rules,
    /// The first position; `None` for the game's usual start.
    pub start: Option<String>,
    /// The actions, as text.
    pub actions: Vec<String>,
    /// The result, if the game was finished. [`Reason::Forfeit`] may end a game in any position.
    pub outcome: Option<Outcome>,
    /// Whatever else the writer has to say, such as the players' names.
    pub tags: Map<String, Value>,
    /// False if the JSON had no `outcome`, which is not the same as `null`.
    states_outcome: bool,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    version: Option<u32>,
    game: GameKind,
    #[serde(default)]
    rules: Settings,
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<String>,
    actions: Vec<String>,
    #[serde(default, deserialize_with = "fields::given", skip_serializing_if = "Option::is_none")]
    outcome: Option<Option<Outcome>>,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    tags: Map<String, Value>,
}

impl Record {
    /// The record as one line of JSON, without the line's end.
    pub fn to_json(&self) -> String {
        let stored = Stored {
            version: Some(VERSION),
            game: self.rules.game(),
            rules: self.rules.settings(),
            start: self.start.clone(),
            actions: self.actions.clone(),
            outcome: (self.states_outcome || self.outcome.is_some()).then_some(self.outcome),
            tags: self.tags.clone(),
        };
        serde_json::to_string(&stored).expect("a record is JSON values alone")
    }

    /// Reads [`Record::to_json`] or [`State::to_json`]. Only `game` and `actions` are required.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::InvalidData`] for other JSON or a later version, [`ErrorKind::InvalidRules`],
    /// and [`ErrorKind::Limit`] past [`MAX_BYTES`].
    pub fn from_json(json: &str) -> Result<Self> {
        #[derive(Deserialize)]
        struct Versioned {
            version: u32,
        }
        text::check_length("the record", json, MAX_BYTES)?;
        let trimmed = json.trim_matches(text::is_blank);
        if trimmed == "{" || trimmed.starts_with('[') {
            let message = "a record is a JSON object on one line, in no list";
            return Err(Error::new(ErrorKind::InvalidData, message));
        }
        let check = |version| text::check_version("the record", version, VERSION);
        let fields::Named::<Stored>(stored) = text::from_json(json).or_else(|error| {
            // The fields of a later version are not at fault.
            text::from_json(json).map_or(Ok(()), |Versioned { version }| check(version))?;
            // Whoever reads a file knows the line better.
            let message = error.to_string().replace(" at line 1 column ", " at column ");
            Err(Error::new(error.kind(), message))
        })?;
        stored.version.map_or(Ok(()), check)?;
        Ok(Self {
            rules: stored.rules.resolve(stored.game)?,
            start: stored.start,
            actions: stored.actions,
            outcome: stored.outcome.flatten(),
            tags: stored.tags,
            states_outcome: stored.outcome.is_some(),
        })
    }

    /// Plays the game through, and gives its last state with the whole history.
    ///
    /// # Errors
    ///
    /// The refusal of the start or of the first bad action, and [`ErrorKind::InvalidData`] if the
    /// outcome is not that of the last position.
    pub fn replay(&self) -> Result<State> {
        let mut state = start(self.rules, self.start.as_deref())?;
        play(&mut state, &self.actions)?;
        self.check_outcome(&state)?;
        Ok(state)
    }

    pub(crate) fn check_outcome(&self, last: &State) -> Result<()> {
        let agrees = match self.outcome {
            None if !self.states_outcome => true,
            Some(Outcome { reason: Reason::Forfeit, winner }) => {
                winner.is_some() && last.outcome().is_none()
            }
            outcome => outcome == last.outcome(),
        };
        if agrees {
            return Ok(());
        }
        let [stated, actual] = [self.outcome, last.outcome()].map(outcome_text);
        let message = format!("the record says {stated:?}, and the rules say {actual:?}");
        let error = |message| Error::new(ErrorKind::InvalidData, message);
        Err(match last.explain_outcome() {
            Some(why) => {
                error(format!("{message} ({}): {}", why.rule, why.message)).citing(why.rule)
            }
            None => error(message),
        })
    }
}

/// A game at a position, or else at its usual start.
pub(crate) fn start(rules: Rules, position: Option<&str>) -> Result<State> {
    position.map_or_else(|| Ok(State::new(rules)), |text| State::from_position(rules, text))
}

/// Plays as many of the actions as are legal. An error has the action's number in the game.
pub(crate) fn play(state: &mut State, actions: impl IntoIterator<Item: AsRef<str>>) -> Result<()> {
    actions.into_iter().try_for_each(|action| {
        let number = state.history().len() + 1;
        state.apply(action.as_ref()).map_err(|error| error.within(format_args!("action {number}")))
    })
}

/// `White wins (checkmate)` or `unfinished`.
pub(crate) fn outcome_text(outcome: Option<Outcome>) -> String {
    outcome.map_or("unfinished".into(), |outcome| outcome.to_string())
}

impl From<&State> for Record {
    fn from(state: &State) -> Self {
        let rules = *state.rules();
        Self {
            rules,
            start: Some(state.start_position()),
            actions: state.history_moves().iter().map(ToString::to_string).collect(),
            outcome: state.outcome(),
            tags: Map::new(),
            states_outcome: true,
        }
    }
}
