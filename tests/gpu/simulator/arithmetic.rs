//! The instructions that compute a value from registers.

use crate::program::Inputs;

/// The number of inputs, and the function of them.
pub type Formula<Output = u64> = (usize, fn(Inputs) -> Output);

/// A value that a register can hold.
pub trait Bits {
    fn read(bits: u64) -> Self;
    fn bits(self) -> u64;
}

macro_rules! bits {
    ($($kind:ty),+: $read:expr, $bits:expr) => {$(
        impl Bits for $kind {
            fn read(bits: u64) -> Self { $read(bits) }
            fn bits(self) -> u64 { $bits(self) }
        }
    )+};
}

bits!(u8, u16, u32, i8, i16, i32, i64, i128: |bits| bits as Self, |value| value as u64);
bits!(u64: u64::from, u64::from);
bits!(bool: |bits| bits & 1 == 1, u64::from);
bits!(f64: f64::from_bits, f64::to_bits);
// A GPU's `f32` arithmetic gives only this NaN.
bits!(f32: |bits| f32::from_bits(bits as u32),
    |x: f32| if x.is_nan() { 0x7fff_ffff } else { x.to_bits().into() });

/// Makes a [`Formula`] of a closure whose parameters have types.
macro_rules! formula {
    (|$($name:ident: $kind:ty),+| $body:expr) => {
        ([$(stringify!($name)),+].len(), |[$($name),+, ..]| {
            $(let $name = <$kind as $crate::arithmetic::Bits>::read($name);)+
            $crate::arithmetic::Bits::bits($body)
        })
    };
}

/// Evaluates an expression in which `$alias` is the integer type that PTX calls `$name`.
macro_rules! with_integer {
    ($name:expr, $alias:ident => $body:expr) => {
        match $name {
            "u8" | "b8" => {
                type $alias = u8;
                $body
            }
            "u16" | "b16" => {
                type $alias = u16;
                $body
            }
            "u32" | "b32" => {
                type $alias = u32;
                $body
            }
            "u64" | "b64" => {
                type $alias = u64;
                $body
            }
            "s8" => {
                type $alias = i8;
                $body
            }
            "s16" => {
                type $alias = i16;
                $body
            }
            "s32" => {
                type $alias = i32;
                $body
            }
            "s64" => {
                type $alias = i64;
                $body
            }
            _ => return None,
        }
    };
}

/// The same for floats.
macro_rules! with_float {
    ($name:expr, $alias:ident => $body:expr) => {
        match $name {
            "f32" => {
                type $alias = f32;
                $body
            }
            "f64" => {
                type $alias = f64;
                $body
            }
            _ => return None,
        }
    };
}

pub(crate) use {formula, with_float, with_integer};

/// The instruction `stem.kind`, such as `mul.hi` and `u64`.
pub fn find(stem: &str, kind: &str) -> Option<Formula> {
    Some(match (stem, kind) {
        ("mov", "pred" | "f32" | "f64") => formula!(|a: u64| a),
        ("selp", "f32" | "f64") => formula!(|a: u64, b: u64, p: bool| if p { a } else { b }),
        ("and" | "or" | "xor" | "not", "pred") => integer(stem, "b64")?,
        ("prmt", "b32") => formula!(|a: u32, b: u32, c: u32| permute(join(a, b), c)),
        ("shf.l.wrap", "b32") => formula!(|a: u32, b: u32, n: u32| join(a, b) << (n % 32) >> 32),
        ("shf.l.clamp", "b32") => formula!(|a: u32, b: u32, n: u32| join(a, b) << n.min(32) >> 32),
        ("shf.r.wrap", "b32") => formula!(|a: u32, b: u32, n: u32| join(a, b) >> (n % 32)),
        ("shf.r.clamp", "b32") => formula!(|a: u32, b: u32, n: u32| join(a, b) >> n.min(32)),
        (_, "f32" | "f64") => float(stem, kind)?,
        _ => integer(stem, kind)?,
    })
}

fn integer(stem: &str, kind: &str) -> Option<Formula> {
    Some(with_integer!(kind, T => match stem {
        "mov" => formula!(|a: T| a),
        "selp" => formula!(|a: T, b: T, p: bool| if p { a } else { b }),
        "cas" => formula!(|old: T, wanted: T, new: T| if old == wanted { new } else { old }),
        "add" => formula!(|a: T, b: T| a.wrapping_add(b)),
        "sub" => formula!(|a: T, b: T| a.wrapping_sub(b)),
        "mul.lo" => formula!(|a: T, b: T| a.wrapping_mul(b)),
        "mul.hi" => formula!(|a: T, b: T| product(a, b) >> T::BITS),
        "mul.wide" => formula!(|a: T, b: T| product(a, b)),
        "mad.lo" => formula!(|a: T, b: T, c: T| a.wrapping_mul(b).wrapping_add(c)),
        "mad.hi" => formula!(|a: T, b: T, c: T| (product(a, b) >> T::BITS) + i128::from(c)),
        "mad.wide" => formula!(|a: T, b: T, c: u64| product(a, b).wrapping_add(c.into())),
        // PTX leaves the result of a division by zero open.
        "div" => formula!(|a: T, b: T| if b == 0 { !0 } else { a.wrapping_div(b) }),
        "rem" => formula!(|a: T, b: T| if b == 0 { !0 } else { a.wrapping_rem(b) }),
        "neg" => formula!(|a: T| a.wrapping_neg()),
        "abs" => formula!(|a: T| i128::from(a).abs()),
        "min" => formula!(|a: T, b: T| a.min(b)),
        "max" => formula!(|a: T, b: T| a.max(b)),
        "and" => formula!(|a: T, b: T| a & b),
        "or" => formula!(|a: T, b: T| a | b),
        "xor" => formula!(|a: T, b: T| a ^ b),
        "not" => formula!(|a: T| !a),
        "shl" => formula!(|a: T, n: u32| a.unbounded_shl(n)),
        "shr" => formula!(|a: T, n: u32| a.unbounded_shr(n)),
        "popc" => formula!(|a: T| a.count_ones()),
        "clz" => formula!(|a: T| a.leading_zeros()),
        "brev" => formula!(|a: T| a.reverse_bits()),
        "bfe" => formula!(|a: T, at: u8, len: u8| {
            let spare = T::BITS.saturating_sub(len.into());
            a.unbounded_shr(at.into()).unbounded_shl(spare).unbounded_shr(spare)
        }),
        "bfi" => formula!(|a: T, b: T, at: u8, len: u8| {
            let field = (!(!T::read(0)).unbounded_shl(len.into())).unbounded_shl(at.into());
            b & !field | a.unbounded_shl(at.into()) & field
        }),
        "setp.eq" => formula!(|a: T, b: T| a == b),
        "setp.ne" => formula!(|a: T, b: T| a != b),
        "setp.lt" | "setp.lo" => formula!(|a: T, b: T| a < b),
        "setp.le" | "setp.ls" => formula!(|a: T, b: T| a <= b),
        "setp.gt" | "setp.hi" => formula!(|a: T, b: T| a > b),
        "setp.ge" | "setp.hs" => formula!(|a: T, b: T| a >= b),
        _ => return None,
    }))
}

/// Only operations that IEEE 754 defines to the last bit belong here.
fn float(stem: &str, kind: &str) -> Option<Formula> {
    Some(with_float!(kind, T => match stem {
        "add.rn" => formula!(|a: T, b: T| a + b),
        "sub.rn" => formula!(|a: T, b: T| a - b),
        "mul.rn" => formula!(|a: T, b: T| a * b),
        "div.rn" => formula!(|a: T, b: T| a / b),
        "rcp.rn" => formula!(|a: T| 1.0 / a),
        "sqrt.rn" => formula!(|a: T| a.sqrt()),
        "neg" => formula!(|a: T| -a),
        "abs" => formula!(|a: T| a.abs()),
        "copysign" => formula!(|sign: T, a: T| a.copysign(sign).to_bits()),
        // A NaN gives way to a number, and -0 is less than 0.
        "min" => formula!(|a: T, b: T| {
            if a.is_nan() || b < a || (a == b && b.is_sign_negative()) { b } else { a }
        }),
        "max" => formula!(|a: T, b: T| {
            if a.is_nan() || b > a || (a == b && b.is_sign_positive()) { b } else { a }
        }),
        "setp.eq" => formula!(|a: T, b: T| a == b),
        "setp.ne" => formula!(|a: T, b: T| a != b && !unordered(a, b)),
        "setp.lt" => formula!(|a: T, b: T| a < b),
        "setp.le" => formula!(|a: T, b: T| a <= b),
        "setp.gt" => formula!(|a: T, b: T| a > b),
        "setp.ge" => formula!(|a: T, b: T| a >= b),
        "setp.equ" => formula!(|a: T, b: T| a == b || unordered(a, b)),
        "setp.neu" => formula!(|a: T, b: T| a != b),
        "setp.ltu" => formula!(|a: T, b: T| a < b || unordered(a, b)),
        "setp.leu" => formula!(|a: T, b: T| a <= b || unordered(a, b)),
        "setp.gtu" => formula!(|a: T, b: T| a > b || unordered(a, b)),
        "setp.geu" => formula!(|a: T, b: T| a >= b || unordered(a, b)),
        "setp.num" => formula!(|a: T, b: T| !unordered(a, b)),
        "setp.nan" => formula!(|a: T, b: T| unordered(a, b)),
        _ => return None,
    }))
}

/// Whether a float instruction is fused, may be fused, or is approximate.
pub fn is_inexact(name: &str) -> bool {
    let words: Vec<_> = name.split('.').collect();
    let loose = ["fma", "mad", "approx", "ftz", "full", "atom", "red"];
    words.iter().any(|word| matches!(*word, "f32" | "f64"))
        && (words.iter().any(|word| loose.contains(word))
            || matches!(words[..], ["add" | "sub" | "mul", _]))
}

/// The functions take the carry before the operands, and give the result and the new carry.
pub fn with_carry(stem: &str, kind: &str) -> Option<Formula<[u64; 2]>> {
    fn sum<const BITS: u32>(terms: [u64; 3], sign: i128) -> [u64; 2] {
        let [a, b, carry] = terms.map(|term| i128::from(term << (64 - BITS) >> (64 - BITS)));
        let total = a + sign * (b + carry);
        [total as u64, u64::from(total >> BITS != 0)]
    }
    Some(with_integer!(kind, T => match stem {
        "add" | "addc" => (2, |[carry, a, b, _]| sum::<{ T::BITS }>([a, b, carry], 1)),
        "sub" | "subc" => (2, |[carry, a, b, _]| sum::<{ T::BITS }>([a, b, carry], -1)),
        "mad.lo" | "madc.lo" => (3, |[carry, a, b, c]| {
            sum::<{ T::BITS }>([a.wrapping_mul(b), c, carry], 1)
        }),
        "mad.hi" | "madc.hi" => (3, |[carry, a, b, c]| {
            let high = product(T::read(a), T::read(b)) >> T::BITS;
            sum::<{ T::BITS }>([high as u64, c, carry], 1)
        }),
        _ => return None,
    }))
}

fn product<T: Into<i128>>(a: T, b: T) -> i128 {
    a.into().wrapping_mul(b.into())
}

fn unordered<T: PartialOrd>(a: T, b: T) -> bool {
    a.partial_cmp(&b).is_none()
}

pub fn join(low: u32, high: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}

/// Each digit of `selector` picks a byte. With its top bit set, it picks the byte's sign.
fn permute(bytes: u64, selector: u32) -> u32 {
    u32::from_le_bytes([0, 4, 8, 12].map(|at| {
        let byte = (bytes >> (8 * (selector >> at & 7))) as u8;
        if selector >> at & 8 == 0 { byte } else { (byte as i8 >> 7) as u8 }
    }))
}
