//! Many games stepped at once.
//!
//! ```
//! use outflank::GameKind;
//! use outflank::batch::{Batch, Options, Outputs};
//!
//! let mut batch = Batch::new(GameKind::Bayonet, 64, Options::default())?;
//! let (mut actions, mut rewards) = (vec![0; 64], vec![0.0; 2 * 64]);
//! while batch.endings().is_empty() {
//!     batch.sample_actions(&mut actions)?;
//!     let mut outputs = Outputs::default();
//!     outputs.rewards = Some(&mut rewards);
//!     batch.step(&actions, outputs)?;
//! }
//! let ending = batch.endings()[0];
//! assert_eq!(rewards[2 * ending.index..][..2], ending.outcome.rewards());
//! # Ok::<(), outflank::Error>(())
//! ```

mod options;
mod outputs;
mod pool;
mod referee;
mod sampling;
mod shard;
mod stored;

use std::fmt;
use std::sync::atomic::{AtomicUsize, Ordering};

use crate::action::ActionRef;
#[cfg(doc)]
use crate::error::ErrorKind;
use crate::error::{Error, Result};
use crate::game::Game;
use crate::games::{Family, PerGame, map_game, on_game};
use crate::outcome::Outcome;
use crate::piece::Player;
use crate::rng;
use crate::rules::Rules;
use crate::search::Stopper;
use crate::state::{History, State};
use crate::tensor::Observations;
pub use options::{OnIllegal, Options, Seat, Start};
pub use outputs::Outputs;
pub(crate) use pool::Pool;
use referee::Referee;
pub(crate) use sampling::check_logits;
use shard::{Orders, SHARD, Shard};

/// The most games in a batch.
pub const MAX_GAMES: usize = 1 << 24;
/// The most threads that a batch can own.
pub const MAX_THREADS: usize = 1024;

/// Games under one set of rules that are stepped together, on threads that the batch owns.
///
/// A game that ends restarts within the same step. For one seed and one sequence of calls, the
/// results are the same on any number of threads and on any platform. Through serde a batch is
/// saved whole, and resumes exactly.
pub struct Batch {
    rules: Rules,
    options: Options,
    len: usize,
    /// The number of calls that have drawn random numbers since the seed was set.
    tick: u64,
    pub(crate) games: PerGame<AllGames>,
    pool: Pool,
}

/// A game that the last step ended.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Ending {
    /// The game's index in the batch.
    pub index: usize,
    /// Its result.
    pub outcome: Outcome,
    /// The side from which [`Batch::final_observations`] shows it: the side to act in the last
    /// position, or the caller's if the caller plays one colour only.
    pub viewer: Player,
}

pub(crate) struct AllGames;

impl Family for AllGames {
    type Of<G: Game> = Games<G>;
}

#[derive(Clone)]
pub(crate) struct Games<G: Game> {
    referee: Referee<G>,
    shards: Vec<Shard<G>>,
}

/// What random numbers are drawn for. Each call has streams of its own, one to a game.
#[derive(Clone, Copy)]
enum Draw {
    Reset,
    Step,
    Sample,
}

impl Batch {
    /// A batch of `len` games, each at its start.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Limit`] past [`MAX_GAMES`] or [`MAX_THREADS`]; [`ErrorKind::OutOfResources`]
    /// if memory runs out; the refusal of a start position, or of one whose game is over.
    pub fn new(rules: impl Into<Rules>, len: usize, options: Options) -> Result<Self> {
        Self::with_stopper(rules, len, options, Stopper::default())
    }

    /// [`Batch::new`] with its [`Batch::stopper`] given, which can so hurry the first replies too.
    ///
    /// # Errors
    ///
    /// As [`Batch::new`].
    pub fn with_stopper(
        rules: impl Into<Rules>,
        len: usize,
        options: Options,
        stopper: Stopper,
    ) -> Result<Self> {
        let rules = rules.into();
        if len == 0 {
            return Err(Error::argument("a batch needs at least one game"));
        }
        Error::check_limit("the number of games", len, MAX_GAMES)?;
        let pool = Pool::new(options.threads)?;
        let games = map_game!(PerGame::new(&rules), |game| {
            let referee = Referee::new(game, &options, len, stopper)?;
            Games { shards: Shard::all(&referee, &rules, len)?, referee }
        });
        let mut batch = Self { rules, options, len, tick: 0, games, pool };
        batch.advance(Orders::Restart, Outputs::default());
        // So the first `reset` deals these same games, with or without the seed.
        batch.tick = 0;
        Ok(batch)
    }

    /// The game and its house rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The options, with the seed that was set last.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// Hurries a slow call from any thread: from [`Stopper::stop`] until [`Stopper::clear`], the
    /// opponent plays at random instead of searching.
    pub fn stopper(&self) -> Stopper {
        on_game!(&self.games, |games| games.referee.stopper.clone())
    }

    /// The number of games.
    pub fn num_games(&self) -> usize {
        self.len
    }

    /// The most threads that a call uses, the caller's included. Small batches use fewer.
    pub fn threads(&self) -> usize {
        self.pool.threads()
    }

    /// Starts the threads now, from the calling thread, and not in the first call that needs them.
    pub fn start_threads(&mut self) {
        self.pool.start(self.len.div_ceil(SHARD));
    }

    /// Restarts every game. With a seed, the batch is as if it had just been made with that seed.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::InvalidArgument`] for an output of the wrong length.
    pub fn reset(&mut self, seed: Option<u64>, outputs: Outputs<'_>) -> Result<()> {
        outputs.check(&self.rules, self.len)?;
        if let Some(seed) = seed {
            (self.options.seed, self.tick) = (seed, 0);
        }
        self.advance(Orders::Restart, outputs);
        Ok(())
    }

    /// Plays one action in each game.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::InvalidArgument`] for a slice of the wrong length. Unless illegal actions
    /// forfeit, the refusal of the first one, with its game in [`Error::index`]. No game and no
    /// output has then been touched.
    pub fn step(&mut self, actions: &[i32], outputs: Outputs<'_>) -> Result<()> {
        self.play(actions, None, outputs)
    }

    /// [`Batch::step`] in the games whose entry of `active` is not 0. The others stay as they
    /// are, and their actions are not read; the outputs are written for all.
    ///
    /// # Errors
    ///
    /// As [`Batch::step`].
    pub fn step_some(
        &mut self,
        actions: &[i32],
        active: &[u8],
        outputs: Outputs<'_>,
    ) -> Result<()> {
        Error::check_len("active", active.len(), self.len)?;
        self.play(actions, Some(active), outputs)
    }

    /// Writes the outputs of the last reset or step again.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::InvalidArgument`] for an output of the wrong length.
    pub fn observe(&mut self, outputs: Outputs<'_>) -> Result<()> {
        outputs.check(&self.rules, self.len)?;
        self.advance(Orders::Stay, outputs);
        Ok(())
    }

    fn play(&mut self, actions: &[i32], active: Option<&[u8]>, outputs: Outputs<'_>) -> Result<()> {
        Error::check_len("actions", actions.len(), self.len)?;
        outputs.check(&self.rules, self.len)?;
        let forfeits = self.options.on_illegal == OnIllegal::Forfeit;
        if !forfeits && let Some(index) = self.first_illegal(actions, active) {
            let refusal = self.state(index)?.action_id(ActionRef::Id(actions[index].into()));
            refusal.map_err(|error| error.in_game(index))?;
        }
        self.advance(Orders::Play { actions, active, forfeits }, outputs);
        Ok(())
    }

    fn first_illegal(&mut self, actions: &[i32], active: Option<&[u8]>) -> Option<usize> {
        let first = AtomicUsize::new(usize::MAX);
        on_game!(&self.games, |games| self.pool.run(self.len * 10, games.shards.iter(), |shard| {
            let illegal = shard.illegal(actions, active);
            if illegal != 0 {
                first.fetch_min(shard.first + illegal.trailing_zeros() as usize, Ordering::Relaxed);
            }
        }));
        Some(first.into_inner()).filter(|&index| index != usize::MAX)
    }

    /// The seed of one call's random numbers, and the tick that follows the call.
    fn key(&self, draw: Draw) -> (u64, u64) {
        // Tick 0 belongs to the first deal, whether or not a reset repeats it.
        let tick = if matches!(draw, Draw::Reset) { self.tick } else { self.tick.max(1) };
        (rng::hash([self.options.seed, tick, draw as u64]), tick.wrapping_add(1))
    }

    fn advance(&mut self, orders: Orders<'_>, mut outputs: Outputs<'_>) {
        let (key, tick) =
            self.key(if matches!(orders, Orders::Restart) { Draw::Reset } else { Draw::Step });
        self.tick = if matches!(orders, Orders::Stay) { self.tick } else { tick };
        let rules = &self.rules;

        on_game!(&mut self.games, |Games { referee, shards }| {
            let cost = self.len.saturating_mul(referee.step_cost()).saturating_add(outputs.plan());
            let tasks = shards.iter_mut().map(|shard| (outputs.take(rules, shard.len()), shard));
            self.pool.run(cost, tasks, |(outputs, shard)| {
                shard.advance(referee, orders, key);
                let endings =
                    shard.finished.iter().map(|(end, _)| (end.index - shard.first, end.outcome));
                outputs.write(
                    &referee.game,
                    rules,
                    shard.positions.iter().zip(shard.lists()),
                    endings,
                );
            });
        });
    }

    fn check_index(&self, index: usize) -> Result<()> {
        if index < self.len {
            return Ok(());
        }
        Err(Error::argument(format!("there is no game {index} in a batch of {}", self.len)))
    }

    /// The ids of one game's legal actions, ascending.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::InvalidArgument`] if there is no such game.
    pub fn legal_actions(&self, index: usize) -> Result<&[u16]> {
        self.check_index(index)?;
        Ok(on_game!(&self.games, |games| games.shards[index / SHARD].legal(index % SHARD)))
    }

    /// A copy of one game, at its current position. A batch keeps no histories.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::InvalidArgument`] if there is no such game.
    pub fn state(&self, index: usize) -> Result<State> {
        self.check_index(index)?;
        let history = map_game!(&self.games, |games| History::new(
            games.position(index),
            games.referee.game.clone()
        ));
        Ok(State::from_history(self.rules, history))
    }

    /// The games that the last step ended, by ascending index.
    pub fn endings(&self) -> Vec<Ending> {
        on_game!(&self.games, |games| games.finished().map(|finished| finished.0).collect())
    }

    /// The last position of a game that the last step ended.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::InvalidArgument`] if the last step did not end that game.
    pub fn final_state(&self, index: usize) -> Result<State> {
        self.check_index(index)?;
        let missing = || Error::argument(format!("the last step did not end game {index}"));
        let history = map_game!(&self.games, |Games { referee, shards }| {
            let mut finished = shards[index / SHARD].finished.iter();
            let (_, position) =
                finished.find(|(ending, _)| ending.index == index).ok_or_else(missing)?;
            History::new(*position, referee.game.clone())
        });
        Ok(State::from_history(self.rules, history))
    }

    /// Writes the last observation of each of [`Batch::endings`], one after another.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::InvalidArgument`] unless `out` holds exactly that many observations.
    pub fn final_observations(&self, mut out: Observations<'_>) -> Result<()> {
        let len = self.rules.observation_len();
        on_game!(&self.games, |games| {
            Error::check_len("the final observations", out.len(), games.finished().count() * len)?;
            for (ending, position) in games.finished() {
                out.take(len).observe(&games.referee.game, position, ending.viewer);
            }
        });
        Ok(())
    }
}

impl<G: Game> Games<G> {
    pub fn position(&self, index: usize) -> G::Position {
        self.shards[index / SHARD].positions[index % SHARD]
    }
    fn finished(&self) -> impl Iterator<Item = &(Ending, G::Position)> {
        self.shards.iter().flat_map(|shard| &shard.finished)
    }
}

/// The copy has threads and a stopper of its own, and goes on exactly as the original would.
impl Clone for Batch {
    fn clone(&self) -> Self {
        let games = map_game!(&self.games, |games| games.clone());
        let mut copy =
            Self { options: self.options.clone(), games, pool: self.pool.clone(), ..*self };
        on_game!(&mut copy.games, |games| games.referee.stopper = Stopper::default());
        copy
    }
}

impl fmt::Debug for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Batch({} games of {})", self.len, self.rules)
    }
}
