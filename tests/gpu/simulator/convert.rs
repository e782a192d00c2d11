//! Conversions between types, and packing.

use std::cmp::Ordering;

use crate::arithmetic::{Bits, join, with_float, with_integer};
use crate::program::Inputs;

type Function = fn(Inputs) -> u64;

const NEAREST: u64 = 0;
const ZERO: u64 = 1;
const DOWN: u64 = 2;
const UP: u64 = 3;
/// Added to a rounding: a float result is clamped to `0.0..=1.0`.
const SATURATE: u64 = 4;

/// `mov.kind whole, {parts}`
pub fn pack(kind: &str, parts: usize) -> Option<Function> {
    Some(match (kind, parts) {
        ("b32", 2) => |[a, b, ..]| a & 0xffff | b << 16,
        ("b64", 2) => |[a, b, ..]| join(a as u32, b as u32),
        ("b64", 4) => |parts| parts.iter().rfold(0, |whole, part| whole << 16 | part & 0xffff),
        _ => return None,
    })
}

/// `cvt.modifiers.to.from`: a function, and the mode to give it as its second input.
pub fn conversion(modifiers: &[&str], to: &str, from: &str) -> Option<(Function, u64)> {
    let saturate = modifiers.ends_with(&["sat"]);
    let (rounding, whole) = match modifiers[..modifiers.len() - usize::from(saturate)] {
        [] => (None, false),
        [word] => {
            let name = word.strip_suffix('i').unwrap_or(word);
            (Some(["rn", "rz", "rm", "rp"].iter().position(|it| *it == name)? as u64), name != word)
        }
        _ => return None,
    };
    let function: Function = match (to.starts_with('f'), from.starts_with('f'), rounding, whole) {
        (false, false, None, _) if saturate => with_integer!(to, T => with_integer!(from, S => {
            |[a, ..]| i128::from(S::read(a)).clamp(T::MIN.into(), T::MAX.into()).bits()
        })),
        (false, false, None, _) => with_integer!(to, T => with_integer!(from, S => {
            |[a, ..]| T::read(S::read(a).bits()).bits()
        })),
        (false, true, _, true) => with_integer!(to, T => with_float!(from, S => |[a, mode, ..]| {
            let x = S::read(a);
            // A NaN gives 0 only if both types are narrow.
            let odd = x.is_nan() && (size_of::<S>() == 8 || T::BITS == 64);
            if odd { T::read(1 << (T::BITS - 1)) } else { integral(widen(x), mode) as T }.bits()
        })),
        (true, false, Some(_), false) => with_float!(to, T => with_integer!(from, S => {
            |[a, mode, ..]| {
                let exact = i128::from(S::read(a));
                let near = exact as T;
                let error = (near as i128).partial_cmp(&exact);
                direct([near.next_down(), near, near.next_up()], error, exact < 0, mode)
            }
        })),
        (true, true, _, true) if to == from => with_float!(to, T => |[a, mode, ..]| {
            finish(integral(widen(T::read(a)), mode) as T, mode)
        }),
        (true, true, _, false) => with_float!(to, T => with_float!(from, S => |[a, mode, ..]| {
            let exact = widen(S::read(a));
            let near = exact as T;
            let error = widen(near).partial_cmp(&exact);
            direct([near.next_down(), near, near.next_up()], error, exact < 0.0, mode)
        })),
        _ => return None,
    };
    Some((function, rounding.unwrap_or(NEAREST) + u64::from(saturate) * SATURATE))
}

fn widen(x: impl Into<f64>) -> f64 {
    x.into()
}

fn integral(x: f64, mode: u64) -> f64 {
    match mode % SATURATE {
        ZERO => x.trunc(),
        DOWN => x.floor(),
        UP => x.ceil(),
        _ => x.round_ties_even(),
    }
}

/// Picks the nearest float or a neighbour. `error` compares the nearest with the exact value.
fn direct<T: Bits + PartialOrd + From<u8>>(
    [below, near, above]: [T; 3],
    error: Option<Ordering>,
    negative: bool,
    mode: u64,
) -> u64 {
    let rounded = match (mode % SATURATE, negative, error) {
        (DOWN, _, Some(Ordering::Greater)) | (ZERO, false, Some(Ordering::Greater)) => below,
        (UP, _, Some(Ordering::Less)) | (ZERO, true, Some(Ordering::Less)) => above,
        _ => near,
    };
    finish(rounded, mode)
}

fn finish<T: Bits + PartialOrd + From<u8>>(x: T, mode: u64) -> u64 {
    let within = x > 0.into() && x < 1.into();
    if mode < SATURATE || within { x } else { u8::from(x >= 1.into()).into() }.bits()
}
