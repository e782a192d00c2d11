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

pub(crate) mod action_list;
#[cfg(feature = "cli")]
pub(crate) mod entry;
// For the Python package. It is no part of the stable API.
#[doc(hidden)]
pub mod examples;
pub(crate) mod lines;
#[cfg(feature = "cli")]
pub(crate) mod selfplay;
pub(crate) mod stream;
pub(crate) mod text;

use serde::{Deserialize, Serialize};
use serde_json::{Map, Value};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::json::{self, Versioned};
use crate::base::limits::{MAX_RECORD_BYTES, MAX_TAG_NESTING};
use crate::base::text::is_blank;
use crate::board::{Outcome, Player};
use crate::games::{GameKind, Rules, Settings};
use crate::search::arena;
use crate::state::State;
pub use stream::{Reader, Writer};

/// A game as a file tells it. [`Record::replay`] holds it against the rules.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Record {
    /// The game and its house rules.
    pub rules: Rules,
    /// The first position; `None` for the game's usual start.
    pub start: Option<String>,
    /// The actions, as text.
    pub actions: Vec<String>,
    /// The result, if the game was finished. A [conclusion](State::conclude) may end a game in
    /// any position.
    pub outcome: Option<Outcome>,
    /// Whatever else the writer has to say, such as the players' names.
    pub tags: Map<String, Value>,
    /// False if the JSON had no `outcome`, which is not the same as `null`.
    states_outcome: bool,
}

#[derive(Serialize, Deserialize)]
struct Stored {
    #[serde(default = "json::first_version", deserialize_with = "json::version")]
    version: u32,
    game: GameKind,
    #[serde(default)]
    rules: Settings,
    #[serde(skip_serializing_if = "Option::is_none")]
    start: Option<String>,
    actions: Vec<String>,
    #[serde(default, deserialize_with = "json::given", skip_serializing_if = "Option::is_none")]
    outcome: Option<Option<Outcome>>,
    #[serde(default, skip_serializing_if = "Map::is_empty")]
    tags: Map<String, Value>,
}

impl Versioned for Stored {
    const WHAT: &str = "the record";
    const VERSION: u32 = 1;

    fn version(&self) -> u32 {
        self.version
    }
}

impl Record {
    /// A game of a match, tagged with the contestants' `names` and the match's `seed`.
    pub fn from_match(game: &arena::Game, names: [&str; 2], seed: u64) -> Self {
        let mut record = Self::from(&game.state);
        record.outcome = game.outcome;
        let mut tag = |name: &str, value| record.tags.insert(name.into(), value);
        for player in Player::BOTH {
            tag(player.name(), names[game.contestant(player)].into());
        }
        tag("seed", seed.into());
        tag("pair", game.pair.into());
        tag("opening_actions", game.opening_actions.into());
        if let Some(reason) = &game.forfeit {
            tag("forfeit", reason.as_str().into());
        }
        record
    }

    /// The record as one line of JSON, without the line's end.
    pub fn to_json(&self) -> String {
        let stored = Stored {
            version: Stored::VERSION,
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
    /// and [`ErrorKind::Limit`] past [`MAX_RECORD_BYTES`].
    pub fn from_json(json: &str) -> Result<Self> {
        let trimmed = json.trim_matches(is_blank);
        if trimmed == "{" || trimmed.starts_with('[') {
            let message = "a record is a JSON object on one line, in no list";
            return Err(Error::new(ErrorKind::InvalidData, message));
        }
        let stored: Stored = json::read_stored(json, MAX_RECORD_BYTES).map_err(|error| {
            // Whoever reads a file knows the line better.
            Error::new(error.kind(), error.to_string().replace(" at line 1 column ", " at column "))
        })?;
        Ok(Self {
            rules: stored.rules.resolve(stored.game)?,
            start: stored.start,
            actions: stored.actions,
            outcome: stored.outcome.flatten(),
            tags: stored.tags,
            states_outcome: stored.outcome.is_some(),
        })
    }

    /// Replaces the tags with those of a JSON object.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::InvalidData`] for other JSON; [`ErrorKind::Limit`] past
    /// [`MAX_RECORD_BYTES`] or [`MAX_TAG_NESTING`].
    pub fn set_tags(&mut self, json: &str) -> Result<()> {
        let tags: Map<String, Value> = json::read("the tags' JSON", json, MAX_RECORD_BYTES)?;
        check_nesting(&tags)?;
        self.tags = tags;
        Ok(())
    }

    /// Plays the game through, and gives its last state with the whole history.
    ///
    /// # Errors
    ///
    /// The refusal of the start or of the first bad action, and [`ErrorKind::InvalidData`] if the
    /// outcome is not that of the last position.
    pub fn replay(&self) -> Result<State> {
        let mut state = State::at(self.rules, self.start.as_deref())?;
        state.apply_all(&self.actions)?;
        self.finish(&mut state)?;
        Ok(state)
    }

    /// Concludes the last state if the record says so, and holds the two outcomes together.
    pub(crate) fn finish(&self, last: &mut State) -> Result<()> {
        if let Some(Outcome { winner, reason }) = self.outcome {
            // What cannot be concluded so is found out below.
            _ = last.conclude(winner, reason);
        }
        if self.outcome == last.outcome() || (self.outcome.is_none() && !self.states_outcome) {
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

fn check_nesting(tags: &Map<String, Value>) -> Result<()> {
    let nesting = 1 + tags.values().map(nesting).max().unwrap_or(0);
    Error::check_limit("the nesting of the tags", nesting, MAX_TAG_NESTING)
}

/// How many lists and objects lie one inside the other.
fn nesting(value: &Value) -> usize {
    match value {
        Value::Array(items) => 1 + items.iter().map(nesting).max().unwrap_or(0),
        Value::Object(fields) => 1 + fields.values().map(nesting).max().unwrap_or(0),
        _ => 0,
    }
}

/// `White wins (checkmate)` or `unfinished`.
pub(crate) fn outcome_text(outcome: Option<Outcome>) -> String {
    outcome.map_or("unfinished".into(), |outcome| outcome.to_string())
}

/// Who is to act, or why the game is over.
#[cfg(feature = "cli")]
pub(crate) fn standing(state: &State) -> String {
    state
        .explain_outcome()
        .map_or_else(|| format!("{} to act", state.player()), |why| why.to_string())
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
