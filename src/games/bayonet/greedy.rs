//! How good a Bayonet position looks to `greedy`, in hundredths of a soldier.

#![cfg(not(target_os = "cuda"))]

use super::Bayonet;
use super::features::moves_home;
use super::position::{Phase, Position};
use crate::board::Word;

const SOLDIER: i32 = 100;

/// For the side to act.
#[inline(always)]
pub(super) fn rule_of_thumb<W: Word>(game: &Bayonet<W>, position: &Position<W>) -> i32 {
    let mut other = *position;
    other.turn_over(game.size);
    prospects(game, position) - prospects(game, &other)
}

/// What the side to act has in its favour.
#[inline(always)]
fn prospects<W: Word>(game: &Bayonet<W>, position: &Position<W>) -> i32 {
    let (ours, theirs) = (&position.ours, &position.theirs);
    let count = |set: W| set.count() as i32;
    let soldiers = ours.soldiers();
    if position.phase == Phase::Place {
        // Soldiers at the wire and off the edge; the enemy's man far back, among them.
        let guarded = game.adjacent(theirs.prisoner) & soldiers;
        let placed = count(soldiers & !game.edge) + count(guarded);
        return 4 * placed + 10 * count(theirs.prisoner & game.homes[0]);
    }
    let mut score = SOLDIER * count(soldiers) - 4 * count(soldiers & game.edge);
    score += 3 * count(soldiers & !game.camps[0]) + 2 * count(soldiers & game.camps[1]);
    if theirs.captive().any() && (soldiers & game.camps[0]).any() {
        score += 25;
    }
    // Soldiers near the enemy can capture, and a side with more of them gains by contact.
    let near = game.adjacent(theirs.fighters);
    let nearer = count(soldiers & near) + count(soldiers & (near | game.adjacent(near)));
    score += nearer * (count(soldiers) - count(theirs.soldiers())).clamp(0, 3) * 3;

    if let Some(clock) = ours.clock.running() {
        let moves = moves_home(game, position);
        // Freeing is a gamble against the clock. It pays when few defenders are left.
        let (spare, defenders) = (i32::from(clock) - moves, count(theirs.fighters));
        score += 330 - 50 * moves - 70 * defenders + 25 * spare.min(6);
        score -= if spare < 2 { 300 * (2 - spare).min(4) } else { 0 };
    } else if ours.prisoner.any() {
        let mut near = ours.prisoner;
        for _ in 0..game.size.ranks {
            near = near | game.adjacent(near);
            score += 3 * i32::from((near & soldiers).any());
        }
        score += 4 * i32::from(game.size.ranks - 1 - W::square(ours.prisoner.lowest()).rank);
    } else {
        score -= 2 * SOLDIER;
    }
    score
}
