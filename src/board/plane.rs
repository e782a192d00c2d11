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

/// No game's observation has more values than this.
pub(crate) const MAX_OBSERVATION: usize = 3600;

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
#[cfg(not(target_os = "cuda"))]
pub(crate) fn write_mask(ids: &[u16], mask: crate::base::out::Out<'_, i8>) {
    let mask = mask.fill(0);
    ids.iter().for_each(|&id| mask[usize::from(id)] = 1);
}

/// What the plane of turns has on a rank, given what the ranks before it have left of the number.
/// Each rank has one decimal digit, the units on the first.
///
/// The count is exact, the values stay small enough to feed a network unscaled, and the plane is
/// its own mirror image. The last rank takes all that is left, up to 10: on the smallest board,
/// of six ranks, that reaches the highest turn limit.
#[inline(always)]
fn turn_digit(rank: u8, size: Size, left: u32) -> u8 {
    (if rank + 1 < size.ranks { left % 10 } else { left.min(Plane::TURNS.max.into()) }) as u8
}

/// Writes the plane of turns, which is zeroed.
#[inline(always)]
pub(crate) fn write_turns(plane: &mut [u8], size: Size, mut turns: u32) {
    for (rank, values) in (0..size.ranks).zip(plane.chunks_exact_mut(size.files.into())) {
        if turns == 0 {
            break;
        }
        values.fill(turn_digit(rank, size, turns));
        turns /= 10;
    }
}

/// [`write_turns`] for one rank.
#[inline(always)]
pub(crate) fn turns_on(rank: u8, size: Size, mut turns: u32) -> u8 {
    let mut before = u32::from(rank);
    while before != 0 && turns != 0 {
        (before, turns) = (before - 1, turns / 10);
    }
    turn_digit(rank, size, turns)
}
