//! Maxima and exponentials of short lists, in a form that compilers vectorise.

/// The highest score that is a number.
#[inline(always)]
pub(super) fn highest(scores: &[f32]) -> f32 {
    let higher = |best: f32, next: f32| if next > best { next } else { best };
    let ((groups, rest), mut lanes) = (scores.as_chunks::<8>(), [f32::NEG_INFINITY; 8]);
    for group in groups {
        lanes.iter_mut().zip(group).for_each(|(lane, &next)| *lane = higher(*lane, next));
    }
    lanes.iter().chain(rest).copied().fold(f32::NEG_INFINITY, higher)
}

/// The index of the first of the highest scores.
#[inline(always)]
pub(super) fn argmax(scores: &[f32]) -> usize {
    let highest = highest(scores);
    scores.iter().position(|&score| score == highest).unwrap_or(0)
}

#[inline(always)]
pub(super) fn softmax(scores: &mut [f32]) {
    let highest = highest(scores);
    for score in &mut *scores {
        *score = exp(*score - highest);
    }
    normalise(scores);
}

#[inline(always)]
pub(super) fn normalise(weights: &mut [f32]) {
    let total: f32 = weights.iter().sum();
    weights.iter_mut().for_each(|weight| *weight /= total);
}

/// `libm::expf` for a power of at most 0, without a branch. Seeded searches depend on its last bit,
/// so this has that function's constants and rounds at the same points.
#[inline(always)]
fn exp(power: f32) -> f32 {
    /// Adding it rounds to a whole number, which the sum has in its lowest bits.
    const WHOLE: f32 = 12_582_912.0;
    let from_bits = f32::from_bits;
    let is_below = |limit: u32| power < -from_bits(limit);

    // power = halvings * ln 2 + rest, with ln 2 in two parts.
    let estimate = core::f32::consts::LOG2_E * power - 0.5;
    let nearest = (estimate + WHOLE) - WHOLE;
    let halvings = if nearest < estimate { nearest + 1.0 } else { nearest };
    let halvings = if is_below(0x3f85_1592) { halvings } else { -1.0 };
    let halvings = if is_below(0x3eb1_7218) { halvings } else { 0.0 };
    let (coarse, fine) =
        (power - halvings * from_bits(0x3f31_7200), halvings * from_bits(0x35bf_be8e));
    let rest = coarse - fine;

    let square = rest * rest;
    let term = rest - square * (0.166_666_25 + square * -2.766_733_3e-3);
    let near_one = 1.0 + (rest * term / (2.0 - term) - fine + coarse);
    // In two steps, so that a result below the normal numbers is rounded once.
    let scale = from_bits((halvings + WHOLE).to_bits().wrapping_add(127 + 64) << 23);
    let scale = if is_below(0x42cf_f1b4) { 0.0 } else { scale };
    let scaled = near_one * scale * from_bits((127 - 64) << 23);
    let scaled = if is_below(0x42cf_f1b4) { 0.0 } else { scaled };
    if is_below(0x3900_0000) { scaled } else { 1.0 + power }
}

#[cfg(test)]
mod tests {
    #[test]
    fn exp_has_the_bits_of_libm() {
        let limits = [0x3900_0000, 0x3eb1_7218, 0x3f85_1592, 0x42ae_ac50, 0x42cf_f1b5];
        let near_limits = limits.into_iter().flat_map(|limit| limit - 1000..limit + 1000);
        for bits in (0..0x7f80_0000).step_by(211).chain(near_limits).chain([0x7f80_0000]) {
            let power = -f32::from_bits(bits);
            assert_eq!(super::exp(power).to_bits(), libm::expf(power).to_bits(), "{power}");
        }
    }
}
