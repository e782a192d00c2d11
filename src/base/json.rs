//! Reading and writing the JSON of stored formats and of options.

#![cfg(not(target_os = "cuda"))]

mod named;

use std::{fmt, io};

use serde::de::{self, DeserializeOwned, Unexpected, Visitor};
use serde::{Deserialize, Deserializer, Serialize, Serializer};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::{memory, text};
pub(crate) use named::Named;

/// Parses at most `limit` bytes, which may begin with a byte order mark.
pub(crate) fn read<T: DeserializeOwned>(what: &str, json: &str, limit: usize) -> Result<T> {
    text::check_length(what, json, limit)?;
    memory::ensure(parsed_size(json))?;
    let json = json.trim_start_matches(text::is_blank);
    serde_json::from_str(json).map_err(|error| match foreign_syntax(json, &error) {
        Some(cause) => {
            let place = format!("at line {} column {}", error.line(), error.column());
            Error::new(ErrorKind::InvalidData, format!("invalid JSON: {cause} {place}"))
        }
        None if error.is_syntax() && !json.starts_with(['{', '[']) => {
            let error = Error::from(error);
            let found = text::quote(json);
            Error::new(error.kind(), format!("{error}; {what} must be JSON text, and not {found}"))
        }
        None => error.into(),
    })
}

/// Names what JavaScript allows and JSON does not, if the parser has stopped at that.
pub(crate) fn foreign_syntax(json: &str, error: &serde_json::Error) -> Option<&'static str> {
    let above = json.split_inclusive('\n').take(error.line().checked_sub(1)?).map(str::len);
    let (before, rest) =
        json.split_at_checked((above.sum::<usize>() + error.column()).checked_sub(1)?)?;
    match rest.as_bytes() {
        _ if !error.is_syntax() || error.to_string().contains("escape") => None,
        [b'/', b'/' | b'*', ..] | [b'#', ..] => Some("a comment, which JSON does not allow,"),
        [b']' | b'}', ..] if before.trim_end().ends_with(',') => {
            Some("a trailing comma, which JSON does not allow, before the bracket")
        }
        [b'\'', ..] => Some("a single quote, where JSON has double ones,"),
        _ => None,
    }
}

/// [`read`] for a struct of a format that names its version.
pub(crate) fn read_stored<T: DeserializeOwned + Versioned>(json: &str, limit: usize) -> Result<T> {
    #[derive(Deserialize)]
    struct Header {
        #[serde(deserialize_with = "version")]
        version: u32,
    }
    let Named::<T>(stored) = read(T::WHAT, json, limit).or_else(|error| {
        // The fields of a later version are not at fault.
        read(T::WHAT, json, limit).map_or(Ok(()), |Header { version }| T::check(version))?;
        Err(error)
    })?;
    T::check(stored.version()).map(|()| stored)
}

/// A stored format, which names its version.
pub(crate) trait Versioned {
    const WHAT: &str;
    /// The version that is written. Every earlier one is read.
    const VERSION: u32;

    fn version(&self) -> u32;

    fn check(found: u32) -> Result<()> {
        check_version(Self::WHAT, found, Self::VERSION)
    }
}

/// Refuses stored data of a format that this version does not know.
pub(crate) fn check_version(what: &str, found: u32, current: u32) -> Result<()> {
    if (1..=current).contains(&found) {
        return Ok(());
    }
    let message = format!("{what} has format version {found}; this release reads up to {current}");
    Err(Error::new(ErrorKind::InvalidData, message))
}

/// Reads a stored format through serde, and makes a value of it.
pub(crate) fn restore<'de, D: Deserializer<'de>, S: Deserialize<'de> + Versioned, T>(
    deserializer: D,
    make: impl FnOnce(S) -> Result<T>,
) -> Result<T, D::Error> {
    let stored = S::deserialize(deserializer)?;
    S::check(stored.version()).and_then(|()| make(stored)).map_err(de::Error::custom)
}

/// For `default`: the version of data that names none.
pub(crate) fn first_version() -> u32 {
    1
}

/// For `deserialize_with`: a format's version, which some writers of JSON give as `1.0`.
pub(crate) fn version<'de, D: Deserializer<'de>>(deserializer: D) -> Result<u32, D::Error> {
    struct Version;
    impl Visitor<'_> for Version {
        type Value = u32;

        fn expecting(&self, formatter: &mut fmt::Formatter<'_>) -> fmt::Result {
            formatter.write_str("a whole number for the version")
        }

        fn visit_u64<E: de::Error>(self, number: u64) -> Result<u32, E> {
            number.try_into().map_err(|_| E::invalid_value(Unexpected::Unsigned(number), &self))
        }

        fn visit_f64<E: de::Error>(self, number: f64) -> Result<u32, E> {
            let whole = Some(number as u32).filter(|&whole| f64::from(whole) == number);
            whole.ok_or_else(|| E::invalid_value(Unexpected::Float(number), &self))
        }
    }
    deserializer.deserialize_u32(Version)
}

/// For `deserialize_with`: tells a field that is `null` from one that is missing.
pub(crate) fn given<'de, T: Deserialize<'de>, D: Deserializer<'de>>(
    deserializer: D,
) -> Result<Option<T>, D::Error> {
    T::deserialize(deserializer).map(Some)
}

/// The most memory that JSON can take once it is parsed: serde has no fallible allocation. Its text
/// counts twice, for escapes; an item takes a slot in a list that doubles, and a list or a map that
/// is not empty takes its first block.
fn parsed_size(json: &str) -> usize {
    let (mut bytes, mut size, mut opened) = (json.bytes(), 2 * json.len() as u64, 0);
    while let Some(byte) = bytes.find(|byte| !byte.is_ascii_whitespace()) {
        size += if matches!(byte, b']' | b'}') { 0 } else { opened };
        opened = 0;
        match byte {
            b',' => size += 128,
            b'[' => opened = 192,
            b'{' => opened = 704,
            b'"' => {
                while bytes.find(|byte| matches!(byte, b'"' | b'\\')) == Some(b'\\') {
                    bytes.next();
                }
            }
            _ => {}
        }
    }
    usize::try_from(size).unwrap_or(usize::MAX)
}

/// JSON that may be too large for memory.
pub(crate) fn write(value: &impl Serialize) -> Result<String> {
    struct Fallible(Vec<u8>);
    impl io::Write for Fallible {
        fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
            self.0.try_reserve(bytes.len())?;
            self.0.write(bytes)
        }

        fn flush(&mut self) -> io::Result<()> {
            Ok(())
        }
    }
    let mut json = Fallible(Vec::new());
    serde_json::to_writer(&mut json, value).map_err(|error| match error.is_io() {
        true => {
            Error::new(ErrorKind::OutOfResources, "out of memory: there is no room for the JSON")
        }
        false => error.into(),
    })?;
    memory::ensure_margin(json.0.len())?;
    Ok(String::from_utf8(json.0).expect("JSON is UTF-8"))
}

/// The entries of an object in their order, repeated keys too.
pub(crate) struct Entries<V>(pub Vec<(String, V)>);

impl<'de, V: Deserialize<'de>> Deserialize<'de> for Entries<V> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_map(Self(Vec::new()))
    }
}

impl<'de, V: Deserialize<'de>> Visitor<'de> for Entries<V> {
    type Value = Self;

    fn expecting(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str("an object")
    }

    fn visit_map<A: de::MapAccess<'de>>(self, mut map: A) -> Result<Self, A::Error> {
        std::iter::from_fn(|| map.next_entry().transpose()).collect::<Result<_, _>>().map(Self)
    }
}

/// A list of a known length, whose items are made as they are written.
pub(crate) struct Each<I>(pub usize, pub I);

impl<I: Iterator<Item: Serialize> + Clone> Serialize for Each<I> {
    fn serialize<S: Serializer>(&self, serializer: S) -> Result<S::Ok, S::Error> {
        use serde::ser::SerializeSeq;
        let mut list = serializer.serialize_seq(Some(self.0))?;
        self.1.clone().try_for_each(|item| list.serialize_element(&item))?;
        list.end()
    }
}

#[cfg(test)]
mod tests {
    use super::parsed_size;

    #[test]
    fn only_structure_costs_more_than_its_text() {
        let beyond_text = |json: &str| parsed_size(json) - 2 * json.len();
        assert_eq!(beyond_text(r#""{[,\"{[,\\""#), 0);
        assert_eq!(beyond_text(r#"{"a\\":[ ],"b":[{}]}"#), 704 + 128 + 192);
    }
}
