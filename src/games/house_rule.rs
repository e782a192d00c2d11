//! Descriptions of house rules, from which they are read, checked and written.

use core::fmt;

#[cfg(not(target_os = "cuda"))]
use crate::base::text;

pub(crate) const MAX_TURN_LIMIT: u32 = 1_000_000;

/// A setting that changes a game.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct HouseRule {
    /// Its name in the rule book.
    pub name: &'static str,
    /// The value of the standard game.
    pub default: RuleValue,
    /// The values that it takes.
    pub values: RuleValues,
}

/// The value of a house rule.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[cfg_attr(not(target_os = "cuda"), derive(serde::Serialize), serde(untagged))]
pub enum RuleValue {
    /// A whole number.
    Number(u32),
    /// One of a few words.
    Choice(&'static str),
}

/// The values that a house rule takes.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum RuleValues {
    /// Whole numbers from the first to the second, both included.
    Numbers(u32, u32),
    /// These words.
    Choices(&'static [&'static str]),
}

impl fmt::Display for RuleValue {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Number(number) => number.fmt(f),
            Self::Choice(choice) => choice.fmt(f),
        }
    }
}

/// A rule is stored as a *code*: its number, or the index of its choice.
impl HouseRule {
    pub(crate) const fn number(name: &'static str, default: u32, min: u32, max: u32) -> Self {
        Self { name, default: RuleValue::Number(default), values: RuleValues::Numbers(min, max) }
    }

    /// A rule whose default is the first choice.
    pub(crate) const fn choice(name: &'static str, choices: &'static [&'static str]) -> Self {
        Self { name, default: RuleValue::Choice(choices[0]), values: RuleValues::Choices(choices) }
    }

    pub(crate) fn default_code(&self) -> u32 {
        match self.default {
            RuleValue::Number(number) => number,
            RuleValue::Choice(_) => 0,
        }
    }

    pub(crate) fn value(&self, code: u32) -> RuleValue {
        match self.values {
            RuleValues::Numbers(..) => RuleValue::Number(code),
            RuleValues::Choices(choices) => RuleValue::Choice(choices[code as usize]),
        }
    }

    #[cfg(not(target_os = "cuda"))]
    pub(crate) fn read(&self, value: &str) -> Result<u32, String> {
        let name = self.name;
        match self.values {
            RuleValues::Numbers(min, max) => text::number(&text::word(value))
                .filter(|number| (min..=max).contains(number))
                .ok_or_else(|| {
                    let value = text::quote(value);
                    format!("{name} must be a whole number from {min} to {max}, not {value}")
                }),
            RuleValues::Choices(choices) => {
                text::find(&format!("value of {name}"), value, choices).map(|index| index as u32)
            }
        }
    }
}

/// Declares a game's house rules: their table `HOUSE_RULES`, and `HouseRules`, which has each by
/// name. A number is `u32(default, min, max)`, and a choice is an enum with the default first.
///
/// Keys depend on the order, so a new rule goes last.
macro_rules! house_rules {
    ($($name:ident: $type:ident $values:tt,)*) => {
        $(house_rules!(@type $type $values);)*

        pub(super) const HOUSE_RULES: &[$crate::games::house_rule::HouseRule] =
            &[$(house_rules!(@describe $name $values)),*];

        #[derive(Clone, Copy, Debug)]
        pub(super) struct HouseRules {
            $(pub $name: $type,)*
        }

        impl HouseRules {
            #[inline(always)]
            pub fn new(codes: &[u32]) -> Self {
                let mut codes = codes.iter().copied();
                Self { $($name: house_rules!(@read $type $values codes.next().unwrap_or(0)),)* }
            }
        }
    };
    (@type u32 $values:tt) => {};
    (@type $type:ident { $($choice:ident = $word:literal),* }) => {
        #[derive(Clone, Copy, Debug, PartialEq, Eq)]
        pub(super) enum $type { $($choice),* }
    };
    (@describe $name:ident ($($bound:expr),*)) => {
        $crate::games::house_rule::HouseRule::number(stringify!($name), $($bound),*)
    };
    (@describe $name:ident { $($choice:ident = $word:literal),* }) => {
        $crate::games::house_rule::HouseRule::choice(stringify!($name), &[$($word),*])
    };
    (@read u32 $values:tt $code:expr) => { $code };
    (@read $type:ident { $first:ident = $default:literal $(, $choice:ident = $word:literal)* } $code:expr) => {
        match $code {
            $(code if code == $type::$choice as u32 => $type::$choice,)*
            _ => $type::$first,
        }
    };
}

pub(crate) use house_rules;
