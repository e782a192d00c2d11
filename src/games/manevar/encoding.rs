//! Manevar's action ids. They are frozen; `docs/encodings.md` describes them.

use super::SIZE;
use super::moves::Legal;
use crate::board::cpu::{Cpu, compiled_for};
use crate::board::{DIAGONAL, Direction, Intent, STRAIGHT, Wide};
use crate::games::IdBuffer;

pub(super) const CELLS: usize = SIZE.cells();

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

/// Each bit's cell.
pub(super) static CELL_OF: [u16; 192] = {
    let (mut table, mut bit) = ([0; 192], 0);
    while bit < table.len() {
        table[bit] = SIZE.cell(Wide::square(bit as u8)) as u16;
        bit += 1;
    }
    table
};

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

#[inline(always)]
pub(super) fn each_id(legal: &Legal, mut visit: impl FnMut(u16)) {
    for (plane, targets) in legal.planes() {
        let base = BASES[usize::from(plane)];
        for bit in targets.bits() {
            visit(base.wrapping_add(SIZE.cell(Wide::square(bit)) as u16));
        }
    }
}

#[inline(never)]
pub(super) fn list<'a>(cpu: impl Cpu, legal: &Legal, buffer: &'a mut IdBuffer) -> &'a [u16] {
    let len = compiled_for!(cpu, {
        let sets = legal.words().map(|(plane, words)| (BASES[usize::from(plane)], words));
        cpu.list_cells::<13>(sets, buffer)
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
