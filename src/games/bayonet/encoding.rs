//! Bayonet's action ids. They are frozen; `docs/encodings.md` describes them.

use super::moves::{Action, Legal, by_direction, shift};
use super::position::{Phase, Position, SOLDIERS};
use super::{Bayonet, STANDARD};
use crate::board::cpu::{Cpu, ON_GPU};
use crate::board::{Direction, Intent, STRAIGHT, Size, Word};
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

/// The displacement of a plane of slides.
#[inline(always)]
fn displacement(size: Size, mut plane: usize) -> Option<Direction> {
    for (direction, &(files, ranks)) in STRAIGHT.iter().enumerate() {
        if plane < reach(size, direction) {
            return Some((files * (plane as i8 + 1), ranks * (plane as i8 + 1)));
        }
        plane -= reach(size, direction);
    }
    None
}

pub(super) fn shape(size: Size) -> Shape {
    let max_legal_actions = (SOLDIERS as usize + 1) * (reach(size, 0) + reach(size, 1));
    Shape { size, action_planes: placement_plane(size) + 2, max_legal_actions }
}

/// Conversions between bits and ids, which would otherwise divide by the board's size. On a GPU
/// they do divide, since each thread would have to fill tables of its own.
#[derive(Clone, Debug)]
pub(super) struct Tables {
    /// The count of an empty word's trailing zeros is an index too.
    cells: [u8; 129],
    bits: [u8; 128],
    spans: [i8; 64],
}

impl Tables {
    #[inline(always)]
    pub fn new<W: Word>(size: Size) -> Self {
        let mut tables = Self { cells: [0; 129], bits: [0; 128], spans: [0; 64] };
        if ON_GPU {
            return tables;
        }
        for (cell, square) in size.squares().enumerate() {
            tables.cells[usize::from(W::bit(square))] = cell as u8;
            tables.bits[cell] = W::bit(square);
        }
        for (plane, entry) in tables.spans[..placement_plane(size)].iter_mut().enumerate() {
            *entry = span::<W>(size, plane);
        }
        tables
    }
}

/// How many bits a plane's displacement spans.
#[inline(always)]
fn span<W: Word>(size: Size, plane: usize) -> i8 {
    displacement(size, plane).map_or(0, |(files, ranks)| ranks * W::STRIDE as i8 + files)
}

#[inline(always)]
fn cell_of<W: Word>(game: &Bayonet<W>, bit: u8) -> u16 {
    if ON_GPU {
        game.size.cell(W::square(bit)) as u16
    } else {
        game.tables.cells[usize::from(bit)].into()
    }
}

#[inline(always)]
pub(super) fn decode<W: Word>(game: &Bayonet<W>, id: u16) -> Action {
    let cells = game.size.cells() as u16;
    let (plane, cell) = (usize::from(id / cells), usize::from(id % cells));
    let (from, span) = match ON_GPU {
        true => (W::bit(game.size.square(cell)), span::<W>(game.size, plane)),
        false => (game.tables.bits[cell], game.tables.spans[plane]),
    };
    core::hint::select_unpredictable(
        plane > placement_plane(game.size),
        Action { to: cell as u8, ..Action::END },
        Action { from, to: from.wrapping_add_signed(span) },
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
    (plane * size.cells()) as u16 + cell_of(game, from)
}

/// Visits the planes that may hold a legal action, ascending, each as its first id and the squares
/// that act in it; without `skips`, every plane of slides. Returns the id of `end`, which `free`
/// follows.
#[inline(always)]
fn each_plane<W: Word>(
    size: Size,
    position: &Position<W>,
    legal: &Legal<W>,
    skips: bool,
    mut visit: impl FnMut(u16, W),
) -> u16 {
    let first_id = |plane: usize| (plane * size.cells()) as u16;
    let mut first_plane = 0;
    if position.phase == Phase::Place {
        first_plane = placement_plane(size);
        visit(first_id(first_plane), legal.targets[0]);
    } else {
        by_direction!(|direction| {
            // `targets` is drawn back toward the pieces, which drop out as their slides end.
            let (mut pieces, mut targets) = (position.occupied(), legal.targets[direction]);
            for plane in first_plane..first_plane + reach(size, direction) {
                targets = shift(targets, (direction + 2) % 4, 1);
                pieces = pieces & targets;
                visit(first_id(plane), pieces);
                if skips && !(pieces & shift(targets, (direction + 2) % 4, 1)).any() {
                    break;
                }
            }
            first_plane += reach(size, direction);
        });
    }
    first_id(first_plane + 1)
}

#[inline(always)]
pub(super) fn each_id<W: Word>(
    game: &Bayonet<W>,
    position: &Position<W>,
    legal: &Legal<W>,
    mut visit: impl FnMut(u16),
) {
    let end = each_plane(
        game.size,
        position,
        legal,
        true,
        #[inline(always)]
        |first, pieces| {
            pieces.bits().for_each(|bit| visit(first + cell_of(game, bit)));
        },
    );
    (end..end + legal.declarations as u16).for_each(visit);
}

#[inline(always)]
pub(super) fn list<'a, W: Word>(
    game: &Bayonet<W>,
    cpu: impl Cpu,
    position: &Position<W>,
    legal: &Legal<W>,
    buffer: &'a mut IdBuffer,
) -> &'a [u16] {
    let (len, end) = match position.phase {
        Phase::Move if game.is_standard() => list_slides(cpu, position, legal, buffer),
        _ => list_planes(game, position, legal, buffer),
    };
    buffer[len..len + 2].copy_from_slice(&[end, end + 1]);
    &buffer[..len + legal.declarations as usize]
}

/// [`list_planes`] for the many slides of a move, on a board where a bit is a cell.
#[inline(always)]
fn list_slides<W: Word>(
    cpu: impl Cpu,
    position: &Position<W>,
    legal: &Legal<W>,
    buffer: &mut IdBuffer,
) -> (usize, u16) {
    let mut planes = [0; 28];
    let end = each_plane(
        STANDARD,
        position,
        legal,
        false,
        #[inline(always)]
        |first, pieces| planes[usize::from(first / 64)] = pieces.halves()[0],
    );
    let sets = (0..).step_by(4 * 64).zip(planes.as_chunks().0.iter().copied());
    (cpu.list_cells::<16>(sets, buffer), end)
}

/// Lists all but the declarations. Returns how many those are, and the id of `end`.
#[inline(always)]
fn list_planes<W: Word>(
    game: &Bayonet<W>,
    position: &Position<W>,
    legal: &Legal<W>,
    buffer: &mut IdBuffer,
) -> (usize, u16) {
    let mut len = 0;
    // Four ids at a time are written, whether or not there are as many: a loop of uneven length
    // costs more than the spare stores.
    let end = each_plane(
        game.size,
        position,
        legal,
        true,
        #[inline(always)]
        |first, mut pieces| {
            let chunks = buffer[len..].as_chunks_mut::<4>().0;
            len += pieces.count() as usize;
            for chunk in chunks {
                for id in chunk {
                    *id = first + cell_of(game, pieces.lowest());
                    pieces = pieces.without_lowest();
                }
                if !pieces.any() {
                    break;
                }
            }
        },
    );
    (len, end)
}

pub(super) fn intent(size: Size, id: u16) -> Option<Intent> {
    let (plane, cell) = (usize::from(id) / size.cells(), usize::from(id) % size.cells());
    let from = size.square(cell);
    match displacement(size, plane) {
        Some(displacement) => Some(Intent::Pair(from, size.shift(from, displacement)?)),
        None if plane == placement_plane(size) => Some(Intent::Place(from)),
        None => [Intent::End, Intent::Free].get(cell).copied(),
    }
}

fn plane_of(size: Size, wanted: Direction) -> Option<usize> {
    (0..placement_plane(size)).find(|&plane| displacement(size, plane) == Some(wanted))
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
    let mirrored = displacement(size, plane).map(|(files, ranks)| (-files, ranks));
    mirrored.and_then(|displacement| plane_of(size, displacement)).unwrap_or(plane)
}
