//! Numbered games of one player against itself, with their records.

use super::Record;
use crate::base::{memory, rng};
use crate::search::{Agent, Limits};
use crate::{Outcome, Player, Playout, Result, State};

/// The memory that making a record takes, for each action.
const RECORD_WORK_BYTES: usize = 160;

/// Each game follows from the seed and its number.
pub(crate) struct Series<'a> {
    pub start: &'a State,
    /// The player's spec; `None` for random play.
    pub agent: Option<&'a str>,
    pub seed: u64,
    pub max_actions: u64,
    pub is_recorded: bool,
}

pub(crate) struct Played {
    pub outcome: Option<Outcome>,
    pub turns: u32,
    pub actions: usize,
    /// As JSON.
    pub record: Option<String>,
}

impl Series<'_> {
    /// Plays the game of this number. One that `stop` has cut short is not to be used.
    pub fn play(&self, index: u64, stop: &mut dyn FnMut() -> bool) -> Result<Played> {
        let start = self.start;
        let (seed, limit) = (rng::hash([self.seed, index]), start.room_for(self.max_actions));
        if self.agent.is_none() && !self.is_recorded {
            let Playout { outcome, actions, turns } = start.playout_until(seed, limit, stop);
            return Ok(Played { outcome, turns, actions: actions as usize, record: None });
        }
        let mut state = start.clone();
        match self.agent {
            Some(spec) => play_with(Agent::new(spec, seed)?, &mut state, limit, stop)?,
            None => _ = state.play_randomly_until(seed, limit, stop),
        }
        let record =
            (self.is_recorded && !stop()).then(|| self.record(&state, index)).transpose()?;
        let actions = state.history().len() - start.history().len();
        Ok(Played { outcome: state.outcome(), turns: state.turns(), actions, record })
    }

    fn record(&self, state: &State, index: u64) -> Result<String> {
        memory::ensure(state.history().len() * RECORD_WORK_BYTES)?;
        let (mut record, agent) = (Record::from(state), self.agent.unwrap_or("random"));
        record.tags.extend(Player::BOTH.map(|player| (player.name().into(), agent.into())));
        record.tags.insert("seed".into(), self.seed.into());
        record.tags.insert("index".into(), index.into());
        Ok(record.to_json())
    }
}

fn play_with(
    mut agent: Agent,
    state: &mut State,
    max_actions: u64,
    stop: &mut dyn FnMut() -> bool,
) -> Result<()> {
    for _ in 0..max_actions {
        if state.outcome().is_some() || stop() {
            break;
        }
        let choice = agent.choose_until(state, Limits::default(), stop)?;
        state.apply(choice.action)?;
    }
    Ok(())
}
