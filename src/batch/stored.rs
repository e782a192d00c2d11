//! A batch through serde. Positions are text, so the format outlives any change to the core.

use serde::{Deserialize, Deserializer, Serialize, Serializer};

use super::driver::read_running;
use super::shard::{Orders, SHARD, Shard};
use super::{Batch, Ending, Games, Options};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::json::{self, Each, Versioned};
use crate::base::limits::MAX_BATCH_BYTES;
use crate::base::memory;
use crate::board::{Outcome, Player};
use crate::engine::Stopper;
use crate::games::{FullGame, GameKind, Notation, Settings, on_game};

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct Stored<O = Options, P = Vec<String>, R = Vec<u32>, E = Vec<StoredEnding>> {
    #[serde(deserialize_with = "json::version")]
    version: u32,
    game: GameKind,
    rules: Settings,
    options: O,
    tick: u64,
    positions: P,
    rounds: R,
    endings: E,
}

#[derive(Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
struct StoredEnding {
    index: usize,
    outcome: Outcome,
    viewer: Player,
    position: String,
}

impl Versioned for Stored {
    const WHAT: &str = "the batch";
    const VERSION: u32 = 1;

    fn version(&self) -> u32 {
        self.version
    }
}

impl Stored {
    fn restore(mut self) -> Result<Batch> {
        let len = self.positions.len();
        let ordered = self.endings.is_sorted_by(|a, b| a.index < b.index);
        if self.rounds.len() != len || !ordered || self.endings.iter().any(|end| end.index >= len) {
            let message = "the batch's rounds or endings do not match its positions";
            return Err(Error::new(ErrorKind::InvalidData, message));
        }
        // The opponent need not think about the starts again.
        let (rules, stopper) = (self.rules.resolve(self.game)?, Stopper::default());
        stopper.stop();
        let mut batch =
            Batch::undealt(rules, len, std::mem::take(&mut self.options), stopper.clone())?;
        stopper.clear();
        batch.tick = self.tick;
        on_game!(&mut batch.games, |games| self.fill(games))?;
        Ok(batch)
    }

    fn fill<G: FullGame>(&self, Games { driver, shards }: &mut Games<G>) -> Result<()> {
        let positions = read_running(&driver.game, &self.positions, "game")?;
        memory::ensure(positions.len().saturating_mul(Shard::<G>::GROWTH))?;
        let rows = positions.chunks(SHARD).zip(self.rounds.chunks(SHARD));
        for (shard, (positions, rounds)) in shards.iter_mut().zip(rows) {
            shard.positions.copy_from_slice(positions);
            shard.rounds[..rounds.len()].copy_from_slice(rounds);
            shard.advance(driver, Orders::Relist, 0);
        }
        for &StoredEnding { index, outcome, viewer, ref position } in &self.endings {
            let finished = (Ending { index, outcome, viewer }, driver.game.read(position)?);
            shards[index / SHARD].finished.push(finished);
        }
        Ok(())
    }
}

impl Batch {
    /// The whole batch as JSON.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::OutOfResources`] if memory cannot hold it.
    pub fn to_json(&self) -> Result<String> {
        json::write(self)
    }

    /// Reads [`Batch::to_json`].
    ///
    /// # Errors
    ///
    /// [`ErrorKind::InvalidData`] for other JSON, [`ErrorKind::Limit`] past [`MAX_BATCH_BYTES`],
    /// and whatever [`Batch::new`] refuses.
    pub fn from_json(json: &str) -> Result<Self> {
        json::read_stored::<Stored>(json, MAX_BATCH_BYTES.try_into().unwrap_or(usize::MAX))?
            .restore()
    }
}

impl Serialize for Batch {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        on_game!(&self.games, |games| {
            let (game, shards) = (&games.driver.game, games.shards.iter());
            let positions = shards.clone().flat_map(|shard| &shard.positions);
            let endings = games.finished().map(|&(Ending { index, outcome, viewer }, ref at)| {
                StoredEnding { index, outcome, viewer, position: game.write(at) }
            });
            let stored = Stored {
                version: <Stored>::VERSION,
                game: self.rules.game(),
                rules: self.rules.settings(),
                options: &self.options,
                tick: self.tick,
                positions: Each(self.len, positions.map(|position| game.write(position))),
                rounds: Each(self.len, shards.flat_map(|shard| shard.rounds).take(self.len)),
                endings: Each(games.finished().count(), endings),
            };
            stored.serialize(serializer)
        })
    }
}

impl<'de> Deserialize<'de> for Batch {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        json::restore(deserializer, <Stored>::restore)
    }
}
