//! The values of flags, each within its limits. These are for `value_parser`.

use std::time::Duration;

use super::wording::grouped;
use crate::base::limits::MAX_ACTIONS;
use crate::base::text;

/// The most games or nodes.
const MAX_COUNT: u64 = 1_000_000_000_000;
/// The longest time: a day.
pub(super) const MAX_SECONDS: u64 = 86_400;

/// A whole number from `MIN` to `MAX`, which may be written `100_000` or `100,000`.
pub(super) fn whole<T: TryFrom<u64>, const MIN: u64, const MAX: u64>(
    typed: &str,
) -> Result<T, String> {
    let word = text::word(typed);
    let thousands = word.split(',').skip(1).all(|group| group.len() == 3);
    let number = text::number(&word.replace(['_', ','], ""));
    let number = number.filter(|number| thousands && (MIN..=MAX).contains(number));
    let number = number.and_then(|number| number.try_into().ok());
    number.ok_or_else(|| format!("give a whole number from {MIN} to {}", grouped(MAX)))
}

pub(super) fn count(typed: &str) -> Result<u64, String> {
    whole::<_, 1, MAX_COUNT>(typed)
}

pub(super) fn actions(typed: &str) -> Result<u64, String> {
    whole::<_, 1, { MAX_ACTIONS as u64 }>(typed)
}

pub(super) fn seed(typed: &str) -> Result<u64, String> {
    whole::<_, 0, { u64::MAX }>(typed)
}

pub(super) fn seconds(typed: &str) -> Result<Duration, String> {
    let within = |seconds: &f64| *seconds > 0.0 && *seconds <= MAX_SECONDS as f64;
    let time = text::word(typed).parse().ok().filter(within).map(Duration::from_secs_f64);
    time.ok_or_else(|| format!("give seconds, above 0 and at most {MAX_SECONDS}"))
}

pub(super) fn setting(typed: &str) -> Result<(String, String), &'static str> {
    let (name, value) = typed.split_once('=').ok_or("write NAME=VALUE, such as turn_limit=200")?;
    Ok((name.into(), value.into()))
}
