//! Every way for a command to end but success.

use std::fmt::Display;
use std::io::{self, Write};

use crate::base::error::{Error, ErrorKind};

pub(super) type Result<T = ()> = std::result::Result<T, Exit>;

/// An exit status, and what to say on stderr.
#[derive(Debug)]
pub(super) struct Exit {
    status: u8,
    message: Option<String>,
}

impl Exit {
    /// A failed check or an illegal action.
    pub const FAILED: u8 = 1;
    /// Bad usage, unreadable input or unwritable output.
    pub const BAD_INPUT: u8 = 2;
    /// What a shell reports of a program that Ctrl-C has killed.
    pub const INTERRUPTED: u8 = 130;
    /// What a shell reports of a program whose reader has gone away.
    const CLOSED_PIPE: u8 = 141;

    pub fn new(status: u8, message: impl Display) -> Self {
        Self { status, message: Some(message.to_string()) }
    }

    /// For a command that has said all there is to say.
    pub fn silent(status: u8) -> Self {
        Self { status, message: None }
    }

    pub fn usage(message: impl Display) -> Self {
        Self::new(Self::BAD_INPUT, message)
    }

    /// Success if `passed`, and otherwise [`Exit::FAILED`].
    pub fn unless(passed: bool) -> Result {
        if passed { Ok(()) } else { Err(Self::silent(Self::FAILED)) }
    }

    pub fn status_of(error: &Error) -> u8 {
        Self::status(error.kind() == ErrorKind::IllegalAction)
    }

    pub fn status(is_against_the_rules: bool) -> u8 {
        if is_against_the_rules { Self::FAILED } else { Self::BAD_INPUT }
    }

    pub fn of_stdout(error: io::Error) -> Self {
        match error.kind() {
            io::ErrorKind::BrokenPipe => Self::silent(Self::CLOSED_PIPE),
            _ => Self::usage(format_args!("cannot write the output: {error}")),
        }
    }

    pub fn report(self) -> u8 {
        if let Some(message) = self.message {
            _ = writeln!(io::stderr(), "error: {message}");
        }
        self.status
    }
}

impl From<Error> for Exit {
    fn from(error: Error) -> Self {
        Self::new(Self::status_of(&error), error)
    }
}
