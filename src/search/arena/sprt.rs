//! The sequential probability ratio test, as engine authors use it to accept or reject a change.

use std::fmt;

use serde::Serialize;

/// The test errs one time in twenty either way: this is the logarithm of 0.95 / 0.05.
const BOUND: f64 = 2.944_438_979_166_44;

/// A test of whether the first contestant leads by `elo1` rather than by `elo0`.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Sprt {
    /// The lesser lead, in Elo.
    pub elo0: i32,
    /// The greater.
    pub elo1: i32,
    /// The logarithm of the ratio of their likelihoods. The test ends at ±2.94.
    pub llr: f64,
    /// Whether it has ended for `elo1` or for `elo0`, if it has.
    pub passed: Option<bool>,
}

impl Sprt {
    /// From the pairs in which 0 to 4 half points were taken, by the normal approximation. One pair
    /// of each kind is added, so that a few equal results end no test.
    pub(super) fn of_pairs([elo0, elo1]: [i32; 2], pairs: [u64; 5]) -> Self {
        let [low, high] =
            [elo0, elo1].map(|elo| 1.0 / (1.0 + libm::pow(10.0, f64::from(elo) / -400.0)));
        let sum = |extra: f64, of: &dyn Fn(f64) -> f64| -> f64 {
            pairs
                .iter()
                .zip(0..)
                .map(|(&count, halves)| (count as f64 + extra) * of(f64::from(halves) / 4.0))
                .sum()
        };
        let mean = sum(1.0, &|share| share) / sum(1.0, &|_| 1.0);
        let variance = sum(1.0, &|share| (share - mean) * (share - mean)) / sum(1.0, &|_| 1.0);
        let llr = (high - low) * sum(0.0, &|share| share - (low + high) / 2.0) / variance;
        Self { elo0, elo1, llr, passed: (llr.abs() >= BOUND).then_some(llr > 0.0) }
    }
}

impl fmt::Display for Sprt {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let Self { elo0, elo1, llr, passed } = self;
        let verdict = passed.map_or("undecided", |passed| if passed { "passed" } else { "failed" });
        write!(f, "{verdict} for {elo1:+} Elo against {elo0:+}, LLR {llr:+.2} of ±{BOUND:.2}")
    }
}
