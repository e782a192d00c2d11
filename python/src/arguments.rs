//! Single values as callers give them.

use std::hash::{BuildHasher, RandomState};

use outflank::{ActionRef, ErrorKind, Player, Square};
use pyo3::exceptions::PyOverflowError;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyBool, PyString, PyTuple};

use crate::arrays::refuse_masked;
use crate::errors::{OrRaise, exception, invalid, wrong_type};

/// An id, text, or a pair of squares.
#[inline]
pub fn action<'a>(action: &'a Bound<'_, PyAny>) -> PyResult<ActionRef<'a>> {
    if let Ok(text) = action.cast_exact::<PyString>() {
        return text.to_str().map(ActionRef::Text);
    }
    refuse_masked(action)?;
    match action.extract() {
        Ok(id) if !action.is_instance_of::<PyBool>() => Ok(ActionRef::Id(id)),
        Err(error) if error.is_instance_of::<PyOverflowError>(action.py()) => {
            let message = format!("{} is not an action id", digits(action));
            Err(exception(ErrorKind::InvalidAction, message, None, None))
        }
        _ => unusual_action(action),
    }
}

#[cold]
fn unusual_action<'a>(action: &'a Bound<'_, PyAny>) -> PyResult<ActionRef<'a>> {
    if let Ok(text) = action.cast::<PyString>() {
        return text.to_str().map(ActionRef::Text);
    }
    let pair = action.cast::<PyTuple>().ok().and_then(|pair| pair.extract().ok());
    let expected = || wrong_type("an action", "an id, text or a pair of squares", action);
    let (from, to): (PyBackedStr, PyBackedStr) = pair.ok_or_else(expected)?;
    Ok(ActionRef::Squares(square(&from)?, square(&to)?))
}

pub fn square(name: &str) -> PyResult<Square> {
    name.parse().or_raise()
}

/// 0, 1 or a colour's name.
pub fn player(player: &Bound<'_, PyAny>) -> PyResult<Player> {
    if let Ok(name) = player.cast::<PyString>() {
        return name.to_str()?.parse().or_raise();
    }
    refuse_masked(player)?;
    let index = player.extract::<usize>().ok().and_then(|index| Player::BOTH.get(index));
    index
        .copied()
        .ok_or_else(|| invalid(format!("a player is 0, 1, 'white' or 'black', not {player:?}")))
}

/// An integer for a message. Python's may have any length.
fn digits(number: &Bound<'_, PyAny>) -> String {
    number.extract().map_or("a number of over 38 digits".into(), |number: i128| number.to_string())
}

/// A whole number that is not negative.
pub fn whole<T: TryFrom<u64>>(what: &str, number: &Bound<'_, PyAny>) -> PyResult<T> {
    let out_of_range = || invalid(format!("{what} is negative or too large: {}", digits(number)));
    refuse_masked(number)?;
    match number.extract::<u64>() {
        Ok(number) => number.try_into().map_err(|_| out_of_range()),
        Err(error) if error.is_instance_of::<PyOverflowError>(number.py()) => Err(out_of_range()),
        Err(_) => Err(wrong_type(what, "an integer", number)),
    }
}

/// The caller's seed, or one from the operating system.
pub fn seed(seed: Option<&Bound<'_, PyAny>>) -> PyResult<u64> {
    // A forked child inherits the keys of `RandomState`, so its process id goes in too.
    let fresh = || RandomState::new().hash_one((std::process::id(), std::time::Instant::now()));
    seed.map_or_else(|| Ok(fresh()), |seed| whole("the seed", seed))
}
