//! The kernel in which a whole warp has one game: the wide outputs, once the game has advanced.

use core::cell::Cell;

use super::element::Element;
use super::job::{Chunk, Slot, chunks, get, get_row};
use super::row;
use crate::board::Player;
use crate::board::cpu::{Cpu, ON_GPU};
use crate::board::plane::MAX_OBSERVATION;
use crate::games::Game;

/// Where an observation is put together, a byte to a value. On a GPU it is shared memory. The
/// observation starts up to 15 bytes in, so that it is aligned where the output is.
#[repr(align(16))]
pub(crate) struct Stage<T = Cell<u8>>(pub [T; STAGE]);

pub(crate) const STAGE: usize = MAX_OBSERVATION.next_power_of_two();

/// The threads that write one game. They all make the same calls.
pub(crate) trait Warp: Copy {
    /// Calls `work` once for each number below `count`, on any of the threads.
    fn each(self, count: usize, work: impl FnMut(usize));
    /// Waits until each thread can see what the others have written.
    fn sync(self);
}

#[inline(always)]
pub(crate) fn write<G: Game>(game: &G, cpu: impl Cpu, warp: impl Warp, slot: &Slot, stage: &Stage) {
    if get(slot.damaged()) == Some(1) {
        clear(warp, slot.observation());
    } else if !slot.observation().is_empty() {
        observe(game, cpu, warp, slot, stage);
    }
    let (ids, mask, listed) = (slot.legal(), slot.action_mask(), slot.legal_actions());
    warp.each(listed.len(), |at| listed[at].set(ids.get(at).map_or(-1, |id| id.get() as i16)));
    if !mask.is_empty() {
        clear(warp, mask);
        warp.sync();
        warp.each(ids.len(), |at| mask[usize::from(ids[at].get())].set(1));
    }
}

#[inline(always)]
fn observe<G: Game>(game: &G, cpu: impl Cpu, warp: impl Warp, slot: &Slot, stage: &Stage) {
    let cells = if slot.positions().is_empty() { slot.rows() } else { slot.positions() };
    let position = row::read_sound(game, &get_row::<G>(cells));
    let viewer = match get(slot.viewer()) {
        Some(0) => Player::White,
        Some(_) => Player::Black,
        None => G::player(&position),
    };
    let (settings, size, len) = (slot.job.settings, game.size(), slot.extent.observation);
    let ragged = chunks::<u128>(slot.observation()).0.len() / settings.observation.bytes();
    let first = ragged.wrapping_neg() % 16;
    if !ON_GPU && !settings.channels_last {
        let bytes = &mut Stage([0; STAGE]).0[first..][..len];
        game.observe(cpu, &position, viewer, bytes);
        return convert(warp, Cell::from_mut(bytes).as_slice_of_cells(), slot);
    }
    let (view, planes) = (game.view(cpu, &position, viewer), G::PROFILE.planes.len());
    // The bound never binds. It shows the compiler that no index needs a check.
    let bounded = |cells: usize| cells.min(MAX_OBSERVATION / planes);
    warp.each(
        size.cells(),
        #[inline(always)]
        |cell| {
            let (square, cell) = (size.square(cell), bounded(cell));
            if settings.channels_last {
                game.observe_square(&view, square, putter(stage, first + cell * planes, 1));
            } else {
                let put = putter(stage, first + cell, bounded(size.cells()));
                game.observe_square(&view, square, put);
            }
        },
    );
    warp.sync();
    convert(warp, &stage.0[first..][..len], slot);
}

#[inline(always)]
fn putter(stage: &Stage, mut at: usize, stride: usize) -> impl FnMut(u8) {
    #[inline(always)]
    move |value| {
        stage.0[at].set(value);
        at += stride;
    }
}

/// Writes staged values as the observation, with a loop of its own for each type.
#[inline(always)]
fn convert(warp: impl Warp, values: &[Cell<u8>], slot: &Slot) {
    /// A `T` has the values for 16 bytes of output.
    #[inline(always)]
    fn to<T: Chunk>(element: Element, warp: impl Warp, values: &[Cell<u8>], out: &[Cell<u8>]) {
        let (size, (start, middle, _)) = (element.bytes(), chunks::<u128>(out));
        let staged = &chunks::<T>(&values[start.len() / size..]).1[..middle.len()];
        let chunk = |at: usize| {
            let (values, mut bytes) = (staged[at].get(), [0; 16]);
            for at in 0..size_of::<T>() {
                let bits = element.encode(values.byte(at)).to_le_bytes();
                bytes[at * size..][..size].copy_from_slice(&bits[..size]);
            }
            bytes
        };
        fill(warp, out, chunk, |at| {
            (element.encode(values[at / size].get()) >> (at % size * 8)) as u8
        });
    }
    let out = slot.observation();
    match slot.job.settings.observation {
        Element::Uint8 => to::<u128>(Element::Uint8, warp, values, out),
        Element::Float16 => to::<u64>(Element::Float16, warp, values, out),
        Element::Bfloat16 => to::<u64>(Element::Bfloat16, warp, values, out),
        Element::Float32 => to::<u32>(Element::Float32, warp, values, out),
    }
}

#[inline(always)]
fn clear(warp: impl Warp, out: &[Cell<u8>]) {
    fill(warp, out, |_| [0; 16], |_| 0);
}

/// Fills `out` 16 bytes to a store, so that a warp writes whole lines of memory. `chunk` gives one
/// of the aligned chunks, and `byte` a byte of the ragged ends.
#[inline(always)]
fn fill(
    warp: impl Warp,
    out: &[Cell<u8>],
    chunk: impl Fn(usize) -> [u8; 16],
    byte: impl Fn(usize) -> u8,
) {
    let (start, middle, end) = chunks::<u128>(out);
    warp.each(
        middle.len(),
        #[inline(always)]
        |at| middle[at].set(u128::from_ne_bytes(chunk(at))),
    );
    warp.each(start.len() + end.len(), |at| {
        let at = if at < start.len() { at } else { at + 16 * middle.len() };
        out[at].set(byte(at));
    });
}
