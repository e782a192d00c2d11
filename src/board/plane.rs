//! Observations as arrays of planes.

use super::Size;

/// One plane of an observation.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Plane {
    /// Its published name.
    pub name: &'static str,
    /// The largest value that it can hold.
    pub max: u8,
}

impl Plane {
    pub(crate) const fn binary(name: &'static str) -> Self {
        Self { name, max: 1 }
    }

    /// Written by [`write_turns`].
    pub(crate) const TURNS: Self = Self { name: "turns", max: 10 };
}

/// The order of an observation's axes.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Layout {
    /// (plane, rank, file).
    #[default]
    ChannelsFirst,
    /// (rank, file, plane).
    ChannelsLast,
}

/// Writes 1 for each of `ids`, and 0 elsewhere.
#[inline(always)]
pub(crate) fn write_mask(ids: &[u16], mask: &mut [i8]) {
    mask.fill(0);
    ids.iter().for_each(|&id| mask[usize::from(id)] = 1);
}

/// Writes a zeroed plane: each rank gets one decimal digit of `turns`, the units on the first.
///
/// The count is exact, the values stay small enough to feed a network unscaled, and the plane is
/// its own mirror image. The last rank takes all that is left, up to 10: on the smallest board,
/// of six ranks, that reaches the highest turn limit.
#[inline(always)]
pub(crate) fn write_turns(plane: &mut [u8], size: Size, mut turns: u32) {
    let (digits, last) = plane.split_at_mut(size.cells() - usize::from(size.files));
    for rank in digits.chunks_exact_mut(size.files.into()) {
        if turns == 0 {
            return;
        }
        rank.fill((turns % 10) as u8);
        turns /= 10;
    }
    last.fill(turns.min(Plane::TURNS.max.into()) as u8);
}
