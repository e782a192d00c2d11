//! A state through serde. The format holds text alone, so it outlives any change to the core.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::State;
use crate::action::Action;
use crate::error::Result;
use crate::games::GameKind;
use crate::rules::Settings;
use crate::text;

const VERSION: u32 = 1;

/// Room for the longest game that a turn limit allows.
const MAX_JSON_BYTES: usize = 64 << 20;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    #[serde(default = "first_version")]
    version: u32,
    game: GameKind,
    #[serde(default)]
    rules: Settings,
    start: Option<String>,
    #[serde(default)]
    actions: Vec<String>,
}

fn first_version() -> u32 {
    1
}

impl Stored {
    fn restore(self) -> Result<State> {
        text::check_version("the state", self.version, VERSION)?;
        let rules = self.rules.resolve(self.game)?;
        let start = self.start.map(|start| State::from_position(rules, &start));
        let mut state = start.unwrap_or_else(|| Ok(State::new(rules)))?;
        for (action, number) in self.actions.iter().zip(1..) {
            state.apply(action).map_err(|error| error.within(format_args!("action {number}")))?;
        }
        Ok(state)
    }
}

impl State {
    /// The state as JSON: `version`, `game`, `rules`, `start` and `actions`.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("a state is text and numbers")
    }

    /// Reads [`State::to_json`]. Only `game` is required.
    ///
    /// # Errors
    ///
    /// [`InvalidData`](crate::ErrorKind::InvalidData) for other JSON,
    /// [`Limit`](crate::ErrorKind::Limit) past 64 MiB, and whatever refuses the house rules, the
    /// position or an action.
    pub fn from_json(json: &str) -> Result<Self> {
        text::check_length("the state's JSON", json, MAX_JSON_BYTES)?;
        text::from_json::<Stored>(json)?.restore()
    }
}

impl Serialize for State {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let stored = Stored {
            version: VERSION,
            game: self.rules.game(),
            rules: self.rules.settings(),
            start: Some(self.start_position()),
            actions: self.history_moves().iter().map(Action::to_string).collect(),
        };
        stored.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for State {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        Stored::deserialize(deserializer)?.restore().map_err(serde::de::Error::custom)
    }
}
