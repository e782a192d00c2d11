//! One opening, played with each contestant as White.

use super::{Fault, Options, Table};
use crate::base::error::{Error, Result};
use crate::base::rng::{self, Rng};
use crate::board::{Outcome, Player, Reason};
use crate::state::State;

/// How many random openings may end the game before the match is given up.
const OPENING_ATTEMPTS: usize = 100;

/// One game of a match.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct Game {
    /// The number of its pair, from 0.
    pub pair: u64,
    /// The first contestant's colour: White in the first game of a pair.
    pub first: Player,
    /// The game as it ended, with its whole history.
    pub state: State,
    /// How many actions of that history came before the contestants took over.
    pub opening_actions: usize,
    /// That of `state`, which may be a [`Reason::Forfeit`]; `None` if the game was left unfinished.
    pub outcome: Option<Outcome>,
    /// Why the loser forfeited, if it did.
    pub forfeit: Option<String>,
}

impl Game {
    /// Who played a colour: 0 for the first contestant, 1 for the second.
    pub fn contestant(&self, player: Player) -> usize {
        usize::from(player != self.first)
    }

    /// Plays on until the game ends, or until a side is at fault.
    fn play(
        &mut self,
        options: &Options,
        table: &mut Table<'_>,
        stop: &mut dyn FnMut() -> bool,
    ) -> Result<(), (Player, Fault)> {
        for player in Player::BOTH {
            let seed = rng::hash([options.seed, self.pair, self.first as u64, player as u64]);
            let contestant = &mut table[self.contestant(player)];
            contestant.begin(&self.state, seed).map_err(|fault| (player, fault))?;
        }
        for _ in 0..self.state.room_for(options.max_actions) {
            let player = self.state.player();
            let answer = table[self.contestant(player)].choose(&self.state, stop);
            let answer = if stop() { Err(Fault::Abort) } else { answer };
            answer.and_then(|id| Ok(self.state.apply(id)?)).map_err(|fault| (player, fault))?;
            self.outcome = self.state.outcome();
            if self.outcome.is_some() {
                break;
            }
        }
        Ok(())
    }
}

/// Plays the pair numbered `pair`; `None` if the match ends first.
pub(super) fn play(
    start: &State,
    options: &Options,
    pair: u64,
    table: &mut Table<'_>,
    stop: &mut dyn FnMut() -> bool,
) -> Result<Option<[Game; 2]>> {
    let opening = opening(start, options.opening_turns, Rng::new(options.seed, pair))?;
    let mut games = Player::BOTH.map(|first| {
        let (state, opening_actions) = (opening.clone(), opening.history().len());
        Game { pair, first, state, opening_actions, outcome: None, forfeit: None }
    });
    // A caller's `stop` may say so only once, and a contestant may be the one to hear it.
    let mut stopped = false;
    let stop = &mut || {
        stopped = stopped || stop();
        stopped
    };
    for game in &mut games {
        match game.play(options, table, stop) {
            Err((_, Fault::Abort)) => return Ok(None),
            _ if stop() => return Ok(None),
            Err((loser, Fault::Forfeit(why))) => {
                game.state.conclude(Some(loser.opponent()), Reason::Forfeit)?;
                (game.outcome, game.forfeit) = (game.state.outcome(), Some(why));
            }
            Ok(()) => {}
        }
    }
    Ok(Some(games))
}

/// Random turns that do not end the game.
fn opening(start: &State, turns: u32, mut rng: Rng) -> Result<State> {
    let attempt = |_| {
        let mut state = start.clone();
        while state.turns() < start.turns().saturating_add(turns) && state.outcome().is_none() {
            state.apply_legal(rng.pick(state.legal_actions()));
        }
        state.outcome().is_none().then_some(state)
    };
    (0..OPENING_ATTEMPTS).find_map(attempt).ok_or_else(|| {
        Error::argument(format!(
            "{OPENING_ATTEMPTS} random openings of {turns} turns all ended the game; use fewer turns"
        ))
    })
}
