//! The tags of a typed game: `[Event "Club night"]`.

use serde_json::{Deserializer, Value};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::MAX_RECORD_BYTES;
use crate::base::{json, text};
use crate::games::GameKind;
use crate::record::action_list;

/// A tag that stands for a field of the record.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub(super) enum Field {
    Game,
    Rules,
    Start,
    Result,
    Reason,
}

impl Field {
    fn named(name: &str) -> Option<Self> {
        Some(match text::word(name).as_str() {
            "game" => Self::Game,
            "rules" => Self::Rules,
            "start" | "position" | "fen" => Self::Start,
            "result" => Self::Result,
            "reason" => Self::Reason,
            _ => return None,
        })
    }

    /// The field for which a name may be a slip, if the game would then be judged otherwise.
    fn mistyped(name: &str) -> Option<Self> {
        let name = text::word(name).replace(['_', '-'], "");
        let is_near = |field| name.len() < 16 && strsim::osa_distance(&name, field) <= 1;
        let mut house_rules = GameKind::ALL.iter().flat_map(|game| game.house_rules());
        let is_rule = house_rules.any(|rule| rule.name.replace('_', "") == name);
        if is_rule || is_near("rules") || is_near("houserules") {
            Some(Self::Rules)
        } else {
            is_near("result").then_some(Self::Result)
        }
    }

    pub fn write(self, value: &str) -> String {
        format!("[{self:?} {}]\n", Value::from(value))
    }
}

pub(super) enum Tag {
    Field(Field, String),
    /// One for the record's `tags`.
    Other(String, Value),
}

/// One of a record's `tags`. A name that would be read otherwise is quoted.
pub(super) fn write(name: &str, value: &Value) -> String {
    match is_plain(name) && Field::named(name).is_none() && Field::mistyped(name).is_none() {
        true => format!("[{name} {value}]\n"),
        false => format!("[{} {value}]\n", Value::from(name)),
    }
}

/// Actions in brackets are no tag.
fn is_plain(name: &str) -> bool {
    name.starts_with(char::is_alphabetic)
        && name.chars().all(is_in_name)
        && !(name.contains(|c: char| c.is_ascii_digit()) && action_list::is_action(name))
}

fn is_in_name(c: char) -> bool {
    c.is_alphanumeric() || matches!(c, '_' | '-')
}

/// Reads what follows a `[`, and gives the rest of the line too. A value is JSON, or else text.
pub(super) fn read(line: &str) -> Result<(Tag, &str)> {
    let malformed = || {
        let found = text::quote(&format!("[{line}"));
        let message = format!("{found} is no tag; write one like [Event \"Club night\"]");
        Error::new(ErrorKind::InvalidData, message)
    };
    let inside = line.trim_start_matches(text::is_blank);
    let (name, field, rest) = if inside.starts_with('"') {
        let (name, rest) = split_json(inside).ok_or_else(malformed)?;
        (json::read("the tag's name", name, MAX_RECORD_BYTES)?, None, rest)
    } else {
        let rest = inside.trim_start_matches(is_in_name);
        let name = Some(&inside[..inside.len() - rest.len()]).filter(|name| is_plain(name));
        let name = name.ok_or_else(malformed)?;
        if let (None, Some(field)) = (Field::named(name), Field::mistyped(name)) {
            let message = format!(
                "{name} is no field; did you mean {field:?}? For a tag of your own, write [\"{name}\" …]"
            );
            return Err(Error::new(ErrorKind::InvalidData, message));
        }
        (name.to_owned(), Field::named(name), rest.strip_prefix(':').unwrap_or(rest))
    };
    let as_json = split_json(rest).and_then(|(value, rest)| {
        Some((value, rest.trim_start_matches(text::is_blank).strip_prefix(']')?))
    });
    let (value, rest) = match as_json {
        Some((value, rest)) => (json::read("the tag's value", value, MAX_RECORD_BYTES)?, rest),
        None => {
            let (value, rest) = rest.split_once(']').ok_or_else(malformed)?;
            let is_quote = |c| matches!(c, '"' | '“' | '”' | '„' | '\'');
            (value.trim_matches(text::is_blank).trim_matches(is_quote).into(), rest)
        }
    };
    let tag = match (field, value) {
        (Some(field), Value::String(text)) => Tag::Field(field, text),
        (Some(field), other) => Tag::Field(field, other.to_string()),
        (None, value) => Tag::Other(name, value),
    };
    Ok((tag, rest))
}

/// The JSON value that a text begins with, and the rest.
fn split_json(text: &str) -> Option<(&str, &str)> {
    let mut values = Deserializer::from_str(text).into_iter::<serde::de::IgnoredAny>();
    values.next()?.ok().map(|_| text.split_at(values.byte_offset()))
}
