//! Bayonet's observations. They are frozen; `docs/encodings.md` describes them.

use super::position::{Clock, Phase, Position};
use super::rules::MAX_ESCAPE_TURNS;
use super::{Bayonet, STANDARD};
use crate::board::cpu::Cpu;
use crate::board::plane::{self, Plane};
use crate::board::{Player, Size, Square, Word};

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

/// The planes that are sets of squares, those that have one value all over, and the last.
pub(crate) struct View<W> {
    sets: [W; 8],
    constants: [u8; 8],
    turns: u32,
}

impl<W: Word> View<W> {
    #[inline(always)]
    pub(super) fn new(game: &Bayonet<W>, position: &Position<W>, viewer: Player) -> Self {
        let mut view = *position;
        if viewer != position.player {
            view.turn_over(game.size);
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
        Self { sets, constants, turns }
    }

    #[inline(always)]
    pub(super) fn observe_square(&self, size: Size, square: Square, mut put: impl FnMut(u8)) {
        let only = W::only(W::bit(square));
        for &set in &self.sets {
            put((set & only).any().into());
        }
        for &value in &self.constants {
            put(value);
        }
        put(plane::turns_on(square.rank, size, self.turns));
    }
}

#[inline(always)]
pub(super) fn observe<W: Word>(
    game: &Bayonet<W>,
    cpu: impl Cpu,
    position: &Position<W>,
    viewer: Player,
    out: &mut [u8],
) {
    let (size, View { sets, constants, turns }) = (game.size, View::new(game, position, viewer));
    if game.is_standard() {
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
