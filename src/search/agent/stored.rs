//! An agent through serde.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Agent;
use crate::base::error::{Error, Result};
use crate::base::json::{self, Versioned};
use crate::base::limits::MAX_TEXT_BYTES;
use crate::base::rng::Rng;
use crate::engine::MAX_KEPT;
use crate::search::thought::{Kept, Memory};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    #[serde(deserialize_with = "json::version")]
    version: u32,
    spec: String,
    rng: Rng,
    /// In the middle of a turn.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    kept: Option<Kept>,
}

impl Versioned for Stored {
    const WHAT: &str = "the agent";
    const VERSION: u32 = 1;

    fn version(&self) -> u32 {
        self.version
    }
}

impl Stored {
    fn restore(self) -> Result<Agent> {
        Error::check_limit(
            "the number of kept entries",
            self.kept.as_ref().map_or(0, |kept| kept.entries.len()),
            MAX_KEPT,
        )?;
        Ok(Agent { rng: self.rng, memory: Memory::new(self.kept), ..Agent::new(&self.spec, 0)? })
    }
}

impl Agent {
    /// The agent, with its random numbers to come, as JSON.
    pub fn to_json(&self) -> String {
        serde_json::to_string(self).expect("an agent is text and numbers")
    }

    /// Reads [`Agent::to_json`].
    ///
    /// # Errors
    ///
    /// [`InvalidData`](crate::ErrorKind::InvalidData) for other JSON, and as [`Agent::new`].
    pub fn from_json(json: &str) -> Result<Self> {
        // JSON may take six bytes for one of the spec's, and takes 44 for an entry.
        json::read_stored::<Stored>(json, 8 * MAX_TEXT_BYTES + 128 * MAX_KEPT)?.restore()
    }
}

impl Serialize for Agent {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (spec, rng) = (self.spec.clone(), self.rng.clone());
        Stored { version: Stored::VERSION, spec, rng, kept: self.memory.lock().clone() }
            .serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Agent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        json::restore(deserializer, Stored::restore)
    }
}
