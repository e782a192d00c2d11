//! Observations in a caller's buffer.

#![cfg(not(target_os = "cuda"))]

use super::Game;
use crate::base::out::Out;
use crate::board::cpu::with_cpu;
use crate::board::plane::{Layout, MAX_OBSERVATION};
use crate::board::{Player, Size};

/// A buffer for one observation or several. Both types hold the same values.
#[derive(Debug)]
#[non_exhaustive]
pub enum Observations<'a> {
    /// Bytes.
    U8(&'a mut [u8], Layout),
    /// Floats.
    F32(&'a mut [f32], Layout),
}

impl Observations<'_> {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::U8(values, _) => values.len(),
            Self::F32(values, _) => values.len(),
        }
    }

    /// Fills a buffer of one observation.
    pub(crate) fn observe<G: Game>(self, game: &G, position: &G::Position, viewer: Player) {
        let write = |bytes: &mut [u8]| with_cpu!(|cpu| game.observe(cpu, position, viewer, bytes));
        match self {
            Self::U8(values, Layout::ChannelsFirst) => write(values),
            Self::U8(values, layout) => convert(&write, game.size(), layout, values),
            Self::F32(values, layout) => convert(&write, game.size(), layout, values),
        }
    }
}

/// [`Observations`] that may be uninitialised.
#[derive(Debug)]
pub enum ObservationsOut<'a> {
    /// Bytes.
    U8(Out<'a, u8>, Layout),
    /// Floats.
    F32(Out<'a, f32>, Layout),
}

impl<'a> From<Observations<'a>> for ObservationsOut<'a> {
    fn from(observations: Observations<'a>) -> Self {
        match observations {
            Observations::U8(values, layout) => Self::U8(values.into(), layout),
            Observations::F32(values, layout) => Self::F32(values.into(), layout),
        }
    }
}

impl<'a> ObservationsOut<'a> {
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::U8(values, _) => values.len(),
            Self::F32(values, _) => values.len(),
        }
    }

    /// Splits off the first `len` values.
    #[inline(always)]
    pub(crate) fn take(&mut self, len: usize) -> Self {
        match self {
            Self::U8(values, layout) => Self::U8(values.take(len), *layout),
            Self::F32(values, layout) => Self::F32(values.take(len), *layout),
        }
    }

    /// As [`Out::into_slice`].
    pub fn into_slice(self) -> Observations<'a> {
        match self {
            Self::U8(values, layout) => Observations::U8(values.into_slice(), layout),
            Self::F32(values, layout) => Observations::F32(values.into_slice(), layout),
        }
    }
}

/// Fills `out` from the bytes, channels first, that `write` gives.
fn convert<T: From<u8>>(write: &dyn Fn(&mut [u8]), size: Size, layout: Layout, out: &mut [T]) {
    let bytes = &mut [0; MAX_OBSERVATION][..out.len()];
    write(bytes);
    let bytes = &*bytes;
    if layout == Layout::ChannelsFirst {
        return out.iter_mut().zip(bytes).for_each(|(value, &byte)| *value = byte.into());
    }
    let planes = bytes.len() / size.cells();
    for (index, plane) in bytes.chunks_exact(size.cells()).enumerate() {
        for (cell, &byte) in out.chunks_exact_mut(planes).zip(plane) {
            cell[index] = byte.into();
        }
    }
}
