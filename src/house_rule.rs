//! Descriptions of house rules, from which they are read, checked and written.

use std::fmt;

use serde::Serialize;

use crate::text;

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
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize)]
#[serde(untagged)]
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

    pub(crate) const fn turn_limit(default: u32) -> Self {
        Self::number("turn_limit", default, 0, 1_000_000)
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
