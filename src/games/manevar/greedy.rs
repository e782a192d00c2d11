//! How good a Manevar position looks to `greedy`, in hundredths of light infantry.

#![cfg(not(target_os = "cuda"))]

use super::SIZE;
use super::position::{Army, Position, Progress};
use crate::board::Wide;

/// By [`Position::code`]. Heavy cavalry is dear because only a charge takes a Leader unaided.
pub(super) const WORTH: [i32; 8] = [0, 10_000, 90, 100, 450, 380, 240, 280];

/// Distances from the enemy Leader, and what a piece gains by coming within each.
const RINGS: [(u8, i32); 12] = [
    (1, 14),
    (2, 5),
    (3, 4),
    (4, 5),
    (5, 4),
    (6, 4),
    (7, 3),
    (8, 3),
    (9, 3),
    (11, 4),
    (13, 4),
    (16, 4),
];

/// For each cell, the squares within each of [`RINGS`], counted along ranks and files.
pub(super) static WITHIN: [[Wide; RINGS.len()]; SIZE.cells()] = {
    let mut table = [[Wide::EMPTY; RINGS.len()]; SIZE.cells()];
    let mut cell = 0;
    while cell < SIZE.cells() {
        let (centre, mut index) = (SIZE.square(cell), 0);
        while index < RINGS.len() * 12 {
            let (ring, rank) = (index / 12, index % 12);
            if let Some(reach) = RINGS[ring].0.checked_sub(centre.rank.abs_diff(rank as u8)) {
                let files =
                    (2 << (centre.file + reach)) - (1u64 << centre.file.saturating_sub(reach));
                table[cell][ring].0[rank / 4] |= (files & 0x1fff) << (rank % 4 * 16);
            }
            index += 1;
        }
        cell += 1;
    }
    table
};

#[inline(always)]
pub(super) fn material(army: &Army<Wide>) -> i32 {
    let count = |set: Wide| set.count() as i32;
    count(army.heavy_infantry) * WORTH[2]
        + count(army.light_infantry) * WORTH[3]
        + count(army.heavy_cavalry) * WORTH[4]
        + count(army.light_cavalry) * WORTH[5]
        + count(army.archers) * WORTH[6]
        + count(army.horse_archers) * WORTH[7]
}

/// How closely an army presses the enemy Leader.
#[inline(always)]
pub(super) fn pressure(army: &Army<Wide>, foe: &Army<Wide>) -> i32 {
    let Some(leader) = foe.leader.first() else { return 0 };
    let (attackers, mut total) = (army.all - army.leader, 0);
    for (&within, (_, gain)) in WITHIN[SIZE.cell(Wide::square(leader))].iter().zip(RINGS) {
        total += (attackers & within).count() as i32 * gain;
    }
    total
}

/// For the side to act.
#[inline(always)]
pub(super) fn rule_of_thumb(position: &Position) -> i32 {
    let sides = position.sides();
    let (ours, theirs) = (material(&sides.ours), material(&sides.theirs));
    let debt = if matches!(position.progress, Progress::Owes(_)) { WORTH[3] } else { 0 };
    // A lead counts for more as the armies shrink, so the stronger side trades.
    let lead = (ours - theirs) * 12_000 / (8_000 + (ours + theirs) / 4);
    lead - debt + pressure(&sides.ours, &sides.theirs) - pressure(&sides.theirs, &sides.ours)
}
