//! Run-time choice of CPU instructions.
//!
//! Hot code is generic over a [`Cpu`] and marked `#[inline(always)]`, so that it is compiled
//! once for any CPU and once inside a function that may use AVX2 and BMI2.

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2;

#[cfg(not(target_os = "cuda"))]
use crate::base::out::Out;
use crate::board::{Lanes, Wide};

/// Whether this is the build for a GPU, where a thread's memory is dear and a branch is cheap.
pub(crate) const ON_GPU: bool = cfg!(target_os = "cuda");

/// The threads of a GPU that run in step.
pub(crate) const WARP: usize = 32;

/// Proof that a set of instructions is there, and the operations that differ between sets.
pub(crate) trait Cpu: Copy {
    type Lanes: Lanes;

    /// Runs `work`, which must be `#[inline(always)]`, compiled for these instructions.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    fn load(self, squares: Wide) -> Self::Lanes;

    /// The index of the set bit that has `n` set bits below it.
    fn nth_bit(self, word: u64, n: u32) -> u32;

    /// Asked at each stage of a search. After a yes, whatever the search says is thrown away.
    #[inline(always)]
    fn gives_up(self) -> bool {
        false
    }

    /// Whether `test` holds for any of up to [`WARP`] items. A GPU may give each to another thread.
    #[inline(always)]
    fn any<T: Copy>(self, items: &[T], test: impl FnMut(T) -> bool) -> bool {
        items.iter().copied().any(test)
    }

    /// Each bit as a byte of 0 or 1, the lowest first.
    #[inline(always)]
    fn spread(self, bits: u32) -> [u8; 32] {
        let mut bytes = [0; 32];
        for (bytes, byte) in bytes.as_chunks_mut().0.iter_mut().zip(bits.to_le_bytes()) {
            *bytes = spread(byte);
        }
        bytes
    }

    /// For each code, which is below 128: 1 if its `bits` are those `wanted`, and otherwise 0.
    #[inline(always)]
    fn matches(self, codes: &[u8; 32], bits: u8, wanted: u8) -> [u8; 32] {
        let (each, mut found) = (|byte| u64::from_ne_bytes([byte; 8]), [0; 32]);
        for (found, &codes) in found.as_chunks_mut().0.iter_mut().zip(codes.as_chunks().0) {
            let difference = (u64::from_ne_bytes(codes) & each(bits)) ^ each(wanted);
            *found = ((each(128) - difference) >> 7 & each(1)).to_ne_bytes();
        }
        found
    }

    /// Lists the bits of each set, ascending, as the set's number plus their cells, modulo 2^16. A set
    /// has a rank of `FILES` cells in each 16 bits. Returns the length. There are at most 96 sets, and
    /// `ids` has room for 288 more than they hold.
    #[inline(always)]
    fn list_cells<const FILES: u16>(
        self,
        sets: impl Iterator<Item = (u16, [u64; 4])>,
        ids: &mut [u16],
    ) -> usize {
        let mut len = 0;
        for (base, words) in sets {
            for (mut word, first_rank) in words.into_iter().zip([0, 4, 8, 12]) {
                while word != 0 {
                    let bit = word.trailing_zeros() as u16;
                    ids[len] = base.wrapping_add((first_rank + bit / 16) * FILES + bit % 16);
                    (len, word) = (len + 1, word & (word - 1));
                }
            }
        }
        len
    }

    /// The dot product of `inputs` with each of eight rows. It wraps.
    #[cfg(not(target_os = "cuda"))]
    #[inline(always)]
    fn dots(self, inputs: &[i16; 64], rows: &[[i16; 64]; 8]) -> [i32; 8] {
        #[inline(never)]
        fn dot(inputs: &[i16; 64], row: &[i16; 64]) -> i32 {
            let products = inputs.iter().zip(row).map(|(&a, &b)| i32::from(a) * i32::from(b));
            products.fold(0, i32::wrapping_add)
        }
        rows.each_ref().map(|row| dot(inputs, row))
    }

    /// Fills `out`, a whole number of rows, past the cache where the CPU can. `write` is called
    /// once for each row, on a buffer that starts as zeros and keeps what the last call left.
    #[cfg(not(target_os = "cuda"))]
    fn stream<T: Number>(
        self,
        mut out: Out<'_, T>,
        row_len: usize,
        mut write: impl FnMut(&mut [T]),
    ) {
        let mut buffer = vec![T::default(); row_len];
        while out.len() > 0 {
            write(&mut buffer);
            out.take(row_len).copy_from(&buffer);
        }
    }
}

/// A type that is nothing but its bytes.
pub(crate) trait Number: Copy + Default {}

impl Number for u8 {}
impl Number for i8 {}
impl Number for f32 {}

/// Any CPU.
#[derive(Clone, Copy)]
pub(crate) struct Portable;

impl Cpu for Portable {
    type Lanes = Wide;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn load(self, squares: Wide) -> Wide {
        squares
    }

    #[inline(always)]
    fn nth_bit(self, word: u64, n: u32) -> u32 {
        (0..n).fold(word, |rest, _| rest & rest.wrapping_sub(1)).trailing_zeros()
    }
}

/// Evaluates an expression with the best [`Cpu`] that this machine has.
macro_rules! with_cpu {
    (|$cpu:ident| $body:expr) => {
        match $crate::board::cpu::fastest() {
            Some($cpu) => $crate::board::cpu::compiled_for!($cpu, $body),
            None => {
                let $cpu = $crate::board::cpu::Portable;
                $crate::board::cpu::compiled_for!($cpu, $body)
            }
        }
    };
}

/// Evaluates an expression compiled for `cpu`: the body of a hot function that is not inlined.
macro_rules! compiled_for {
    ($cpu:expr, $body:expr) => {
        $crate::board::cpu::Cpu::enter(
            $cpu,
            #[inline(always)]
            || $body,
        )
    };
}

pub(crate) use {compiled_for, with_cpu};

#[cfg(not(target_arch = "x86_64"))]
pub(crate) fn fastest() -> Option<Portable> {
    None
}

#[cfg(target_arch = "x86_64")]
pub(crate) use avx2::fastest;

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
