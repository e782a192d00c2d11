//! Observations as arrays of planes.

use crate::cpu::with_cpu;
use crate::game::Game;
use crate::grid::Size;
use crate::piece::Player;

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

/// A buffer for one observation or several. Both types hold the same values.
#[derive(Debug)]
#[non_exhaustive]
pub enum Observations<'a> {
    /// Bytes.
    U8(&'a mut [u8], Layout),
    /// Floats.
    F32(&'a mut [f32], Layout),
}

/// No game's observation has more values than this.
const MAX_LEN: usize = 4096;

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

/// Writes 1 for each of `ids`, and 0 elsewhere.
#[inline(always)]
pub(crate) fn write_mask(ids: &[u16], mask: &mut [i8]) {
    mask.fill(0);
    ids.iter().for_each(|&id| mask[usize::from(id)] = 1);
}

/// A buffer that is handed out piece by piece.
pub(crate) trait Take {
    /// Splits off the first `len` values.
    fn take(&mut self, len: usize) -> Self;
}

impl<T> Take for &mut [T] {
    #[inline(always)]
    fn take(&mut self, len: usize) -> Self {
        let (first, rest) = std::mem::take(self).split_at_mut(len);
        *self = rest;
        first
    }
}

impl Take for Observations<'_> {
    #[inline(always)]
    fn take(&mut self, len: usize) -> Self {
        match self {
            Self::U8(values, layout) => Self::U8(values.take(len), *layout),
            Self::F32(values, layout) => Self::F32(values.take(len), *layout),
        }
    }
}

/// For a struct of optional slices with a row for each game, given the length of each row:
/// `check_rows` refuses a slice of another length, and `take_rows` splits off the first rows.
macro_rules! row_buffers {
    ($buffers:ident, |$rules:ident| $($field:ident: $row:expr),* $(,)?) => {
        impl $buffers<'_> {
            pub(crate) fn check_rows(&self, $rules: &$crate::Rules, rows: usize) -> $crate::Result<()> {
                $(if let Some(all) = &self.$field {
                    $crate::Error::check_len(stringify!($field), all.len(), rows.saturating_mul($row))?;
                })*
                Ok(())
            }

            pub(crate) fn take_rows(&mut self, $rules: &$crate::Rules, rows: usize) -> Self {
                use $crate::tensor::Take;
                Self { $($field: self.$field.as_mut().map(|all| Take::take(all, rows * $row))),* }
            }
        }
    };
}

pub(crate) use row_buffers;

/// Fills `out` from the bytes, channels first, that `write` gives.
fn convert<T: From<u8>>(write: &dyn Fn(&mut [u8]), size: Size, layout: Layout, out: &mut [T]) {
    let bytes = &mut [0; MAX_LEN][..out.len()];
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

/// The eight bits of a byte, as eight bytes of 0 or 1, the lowest first.
#[inline(always)]
pub(crate) fn spread(byte: u8) -> [u8; 8] {
    static SPREAD: [[u8; 8]; 256] = {
        let mut table = [[0; 8]; 256];
        let mut index = 0;
        while index < 256 * 8 {
            table[index / 8][index % 8] = ((index / 8) >> (index % 8)) as u8 & 1;
            index += 1;
        }
        table
    };
    SPREAD[usize::from(byte)]
}
