//! The order of a Bayonet turn (B5), and the end of the game (B13 to B18).

use super::Bayonet;
use super::moves::{Action, Legal};
use super::position::{Clock, Phase, Position, Side};
use crate::board::{Outcome, Player, Reason, Word};

#[inline(always)]
pub(super) fn play<W: Word>(
    game: &Bayonet<W>,
    position: &mut Position<W>,
    action: Action,
    legal: &mut Legal<W>,
) -> Option<Outcome> {
    if position.phase == Phase::Place {
        if game.place(position, action.to) {
            position.turn_over(game.size);
            if position.player == Player::White {
                position.phase = Phase::Move;
                return start_turn(game, position, legal);
            }
        }
        *legal = game.placements(position);
        return None;
    }
    let mut decided = None;
    if position.phase == Phase::Move || action == Action::FREE {
        if position.phase == Phase::Move {
            game.move_fighter(position, action);
            position.ours.clock.0 -= u8::from(position.ours.clock.running().is_some());
            position.phase = Phase::After;
        } else {
            game.free(position);
        }
        decided = decision(game, position);
        if decided.is_none() && turn_goes_on(game, position, legal) {
            return None;
        }
    } else if game.extra_move
        && action != Action::END
        && (position.ours.freed() & W::only(action.from)).any()
    {
        game.move_fighter(position, action);
    } else if action != Action::END {
        // A step moves no fighter and captures nothing, so it decides nothing.
        game.step_captive(position, action);
    }
    position.turn_over(game.size);
    (position.phase, position.turns) = (Phase::Move, position.turns.saturating_add(1));
    if game.extra_move {
        decided = decision(game, position);
    }
    if decided.is_some() {
        *legal = Legal::default();
        return decided;
    }
    start_turn(game, position, legal)
}

#[inline(always)]
pub(super) fn generate<W: Word>(
    game: &Bayonet<W>,
    position: &Position<W>,
    legal: &mut Legal<W>,
) -> Option<Outcome> {
    *legal = match position.phase {
        Phase::Place => game.placements(position),
        Phase::After => game.sequels(position),
        Phase::Move => {
            *legal = Legal::default();
            return decision(game, position).or_else(|| start_turn(game, position, legal));
        }
    };
    None
}

/// Fills `legal` after the fighter's move; `false` if `end` is all that is left.
#[inline(always)]
pub(super) fn turn_goes_on<W: Word>(
    game: &Bayonet<W>,
    position: &Position<W>,
    legal: &mut Legal<W>,
) -> bool {
    *legal = game.sequels(position);
    legal.has_targets() | (legal.declarations > 1)
}

/// B17, B18
#[inline(always)]
fn start_turn<W: Word>(
    game: &Bayonet<W>,
    position: &Position<W>,
    legal: &mut Legal<W>,
) -> Option<Outcome> {
    *legal = game.moves(position);
    if !legal.has_targets() {
        return Some(Outcome::loss(position.player, Reason::NoMoves));
    } else if game.turn_limit != 0 && position.turns >= game.turn_limit {
        *legal = Legal::default();
        return Some(Outcome::undecided(Reason::TurnLimit));
    }
    None
}

const DECISIVE: [Reason; 4] =
    [Reason::Escaped, Reason::PrisonerCaptured, Reason::SoldiersCaptured, Reason::OutOfTime];

/// For the side to act and for the other, whether it loses by each of B13 to B16.
#[inline(always)]
pub(super) fn losses<W: Word>(game: &Bayonet<W>, position: &Position<W>) -> [[bool; 4]; 2] {
    #[inline(always)]
    fn of<W: Word>(game: &Bayonet<W>, side: &Side<W>, foe: &Side<W>, foe_home: W) -> [bool; 4] {
        [
            (foe.freed() & foe_home).any(),
            if game.expendable { side.clock == Clock::LOST } else { !side.prisoner.any() },
            !side.fighters.any(),
            side.clock == Clock(0),
        ]
    }
    let Position { ours, theirs, .. } = position;
    [of(game, ours, theirs, game.homes[1]), of(game, theirs, ours, game.homes[0])]
}

/// B13 to B16
#[inline(always)]
pub(super) fn decision<W: Word>(game: &Bayonet<W>, position: &Position<W>) -> Option<Outcome> {
    let [ours, theirs] = losses(game, position);
    let rule = (0..DECISIVE.len()).find(|&rule| ours[rule] | theirs[rule])?;
    if DECISIVE[rule] == Reason::OutOfTime && game.extra_move && position.phase == Phase::After {
        return None;
    }
    let loser = if ours[rule] { position.player } else { position.player.opponent() };
    Some(Outcome::loss(loser, DECISIVE[rule]))
}
