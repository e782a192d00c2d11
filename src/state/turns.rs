//! Whole turns: listing them, playing one, and finding a forced win.

use std::fmt;

use super::{History, State};
use crate::base::error::{Error, Result};
use crate::base::limits::MAX_SOLVE_TURNS;
use crate::board::ActionKind;
use crate::board::action_ref::ActionRef;
use crate::engine::{self, Solution, TurnWalk};
use crate::games::{Family, FullGame, PerGame, map_game, on_game};

struct TurnWalks;

impl Family for TurnWalks {
    type Of<G: FullGame> = TurnWalk<G>;
}

/// The turns of [`State::legal_turns`], each as the ids of its actions.
pub struct Turns(PerGame<TurnWalks>);

impl Iterator for Turns {
    type Item = Vec<u16>;

    fn next(&mut self) -> Option<Vec<u16>> {
        on_game!(&mut self.0, |walk| walk.next())
    }
}

impl fmt::Debug for Turns {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("Turns")
    }
}

impl State {
    /// The nodes that [`State::solve`] may look at: some seconds' worth.
    pub const SOLVE_NODES: u64 = 16_000_000;

    /// Every way to finish the turn, made as it is asked for. With `distinct`, only the first that
    /// reaches each position. A side's whole set-up counts as one turn here.
    ///
    /// ```
    /// use outflank::{GameKind, State};
    ///
    /// let mut state = State::new(GameKind::Manevar);
    /// assert_eq!(state.legal_turns(true).count(), 22_891);
    /// state.apply_turn(state.legal_turns(false).next().unwrap())?;
    /// state.apply_turn(["f9-f7", "h9-h7"])?;
    /// assert_eq!(state.turns(), 2);
    /// # Ok::<(), outflank::Error>(())
    /// ```
    pub fn legal_turns(&self, distinct: bool) -> Turns {
        Turns(map_game!(&self.history, |history| {
            TurnWalk::new(history.game.clone(), history.position, history.legal(), distinct)
        }))
    }

    /// Plays the rest of a turn, or nothing. A last `end` may be left out, or be given needlessly.
    ///
    /// # Errors
    ///
    /// As [`State::apply`], and [`InvalidArgument`](crate::ErrorKind::InvalidArgument) for actions
    /// past the end of the turn, or if it cannot end after them.
    pub fn apply_turn<'a>(
        &mut self,
        actions: impl IntoIterator<Item: Into<ActionRef<'a>>>,
    ) -> Result<()> {
        let (mut after, player) = (self.without_history(), self.player());
        let is_end = |action: Result<crate::Action>| {
            action.is_ok_and(|action| action.kind == ActionKind::End)
        };
        let mut ended = false;
        for (action, number) in actions.into_iter().map(Into::into).zip(1..) {
            let was_ended = std::mem::replace(&mut ended, is_end(after.action(action)));
            if after.player() == player {
                after
                    .apply(action)
                    .map_err(|error| error.within(format_args!("action {number}")))?;
            } else if was_ended || !ended {
                return Err(Error::argument(format!("the turn is over before action {number}")));
            }
        }
        if after.player() == player {
            after.apply("end").map_err(|error| error.within("the turn is not over"))?;
        }
        self.check_room(after.history().len())?;
        after.history().iter().for_each(|&id| self.apply_legal(id));
        Ok(())
    }

    /// The texts of actions that can be played one after another.
    #[cfg(feature = "check")]
    pub(crate) fn texts(&self, ids: &[u16]) -> Vec<String> {
        let mut after = self.without_history();
        ids.iter().for_each(|&id| after.apply_legal(id));
        after.history_moves().iter().map(ToString::to_string).collect()
    }

    /// Whether the side to act wins by force by the end of its `turns`th turn, the one under way
    /// being its first. The answer is exact, or unknown after [`State::SOLVE_NODES`].
    ///
    /// # Errors
    ///
    /// [`InvalidArgument`](crate::ErrorKind::InvalidArgument) for no turns, in a set-up and once the
    /// game is over; [`Limit`](crate::ErrorKind::Limit) past [`MAX_SOLVE_TURNS`].
    pub fn solve(&self, turns: u32) -> Result<Solution> {
        self.solve_until(turns, Self::SOLVE_NODES, &mut || false)
    }

    /// [`State::solve`] within so many nodes, and a thirty-second more for whether the first turn is
    /// unique. It asks `stop` about once a millisecond, and gives up if told to.
    ///
    /// # Errors
    ///
    /// As [`State::solve`].
    pub fn solve_until(
        &self,
        turns: u32,
        nodes: u64,
        stop: &mut dyn FnMut() -> bool,
    ) -> Result<Solution> {
        Error::check_limit("the number of turns", turns as usize, MAX_SOLVE_TURNS as usize)?;
        self.check_running()?;
        if turns == 0 {
            return Err(Error::argument("a win takes at least 1 turn"));
        } else if self.is_setting_up() {
            return Err(Error::argument("the set-up is not over: place all the pieces first"));
        }
        Ok(on_game!(&self.history, |History { game, position, .. }| {
            engine::solve(game, position, turns as u8, nodes, stop)
        }))
    }
}
