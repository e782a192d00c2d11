//! Looking ahead from a state: counting, and playing at random.

use super::{History, State};
use crate::base::error::Result;
use crate::base::rng::Rng;
use crate::engine::{self, Playout};
use crate::games::{Game, on_game};

/// The random actions between two questions to `stop`.
const PATIENCE: u64 = 1024;

impl State {
    /// The number of sequences of `depth` actions from here.
    ///
    /// # Errors
    ///
    /// [`Limit`](crate::ErrorKind::Limit) past [`MAX_PERFT_DEPTH`](crate::limits::MAX_PERFT_DEPTH).
    pub fn perft(&self, depth: u32) -> Result<u64> {
        self.perft_until(depth, &mut || false).map(Option::unwrap_or_default)
    }

    /// [`State::perft`], which asks `stop` every few milliseconds and gives `None` if told to.
    ///
    /// # Errors
    ///
    /// As [`State::perft`].
    pub fn perft_until(&self, depth: u32, stop: &mut dyn FnMut() -> bool) -> Result<Option<u64>> {
        let concluded = self.conclusion().is_some();
        let stop = &mut || concluded || stop();
        let count = on_game!(&self.history, |History { game, position, .. }| {
            engine::perft(game, position, depth, stop)
        })?;
        Ok(if concluded { Some((depth == 0).into()) } else { count })
    }

    /// Plays uniformly random actions on a copy, to the end or for `max_actions`, as fast as can
    /// be. Without a turn limit, some games never end.
    pub fn playout(&self, seed: u64, max_actions: u64) -> Playout {
        self.playout_until(seed, max_actions, &mut || false)
    }

    /// [`State::playout`], which asks `stop` every few milliseconds and ends if told to.
    pub(crate) fn playout_until(
        &self,
        seed: u64,
        max_actions: u64,
        stop: &mut dyn FnMut() -> bool,
    ) -> Playout {
        let mut all = Playout { actions: 0, turns: self.turns(), outcome: self.outcome() };
        let rng = &mut Rng::new(seed, 0);
        on_game!(&self.history, |History { game, position, .. }| {
            let mut position = *position;
            while all.actions < max_actions && all.outcome.is_none() && !stop() {
                let stretch = PATIENCE.min(max_actions - all.actions);
                let more = engine::playout(game, &mut position, rng, stretch, |_| {});
                all = Playout { actions: all.actions + more.actions, ..more };
            }
        });
        all
    }

    /// Plays the actions of [`State::playout`] on this state, as far as its history has room
    /// ([`MAX_ACTIONS`](crate::limits::MAX_ACTIONS)), and returns their number.
    pub fn play_randomly(&mut self, seed: u64, max_actions: u64) -> u64 {
        self.play_randomly_until(seed, max_actions, &mut || false)
    }

    /// [`State::play_randomly`], which asks `stop` every few milliseconds and ends if told to.
    pub fn play_randomly_until(
        &mut self,
        seed: u64,
        max_actions: u64,
        stop: &mut dyn FnMut() -> bool,
    ) -> u64 {
        let (wanted, mut played, rng) = (self.room_for(max_actions), 0, &mut Rng::new(seed, 0));
        on_game!(&mut self.history, |history| {
            let game = history.game.clone();
            while played < wanted && history.outcome.is_none() && !stop() {
                let (mut position, stretch) = (history.position, PATIENCE.min(wanted - played));
                let record = |action| history.push(game.encode(action));
                played += engine::playout(&game, &mut position, rng, stretch, record).actions;
            }
        });
        played
    }
}
