//! An agent through serde.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::Agent;
use crate::base::error::Result;
use crate::base::json::{self, Versioned};
use crate::base::limits::MAX_TEXT_BYTES;
use crate::base::rng::Rng;

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored {
    #[serde(deserialize_with = "json::version")]
    version: u32,
    spec: String,
    rng: Rng,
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
        Ok(Agent { rng: self.rng, ..Agent::new(&self.spec, 0)? })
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
        // JSON may take six bytes for one of the spec's.
        json::read_stored::<Stored>(json, 8 * MAX_TEXT_BYTES)?.restore()
    }
}

impl Serialize for Agent {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        let (spec, rng) = (self.spec.clone(), self.rng.clone());
        Stored { version: Stored::VERSION, spec, rng }.serialize(serializer)
    }
}

impl<'de> Deserialize<'de> for Agent {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        json::restore(deserializer, Stored::restore)
    }
}
