//! Reading the JSON of stored formats and of options.

#![cfg(not(target_os = "cuda"))]

mod named;

use std::fmt;

use serde::de::{self, DeserializeOwned, Unexpected, Visitor};
use serde::{Deserialize, Deserializer};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::{memory, text};
pub(crate) use named::Named;

/// Parses at most `limit` bytes, which may begin with a byte order mark.
pub(crate) fn read<T: DeserializeOwned>(what: &str, json: &str, limit: usize) -> Result<T> {
    text::check_length(what, json, limit)?;
    memory::ensure(parsed_size(json))?;
    Ok(serde_json::from_str(json.trim_start_matches(text::is_blank))?)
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

/// The most memory that JSON can take once it is parsed. Its text counts twice, for escapes; an
/// item takes a slot in a list that doubles, and a list or a map takes its first block.
fn parsed_size(json: &str) -> usize {
    let cost = |byte| match byte {
        b',' => 128,
        b'[' => 192,
        b'{' => 704,
        _ => 2,
    };
    usize::try_from(json.bytes().map(cost).sum::<u64>()).unwrap_or(usize::MAX)
}
