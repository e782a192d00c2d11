//! Manevar's action ids and observations. Both are frozen; `docs/encodings.md` describes them.

use super::moves::Legal;
use super::position::{Position, Progress};
use super::{Manevar, SIZE};
use crate::action::Intent;
use crate::cpu::{Cpu, compiled_for};
use crate::game::IdBuffer;
use crate::grid::{DIAGONAL, Direction, Lanes, STRAIGHT, Wide};
use crate::piece::Player;
use crate::tensor::{self, Plane};

const CELLS: usize = SIZE.cells();

/// The longest straight action (M8) and the longest diagonal one (M10).
pub(super) const STRAIGHT_REACH: u8 = 8;
pub(super) const DIAGONAL_REACH: u8 = 11;

/// The first plane of each family of ids, after the straight ones.
pub(super) const DIAGONALS: u8 = 4 * STRAIGHT_REACH;
pub(super) const BENT: u8 = DIAGONALS + 4 * DIAGONAL_REACH;
pub(super) const SACRIFICE: u8 = BENT + 16;
pub(super) const END: u8 = SACRIFICE + 1;
pub(super) const ACTION_PLANES: usize = END as usize + 1;

/// To the left and to the right of a straight direction.
pub(super) const fn sideways((files, ranks): Direction) -> [Direction; 2] {
    [(-ranks, files), (ranks, -files)]
}

/// A plane's run: a direction, a number of squares, and one more step if it is bent.
pub(super) const fn run(plane: u8) -> (Direction, i8, Direction) {
    if plane < DIAGONALS {
        (STRAIGHT[(plane / STRAIGHT_REACH) as usize], (plane % STRAIGHT_REACH) as i8 + 1, (0, 0))
    } else if plane < BENT {
        let index = plane - DIAGONALS;
        (DIAGONAL[(index / DIAGONAL_REACH) as usize], (index % DIAGONAL_REACH) as i8 + 1, (0, 0))
    } else if plane < SACRIFICE {
        let index = (plane - BENT) as usize;
        let direction = STRAIGHT[index / 4];
        (direction, (index % 4 / 2) as i8 + 2, sideways(direction)[index % 2])
    } else {
        ((0, 0), 0, (0, 0))
    }
}

pub(super) static DISPLACEMENTS: [Direction; ACTION_PLANES] = {
    let mut table = [(0, 0); ACTION_PLANES];
    let mut plane = 0;
    while plane < ACTION_PLANES {
        let (direction, length, bend) = run(plane as u8);
        table[plane] = (direction.0 * length + bend.0, direction.1 * length + bend.1);
        plane += 1;
    }
    table
};

/// A plane, and the bit on which the action lands: the victim's for a sacrifice, 0 for `end`.
#[derive(Clone, Copy, Debug)]
pub(crate) struct Action {
    pub(super) plane: u8,
    pub(super) to: u8,
}

impl Action {
    /// How many bits the plane's displacement spans, modulo 256.
    #[inline(always)]
    fn span(plane: u8) -> u8 {
        let (files, ranks) = DISPLACEMENTS[usize::from(plane)];
        (ranks as u8).wrapping_mul(16).wrapping_add(files as u8)
    }

    #[inline(always)]
    pub(super) fn from(self) -> u8 {
        self.to.wrapping_sub(Self::span(self.plane))
    }

    #[inline(always)]
    pub(super) fn from_id(id: u16) -> Self {
        let (plane, from) = ((usize::from(id) / CELLS) as u8, SIZE.square(usize::from(id) % CELLS));
        Self { plane, to: Wide::bit(from).wrapping_add(Self::span(plane)) }
    }

    #[inline(always)]
    pub(super) fn id(self) -> u16 {
        (usize::from(self.plane) * CELLS + SIZE.cell(Wide::square(self.from()))) as u16
    }
}

/// A set's squares as one bit to a cell, 52 to a word.
#[inline(always)]
fn cell_of(bit: u32) -> u16 {
    (bit - 3 * (bit / 16)) as u16
}

#[inline(never)]
pub(super) fn list<'a>(cpu: impl Cpu, legal: &Legal, buffer: &'a mut IdBuffer) -> &'a [u16] {
    /// For each plane, what to add to the cell on which an action lands to get its id.
    static BASES: [u16; 256] = {
        let mut table = [0; 256];
        let mut plane = 0;
        while plane < ACTION_PLANES {
            let (files, ranks) = DISPLACEMENTS[plane];
            table[plane] = ((plane * CELLS) as i32 - ranks as i32 * 13 - files as i32) as u16;
            plane += 1;
        }
        table
    };
    let len = compiled_for!(cpu, {
        let mut len = 0;
        for (plane, Wide(words)) in legal.planes() {
            let mut base = BASES[usize::from(plane)];
            for mut word in words {
                // Two ids are written whether or not the word has them: few words have more.
                let end = len + word.count_ones() as usize;
                loop {
                    for slot in &mut buffer[len..len + 2] {
                        *slot = base.wrapping_add(cell_of(word.trailing_zeros()));
                        word &= word.wrapping_sub(1);
                    }
                    len += 2;
                    if word == 0 {
                        break;
                    }
                }
                (len, base) = (end, base.wrapping_add(52));
            }
        }
        len
    });
    &buffer[..len]
}

pub(super) fn intent(id: u16) -> Option<Intent> {
    let (plane, cell) = (usize::from(id) / CELLS, usize::from(id) % CELLS);
    let from = SIZE.square(cell);
    match plane as u8 {
        END => (cell == 0).then_some(Intent::End),
        SACRIFICE => Some(Intent::Sacrifice(from)),
        _ => Some(Intent::Pair(from, SIZE.shift(from, DISPLACEMENTS[plane])?)),
    }
}

fn plane_of(displacement: Direction) -> Option<usize> {
    DISPLACEMENTS[..usize::from(SACRIFICE)].iter().position(|&known| known == displacement)
}

pub(super) fn id(intent: Intent) -> Option<u16> {
    let (plane, cell) = match intent {
        Intent::Pair(from, to) => (plane_of(from.toward(to))?, SIZE.cell(from)),
        Intent::Sacrifice(square) => (SACRIFICE.into(), SIZE.cell(square)),
        Intent::End => (END.into(), 0),
        Intent::Place(_) | Intent::Free => return None,
    };
    Some((plane * CELLS + cell) as u16)
}

pub(super) fn mirror_plane(plane: usize) -> usize {
    let (files, ranks) = DISPLACEMENTS[plane];
    plane_of((-files, ranks)).unwrap_or(plane)
}

pub(super) const PLANES: [Plane; 23] = [
    Plane::binary("own_leader"),
    Plane::binary("own_heavy_infantry"),
    Plane::binary("own_light_infantry"),
    Plane::binary("own_heavy_cavalry"),
    Plane::binary("own_light_cavalry"),
    Plane::binary("own_archers"),
    Plane::binary("own_horse_archers"),
    Plane::binary("opponent_leader"),
    Plane::binary("opponent_heavy_infantry"),
    Plane::binary("opponent_light_infantry"),
    Plane::binary("opponent_heavy_cavalry"),
    Plane::binary("opponent_light_cavalry"),
    Plane::binary("opponent_archers"),
    Plane::binary("opponent_horse_archers"),
    Plane::binary("own_range"),
    Plane::binary("opponent_range"),
    Plane::binary("engaged"),
    Plane::binary("moved"),
    Plane::binary("owes"),
    Plane::binary("captured"),
    Plane::binary("to_act"),
    Plane::binary("black"),
    Plane::TURNS,
];

#[inline(always)]
pub(super) fn observe(
    game: &Manevar,
    cpu: impl Cpu,
    position: &Position,
    viewer: Player,
    out: &mut [u8],
) {
    let view = position.seen_by(viewer);
    let sides = view.sides_in(cpu);
    let out = &mut out[..PLANES.len() * CELLS];
    out.fill(0);

    for (index, mut word) in view.occupied().0.into_iter().enumerate() {
        while word != 0 {
            let bit = index as u8 * 64 + word.trailing_zeros() as u8;
            let plane = view.code(bit) - 1 + 7 * usize::from(view.theirs.contains(bit));
            out[plane * CELLS + usize::from(cell_of(bit.into()))] = 1;
            word &= word - 1;
        }
    }

    // Each rank spills three zeros into the next one, which is written after it.
    let ranges = [game.range(&sides.ours, sides.empty), game.range(&sides.theirs, sides.empty)];
    for (plane, set) in [ranges[0], ranges[1], sides.engaged()].into_iter().enumerate() {
        let set = set.wide() & Wide::BOARD;
        for rank in 0..12 {
            let ([low, high], start) =
                (set.rank(rank).to_le_bytes(), (14 + plane) * CELLS + rank * 13);
            out[start..start + 8].copy_from_slice(&tensor::spread(low));
            out[start + 8..start + 16].copy_from_slice(&tensor::spread(high));
        }
    }

    let ([.., moved, owes, captured, to_act, black, turns], _) = out.as_chunks_mut::<CELLS>()
    else {
        unreachable!("an observation has more planes than these");
    };
    for bit in view.progress.moved().bits() {
        moved[usize::from(cell_of(bit.into()))] = 1;
    }
    if let Progress::Owes(bit) = view.progress {
        owes[usize::from(cell_of(bit.into()))] = 1;
    }
    captured.fill((view.progress == Progress::Captured).into());
    to_act.fill((viewer == position.player).into());
    black.fill(viewer as u8);
    tensor::write_turns(turns, SIZE, view.turns);
}
