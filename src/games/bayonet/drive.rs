//! How far a side has got with its attack.

#![cfg(not(target_os = "cuda"))]

use super::Bayonet;
use super::position::Position;
use crate::board::Word;

/// The lead of the side to act, and how its soldiers close in on the enemy's and get behind them.
#[inline(always)]
pub(super) fn drive<W: Word>(game: &Bayonet<W>, position: &Position<W>) -> i32 {
    let (Position { ours, theirs, .. }, count) = (position, |set: W| set.count() as i32);
    let (soldiers, mut near, mut nearness) = (ours.soldiers(), theirs.fighters | ours.prisoner, 0);
    for _ in 1..game.size.ranks {
        near = near | game.adjacent(near);
        nearness += count(near & soldiers);
    }
    let beside = game.adjacent(theirs.fighters);
    let close = soldiers & (beside | game.adjacent(beside));
    let behind = count(close & game.camps[1]) + count(close & game.homes[1]);
    let beset = count(theirs.fighters & game.adjacent(ours.fighters));
    150 * (count(soldiers) - count(theirs.soldiers())) + 30 * behind + 20 * beset + 8 * nearness
}
