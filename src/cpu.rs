//! Run-time choice of CPU instructions: the crate's only `unsafe` code.
//!
//! Hot code is generic over a [`Cpu`] and marked `#[inline(always)]`, so that it is compiled
//! once for any CPU and once inside a function that may use AVX2 and BMI2.

use crate::grid::{Lanes, Wide};

/// Proof that a set of instructions is there, and the operations that differ between sets.
pub(crate) trait Cpu: Copy + Send + Sync {
    type Lanes: Lanes;

    /// Runs `work`, which must be `#[inline(always)]`, compiled for these instructions.
    fn enter<R>(self, work: impl FnOnce() -> R) -> R;

    fn load(self, squares: Wide) -> Self::Lanes;

    /// The index of the set bit that has `n` set bits below it.
    fn nth_bit(self, word: u64, n: u32) -> u32;

    /// Each bit as a byte of 0 or 1, the lowest first.
    #[inline(always)]
    fn spread(self, bits: u32) -> [u8; 32] {
        let mut bytes = [0; 32];
        for (bytes, byte) in bytes.as_chunks_mut().0.iter_mut().zip(bits.to_le_bytes()) {
            *bytes = crate::tensor::spread(byte);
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

    /// Fills `out`, a whole number of rows, past the cache where the CPU can. `write` is called
    /// once for each row, on a buffer that starts as zeros and keeps what the last call left.
    fn stream<T: Number>(self, out: &mut [T], row_len: usize, mut write: impl FnMut(&mut [T])) {
        let mut buffer = vec![T::default(); row_len];
        for row in out.chunks_exact_mut(row_len) {
            write(&mut buffer);
            row.copy_from_slice(&buffer);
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
        match $crate::cpu::fastest() {
            Some($cpu) => $crate::cpu::compiled_for!($cpu, $body),
            None => {
                let $cpu = $crate::cpu::Portable;
                $crate::cpu::compiled_for!($cpu, $body)
            }
        }
    };
}

/// Evaluates an expression compiled for `cpu`: the body of a hot function that is not inlined.
macro_rules! compiled_for {
    ($cpu:expr, $body:expr) => {
        $crate::cpu::Cpu::enter(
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

#[cfg(target_arch = "x86_64")]
#[allow(unsafe_code)]
mod avx2 {
    //! SAFETY, for every block here: an `Avx2` is made only after the instructions were detected,
    //! and a `Vector` only from an `Avx2`. Only `stream` touches memory.

    use std::arch::x86_64::*;
    use std::ops::{BitAnd, BitOr, Sub};

    use super::{Cpu, Lanes, Number, Wide};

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
        fn stream<T: Number>(self, out: &mut [T], row_len: usize, mut write: impl FnMut(&mut [T])) {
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
            let (head, mut rest) = out.split_at_mut(out.as_ptr().align_offset(64).min(out.len()));
            let mut start = line + head.len();
            for row in 0..(head.len() + rest.len()) / row_len {
                write(&mut buffer[line..]);
                if row == 0 {
                    head.copy_from_slice(&buffer[line..start]);
                }
                let sources = buffer[start..].chunks_exact(line);
                let (targets, later) = rest.split_at_mut(sources.len() * line);
                (rest, start) = (later, line - sources.remainder().len());
                for (target, source) in targets.chunks_exact_mut(line).zip(sources) {
                    let (target, source) =
                        (target.as_mut_ptr().cast::<__m256i>(), source.as_ptr().cast::<__m256i>());
                    // SAFETY: both are 64 bytes, the target is aligned, and nothing else touches
                    // it before the fence.
                    unsafe {
                        _mm256_stream_si256(target, _mm256_loadu_si256(source));
                        _mm256_stream_si256(target.add(1), _mm256_loadu_si256(source.add(1)));
                    }
                }
                buffer.copy_within(row_len.., 0);
            }
            rest.copy_from_slice(&buffer[start..line]);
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
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::game::{Game, ID_BUFFER};
    use crate::games::{PerGame, on_game};
    use crate::rng::Rng;
    use crate::{GameKind, Player, Rules};

    /// A digest of all that depends on the CPU, over a few random games.
    fn digest<G: Game>(game: &G, cpu: impl Cpu, observation_len: usize) -> u64 {
        let (mut rng, mut legal, mut buffer) = (Rng::new(1, 0), G::Legal::default(), ID_BUFFER);
        let (mut observation, mut digest, mut position) =
            (vec![7; observation_len], 0, game.start());
        game.survey(cpu, &position, &mut legal);
        for _ in 0..4000 {
            game.observe(cpu, &position, rng.pick(&Player::BOTH), &mut observation);
            let ids = game.list(cpu, &position, &legal, &mut buffer).iter().map(|&id| id.into());
            let bytes = observation.iter().map(|&byte| byte.into());
            digest = crate::rng::hash(ids.chain(bytes).chain([digest, G::hash(&position)]));
            let action = game.choose(cpu, &position, &legal, |count| rng.below(count));
            if game.play(cpu, &mut position, action, &mut legal).is_some() {
                position = game.start();
                game.survey(cpu, &position, &mut legal);
            }
        }
        digest
    }

    #[test]
    fn streaming_writes_every_row_at_any_alignment() {
        for (offset, rows, row_len) in
            (0..70).flat_map(|o| [(o, 0, 99), (o, 1, 64), (o, 5, 131), (o, 3, 192)])
        {
            let expected: Vec<u8> =
                (0..rows * row_len).map(|i| (i / row_len * 7 + i % row_len) as u8).collect();
            let (mut fast, mut portable) =
                (vec![9; offset + expected.len() + 1], vec![9; expected.len()]);
            let writer = || {
                let mut rows = expected.chunks(row_len);
                move |row: &mut [u8]| row.copy_from_slice(rows.next().unwrap())
            };
            with_cpu!(|cpu| cpu.stream(&mut fast[offset..][..expected.len()], row_len, writer()));
            Portable.stream(&mut portable, row_len, writer());
            assert_eq!(
                (fast, &portable),
                ([&vec![9; offset], &expected[..], &[9]].concat(), &expected)
            );
        }
    }

    #[test]
    fn the_fastest_path_agrees_with_the_portable_one() {
        let variants = [
            (GameKind::Bayonet, "{}"),
            (GameKind::Bayonet, r#"{"files": 11, "ranks": 11, "camp": 3}"#),
            (GameKind::Manevar, "{}"),
            (
                GameKind::Manevar,
                r#"{"charge": "engaged", "cavalry_path": "first", "arrows": "blocked"}"#,
            ),
        ];
        for (game, house_rules) in variants {
            let rules = Rules::from_json(game, house_rules).unwrap();
            on_game!(PerGame::new(&rules), |game| {
                let fastest = with_cpu!(|cpu| digest(&game, cpu, rules.observation_len()));
                assert_eq!(fastest, digest(&game, Portable, rules.observation_len()), "{rules}");
            });
        }
    }
}
