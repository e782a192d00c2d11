//! What makes a Bayonet position impossible.

use super::moves::Legal;
use super::position::{Clock, Phase, Position, SOLDIERS, Side};
use super::{Bayonet, outcome};
use crate::board::{Player, Word};
use crate::games::Faults;

#[inline(always)]
pub(super) fn check<W: Word>(game: &Bayonet<W>, position: &Position<W>, fault: &mut impl Faults) {
    let mut sound = true;
    for player in Player::BOTH {
        let side = if player == position.player { position.ours } else { position.theirs };
        check_side(game, player, side, &mut |why: core::fmt::Arguments<'_>| {
            sound = false;
            fault(why);
        });
    }
    if sound && position.phase == Phase::Place {
        check_placement(game, position, fault);
    } else if sound {
        check_play(game, position, fault);
    }
}

#[inline(always)]
fn check_side<W: Word>(game: &Bayonet<W>, player: Player, side: Side<W>, fault: &mut impl Faults) {
    match (side.soldiers().count(), side.prisoner.count()) {
        (count, _) if count > SOLDIERS => {
            fault(format_args!("{player} has {count} soldiers, and B3 gives {SOLDIERS}"));
        }
        (_, count @ 2..) => fault(format_args!("{player} has {count} prisoners, and B3 gives 1")),
        _ => {}
    }
    let why = match side.clock {
        Clock::STOPPED | Clock::LOST if side.freed().any() => {
            "must be a number while its freed prisoner is on the board"
        }
        Clock::LOST if !game.expendable => "can be x only with captive=expendable",
        Clock::LOST if side.prisoner.any() => "cannot be x while its captive is on the board",
        Clock::STOPPED | Clock::LOST => return,
        Clock(moves) if moves > game.escape_turns => "is above escape_turns",
        _ if !side.freed().any() => "cannot run without its freed prisoner on the board",
        _ => return,
    };
    fault(format_args!("{player}'s clock {why}"));
}

/// B4
#[inline(always)]
fn check_placement<W: Word>(game: &Bayonet<W>, position: &Position<W>, fault: &mut impl Faults) {
    let Position { ours, theirs, player, .. } = *position;
    // What a side has placed: its soldiers, then the other side's captive.
    let (we_placed, they_placed) =
        (ours.fighters | theirs.prisoner, theirs.fighters | ours.prisoner);
    let they_should = if player == Player::White { 0 } else { SOLDIERS + 1 };
    let why = if position.turns != 0 {
        "the turns played must be 0"
    } else if ours.clock != Clock::STOPPED || theirs.clock != Clock::STOPPED {
        "no prisoner can have been freed"
    } else if position.occupied().count() == 2 * (SOLDIERS + 1) {
        "all 14 pieces cannot be down"
    } else if theirs.prisoner.any() || they_placed.count() != they_should {
        return fault(format_args!(
            "during the placement (B4), it cannot be {player} to act: White places six soldiers and the black captive, and then Black its seven pieces"
        ));
    } else if ((we_placed | they_placed.flip(game.size.ranks)) & !game.set_up).any() {
        "each piece stands on the two ranks nearest to the side that placed it"
    } else {
        return;
    };
    fault(format_args!("during the placement (B4), {why}"));
}

#[inline(always)]
fn check_play<W: Word>(game: &Bayonet<W>, position: &Position<W>, fault: &mut impl Faults) {
    let losses = outcome::losses(game, position);
    let after = position.phase == Phase::After;
    let why = if losses.iter().all(|[outright @ .., _]| outright.contains(&true)) {
        "both sides have won by B13 to B15"
    } else if losses.iter().all(|&[.., out_of_time]| out_of_time) {
        "both clocks are at 0"
    } else if after && outcome::decision(game, position).is_some() {
        "the phase cannot be after: the game is over, which ends the turn (B5)"
    } else if after && !outcome::turn_goes_on(game, position, &mut Legal::default()) {
        "the phase cannot be after: only end is left, which ends the turn (B5)"
    } else {
        return;
    };
    fault(format_args!("{why}"));
}
