//! Sets of squares of a board of up to 13 files and 12 ranks, in three words.

use core::ops::{BitAnd, BitOr, Sub};

use super::cpu::ON_GPU;
use super::{Direction, EAST, NORTH, SOUTH, Square, WEST};

/// A set of squares that can be moved as a whole: a [`Wide`], or a vector register holding one.
pub(crate) trait Lanes:
    Copy + BitAnd<Output = Self> + BitOr<Output = Self> + Sub<Output = Self>
{
    /// Moves every square one step. Squares that leave the board may linger just outside it, so
    /// intersect the result with a set of real squares.
    fn step(self, direction: Direction) -> Self;

    fn is_empty(self) -> bool;

    /// The three words of a [`Wide`], and a fourth to fill a register.
    fn words(self) -> [u64; 4];

    #[inline(always)]
    fn wide(self) -> Wide {
        let [a, b, c, _] = self.words();
        Wide([a, b, c])
    }

    /// The squares that share a side with one of these; see [`Lanes::step`] about the edge.
    #[inline(always)]
    fn adjacent(self) -> Self {
        self.step(NORTH) | self.step(EAST) | self.step(SOUTH) | self.step(WEST)
    }
}

/// A set of squares with 16 bits to a rank: a square's *bit* is `rank * 16 + file`.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Wide(pub [u64; 3]);

const FILES: u64 = 0x1fff_1fff_1fff_1fff;

impl Wide {
    pub const EMPTY: Self = Self([0; 3]);
    pub const BOARD: Self = Self([FILES; 3]);

    pub const fn bit(square: Square) -> u8 {
        square.rank * 16 + square.file
    }

    pub const fn square(bit: u8) -> Square {
        Square::new(bit % 16, bit / 16)
    }

    #[inline(always)]
    pub const fn only(bit: u8) -> Self {
        Self::EMPTY.with(bit)
    }

    #[inline(always)]
    pub const fn with(self, bit: u8) -> Self {
        let ([a, b, c], word, shift) = (self.0, bit / 64, bit % 64);
        Self([
            a | ((word == 0) as u64) << shift,
            b | ((word == 1) as u64) << shift,
            c | ((word == 2) as u64) << shift,
        ])
    }

    #[inline(always)]
    pub fn contains(&self, bit: u8) -> bool {
        if ON_GPU {
            // Registers cannot be indexed.
            return self.meets(Self::only(bit));
        }
        self.0[usize::from(bit / 64)] >> (bit % 64) & 1 != 0
    }

    #[inline(always)]
    pub fn meets(self, other: Self) -> bool {
        !(self & other).is_empty()
    }

    #[inline(always)]
    pub fn count(self) -> u32 {
        self.0[0].count_ones() + self.0[1].count_ones() + self.0[2].count_ones()
    }

    /// The lowest bit, if there is one.
    #[inline(always)]
    pub fn first(self) -> Option<u8> {
        let [a, b, c] = self.0;
        let (word, base) = if a != 0 {
            (a, 0)
        } else if b != 0 {
            (b, 64)
        } else {
            (c, 128)
        };
        (word != 0).then(|| base + word.trailing_zeros() as u8)
    }

    /// The bits, ascending.
    #[inline(always)]
    pub fn bits(mut self) -> impl Iterator<Item = u8> {
        core::iter::from_fn(move || self.first().inspect(|&bit| self = self - Self::only(bit)))
    }

    /// The files of one rank, as bits.
    #[inline(always)]
    pub fn rank(&self, rank: usize) -> u16 {
        (self.0[rank / 4] >> (rank % 4 * 16)) as u16
    }

    /// The twelve ranks in the opposite order.
    #[inline(always)]
    pub fn flip(self) -> Self {
        const EVEN_RANKS: u64 = 0x0000_ffff_0000_ffff;
        let reverse = |x: u64| ((x & EVEN_RANKS) << 16 | (x >> 16) & EVEN_RANKS).rotate_left(32);
        Self([reverse(self.0[2]), reverse(self.0[1]), reverse(self.0[0])])
    }
}

impl BitAnd for Wide {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, Self([a, b, c]): Self) -> Self {
        Self([self.0[0] & a, self.0[1] & b, self.0[2] & c])
    }
}

impl BitOr for Wide {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, Self([a, b, c]): Self) -> Self {
        Self([self.0[0] | a, self.0[1] | b, self.0[2] | c])
    }
}

impl Sub for Wide {
    type Output = Self;
    #[inline(always)]
    fn sub(self, Self([a, b, c]): Self) -> Self {
        Self([self.0[0] & !a, self.0[1] & !b, self.0[2] & !c])
    }
}

impl Lanes for Wide {
    #[inline(always)]
    fn step(self, (files, ranks): Direction) -> Self {
        let [a, b, c] = self.0;
        let [a, b, c] = match ranks {
            0 => [a, b, c],
            1 => [a << 16, b << 16 | a >> 48, c << 16 | b >> 48],
            _ => [a >> 16 | b << 48, b >> 16 | c << 48, c >> 16],
        };
        match files {
            0 => Self([a, b, c]),
            1 => Self([a << 1, b << 1, c << 1]) & Self::BOARD,
            _ => Self([a >> 1, b >> 1, c >> 1]) & Self::BOARD,
        }
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        self.0[0] | self.0[1] | self.0[2] == 0
    }

    #[inline(always)]
    fn words(self) -> [u64; 4] {
        [self.0[0], self.0[1], self.0[2], 0]
    }
}
