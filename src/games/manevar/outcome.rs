//! The end of a Manevar turn (M18) and of the game (M19 to M23).

use super::encoding::Action;
use super::moves::Legal;
use super::position::{Position, Progress};
use super::{Manevar, mate};
use crate::board::cpu::Cpu;
use crate::board::{Lanes, Outcome, Reason};

#[inline(always)]
pub(super) fn play(
    game: &Manevar,
    cpu: impl Cpu,
    position: &mut Position,
    action: Action,
    legal: &mut Legal,
) -> Option<Outcome> {
    if position.perform(game, action) && turn_goes_on(game, cpu, position, legal) {
        return None;
    }
    *position = position.turned_over();
    position.turns = position.turns.saturating_add(1);
    start_turn(game, cpu, position, legal)
}

#[inline(always)]
pub(super) fn generate(
    game: &Manevar,
    cpu: impl Cpu,
    position: &Position,
    legal: &mut Legal,
) -> Option<Outcome> {
    if position.progress == Progress::Start {
        return start_turn(game, cpu, position, legal);
    }
    turn_goes_on(game, cpu, position, legal);
    None
}

/// Fills `legal` in the middle of a turn; `false` if `end` would be all that is left.
#[inline(always)]
pub(super) fn turn_goes_on(
    game: &Manevar,
    cpu: impl Cpu,
    position: &Position,
    legal: &mut Legal,
) -> bool {
    game.actions(cpu, position, legal);
    if legal.is_empty() {
        return false;
    }
    if !matches!(position.progress, Progress::Owes(_)) {
        legal.add_end();
    }
    true
}

#[inline(always)]
fn start_turn(
    game: &Manevar,
    cpu: impl Cpu,
    position: &Position,
    legal: &mut Legal,
) -> Option<Outcome> {
    let (sides, player) = (position.sides(), position.player);
    let outcome = if sides.ours.leader.is_empty() {
        Outcome::loss(player, Reason::LeaderCaptured)
    } else if sides.theirs.leader.is_empty() {
        Outcome::loss(player.opponent(), Reason::LeaderCaptured)
    } else if (position.occupied() - sides.ours.leader - sides.theirs.leader).is_empty() {
        Outcome::undecided(Reason::BareLeaders)
    } else if mate::is_checkmate(game, cpu, position, legal) {
        Outcome::loss(player, Reason::Checkmate)
    } else {
        game.actions(cpu, position, legal);
        if legal.is_empty() {
            Outcome::loss(player, Reason::NoMoves)
        } else if game.turn_limit != 0 && position.turns >= game.turn_limit {
            Outcome::undecided(Reason::TurnLimit)
        } else {
            return None;
        }
    };
    legal.clear();
    Some(outcome)
}
