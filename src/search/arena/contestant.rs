//! What the arena asks of a player.

use crate::base::error::Error;
use crate::search::{Agent, Limits};
use crate::state::State;

/// Why a contestant has no answer.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum Fault {
    /// It loses this game, for the given reason, and the match goes on.
    Forfeit(String),
    /// The match ends here. This game and the other of its pair do not count.
    Abort,
}

/// A refusal forfeits the game.
impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self::Forfeit(error.to_string())
    }
}

/// A player in a match.
pub trait Contestant: Send {
    /// Gets ready for a game that goes on from `state`. A contestant whose choices follow from
    /// `seed` makes the match repeatable.
    ///
    /// # Errors
    ///
    /// If it cannot play.
    fn begin(&mut self, state: &State, seed: u64) -> Result<(), Fault> {
        let _ = (state, seed);
        Ok(())
    }

    /// The id of an action for the side to act; an illegal one forfeits the game. Once `stop` has
    /// said so, the answer is not used.
    ///
    /// # Errors
    ///
    /// If it has no action to give.
    fn choose(&mut self, state: &State, stop: &mut dyn FnMut() -> bool) -> Result<u16, Fault>;
}

/// The agent is made anew from its spec for each game, with that game's seed.
impl Contestant for Agent {
    fn begin(&mut self, _: &State, seed: u64) -> Result<(), Fault> {
        *self = Self::new(self.spec(), seed)?;
        Ok(())
    }

    fn choose(&mut self, state: &State, stop: &mut dyn FnMut() -> bool) -> Result<u16, Fault> {
        Ok(self.choose_until(state, Limits::default(), stop)?.action)
    }
}
