//! AVX2 and BMI2.
//!
//! SAFETY, for every block here: an `Avx2` is made only after the instructions were detected,
//! and a `Vector` only from an `Avx2`. Only `stream` touches memory.

mod listing;

use std::arch::x86_64::*;
use std::ops::{BitAnd, BitOr, Sub};

use super::{Cpu, Lanes, Number, Wide};
use crate::base::out::Out;

#[derive(Clone, Copy)]
pub(crate) struct Avx2(());

#[inline]
pub(crate) fn fastest() -> Option<Avx2> {
    let present = is_x86_feature_detected!("avx2")
        && is_x86_feature_detected!("bmi1")
        && is_x86_feature_detected!("bmi2")
        && is_x86_feature_detected!("lzcnt")
        && is_x86_feature_detected!("popcnt");
    present.then_some(Avx2(()))
}

impl Cpu for Avx2 {
    type Lanes = Vector;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        #[target_feature(enable = "avx2,bmi1,bmi2,lzcnt,popcnt")]
        fn run<R>(work: impl FnOnce() -> R) -> R {
            work()
        }
        unsafe { run(work) }
    }

    #[inline(always)]
    fn load(self, Wide([a, b, c]): Wide) -> Vector {
        Vector(unsafe { _mm256_setr_epi64x(a as i64, b as i64, c as i64, 0) })
    }

    #[inline(always)]
    fn nth_bit(self, word: u64, n: u32) -> u32 {
        unsafe { _pdep_u64(1 << n, word) }.trailing_zeros()
    }

    #[inline(always)]
    fn spread(self, bits: u32) -> [u8; 32] {
        const EACH: i64 = 0x0101_0101_0101_0101;
        unsafe {
            let sources = _mm256_setr_epi64x(0, EACH, 2 * EACH, 3 * EACH);
            let bytes = _mm256_shuffle_epi8(_mm256_set1_epi32(bits as i32), sources);
            let kept =
                _mm256_and_si256(bytes, _mm256_set1_epi64x(0x8040_2010_0804_0201_u64 as i64));
            std::mem::transmute(_mm256_min_epu8(kept, _mm256_set1_epi8(1)))
        }
    }

    #[inline(always)]
    fn matches(self, codes: &[u8; 32], bits: u8, wanted: u8) -> [u8; 32] {
        unsafe {
            let codes = std::mem::transmute::<[u8; 32], __m256i>(*codes);
            let kept = _mm256_and_si256(codes, _mm256_set1_epi8(bits as i8));
            let equal = _mm256_cmpeq_epi8(kept, _mm256_set1_epi8(wanted as i8));
            std::mem::transmute(_mm256_abs_epi8(equal))
        }
    }

    #[inline(always)]
    fn list_cells<const FILES: u16>(
        self,
        sets: impl Iterator<Item = (u16, [u64; 4])>,
        ids: &mut [u16],
    ) -> usize {
        listing::list_cells::<FILES>(self, sets, ids)
    }

    #[inline(always)]
    fn dots(self, inputs: &[i16; 64], rows: &[[i16; 64]; 8]) -> [i32; 8] {
        unsafe {
            let quarters = std::mem::transmute::<[i16; 64], [__m256i; 4]>;
            let (inputs, mut sums) = (quarters(*inputs), [_mm256_setzero_si256(); 8]);
            for (sum, &row) in sums.iter_mut().zip(rows) {
                for (input, weights) in inputs.into_iter().zip(quarters(row)) {
                    *sum = _mm256_add_epi32(*sum, _mm256_madd_epi16(input, weights));
                }
            }
            let [a, b, c, d, e, f, g, h] = sums;
            let low = _mm256_hadd_epi32(_mm256_hadd_epi32(a, b), _mm256_hadd_epi32(c, d));
            let high = _mm256_hadd_epi32(_mm256_hadd_epi32(e, f), _mm256_hadd_epi32(g, h));
            let firsts = _mm256_permute2x128_si256::<0x20>(low, high);
            let seconds = _mm256_permute2x128_si256::<0x31>(low, high);
            std::mem::transmute(_mm256_add_epi32(firsts, seconds))
        }
    }

    #[inline(always)]
    fn stream<T: Number>(
        self,
        mut out: Out<'_, T>,
        row_len: usize,
        mut write: impl FnMut(&mut [T]),
    ) {
        struct Fence;
        impl Drop for Fence {
            fn drop(&mut self) {
                unsafe { _mm_sfence() }
            }
        }
        // Only whole cache lines are streamed, so the buffer has the end of the last row in
        // front of the next.
        let line = 64 / size_of::<T>();
        let (mut buffer, _fence) = (vec![T::default(); line + row_len], Fence);
        let (rows, head) = (out.len() / row_len, out.as_mut_ptr().align_offset(64).min(out.len()));
        let mut start = line + head;
        for row in 0..rows {
            write(&mut buffer[line..]);
            if row == 0 {
                out.take(head).copy_from(&buffer[line..start]);
            }
            let sources = buffer[start..].chunks_exact(line);
            let targets = out.take(sources.len() * line).as_mut_ptr();
            start = line - sources.remainder().len();
            for (index, source) in sources.enumerate() {
                let target = targets.wrapping_add(index * line).cast::<__m256i>();
                let source = source.as_ptr().cast::<__m256i>();
                // SAFETY: both are 64 bytes, the target is aligned, and nothing else touches
                // it before the fence.
                unsafe {
                    _mm256_stream_si256(target, _mm256_loadu_si256(source));
                    _mm256_stream_si256(target.add(1), _mm256_loadu_si256(source.add(1)));
                }
            }
            buffer.copy_within(row_len.., 0);
        }
        out.copy_from(&buffer[start..line]);
    }
}

/// A rank in each 16-bit lane.
#[derive(Clone, Copy)]
pub(crate) struct Vector(__m256i);

impl BitAnd for Vector {
    type Output = Self;
    #[inline(always)]
    fn bitand(self, other: Self) -> Self {
        Self(unsafe { _mm256_and_si256(self.0, other.0) })
    }
}

impl BitOr for Vector {
    type Output = Self;
    #[inline(always)]
    fn bitor(self, other: Self) -> Self {
        Self(unsafe { _mm256_or_si256(self.0, other.0) })
    }
}

impl Sub for Vector {
    type Output = Self;
    #[inline(always)]
    fn sub(self, other: Self) -> Self {
        Self(unsafe { _mm256_andnot_si256(other.0, self.0) })
    }
}

impl Lanes for Vector {
    #[inline(always)]
    fn step(self, (files, ranks): (i8, i8)) -> Self {
        let x = self.0;
        unsafe {
            let x = match ranks {
                0 => x,
                1 => _mm256_alignr_epi8::<14>(x, _mm256_permute2x128_si256::<0x08>(x, x)),
                _ => _mm256_alignr_epi8::<2>(_mm256_permute2x128_si256::<0x81>(x, x), x),
            };
            Self(match files {
                0 => x,
                1 => _mm256_slli_epi16::<1>(x),
                _ => _mm256_srli_epi16::<1>(x),
            })
        }
    }

    #[inline(always)]
    fn is_empty(self) -> bool {
        unsafe { _mm256_testz_si256(self.0, self.0) != 0 }
    }

    #[inline(always)]
    fn words(self) -> [u64; 4] {
        unsafe { std::mem::transmute(self.0) }
    }
}
