//! Sets of squares in one integer: `u64` for boards up to 8×8, `u128` up to 11×11.

use core::fmt::Debug;
use core::ops::{BitAnd, BitOr, BitXor, Not, Shl, Shr};

use super::Square;

/// A set of squares in which a square's *bit* is `rank * STRIDE + file`.
pub(crate) trait Word:
    Copy
    + Debug
    + Default
    + Eq
    + Send
    + Sync
    + BitAnd<Output = Self>
    + BitOr<Output = Self>
    + BitXor<Output = Self>
    + Not<Output = Self>
    + Shl<u8, Output = Self>
    + Shr<u8, Output = Self>
    + 'static
{
    /// The most files, and the most ranks.
    const STRIDE: u8;
    const EMPTY: Self;
    const FIRST_FILE: Self;

    fn only(bit: u8) -> Self;
    /// All bits lower than `bit`.
    fn below(bit: u8) -> Self;
    fn count(self) -> u32;
    /// The lowest bit; meaningless for an empty set.
    fn lowest(self) -> u8;
    /// The highest bit; meaningless for an empty set.
    fn highest(self) -> u8;
    fn without_lowest(self) -> Self;
    /// The low and the high 64 bits.
    fn halves(self) -> [u64; 2];
    /// Undoes [`Word::halves`].
    fn from_halves(halves: [u64; 2]) -> Self;
    /// The first `ranks` ranks in the opposite order.
    fn flip(self, ranks: u8) -> Self;

    #[inline(always)]
    fn bit(square: Square) -> u8 {
        square.rank * Self::STRIDE + square.file
    }

    #[inline(always)]
    fn square(bit: u8) -> Square {
        Square::new(bit % Self::STRIDE, bit / Self::STRIDE)
    }

    #[inline(always)]
    fn any(self) -> bool {
        self != Self::EMPTY
    }

    /// These squares if `condition` holds, and otherwise none.
    #[inline(always)]
    fn when(self, condition: bool) -> Self {
        core::hint::select_unpredictable(condition, self, Self::EMPTY)
    }

    /// The bits, ascending.
    #[inline(always)]
    fn bits(mut self) -> impl Iterator<Item = u8> {
        core::iter::from_fn(move || {
            let bit = self.any().then(|| self.lowest());
            self = self.without_lowest();
            bit
        })
    }
}

macro_rules! bit_operations {
    () => {
        const EMPTY: Self = 0;
        const FIRST_FILE: Self =
            (Self::MAX >> (Self::BITS - Self::STRIDE.pow(2) as u32)) / ((1 << Self::STRIDE) - 1);

        #[inline(always)]
        fn only(bit: u8) -> Self {
            1 << bit
        }

        #[inline(always)]
        fn below(bit: u8) -> Self {
            (1 << bit) - 1
        }

        #[inline(always)]
        fn count(self) -> u32 {
            self.count_ones()
        }

        #[inline(always)]
        fn lowest(self) -> u8 {
            self.trailing_zeros() as u8
        }

        #[inline(always)]
        fn highest(self) -> u8 {
            (self.leading_zeros() ^ (Self::BITS - 1)) as u8
        }

        #[inline(always)]
        fn without_lowest(self) -> Self {
            self & self.wrapping_sub(1)
        }
    };
}

impl Word for u64 {
    const STRIDE: u8 = 8;
    bit_operations!();

    #[inline(always)]
    fn halves(self) -> [u64; 2] {
        [self, 0]
    }

    #[inline(always)]
    fn from_halves([low, _]: [u64; 2]) -> Self {
        low
    }

    #[inline(always)]
    fn flip(self, ranks: u8) -> Self {
        self.swap_bytes() >> (64 - 8 * ranks)
    }
}

impl Word for u128 {
    const STRIDE: u8 = 11;
    bit_operations!();

    #[inline(always)]
    fn halves(self) -> [u64; 2] {
        [self as u64, (self >> 64) as u64]
    }

    #[inline(always)]
    fn from_halves([low, high]: [u64; 2]) -> Self {
        Self::from(high) << 64 | Self::from(low)
    }

    #[inline(always)]
    fn flip(self, ranks: u8) -> Self {
        let flipped = (0..11).fold(0, |done, rank| done << 11 | (self >> (11 * rank)) & 0x7ff);
        flipped >> (11 * (11 - ranks))
    }
}
