//! A few consecutive games of a batch: the unit of work for a thread.

use std::collections::TryReserveError;

use super::driver::Driver;
use super::logs::{Log, Recorder};
use super::outputs::Rows;
use super::patch::Ones;
use super::{Ending, Seat};
use crate::base::error::Result;
use crate::base::memory;
use crate::base::out::Out;
use crate::base::rng::Rng;
use crate::board::cpu::with_cpu;
use crate::board::{Outcome, Reason};
use crate::games::{FullGame, ID_BUFFER, Rules};

/// The games in a shard: one to a bit of a `u32`.
pub(super) const SHARD: usize = 32;

/// The ids for which a shard has room at first, for each of its games. Play seldom averages more.
const USUAL_IDS: usize = 128;

/// What a call asks of every game.
#[derive(Clone, Copy)]
pub(super) enum Orders<'a> {
    Stay,
    /// Lists the legal actions of positions that were put in from outside.
    Relist,
    /// Every game, or those that a mask of the whole batch chooses.
    Restart(Option<&'a [u8]>),
    /// Both slices cover the whole batch. Without `forfeits`, the actions are known to be legal.
    Play {
        actions: &'a [i32],
        active: Option<&'a [u8]>,
        forfeits: bool,
    },
}

/// A game that the last step ended.
#[derive(Clone)]
pub(super) struct Finished<G: FullGame> {
    pub ending: Ending,
    pub position: G::Position,
    pub log: Option<Box<Log<G>>>,
}

#[derive(Clone)]
pub(super) struct Shard<G: FullGame> {
    /// The index in the batch of the first game.
    pub first: usize,
    pub positions: Vec<G::Position>,
    /// How often each game has started since the last reset.
    pub rounds: [u32; SHARD],
    /// One for each game, or none.
    pub recorders: Vec<Recorder<G>>,
    pub finished: Vec<Finished<G>>,
    /// Every game's legal ids, end to end, and where each list begins.
    ids: Vec<u16>,
    bounds: [u16; SHARD + 1],
    /// Actions that were drawn from those lists. A step that is given them need not look them up.
    pub drawn: Option<[u16; SHARD]>,
    kept: Kept<G>,
    /// Of the last mask, if the batch patches it.
    ones: Ones,
}

/// A shard's games as they were at the batch's mark.
struct Kept<G: FullGame> {
    positions: Vec<G::Position>,
    rounds: [u32; SHARD],
    finished: Vec<Finished<G>>,
}

impl<G: FullGame> Default for Kept<G> {
    fn default() -> Self {
        Self { positions: Vec::new(), rounds: [0; SHARD], finished: Vec::new() }
    }
}

/// A copy of a batch has no mark.
impl<G: FullGame> Clone for Kept<G> {
    fn clone(&self) -> Self {
        Self::default()
    }
}

impl<G: FullGame> Shard<G> {
    /// What a step may add for each game: its ending, in a list that doubles, and a longer list of ids.
    pub const GROWTH: usize = 2 * size_of::<Finished<G>>() + 2 * USUAL_IDS;

    /// The shards of a batch, not yet started.
    pub fn all(driver: &Driver<G>, rules: &Rules, games: usize, record: bool) -> Result<Vec<Self>> {
        let shard = |first: usize| {
            let len = SHARD.min(games - first);
            Self {
                first,
                positions: vec![driver.game.start(); len],
                rounds: [0; SHARD],
                recorders: vec![
                    Recorder::new(Log::new(driver.game.start()));
                    if record { len } else { 0 }
                ],
                finished: Vec::new(),
                ids: Vec::with_capacity(len * rules.max_legal_actions().min(USUAL_IDS)),
                bounds: [0; SHARD + 1],
                drawn: None,
                kept: Kept::default(),
                ones: Ones::default(),
            }
        };
        let shards = games.div_ceil(SHARD).saturating_mul(shard(0).bytes());
        memory::ensure(shards.saturating_add(games.saturating_mul(Self::GROWTH)))?;
        Ok((0..games).step_by(SHARD).map(shard).collect())
    }

    /// The memory that it takes, with the allocator's share.
    pub fn bytes(&self) -> usize {
        let lists = size_of_val(&self.positions[..]) + size_of_val(&self.finished[..]);
        let logs: usize = self.recorders.iter().map(|recorder| 3 * recorder.log.bytes()).sum();
        size_of::<Self>() + lists + logs + self.ids.capacity() * size_of::<u16>() + 64
    }

    pub fn len(&self) -> usize {
        self.positions.len()
    }

    #[inline(always)]
    pub fn legal(&self, row: usize) -> &[u16] {
        &self.ids[self.bounds[row].into()..self.bounds[row + 1].into()]
    }

    /// Each game's legal ids.
    #[inline(always)]
    pub fn lists(&self) -> impl Iterator<Item = &[u16]> + Clone {
        (0..self.len()).map(|row| self.legal(row))
    }

    pub fn write(&self, game: &G, rules: &Rules, streamed: bool, rows: Rows<'_>) {
        let endings =
            self.finished.iter().map(|it| (it.ending.index - self.first, it.ending.outcome));
        rows.write(game, rules, streamed, self.positions.iter().zip(self.lists()), endings);
    }

    /// Writes the shard's rows of a mask that the caller only reads.
    pub fn patch(&mut self, mask: Out<'_, i8>, kept: bool) {
        let (mut ones, width) = (std::mem::take(&mut self.ones), mask.len() / self.len());
        ones.write(mask, kept, width, self.lists());
        self.ones = ones;
    }

    /// A bit for each game that is to play an action that is not legal.
    pub fn illegal(&self, actions: &[i32], active: Option<&[u8]>) -> u32 {
        let actions = &actions[self.first..][..self.len()];
        let differences = |drawn: &[u16; SHARD]| {
            drawn.iter().zip(actions).fold(0, |all, (&id, action)| all | (i32::from(id) ^ action))
        };
        if self.drawn.as_ref().map(differences) == Some(0) {
            return 0;
        }
        let mut illegal = 0;
        for (row, (ids, &action)) in self.lists().zip(actions).enumerate() {
            let legal = u16::try_from(action).is_ok_and(|id| ids.binary_search(&id).is_ok());
            illegal |=
                u32::from(!legal && active.is_none_or(|all| all[self.first + row] != 0)) << row;
        }
        illegal
    }

    pub fn make_room_to_keep(&mut self) -> Result<(), TryReserveError> {
        self.kept.positions.try_reserve_exact(self.positions.len())
    }

    pub fn make_room_to_record(&mut self) -> Result<(), TryReserveError> {
        self.recorders.iter_mut().try_for_each(Recorder::reserve)
    }

    /// Keeps the games, just before an [`Shard::advance`] that changes them.
    pub fn keep(&mut self) {
        self.kept.positions.clone_from(&self.positions);
        self.kept.rounds = self.rounds;
        self.recorders.iter_mut().for_each(Recorder::mark);
        std::mem::swap(&mut self.kept.finished, &mut self.finished);
    }

    /// Goes back to the games that were kept.
    pub fn put_back(&mut self, driver: &Driver<G>) {
        self.positions.copy_from_slice(&self.kept.positions);
        self.rounds = self.kept.rounds;
        self.recorders.iter_mut().for_each(Recorder::rewind);
        self.advance(driver, Orders::Relist, 0);
        std::mem::swap(&mut self.kept.finished, &mut self.finished);
    }

    /// Carries out the orders, with the random numbers of `key`, and lists the legal actions.
    pub fn advance(&mut self, driver: &Driver<G>, orders: Orders<'_>, key: u64) {
        let forfeited = match orders {
            Orders::Stay => return,
            Orders::Play { actions, active, forfeits: true } => self.illegal(actions, active),
            _ => 0,
        };
        let (game, mut legal) = (&driver.game, G::Legal::default());
        // Several lists are copied at once, since a short copy of uneven length is slow.
        let (mut buffer, mut waiting) = ([0; 2 * ID_BUFFER.len()], 0);
        self.finished.clear();
        self.ids.clear();
        self.drawn = None;
        let last = self.len() - 1;
        with_cpu!(|cpu| for (row, position) in self.positions.iter_mut().enumerate() {
            let (index, round, legal) = (self.first + row, &mut self.rounds[row], &mut legal);
            let (rng, mut recorder) = (|| Rng::new(key, index as u64), self.recorders.get_mut(row));
            match orders {
                Orders::Stay | Orders::Relist => _ = game.generate(cpu, position, legal),
                Orders::Play { active: Some(active), .. } | Orders::Restart(Some(active))
                    if active[index] == 0 =>
                {
                    game.generate(cpu, position, legal);
                }
                Orders::Play { actions, .. } => {
                    let (caller, solo) = (G::player(position), driver.seat != Seat::Both);
                    let mut outcome = match forfeited >> row & 1 {
                        0 => {
                            let id = actions[index] as u16;
                            recorder.iter_mut().for_each(|recorder| recorder.note(position, id));
                            game.play(cpu, position, game.decode(id), legal)
                        }
                        _ => Some(Outcome::loss(caller, Reason::Forfeit)),
                    };
                    if solo || outcome.is_some() {
                        let (rng, log) = (&mut rng(), recorder.as_mut().map(|it| &mut it.log.ids));
                        outcome = outcome
                            .or_else(|| driver.reply(cpu, caller, position, rng, legal, log));
                        if let Some(outcome) = outcome {
                            let viewer = if solo { caller } else { G::player(position) };
                            let ending = Ending { index, outcome, viewer };
                            let log =
                                recorder.as_ref().map(|recorder| Box::new(recorder.log.clone()));
                            self.finished.push(Finished { ending, position: *position, log });
                            *position = driver.start(cpu, index, round, rng, legal, recorder);
                        }
                    }
                }
                Orders::Restart(mask) => {
                    *round = if mask.is_some() { *round } else { 0 };
                    *position = driver.start(cpu, index, round, &mut rng(), legal, recorder);
                }
            }
            let room = buffer[waiting..].first_chunk_mut().expect("at most half of it is in use");
            waiting += game.list(cpu, position, legal, room).len();
            self.bounds[row + 1] = (self.ids.len() + waiting) as u16;
            if waiting > ID_BUFFER.len() || row == last {
                self.ids.reserve_exact(waiting);
                self.ids.extend_from_slice(&buffer[..std::mem::take(&mut waiting)]);
            }
        });
    }
}
