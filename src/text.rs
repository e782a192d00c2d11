//! Reading what people type, and writing sentences back.

use std::fmt::Display;
use std::str::FromStr;

use crate::error::{Error, ErrorKind, Result};

/// The longest position or action that is read, in bytes.
pub(crate) const MAX_NOTATION_BYTES: usize = 4096;

pub(crate) fn check_length(what: &str, text: &str, limit: usize) -> Result<()> {
    if text.len() <= limit {
        return Ok(());
    }
    let message = format!("{what} is {} bytes long; the limit is {limit}", text.len());
    Err(Error::new(ErrorKind::Limit, message))
}

/// White space, or one of the invisible marks that come along with pasted text.
pub(crate) fn is_blank(c: char) -> bool {
    c.is_whitespace() || matches!(c, '\u{feff}' | '\u{200b}')
}

/// Undoes an editor's typography, and letter case.
pub(crate) fn plain(c: char) -> char {
    match c {
        '\u{2010}'..='\u{2015}' | '\u{2212}' => '-',
        '×' => 'x',
        _ => c.to_ascii_lowercase(),
    }
}

/// A word in which case and surrounding space mean nothing.
pub(crate) fn word(text: &str) -> String {
    text.trim_matches(is_blank).chars().map(plain).collect()
}

/// A number written in decimal digits alone.
pub(crate) fn number<T: FromStr>(text: &str) -> Option<T> {
    text.bytes().all(|byte| byte.is_ascii_digit()).then(|| text.parse().ok()).flatten()
}

/// The user's text as it may stand in a message: quoted, escaped and short.
pub(crate) fn quote(text: &str) -> String {
    match text.char_indices().nth(40) {
        Some((end, _)) => format!("{:?}...", &text[..end]),
        None => format!("{text:?}"),
    }
}

/// `a`, `a and b` or `a, b and c`, with the given conjunction.
pub(crate) fn list<T: Display>(items: impl IntoIterator<Item = T>, conjunction: &str) -> String {
    let mut items: Vec<String> = items.into_iter().map(|item| item.to_string()).collect();
    let last = items.pop().unwrap_or_default();
    if items.is_empty() { last } else { format!("{} {conjunction} {last}", items.join(", ")) }
}

/// The message for a name that is not among `known`: the nearest one, then all of them.
pub(crate) fn unknown(what: &str, given: &str, known: &[&str]) -> String {
    let typed: String = word(given).chars().take(64).collect();
    let likeness = |name: &&&str| (strsim::jaro_winkler(&typed, name) * 1e6) as u32;
    let nearest = known.iter().rev().max_by_key(likeness).copied().unwrap_or_default();
    let (given, all) = (quote(given), known.join(", "));
    format!("unknown {what} {given}; did you mean {nearest:?}? (known: {all})")
}

/// The index in `known` of the name that `given` spells, or the message of [`unknown`].
pub(crate) fn find(what: &str, given: &str, known: &[&str]) -> Result<usize, String> {
    let typed = word(given).replace('-', "_");
    known.iter().position(|&name| name == typed).ok_or_else(|| unknown(what, given, known))
}

/// Parses JSON that may begin with a byte order mark.
pub(crate) fn from_json<T: serde::de::DeserializeOwned>(json: &str) -> Result<T> {
    Ok(serde_json::from_str(json.trim_start_matches(is_blank))?)
}

/// Refuses stored data of a format that this version does not know.
pub(crate) fn check_version(what: &str, found: u32, current: u32) -> Result<()> {
    if (1..=current).contains(&found) {
        return Ok(());
    }
    let message = format!("{what} has format version {found}; this release reads up to {current}");
    Err(Error::new(ErrorKind::InvalidData, message))
}
