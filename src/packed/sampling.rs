//! Drawing a legal action from logits. `libm` gives the same bits on every platform and device.

use crate::base::rng::Rng;

/// Why logits make no distribution.
#[derive(Clone, Copy, Debug)]
pub(crate) enum BadLogits {
    /// The logit of this legal action is NaN or positive infinity.
    Value(u16, f32),
    AllRuledOut,
}

#[cfg(not(target_os = "cuda"))]
impl From<BadLogits> for crate::base::error::Error {
    fn from(bad: BadLogits) -> Self {
        Self::argument(match bad {
            BadLogits::Value(id, logit) => format!("the logit of the legal action {id} is {logit}"),
            BadLogits::AllRuledOut => "the logit of every legal action is -inf".into(),
        })
    }
}

#[cfg(not(target_os = "cuda"))]
pub(crate) fn check_temperature(temperature: f32) -> crate::base::error::Result<()> {
    if temperature.is_finite() && temperature >= 0.0 {
        return Ok(());
    }
    let message = format!("the temperature must be finite and at least 0, not {temperature}");
    Err(crate::base::error::Error::argument(message))
}

/// The first best of the legal actions, each given with its logit.
#[inline(always)]
pub(crate) fn best(logits: impl Iterator<Item = (u16, f32)>) -> Result<(u16, f32), BadLogits> {
    let (mut best, mut highest) = (0, f32::NEG_INFINITY);
    for (id, logit) in logits {
        if logit.is_nan() || logit == f32::INFINITY {
            return Err(BadLogits::Value(id, logit));
        } else if logit > highest {
            (best, highest) = (id, logit);
        }
    }
    if highest == f32::NEG_INFINITY { Err(BadLogits::AllRuledOut) } else { Ok((best, highest)) }
}

/// An action from the softmax of `logits / temperature`, and its log-probability. The weights for
/// which `cache` has no room are worked out twice.
#[inline(always)]
pub(crate) fn draw(
    logits: impl Iterator<Item = (u16, f32)> + Clone,
    temperature: f32,
    mut rng: Rng,
    cache: &mut [f32],
) -> Result<(u16, f32), BadLogits> {
    let (best, highest) = best(logits.clone())?;
    if temperature == 0.0 {
        return Ok((best, 0.0));
    }
    let (scaled, mut total) = (|logit: f32| (logit - highest) / temperature, 0.0);
    for (index, (_, logit)) in logits.clone().enumerate() {
        let weight = libm::expf(scaled(logit));
        cache.get_mut(index).into_iter().for_each(|kept| *kept = weight);
        total += f64::from(weight);
    }
    let (point, mut sum, mut drawn) = (rng.unit() * total, 0.0, (best, highest));
    for (index, (id, logit)) in logits.enumerate() {
        sum += f64::from(cache.get(index).copied().unwrap_or_else(|| libm::expf(scaled(logit))));
        if sum > point {
            drawn = (id, logit);
            break;
        }
    }
    Ok((drawn.0, scaled(drawn.1) - libm::log(total) as f32))
}
