//! Thinking in slices.

use std::fmt;
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use serde::{Deserialize, Serialize};

use crate::engine::{Choice, Entry, Line, Thinking};
use crate::games::{Family, FullGame, PerGame, Rules, on_game};
use crate::state::State;

/// What a search leaves for the next action of its turn.
#[derive(Clone, Debug, Default, Serialize, Deserialize)]
#[serde(deny_unknown_fields)]
pub(super) struct Kept {
    /// The [`State::key`] after the action that was chosen.
    pub key: u64,
    pub entries: Vec<Entry>,
}

/// An agent's [`Kept`], which its thoughts fill in when they are done.
#[derive(Clone, Debug, Default)]
pub(super) struct Memory(Arc<Mutex<Option<Kept>>>);

impl Memory {
    pub fn new(kept: Option<Kept>) -> Self {
        Self(Arc::new(Mutex::new(kept)))
    }

    pub fn lock(&self) -> MutexGuard<'_, Option<Kept>> {
        self.0.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

pub(super) struct Thinkings;

impl Family for Thinkings {
    type Of<G: FullGame> = Thinking<G>;
}

/// A choice in the making, for a frame loop without threads. See [`Agent::begin`](super::Agent::begin).
///
/// ```
/// use outflank::search::{Agent, Limits};
/// use outflank::{GameKind, State};
///
/// let (state, agent) = (State::new(GameKind::Manevar), Agent::new("alphabeta:level=4", 0)?);
/// let mut thought = agent.clone().begin(&state, Limits::default())?;
/// while !thought.think(1000) {
///     // Draw a frame.
/// }
/// assert_eq!(thought.best(), agent.clone().choose(&state)?);
/// # Ok::<(), outflank::Error>(())
/// ```
pub struct Thought {
    pub(super) rules: Rules,
    pub(super) thinking: PerGame<Thinkings>,
    /// Until it has been filled in.
    pub(super) memory: Option<Memory>,
}

impl Thought {
    /// Looks at so many more positions, and tells whether it is done. For `mcts` they are simulations,
    /// and a search on several threads rounds them up to about a thousand a thread.
    pub fn think(&mut self, nodes: u64) -> bool {
        self.think_until(nodes, &mut || false);
        self.is_done()
    }

    /// For the Python package: [`Thought::think`], which tells whether `stop` ended it.
    #[doc(hidden)]
    pub fn think_until(&mut self, nodes: u64, stop: &mut dyn FnMut() -> bool) -> bool {
        let stopped = on_game!(&mut self.thinking, |thinking| thinking.think(nodes, stop));
        if self.is_done() {
            self.remember();
        }
        stopped
    }

    /// Whether it has reached one of its limits, or has nothing left to find.
    pub fn is_done(&self) -> bool {
        on_game!(&self.thinking, |thinking| thinking.is_done())
    }

    /// The best action so far. There is one from the start.
    pub fn best(&self) -> Choice {
        on_game!(&self.thinking, |thinking| thinking.choice())
    }

    /// The line that the best action so far begins, if `alphabeta` has one.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub(crate) fn line(&self) -> Option<Line> {
        on_game!(&self.thinking, |thinking| thinking.line())
    }

    pub(super) fn remember(&mut self) {
        fn kept<G: FullGame>(rules: &Rules, thinking: &Thinking<G>) -> Option<Kept> {
            let (position, entries) = thinking.kept()?;
            Some(Kept { key: State::key_of(rules, G::hash(&position)), entries })
        }
        if let Some(memory) = self.memory.take() {
            *memory.lock() = on_game!(&self.thinking, |thinking| kept(&self.rules, thinking));
        }
    }
}

impl fmt::Debug for Thought {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "Thought({:?})", self.best())
    }
}
