//! How far a side has got with its attack.

#![cfg(not(target_os = "cuda"))]

use super::SIZE;
use super::greedy::{WITHIN, material, pressure};
use super::position::{Position, Sides};
use crate::board::Wide;

/// How the side to act strips the enemy Leader of his guards, and brings up what can take him.
#[inline(always)]
pub(super) fn drive(position: &Position) -> i32 {
    let (Sides { ours, theirs, .. }, count) = (position.sides(), |set: Wide| set.count() as i32);
    let Some(leader) = theirs.leader.first() else { return 0 };
    let [beside, close, _, further @ ..] = &WITHIN[SIZE.cell(Wide::square(leader))];
    let guards = 200 * count(theirs.all & *beside) + 60 * count(theirs.all & *close);
    let riders: i32 = further.iter().map(|&ring| count(ours.heavy_cavalry & ring)).sum();
    let helpers = count(ours.helpers() & *beside).min(1);
    let lead = material(&ours) - material(&theirs);
    lead / 8 + pressure(&ours, &theirs) + 18 * riders + 200 * helpers - guards
}
