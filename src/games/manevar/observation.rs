//! Manevar's observations. They are frozen; `docs/encodings.md` describes them.

use super::encoding::{CELL_OF, CELLS};
use super::position::{Position, Progress};
use super::{Manevar, SIZE};
use crate::board::cpu::{self, Cpu};
use crate::board::plane::{self, Plane};
use crate::board::{Lanes, Player, Square, Wide};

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

/// The planes that follow from a square's *code*, which has a bit from each of [`View::sets`].
const CODED: u8 = 17;

/// A coded plane has 1 where these bits of the code have this value.
#[inline(always)]
const fn pattern(plane: u8) -> (u8, u8) {
    match plane {
        0..7 => (15, plane + 1),
        7..14 => (15, plane + 2),
        _ => (1 << (plane - 10), 1 << (plane - 10)),
    }
}

pub(crate) struct View {
    sets: [Wide; 7],
    /// The bits that are set in `moved`, and in `owes`.
    marks: [[Option<u8>; 2]; 2],
    /// The planes that have one value all over.
    constants: [u8; 3],
    turns: u32,
}

impl View {
    #[inline(always)]
    pub(super) fn new(game: &Manevar, cpu: impl Cpu, position: &Position, viewer: Player) -> Self {
        let view = position.seen_by(viewer);
        let sides = view.sides_in(cpu);
        let ranges = [game.range(&sides.ours, &sides), game.range(&sides.theirs, &sides)];
        let [low, middle, high] = view.kinds;
        let sets = [
            low,
            middle,
            high,
            view.theirs,
            ranges[0].wide(),
            ranges[1].wide(),
            sides.engaged().wide(),
        ];
        let marks = match view.progress {
            Progress::MovedOne(bit) => [[Some(bit), None], [None; 2]],
            Progress::MovedTwo(first, second) => [[Some(first), Some(second)], [None; 2]],
            Progress::Owes(bit) => [[None; 2], [Some(bit), None]],
            Progress::Start | Progress::Captured => [[None; 2]; 2],
        };
        let (captured, to_act) = (view.progress == Progress::Captured, viewer == position.player);
        Self {
            sets,
            marks,
            constants: [captured.into(), to_act.into(), viewer as u8],
            turns: view.turns,
        }
    }

    #[inline(always)]
    pub(super) fn observe_square(&self, square: Square, mut put: impl FnMut(u8)) {
        let (bit, mut code) = (Wide::bit(square), 0);
        for (digit, set) in self.sets.iter().enumerate() {
            code |= u8::from(set.contains(bit)) << digit;
        }
        for plane in 0..CODED {
            let (bits, wanted) = pattern(plane);
            put((code & bits == wanted).into());
        }
        for &[first, second] in &self.marks {
            put((first == Some(bit) || second == Some(bit)).into());
        }
        for &value in &self.constants {
            put(value);
        }
        put(plane::turns_on(square.rank, SIZE, self.turns));
    }
}

#[inline(always)]
pub(super) fn observe(
    game: &Manevar,
    cpu: impl Cpu,
    position: &Position,
    viewer: Player,
    out: &mut [u8],
) {
    let View { sets, marks, constants, turns } = View::new(game, cpu, position, viewer);

    // One byte for each cell, with a bit from each set. A rank spills into the next one, which is
    // written after it.
    let mut codes = [0; CELLS + 3];
    for rank in 0..usize::from(SIZE.ranks) {
        for half in 0..2 {
            let mut bytes = 0;
            for (digit, set) in sets.iter().enumerate() {
                bytes |=
                    u64::from_le_bytes(cpu::spread(set.rank(rank).to_le_bytes()[half])) << digit;
            }
            codes[rank * 13 + half * 8..][..8].copy_from_slice(&bytes.to_le_bytes());
        }
    }

    // The last run overlaps the one before it, so that each is a whole vector.
    const RUNS: [usize; 5] = [0, 32, 64, 96, CELLS - 32];
    let mut runs = [[0; 32]; RUNS.len()];
    for (run, start) in runs.iter_mut().zip(RUNS) {
        run.copy_from_slice(&codes[start..start + 32]);
    }

    let ([boards @ .., moved, owes, captured, to_act, black, last], _) =
        out[..PLANES.len() * CELLS].as_chunks_mut::<CELLS>()
    else {
        unreachable!("an observation has more planes than these");
    };
    for (plane, index) in boards.iter_mut().zip(0..) {
        let (bits, wanted) = pattern(index);
        for (start, run) in RUNS.into_iter().zip(&runs) {
            plane[start..start + 32].copy_from_slice(&cpu.matches(run, bits, wanted));
        }
    }
    (*moved, *owes, *last) = ([0; CELLS], [0; CELLS], [0; CELLS]);
    for (plane, bits) in [moved, owes].into_iter().zip(marks) {
        for bit in bits.into_iter().flatten() {
            plane[usize::from(CELL_OF[usize::from(bit)])] = 1;
        }
    }
    for (plane, value) in [captured, to_act, black].into_iter().zip(constants) {
        *plane = [value; CELLS];
    }
    plane::write_turns(last, SIZE, turns);
}
