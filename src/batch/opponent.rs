//! For the bindings: changing the opponent, and one that is asked for all waiting games at once.
//!
//! Against such a policy the shards play both colours, and each of its answers is one more step.

use super::driver::{Driver, never_reaches_the_caller};
use super::outputs::Rows;
use super::shard::{Finished, Orders, SHARD};
use super::{Batch, Games, Options, Outputs, Seat};
use crate::base::error::{Error, Result};
use crate::base::rng::{self, Rng};
use crate::board::Player;
use crate::engine::Strategy;
use crate::games::{FullGame, on_game};

/// How often in a row it may end a new game before the caller has acted in it.
const MAX_DEALS: u32 = 1000;

/// After an error, the batch has to be [rewound](Batch::rewind).
pub trait Policy {
    /// An action for each of these games, which have these packed positions. `None` fails the call.
    fn choose(&mut self, games: &[usize], rows: &[u8]) -> Option<Vec<i32>>;

    /// Gets the packed positions of all games before `choose`, and `None` after it.
    fn show(&mut self, rows: Option<&[u8]>);

    /// The caller's colours in so many new games, unless the batch is to draw them.
    fn colours(&mut self, count: usize) -> Option<Vec<Player>>;
}

/// The call that a [`Policy`] replies to.
#[derive(Clone, Copy)]
pub enum Call<'a> {
    /// [`Batch::reset`], with its seed.
    Reset(Option<u64>),
    /// [`Batch::reset_masked`].
    Restart(&'a [u8]),
    /// [`Batch::step`], or [`Batch::step_active`].
    Step(&'a [i32], Option<&'a [u8]>),
}

impl Batch {
    /// [`Batch::new`] against a policy.
    #[doc(hidden)]
    pub fn against(
        rules: crate::Rules,
        len: usize,
        options: Options,
        policy: &mut dyn Policy,
    ) -> Result<Self> {
        let mut batch = Self::undealt(rules, len, options, Default::default(), true)?;
        batch.call(Call::Reset(None), Some(policy), Outputs::default())?;
        batch.tick = 0;
        Ok(batch)
    }

    /// The games go on against an agent's spec, or else against a policy.
    #[doc(hidden)]
    pub fn set_opponent(&mut self, spec: Option<String>) -> Result<()> {
        let (has_policy, stopper) = (spec.is_none(), self.stopper());
        let options = Options { opponent: spec, ..self.options.clone() };
        on_game!(&mut self.games, |Games { driver, .. }| {
            let new = Driver::new(driver.game.clone(), &options, self.len, stopper, has_policy)?;
            new.check_starts(Some(Strategy::Random))?;
            *driver = new;
        });
        (self.options, self.has_policy) = (options, has_policy);
        Ok(())
    }

    /// Makes a call, with `policy` if the batch has one.
    #[doc(hidden)]
    pub fn call(
        &mut self,
        call: Call<'_>,
        policy: Option<&mut dyn Policy>,
        outputs: Outputs<'_>,
    ) -> Result<()> {
        let Some(policy) = policy else { return self.call_alone(call, outputs) };
        let outputs = outputs.into_rows(&self.rules, self.len)?;
        let mut seats = self.players();
        // A game's restarts since the caller has acted in it. Only an ending at 0 is the caller's.
        let mut deals = vec![u32::from(!matches!(call, Call::Step(..))); self.len];
        self.call_alone(call, Outputs::default())?;
        let new: Vec<_> = match call {
            Call::Reset(_) => (0..self.len).collect(),
            Call::Restart(mask) => (0..self.len).filter(|&index| mask[index] != 0).collect(),
            Call::Step(..) => Vec::new(),
        };
        if !matches!(call, Call::Step(..)) {
            let drawn = self.draw_colours(policy, self.len);
            new.into_iter().for_each(|index| seats[index] = drawn[index]);
        }
        on_game!(&mut self.games, |games| games.set_aside.clear());
        loop {
            let ended: Vec<_> = self.endings().iter().map(|ending| ending.index).collect();
            on_game!(&mut self.games, |games| games.set_endings_aside(&seats, &deals));
            for (&index, colour) in ended.iter().zip(self.draw_colours(policy, ended.len())) {
                (seats[index], deals[index]) = (colour, deals[index] + 1);
                if deals[index] > MAX_DEALS {
                    return Err(never_reaches_the_caller("this start"));
                }
            }
            let waiting: Vec<_> =
                self.players().iter().zip(&seats).map(|(a, b)| u8::from(a != b)).collect();
            if !waiting.contains(&1) {
                break;
            }
            self.ask(policy, &waiting)?;
        }
        on_game!(&mut self.games, |games| games.take_endings_back());
        self.advance(Orders::Stay, outputs);
        Ok(())
    }

    fn call_alone(&mut self, call: Call<'_>, outputs: Outputs<'_>) -> Result<()> {
        match call {
            Call::Reset(seed) => self.reset(seed, outputs),
            Call::Restart(mask) => self.reset_masked(mask, outputs),
            Call::Step(actions, None) => self.step(actions, outputs),
            Call::Step(actions, Some(active)) => self.step_active(actions, active, outputs),
        }
    }

    fn players(&self) -> Vec<Player> {
        fn players<G: FullGame>(games: &Games<G>) -> Vec<Player> {
            games.shards.iter().flat_map(|shard| &shard.positions).map(G::player).collect()
        }
        on_game!(&self.games, |games| players(games))
    }

    fn draw_colours(&self, policy: &mut dyn Policy, count: usize) -> Vec<Player> {
        let mut rng = Rng::new(rng::hash([self.options.seed, self.tick]), u64::MAX);
        let draw = |_| match self.options.seat {
            Seat::White => Player::White,
            Seat::Black => Player::Black,
            Seat::Both | Seat::Random => rng.pick(&Player::BOTH),
        };
        let given = if count > 0 { policy.colours(count) } else { None };
        given.unwrap_or_else(|| (0..count).map(draw).collect())
    }

    /// Plays the policy's action in each game that waits. An illegal one is no win for the caller.
    fn ask(&mut self, policy: &mut dyn Policy, waiting: &[u8]) -> Result<()> {
        let indices: Vec<_> = (0..self.len).filter(|&index| waiting[index] != 0).collect();
        let (size, mut actions) = (self.rules.packed_size(), vec![0; self.len]);
        let mut all = vec![0; self.len * size];
        self.positions(&mut all)?;
        let rows: Vec<_> = indices.iter().map(|index| &all[index * size..][..size]).collect();
        policy.show(Some(&all));
        let chosen = policy.choose(&indices, &rows.concat());
        policy.show(None);
        let chosen = chosen.ok_or_else(|| Error::argument("the policy has failed"))?;
        Error::check_len("the opponent's actions", chosen.len(), indices.len())?;
        indices.iter().zip(chosen).for_each(|(&index, action)| actions[index] = action);
        self.refuse_illegal(&actions, Some(waiting), "the opponent in game")?;
        self.prepare(Outputs::default())?;
        let orders = Orders::Play { actions: &actions, active: Some(waiting), forfeits: false };
        self.advance(orders, Rows::default());
        Ok(())
    }
}

impl<G: FullGame> Games<G> {
    /// Takes the endings out of the shards, and keeps those that are the caller's.
    fn set_endings_aside(&mut self, seats: &[Player], deals: &[u32]) {
        for mut finished in self.shards.iter_mut().flat_map(|shard| shard.finished.drain(..)) {
            finished.ending.viewer = seats[finished.ending.index];
            if deals[finished.ending.index] == 0 {
                self.set_aside.push(finished);
            }
        }
    }

    fn take_endings_back(&mut self) {
        self.set_aside.sort_by_key(|Finished { ending, .. }| ending.index);
        for finished in self.set_aside.drain(..) {
            self.shards[finished.ending.index / SHARD].finished.push(finished);
        }
    }
}
