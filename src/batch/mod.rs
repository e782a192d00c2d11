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

mod driver;
// For the Python package. It is no part of the stable API.
#[doc(hidden)]
pub mod external;
mod logs;
mod opponent;
mod options;
mod outputs;
mod overlap;
mod patch;
mod positions;
mod queries;
mod rewind;
pub(crate) mod rows;
mod sampling;
mod shard;
mod stored;

use std::fmt;

#[cfg(doc)]
use crate::base::error::ErrorKind;
use crate::base::error::{Error, Result};
use crate::base::limits::MAX_GAMES;
#[cfg(doc)]
use crate::base::limits::{MAX_STARTS, MAX_THREADS};
use crate::base::memory;
use crate::base::pool::Pool;
use crate::board::action_ref::ActionRef;
use crate::engine::Stopper;
use crate::games::{Family, FullGame, PerGame, Rules, map_game, on_game};
use crate::packed::draws::Draw;
use driver::Driver;
pub(crate) use driver::running;
#[doc(hidden)]
pub use opponent::{Call, Policy};
pub use options::{OnIllegal, Options, Seat, Start};
pub use outputs::Outputs;
use outputs::Rows;
#[doc(hidden)]
pub use overlap::AsyncBatch;
pub use queries::Ending;
use rewind::Mark;
use shard::{Finished, Orders, SHARD, Shard};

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
    /// Whether the opponent is a [`Policy`], which its calls are given.
    has_policy: bool,
    mark: Option<Mark>,
    /// With [`Options::borrow`], the address of the last mask that was written.
    last_mask: Option<usize>,
    pub(crate) pool: Pool,
}

pub(crate) struct AllGames;

impl Family for AllGames {
    type Of<G: FullGame> = Games<G>;
}

#[derive(Clone)]
pub(crate) struct Games<G: FullGame> {
    driver: Driver<G>,
    shards: Vec<Shard<G>>,
    /// The caller's endings, while a [`Policy`] replies in other games.
    set_aside: Vec<Finished<G>>,
}

impl Batch {
    /// A batch of `len` games, each at its start.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Limit`] past [`MAX_GAMES`], [`MAX_STARTS`] or [`MAX_THREADS`];
    /// [`ErrorKind::OutOfResources`] if memory cannot hold it; the refusal of a start position, or
    /// of one whose game is over.
    pub fn new(rules: impl Into<Rules>, len: usize, options: Options) -> Result<Self> {
        Self::with_stopper(rules, len, options, Stopper::default())
    }

    /// For the Python package: [`Batch::new`] with its [`Batch::stopper`] given, so that Ctrl-C can
    /// hurry the opponent's first replies too.
    #[doc(hidden)]
    pub fn with_stopper(
        rules: impl Into<Rules>,
        len: usize,
        options: Options,
        stopper: Stopper,
    ) -> Result<Self> {
        let mut batch = Self::undealt(rules.into(), len, options, stopper, false)?;
        on_game!(&batch.games, |games| games.driver.check_starts(None))?;
        batch.advance(Orders::Restart(None), Rows::default());
        // So the first `reset` deals these same games, with or without the seed.
        batch.tick = 0;
        Ok(batch)
    }

    fn check_size(len: usize) -> Result<()> {
        if len == 0 {
            return Err(Error::argument("a batch needs at least one game"));
        }
        Error::check_limit("the number of games", len, MAX_GAMES)
    }

    /// A batch whose games have yet to be given their positions.
    fn undealt(
        rules: Rules,
        len: usize,
        options: Options,
        stopper: Stopper,
        has_policy: bool,
    ) -> Result<Self> {
        Self::check_size(len)?;
        let pool = Pool::new(options.threads)?;
        let games = map_game!(PerGame::new(&rules), |game| {
            let driver = Driver::new(game, &options, len, stopper, has_policy)?;
            Games {
                shards: Shard::all(&driver, &rules, len, options.record)?,
                driver,
                set_aside: Vec::new(),
            }
        });
        Ok(Self {
            rules,
            options,
            len,
            tick: 0,
            games,
            has_policy,
            mark: None,
            last_mask: None,
            pool,
        })
    }

    /// A copy with threads and a stopper of its own, which goes on exactly as this one would.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::OutOfResources`] if memory cannot hold it.
    pub fn try_clone(&self) -> Result<Self> {
        let shards: usize =
            on_game!(&self.games, |games| games.shards.iter().map(Shard::bytes).sum());
        memory::ensure(shards.saturating_add(2 * self.options.start.bytes()))?;
        let mut games: PerGame<AllGames> = map_game!(&self.games, |games| games.clone());
        on_game!(&mut games, |games| games.driver.stopper = Stopper::default());
        Ok(Self {
            options: self.options.clone(),
            games,
            mark: None,
            last_mask: None,
            pool: self.pool.clone(),
            ..*self
        })
    }

    /// The game and its house rules.
    pub fn rules(&self) -> &Rules {
        &self.rules
    }

    /// The options, with the seed that was set last.
    pub fn options(&self) -> &Options {
        &self.options
    }

    /// For the Python package: sets [`Options::borrow`] in a batch that was stored.
    #[doc(hidden)]
    pub fn set_borrow(&mut self, borrow: bool) {
        (self.options.borrow, self.last_mask) = (borrow, None);
    }

    /// Hurries a slow call from any thread: from [`Stopper::stop`] until [`Stopper::clear`], the
    /// opponent plays at random instead of searching.
    pub fn stopper(&self) -> Stopper {
        on_game!(&self.games, |games| games.driver.stopper.clone())
    }

    /// The number of games.
    pub fn num_games(&self) -> usize {
        self.len
    }

    /// The most threads that a call uses, the caller's included. Small batches use fewer.
    pub fn threads(&self) -> usize {
        self.pool.threads()
    }

    /// For the C ABI: starts the threads now, from the calling thread, and not in the first call
    /// that needs them.
    #[doc(hidden)]
    pub fn start_threads(&mut self) {
        self.pool.start(self.len.div_ceil(SHARD));
    }

    /// Restarts every game. With a seed, the batch is as if it had just been made with that seed.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::InvalidArgument`] for an output of the wrong length, and
    /// [`ErrorKind::OutOfResources`] if memory has no room for the games to grow.
    pub fn reset(&mut self, seed: Option<u64>, outputs: Outputs<'_>) -> Result<()> {
        let outputs = self.prepare(outputs)?;
        if let Some(seed) = seed {
            (self.options.seed, self.tick) = (seed, 0);
        }
        self.advance(Orders::Restart(None), outputs);
        Ok(())
    }

    /// Restarts the games whose entry of `mask` is not 0, each at its next start. The others stay
    /// as they are; the outputs are written for all.
    ///
    /// # Errors
    ///
    /// As [`Batch::reset`], and for a mask of the wrong length.
    pub fn reset_masked(&mut self, mask: &[u8], outputs: Outputs<'_>) -> Result<()> {
        Error::check_len("mask", mask.len(), self.len)?;
        let outputs = self.prepare(outputs)?;
        self.advance(Orders::Restart(Some(mask)), outputs);
        Ok(())
    }

    /// Plays one action in each game.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::InvalidArgument`] for a slice of the wrong length, and
    /// [`ErrorKind::OutOfResources`] as for [`Batch::reset`]. Unless illegal actions forfeit, the
    /// refusal of the first one, with its game in [`Error::index`]. No game and no output has then
    /// been touched.
    pub fn step(&mut self, actions: &[i32], outputs: Outputs<'_>) -> Result<()> {
        self.play(actions, None, outputs)
    }

    /// [`Batch::step`] in the games whose entry of `active` is not 0. The others stay as they
    /// are, and their actions are not read; the outputs are written for all.
    ///
    /// # Errors
    ///
    /// As [`Batch::step`].
    pub fn step_active(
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
        let outputs = outputs.into_rows(&self.rules, self.len)?;
        if self.options.borrow {
            self.ensure_room_to_grow()?;
        }
        // It writes the whole mask, unlike the `Stay` that ends a step against a policy.
        self.last_mask = None;
        self.advance(Orders::Stay, outputs);
        Ok(())
    }

    fn play(&mut self, actions: &[i32], active: Option<&[u8]>, outputs: Outputs<'_>) -> Result<()> {
        Error::check_len("actions", actions.len(), self.len)?;
        let outputs = self.prepare(outputs)?;
        let forfeits = self.options.on_illegal == OnIllegal::Forfeit;
        if !forfeits {
            self.refuse_illegal(actions, active, "game")?;
        }
        self.advance(Orders::Play { actions, active, forfeits }, outputs);
        Ok(())
    }

    /// Refuses a reset or a step that could not be finished: it has no way to fail halfway.
    fn prepare<'a>(&mut self, outputs: Outputs<'a>) -> Result<Rows<'a>> {
        let outputs = outputs.into_rows(&self.rules, self.len)?;
        self.ensure_room_to_grow()?;
        if self.options.record {
            on_game!(&mut self.games, |games| games
                .shards
                .iter_mut()
                .try_for_each(Shard::make_room_to_record))?;
        }
        Ok(outputs)
    }

    fn ensure_room_to_grow(&self) -> Result<()> {
        // The notes of a patched mask take twice the room of the ids.
        let times = if self.options.borrow { 3 } else { 1 };
        memory::ensure(self.len.saturating_mul(times * on_game!(&self.games, |it| it.growth())))
    }

    /// An error calls the first game with an illegal action `what`.
    fn refuse_illegal(&mut self, actions: &[i32], active: Option<&[u8]>, what: &str) -> Result<()> {
        let Some(index) = self.first_illegal(actions, active) else { return Ok(()) };
        let refusal = self.state(index)?.action_id(ActionRef::Id(actions[index].into()));
        refusal.map(drop).map_err(|error| error.at(what, index))
    }

    fn first_illegal(&mut self, actions: &[i32], active: Option<&[u8]>) -> Option<usize> {
        on_game!(&self.games, |games| {
            let tasks = games.shards.chunks(self.pool.grain(games.shards.len()));
            let checked = self.pool.try_run(self.len * 10, tasks, |shards| {
                shards.iter().try_for_each(|shard| match shard.illegal(actions, active) {
                    0 => Ok(()),
                    rows => Err(shard.first + rows.trailing_zeros() as usize),
                })
            });
            checked.err()
        })
    }

    fn advance(&mut self, orders: Orders<'_>, mut outputs: Rows<'_>) {
        let draw = match orders {
            Orders::Restart(None) => Some(Draw::Reset),
            Orders::Restart(Some(_)) => Some(Draw::Restart),
            Orders::Play { .. } => Some(Draw::Step),
            Orders::Stay | Orders::Relist => None,
        };
        let key;
        (key, self.tick) =
            draw.map_or((0, self.tick), |draw| draw.key(self.options.seed, self.tick));
        let keep = !matches!(orders, Orders::Stay)
            && self.mark.as_mut().is_some_and(Mark::is_first_change);
        if matches!(orders, Orders::Restart(_) | Orders::Relist) {
            self.last_mask = None;
        }
        let mut lent = outputs.action_mask.take_if(|_| self.options.borrow);
        let address = lent.as_mut().map(|mask| mask.as_mut_ptr().addr());
        let kept = address.is_some_and(|address| self.last_mask.replace(address) == Some(address));
        let (rules, (writing, streamed)) = (&self.rules, outputs.plan());

        on_game!(&mut self.games, |Games { driver, shards, .. }| {
            let cost = self.len.saturating_mul(driver.step_cost()).saturating_add(writing);
            // A searching opponent takes much longer in some games than in others.
            let grain = if driver.seat == Seat::Both { self.pool.grain(shards.len()) } else { 1 };
            let width = rules.num_actions();
            let tasks = shards.chunks_mut(grain).map(|shards| {
                let rows = shards.last().map_or(0, |last| (shards.len() - 1) * SHARD + last.len());
                let lent = lent.as_mut().map(|mask| mask.take(rows * width));
                (outputs.take_rows(rules, rows), lent, shards)
            });
            self.pool.run(cost, tasks, |(mut outputs, mut lent, shards)| {
                for shard in shards {
                    if keep {
                        shard.keep();
                    }
                    shard.advance(driver, orders, key);
                    if let Some(mask) = &mut lent {
                        shard.patch(mask.take(shard.len() * width), kept);
                    }
                    shard.write(
                        &driver.game,
                        rules,
                        streamed,
                        outputs.take_rows(rules, shard.len()),
                    );
                }
            });
        });
    }
}

impl<G: FullGame> Games<G> {
    pub fn game(&self) -> &G {
        &self.driver.game
    }

    pub fn position(&self, index: usize) -> G::Position {
        self.shards[index / SHARD].positions[index % SHARD]
    }

    fn make_room_to_keep(&mut self) -> Result<()> {
        memory::ensure(self.shards.len() * SHARD * size_of::<G::Position>())?;
        Ok(self.shards.iter_mut().try_for_each(Shard::make_room_to_keep)?)
    }

    fn growth(&self) -> usize {
        Shard::<G>::GROWTH
    }

    fn finished(&self) -> impl Iterator<Item = &Finished<G>> + Clone {
        self.shards.iter().flat_map(|shard| &shard.finished)
    }
}

impl fmt::Debug for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Batch({} games of {})", self.len, self.rules)
    }
}
