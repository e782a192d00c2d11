//! The kernel in which a whole warp has one game: the wide outputs, once the game has advanced.

use core::cell::Cell;

use super::element::Element;
use super::job::{Slot, chunks, get, get_row};
use super::row;
use crate::board::Player;
use crate::board::cpu::{Cpu, ON_GPU};
use crate::board::plane::MAX_OBSERVATION;
use crate::games::Game;

/// A power of two, so that an index is kept within it by a mask and not by a branch.
const STAGE: usize = MAX_OBSERVATION.next_power_of_two();

/// Where an observation is put together, a byte to a value. On a GPU it is shared memory.
pub(crate) type Stage = [Cell<u8>; STAGE];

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
        fill(warp, slot.observation(), Element::Uint8, |_| [0; 16], |_| 0);
    } else if !slot.observation().is_empty() {
        observe(game, cpu, warp, slot, stage);
    }
    let (ids, mask, listed) = (slot.legal(), slot.action_mask(), slot.legal_actions());
    warp.each(listed.len(), |at| listed[at].set(ids.get(at).map_or(-1, |id| id.get() as i16)));
    if !mask.is_empty() {
        fill(warp, mask, Element::Uint8, |_| [0; 16], |_| 0);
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
    if !ON_GPU && !settings.channels_last {
        let bytes = &mut [0; MAX_OBSERVATION][..len];
        game.observe(cpu, &position, viewer, bytes);
        return convert(warp, Cell::from_mut(bytes).as_slice_of_cells(), slot);
    }
    let (view, planes) = (game.view(cpu, &position, viewer), G::PROFILE.planes.len());
    warp.each(
        size.cells(),
        #[inline(always)]
        |cell| {
            let (mut at, stride) =
                if settings.channels_last { (cell * planes, 1) } else { (cell, size.cells()) };
            game.observe_square(
                &view,
                size.square(cell),
                #[inline(always)]
                |value| {
                    stage[at % STAGE].set(value);
                    at += stride;
                },
            );
        },
    );
    warp.sync();
    convert(warp, &stage[..len], slot);
}

/// Writes staged values as the observation, with a loop of its own for each type.
#[inline(always)]
fn convert(warp: impl Warp, values: &[Cell<u8>], slot: &Slot) {
    #[inline(always)]
    fn to<const N: usize>(
        element: Element,
        warp: impl Warp,
        values: &[Cell<u8>],
        out: &[Cell<u8>],
    ) {
        let chunk = |first: usize| {
            let mut bytes = [0; 16];
            for (bytes, value) in
                bytes.as_chunks_mut::<N>().0.iter_mut().zip(&values[first..][..16 / N])
            {
                bytes.copy_from_slice(&element.encode(value.get()).to_le_bytes()[..N]);
            }
            bytes
        };
        fill(warp, out, element, chunk, |at| values[at].get());
    }
    let out = slot.observation();
    match slot.job.settings.observation {
        Element::Uint8 => to::<1>(Element::Uint8, warp, values, out),
        Element::Float16 => to::<2>(Element::Float16, warp, values, out),
        Element::Bfloat16 => to::<2>(Element::Bfloat16, warp, values, out),
        Element::Float32 => to::<4>(Element::Float32, warp, values, out),
    }
}

/// Fills `out` 16 bytes to a store, so that a warp writes whole lines of memory. `chunk` gives the
/// bytes from an element on, and `value` one element of the ragged ends.
#[inline(always)]
fn fill(
    warp: impl Warp,
    out: &[Cell<u8>],
    element: Element,
    chunk: impl Fn(usize) -> [u8; 16],
    value: impl Fn(usize) -> u8,
) {
    let ((start, middle, end), size) = (chunks(out), element.bytes());
    warp.each(
        middle.len(),
        #[inline(always)]
        |at| {
            middle[at].set(u128::from_ne_bytes(chunk((start.len() + 16 * at) / size)));
        },
    );
    warp.each(start.len() + end.len(), |at| {
        let at = if at < start.len() { at } else { at + 16 * middle.len() };
        out[at].set((element.encode(value(at / size)) >> (8 * (at % size))) as u8);
    });
}
