//! The core's errors as Python exceptions.

use outflank::ErrorKind;
use pyo3::exceptions::{PyMemoryError, PyRuntimeError, PyTypeError};
use pyo3::prelude::*;

use crate::daemon;

pub trait OrRaise<T> {
    /// Turns a refusal into the exception of its kind.
    fn or_raise(self) -> PyResult<T>;
}

impl<T> OrRaise<T> for outflank::Result<T> {
    #[inline]
    fn or_raise(self) -> PyResult<T> {
        self.map_err(|error| match error.io_kind() {
            Some(kind) => std::io::Error::new(kind, error.to_string()).into(),
            None => exception(error.kind(), error.to_string(), error.rule(), error.index()),
        })
    }
}

#[cold]
pub fn exception(kind: ErrorKind, text: String, rule: Option<&str>, game: Option<usize>) -> PyErr {
    let class = match kind {
        ErrorKind::OutOfResources => return PyMemoryError::new_err(text),
        ErrorKind::Device => return PyRuntimeError::new_err(text),
        ErrorKind::IllegalAction => "IllegalActionError",
        ErrorKind::InvalidAction => "InvalidActionError",
        ErrorKind::InvalidPosition => "InvalidPositionError",
        ErrorKind::InvalidRules => "InvalidRulesError",
        _ => "OutflankError",
    };
    instance(class, text, rule, game)
}

fn instance(class: &str, text: String, rule: Option<&str>, game: Option<usize>) -> PyErr {
    daemon::guard();
    Python::attach(|py| {
        let errors = py.import("outflank._errors");
        let made = errors.and_then(|errors| errors.call_method1(class, (text, rule, game)));
        made.map_or_else(|failure| failure, PyErr::from_value)
    })
}

/// Refuses a keyword in Python's own words, which some libraries look for.
pub fn unknown_keyword(name: &str, why: impl std::fmt::Display) -> PyErr {
    let name: String = name.chars().take(80).collect();
    instance(
        "UnknownKeywordError",
        format!("unexpected keyword argument '{name}': {why}"),
        None,
        None,
    )
}

/// Refuses an argument of the right type.
pub fn invalid(message: String) -> PyErr {
    exception(ErrorKind::InvalidArgument, message, None, None)
}

/// Refuses an argument of the wrong type: `{what} must be {expected}, not float`.
#[cold]
pub fn wrong_type(what: &str, expected: &str, found: &Bound<'_, PyAny>) -> PyErr {
    let kind = found.get_type();
    // Two classes are named `VectorEnv`.
    let is_torch = kind.module().is_ok_and(|it| it.to_string().starts_with("outflank.torch"));
    match kind.name() {
        Ok(name) if is_torch => {
            PyTypeError::new_err(format!("{what} must be {expected}, not outflank.torch.{name}"))
        }
        Ok(name) => PyTypeError::new_err(format!("{what} must be {expected}, not {name}")),
        Err(failure) => failure,
    }
}
