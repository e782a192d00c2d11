//! Computer players.

mod stored;

use std::fmt;

use crate::base::error::Result;
use crate::base::rng::Rng;
use crate::engine::{Choice, Limits, Stopper, Strategy};
use crate::games::on_game;
use crate::state::{History, State};

/// A computer player of any game, made from a *spec*: a name, and options after a colon.
///
/// | Spec | Plays | Options |
/// |---|---|---|
/// | `random` | A uniformly random action | |
/// | `greedy` | The action after which the position looks best | |
/// | `mcts` | By UCT with one random playout a simulation | `simulations` (1,000), `millis` |
/// | `alphabeta` | By iterative deepening | `level` (1 to 8; the top), `depth`, `nodes`, `millis` |
///
/// For example `mcts:simulations=200` or `alphabeta:level=3,millis=100`, which ends at the level's
/// nodes or at that time, whichever comes first. Without `millis`, the
/// choices follow from the seed alone, on every platform. Through serde an agent is saved with its
/// random numbers, and goes on as it would have.
#[derive(Debug)]
pub struct Agent {
    spec: String,
    strategy: Strategy,
    rng: Rng,
    stopper: Stopper,
}

impl Agent {
    /// The agent that a spec describes.
    ///
    /// # Errors
    ///
    /// [`InvalidArgument`](crate::ErrorKind::InvalidArgument) for an unknown name or option, or a
    /// value out of range.
    pub fn new(spec: &str, seed: u64) -> Result<Self> {
        let (strategy, rng) = (Strategy::read(spec)?, Rng::new(seed, 0));
        Ok(Self { spec: spec.trim().into(), strategy, rng, stopper: Stopper::default() })
    }

    /// The spec that it was made from.
    pub fn spec(&self) -> &str {
        &self.spec
    }

    /// A handle by which another thread can stop it.
    pub fn stopper(&self) -> Stopper {
        self.stopper.clone()
    }

    /// Chooses an action for the side to act.
    ///
    /// # Errors
    ///
    /// [`InvalidArgument`](crate::ErrorKind::InvalidArgument) if the game is over.
    pub fn choose(&mut self, state: &State) -> Result<Choice> {
        self.choose_until(state, Limits::default(), &mut || false)
    }

    /// [`Agent::choose`] within `limits`, which replace the spec's if any is set; a level that it
    /// names keeps its nodes, unless those are set. It asks `stop`
    /// about once a millisecond, and answers with the best action so far if told to.
    ///
    /// # Errors
    ///
    /// As [`Agent::choose`].
    pub fn choose_until(
        &mut self,
        state: &State,
        limits: Limits,
        stop: &mut dyn FnMut() -> bool,
    ) -> Result<Choice> {
        state.check_running()?;
        let (strategy, rng) = (self.strategy.within(limits), &mut self.rng);
        let stop = &mut || self.stopper.is_set() || stop();
        let choice = on_game!(&state.history, |History { game, position, .. }| {
            strategy.choose(game, position, rng, stop)
        });
        self.stopper.clear();
        Ok(choice)
    }
}

/// The copy makes the same choices, and has a [`Stopper`] of its own.
impl Clone for Agent {
    fn clone(&self) -> Self {
        let (spec, rng) = (self.spec.clone(), self.rng.clone());
        Self { spec, strategy: self.strategy, rng, stopper: Stopper::default() }
    }

    /// The stoppers that this one has handed out go on working.
    fn clone_from(&mut self, source: &Self) {
        *self = Self { stopper: self.stopper(), ..source.clone() };
    }
}

impl fmt::Display for Agent {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(&self.spec)
    }
}
