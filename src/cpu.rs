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
}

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
    //! and a `Vector` only from an `Avx2`. No intrinsic that is used touches memory.

    use std::arch::x86_64::*;
    use std::ops::{BitAnd, BitOr, Sub};

    use super::{Cpu, Lanes, Wide};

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
