//! A state through serde. The format holds text alone, so it outlives any change to the core.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::State;
use crate::base::error::Result;
use crate::base::json::{self, Versioned};
use crate::base::limits::MAX_RECORD_BYTES;
use crate::board::{Action, Outcome};
use crate::games::{GameKind, Settings};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    #[serde(default = "json::first_version", deserialize_with = "json::version")]
    version: u32,
    game: GameKind,
    #[serde(default)]
    rules: Settings,
    start: Option<String>,
    #[serde(default)]
    actions: Vec<String>,
    /// A conclusion. Any other outcome follows from the actions.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    outcome: Option<Outcome>,
}

impl Versioned for Stored {
    const WHAT: &str = "the state";
    const VERSION: u32 = 1;

    fn version(&self) -> u32 {
        self.version
    }
}

impl Stored {
    fn restore(self) -> Result<State> {
        let mut state = State::at(self.rules.resolve(self.game)?, self.start.as_deref())?;
        state.apply_all(&self.actions)?;
        if let Some(Outcome { winner, reason }) = self.outcome {
            state.conclude(winner, reason)?;
        }
        Ok(state)
    }
}

impl State {
    /// The state as JSON: `version`, `game`, `rules`, `start`, `actions`, and the `outcome` of a
    /// game that was concluded.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a state is text and numbers")
    }

    /// Reads [`State::to_json`]. Only `game` is required.
    ///
    /// # Errors
    ///
    /// [`InvalidData`](crate::ErrorKind::InvalidData) for other JSON,
    /// [`Limit`](crate::ErrorKind::Limit) past [`MAX_RECORD_BYTES`], and whatever refuses the house rules, the
    /// position or an action.
    pub fn from_json(json: &str) -> Result<Self> {
        json::read_stored::<Stored>(json, MAX_RECORD_BYTES)?.restore()
    }
}

impl Serialize for State {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = Stored {
            version: Stored::VERSION,
            game: self.rules.game(),
            rules: self.rules.settings(),
            start: Some(self.start_position()),
            actions: self.history_moves().iter().map(Action::to_string).collect(),
            outcome: self.conclusion(),
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for State {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        json::restore(deserializer, Stored::restore)
    }
}
