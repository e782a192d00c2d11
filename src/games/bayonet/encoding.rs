//! Bayonet's action ids and observations. Both are frozen; `docs/encodings.md` describes them.

use super::Bayonet;
use super::moves::{Action, Legal, shift};
use super::position::{Clock, Phase, Position, SOLDIERS};
use super::rules::MAX_ESCAPE_TURNS;
use crate::board::cpu::Cpu;
use crate::board::plane::{self, Plane};
use crate::board::{Direction, Intent, Player, STRAIGHT, Size, Word};
use crate::games::{IdBuffer, Shape};

/// The longest slide north, east, south or west that the ids provide for.
#[inline(always)]
fn reach(size: Size, direction: usize) -> usize {
    usize::from(if direction.is_multiple_of(2) { size.ranks } else { size.files }) - 1
}

/// The plane of placements. The slides come before it, and `end` and `free` in the plane after.
#[inline(always)]
fn placement_plane(size: Size) -> usize {
    2 * (reach(size, 0) + reach(size, 1))
}

/// The displacement of each plane of slides.
fn displacements(size: Size) -> impl Iterator<Item = Direction> {
    STRAIGHT.into_iter().enumerate().flat_map(move |(direction, (files, ranks))| {
        (1..=reach(size, direction) as i8).map(move |steps| (files * steps, ranks * steps))
    })
}

pub(super) fn shape(size: Size) -> Shape {
    let max_legal_actions = (SOLDIERS as usize + 1) * (reach(size, 0) + reach(size, 1));
    Shape { size, action_planes: placement_plane(size) + 2, max_legal_actions }
}

/// Conversions between bits and ids, which would otherwise divide by the board's size.
#[derive(Clone, Debug)]
pub(super) struct Tables {
    /// Each bit's cell. The count of an empty word's trailing zeros is an index too.
    cells: [u8; 129],
    /// Each cell's bit.
    bits: [u8; 128],
    /// How many bits each plane's displacement spans.
    spans: [i8; 64],
}

impl Tables {
    pub fn new<W: Word>(size: Size) -> Self {
        let mut tables = Self { cells: [0; 129], bits: [0; 128], spans: [0; 64] };
        for (cell, square) in size.squares().enumerate() {
            tables.cells[usize::from(W::bit(square))] = cell as u8;
            tables.bits[cell] = W::bit(square);
        }
        for (span, (files, ranks)) in tables.spans.iter_mut().zip(displacements(size)) {
            *span = ranks * W::STRIDE as i8 + files;
        }
        tables
    }
}

#[inline(always)]
pub(super) fn decode<W: Word>(game: &Bayonet<W>, id: u16) -> Action {
    let cells = game.size.cells() as u16;
    let (plane, cell) = (usize::from(id / cells), usize::from(id % cells));
    let from = game.tables.bits[cell];
    core::hint::select_unpredictable(
        plane > placement_plane(game.size),
        Action { to: cell as u8, ..Action::END },
        Action { from, to: from.wrapping_add_signed(game.tables.spans[plane]) },
    )
}

#[inline(always)]
pub(super) fn encode<W: Word>(game: &Bayonet<W>, Action { from, to }: Action) -> u16 {
    let size = game.size;
    if from == Action::END.from {
        return ((placement_plane(size) + 1) * size.cells()) as u16 + u16::from(to);
    }
    let (north, east) = (reach(size, 0), reach(size, 1));
    let plane = match W::square(from).toward(W::square(to)) {
        (0, 0) => placement_plane(size),
        (0, steps @ 1..) => steps as usize - 1,
        (steps @ 1.., _) => north + steps as usize - 1,
        (0, steps) => north + east + usize::from(steps.unsigned_abs()) - 1,
        (steps, _) => 2 * north + east + usize::from(steps.unsigned_abs()) - 1,
    };
    (plane * size.cells()) as u16 + u16::from(game.tables.cells[usize::from(from)])
}

#[inline(always)]
pub(super) fn list<'a, W: Word>(
    game: &Bayonet<W>,
    position: &Position<W>,
    legal: &Legal<W>,
    buffer: &'a mut IdBuffer,
) -> &'a [u16] {
    /// Appends the ids of some pieces in one plane. Four at a time are written, whether or not
    /// there are as many: a loop of uneven length costs more than the spare stores.
    #[inline(always)]
    fn append<W: Word>(tables: &Tables, mut pieces: W, base: usize, ids: &mut [u16]) -> usize {
        let count = pieces.count() as usize;
        for chunk in ids.as_chunks_mut::<4>().0 {
            for id in chunk {
                *id = base as u16 + u16::from(tables.cells[usize::from(pieces.lowest())]);
                pieces = pieces.without_lowest();
            }
            if !pieces.any() {
                break;
            }
        }
        count
    }
    let (size, tables, mut len) = (game.size, &game.tables, 0);
    let placements = placement_plane(size) * size.cells();
    if position.phase == Phase::Place {
        len = append(tables, legal.targets[0], placements, buffer);
        return &buffer[..len];
    }
    let mut first_plane = 0;
    macro_rules! list_direction {
        ($($direction:literal)*) => {$(
            // `targets` is drawn back toward the pieces, which drop out as their slides end.
            let (mut pieces, mut targets) = (position.occupied(), legal.targets[$direction]);
            for plane in first_plane.. {
                targets = shift(targets, ($direction + 2) % 4, 1);
                pieces = pieces & targets;
                len += append(tables, pieces, plane * size.cells(), &mut buffer[len..]);
                if !(pieces & shift(targets, ($direction + 2) % 4, 1)).any() {
                    break;
                }
            }
            first_plane += reach(size, $direction);
        )*};
    }
    list_direction!(0 1 2 3);
    let end = ((first_plane + 1) * size.cells()) as u16;
    buffer[len..len + 2].copy_from_slice(&[end, end + 1]);
    &buffer[..len + legal.declarations as usize]
}

pub(super) fn intent(size: Size, id: u16) -> Option<Intent> {
    let (plane, cell) = (usize::from(id) / size.cells(), usize::from(id) % size.cells());
    let from = size.square(cell);
    match displacements(size).nth(plane) {
        Some(displacement) => Some(Intent::Pair(from, size.shift(from, displacement)?)),
        None if plane == placement_plane(size) => Some(Intent::Place(from)),
        None => [Intent::End, Intent::Free].get(cell).copied(),
    }
}

fn plane_of(size: Size, displacement: Direction) -> Option<usize> {
    displacements(size).position(|known| known == displacement)
}

pub(super) fn id(size: Size, intent: Intent) -> Option<u16> {
    let (plane, cell) = match intent {
        Intent::Pair(from, to) => (plane_of(size, from.toward(to))?, size.cell(from)),
        Intent::Place(square) => (placement_plane(size), size.cell(square)),
        Intent::End => (placement_plane(size) + 1, 0),
        Intent::Free => (placement_plane(size) + 1, 1),
        Intent::Sacrifice(_) => return None,
    };
    Some((plane * size.cells() + cell) as u16)
}

pub(super) fn mirror_plane(size: Size, plane: usize) -> usize {
    let mirrored = displacements(size).nth(plane).map(|(files, ranks)| (-files, ranks));
    mirrored.and_then(|displacement| plane_of(size, displacement)).unwrap_or(plane)
}

const fn clock_plane(name: &'static str) -> Plane {
    Plane { name, max: MAX_ESCAPE_TURNS }
}

pub(super) const PLANES: [Plane; 17] = [
    Plane::binary("own_soldiers"),
    Plane::binary("own_captive"),
    Plane::binary("own_freed_prisoner"),
    Plane::binary("opponent_soldiers"),
    Plane::binary("opponent_captive"),
    Plane::binary("opponent_freed_prisoner"),
    Plane::binary("own_camp"),
    Plane::binary("opponent_camp"),
    Plane::binary("own_clock_started"),
    clock_plane("own_clock"),
    Plane::binary("opponent_clock_started"),
    clock_plane("opponent_clock"),
    Plane::binary("placing"),
    Plane::binary("moved"),
    Plane::binary("to_act"),
    Plane::binary("black"),
    Plane::TURNS,
];

#[inline(always)]
pub(super) fn observe<W: Word>(
    game: &Bayonet<W>,
    cpu: impl Cpu,
    position: &Position<W>,
    viewer: Player,
    out: &mut [u8],
) {
    let (size, mut view) = (game.size, *position);
    if viewer != position.player {
        view.turn_over(size);
    }
    let Position { ours, theirs, phase, turns, .. } = view;
    let sets = [
        ours.soldiers(),
        ours.captive(),
        ours.freed(),
        theirs.soldiers(),
        theirs.captive(),
        theirs.freed(),
        game.camps[0],
        game.camps[1],
    ];
    let constants = [
        u8::from(ours.clock != Clock::STOPPED),
        ours.clock.running().unwrap_or(0),
        u8::from(theirs.clock != Clock::STOPPED),
        theirs.clock.running().unwrap_or(0),
        u8::from(phase == Phase::Place),
        u8::from(phase == Phase::After),
        u8::from(viewer == position.player),
        viewer as u8,
    ];
    // Compiled apart for the standard board, where every length is a constant and a bit is a cell.
    const STANDARD: Size = Size { files: 8, ranks: 8 };
    if size == STANDARD && W::STRIDE == STANDARD.files {
        let (boards, rest) = out.split_at_mut(sets.len() * STANDARD.cells());
        for (plane, set) in boards.as_chunks_mut::<64>().0.iter_mut().zip(&sets) {
            let bits = set.halves()[0];
            plane[..32].copy_from_slice(&cpu.spread(bits as u32));
            plane[32..].copy_from_slice(&cpu.spread((bits >> 32) as u32));
        }
        return write_flat_planes(STANDARD, constants, turns, rest);
    }
    // A rank may spill into the next one, which is written after it.
    let (cells, files) = (size.cells(), usize::from(size.files));
    for (plane, set) in sets.into_iter().enumerate() {
        for rank in 0..size.ranks {
            let bytes = cpu.spread((set >> (rank * W::STRIDE)).halves()[0] as u32);
            out[plane * cells + usize::from(rank) * files..][..16].copy_from_slice(&bytes[..16]);
        }
    }
    write_flat_planes(size, constants, turns, &mut out[sets.len() * cells..]);
}

#[inline(always)]
fn write_flat_planes(size: Size, constants: [u8; 8], turns: u32, out: &mut [u8]) {
    let (planes, last) = out[..9 * size.cells()].split_at_mut(constants.len() * size.cells());
    for (plane, &value) in planes.chunks_exact_mut(size.cells()).zip(&constants) {
        plane.fill(value);
    }
    last.fill(0);
    plane::write_turns(last, size, turns);
}
