//! What makes a Manevar position impossible.

use super::moves::Legal;
use super::position::{KINDS, Position, Progress};
use super::{Manevar, SIZE, outcome};
use crate::board::cpu::Cpu;
use crate::board::{Lanes, Player, Wide};
use crate::games::Faults;

#[inline(always)]
pub(super) fn check(
    game: &Manevar,
    cpu: impl Cpu,
    position: &Position,
    scratch: &mut Legal,
    fault: &mut impl Faults,
) {
    if check_armies(position, fault) {
        check_progress(game, cpu, position, scratch, fault);
    }
}

/// M2 gives each side the pieces that it starts with. Tells whether there was no fault.
#[inline(always)]
pub(super) fn check_armies(position: &Position, fault: &mut impl Faults) -> bool {
    let (sides, whole) = (position.sides(), Position::START.sides().ours.by_kind());
    let mut sound = true;
    for player in Player::BOTH {
        let army = if player == position.player { sides.ours } else { sides.theirs }.by_kind();
        for (index, kind) in KINDS.iter().enumerate() {
            let (count, limit, name) = (army[index].count(), whole[index].count(), kind.name());
            if count > limit {
                sound = false;
                fault(format_args!("{player} has {count} of the {name}, and M2 gives {limit}"));
            }
        }
    }
    if (sides.ours.leader | sides.theirs.leader).is_empty() {
        sound = false;
        fault(format_args!("there is no Leader at all"));
    }
    sound
}

/// For sound armies, and a progress that names pieces of the side to act.
#[inline(always)]
pub(super) fn check_progress(
    game: &Manevar,
    cpu: impl Cpu,
    position: &Position,
    scratch: &mut Legal,
    fault: &mut impl Faults,
) {
    if position.progress == Progress::Start {
        return;
    }
    let sides = position.sides();
    if sides.ours.leader.is_empty() || sides.theirs.leader.is_empty() {
        return fault(format_args!("the turn would have ended when a Leader was captured (M18)"));
    }
    let goes_on = outcome::turn_goes_on(game, cpu, position, scratch);
    if let Progress::Owes(bit) = position.progress {
        let square = position.player.view(SIZE, Wide::square(bit));
        if let Some(kind) = position.kind(bit).filter(|&kind| !game.pays_for_heavy_pieces(kind)) {
            fault(format_args!("the {} on {square} never owes a sacrifice (M14)", kind.name()));
        } else if sides.ours.leader.adjacent().contains(bit) {
            fault(format_args!(
                "a piece on {square} was engaged with the Leader, so nothing is owed for it (M15)"
            ));
        } else if !goes_on {
            fault(format_args!("no piece adjacent to {square} can be sacrificed (M15)"));
        }
    } else if !goes_on {
        fault(format_args!("the turn would have ended: only end is left (M18)"));
    }
}
