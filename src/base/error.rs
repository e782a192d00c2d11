//! The one error type.

#![cfg(not(target_os = "cuda"))]

use std::{fmt, io};

/// A result whose error is [`Error`].
pub type Result<T, E = Error> = std::result::Result<T, E>;

/// What sort of input was refused.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum ErrorKind {
    /// The rules forbid the action. [`Error::rule`] names the rule.
    IllegalAction,
    /// Text that is no action in the game's notation, or an id outside the action space.
    InvalidAction,
    /// A position that is malformed or impossible.
    InvalidPosition,
    /// An unknown game, an unknown house rule or a value that it does not take.
    InvalidRules,
    /// Stored data that cannot be read.
    InvalidData,
    /// Any other argument that makes no sense, such as a buffer of the wrong length.
    InvalidArgument,
    /// Input past a stated limit.
    Limit,
    /// Memory or a thread could not be had.
    OutOfResources,
    /// A file or a pipe failed.
    Io,
    /// A GPU or its driver is missing, too old, or has failed.
    Device,
}

/// A refusal. The call that returned it changed nothing.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Error(Box<Details>);

#[derive(Clone, Debug, PartialEq, Eq)]
struct Details {
    kind: ErrorKind,
    message: String,
    rule: Option<&'static str>,
    index: Option<usize>,
    io: Option<io::ErrorKind>,
}

impl Error {
    #[cold]
    pub(crate) fn new(kind: ErrorKind, message: impl Into<String>) -> Self {
        Self(Box::new(Details { kind, message: message.into(), rule: None, index: None, io: None }))
    }

    pub(crate) fn position(message: impl fmt::Display) -> Self {
        Self::new(ErrorKind::InvalidPosition, format!("invalid position: {message}"))
    }

    pub(crate) fn argument(message: impl Into<String>) -> Self {
        Self::new(ErrorKind::InvalidArgument, message)
    }

    pub(crate) fn check_len(what: &str, found: usize, expected: usize) -> Result<()> {
        if found == expected {
            return Ok(());
        }
        Err(Self::argument(format!("{what} must have {expected} values, not {found}")))
    }

    #[inline]
    pub(crate) fn check_limit(what: &str, found: usize, limit: usize) -> Result<()> {
        if found <= limit {
            return Ok(());
        }
        Err(Self::new(ErrorKind::Limit, format!("{what} is {found}; the limit is {limit}")))
    }

    pub(crate) fn citing(mut self, rule: &'static str) -> Self {
        self.0.rule = Some(rule).filter(|rule| !rule.is_empty());
        self
    }

    /// Says where the error arose, in front of the message.
    pub(crate) fn within(mut self, place: impl fmt::Display) -> Self {
        self.0.message = format!("{place}: {}", self.0.message);
        self
    }

    /// Names the row of a batch that is at fault.
    pub(crate) fn at(mut self, row: &str, index: usize) -> Self {
        self.0.index = Some(index);
        self.within(format_args!("{row} {index}"))
    }

    pub(crate) fn in_game(self, index: usize) -> Self {
        self.at("game", index)
    }

    /// What sort of input was refused.
    pub fn kind(&self) -> ErrorKind {
        self.0.kind
    }

    /// The number of the rule that forbids an illegal action, such as `"M4"`.
    pub fn rule(&self) -> Option<&'static str> {
        self.0.rule
    }

    /// The index of the game at fault in a batch, or of the leaf in a tree search.
    pub fn index(&self) -> Option<usize> {
        self.0.index
    }

    /// How a file or a pipe failed, for [`ErrorKind::Io`].
    pub fn io_kind(&self) -> Option<io::ErrorKind> {
        self.0.io
    }
}

impl fmt::Display for Error {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.write_str(&self.0.message)
    }
}

impl std::error::Error for Error {}

impl From<std::collections::TryReserveError> for Error {
    fn from(_: std::collections::TryReserveError) -> Self {
        Self::new(ErrorKind::OutOfResources, "out of memory")
    }
}

impl From<io::Error> for Error {
    fn from(failure: io::Error) -> Self {
        let mut error = Self::new(ErrorKind::Io, failure.to_string());
        error.0.io = Some(failure.kind());
        error
    }
}

impl From<serde_json::Error> for Error {
    fn from(error: serde_json::Error) -> Self {
        // The parser quotes a value of the wrong type in full, and names the place at the end.
        let mut cause = error.to_string();
        let head = cause.char_indices().nth(1000).map(|(at, _)| at);
        let tail = cause.char_indices().nth_back(100).map(|(at, _)| at);
        if let Some((head, tail)) = head.zip(tail).filter(|(head, tail)| head < tail) {
            cause.replace_range(head..tail, "...");
        }
        Self::new(ErrorKind::InvalidData, format!("invalid JSON: {cause}"))
    }
}
