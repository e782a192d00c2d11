//! The `start` of a batch.

use outflank::batch::Start;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyString, PyTuple};

use crate::daemon;
use crate::errors::{OrRaise, wrong_type};
use crate::state::State;

pub fn read_start(start: &Bound<'_, PyAny>) -> PyResult<Start> {
    daemon::guard();
    // Every position has a slash between its ranks.
    if let Ok(word) = start.extract::<&str>()
        && !word.contains('/')
    {
        return word.parse().or_raise();
    }
    let items = match start.try_iter() {
        Ok(items) if !start.is_instance_of::<PyString>() => items,
        _ => PyTuple::new(start.py(), [start])?.try_iter()?,
    };
    let position = |item: PyResult<Bound<'_, PyAny>>| -> PyResult<PyBackedStr> {
        let item = item?;
        let text = if item.is_instance_of::<State>() { &item.getattr("position")? } else { &item };
        text.extract().map_err(|_| wrong_type("a start", "a position or a State", &item))
    };
    let mut failure = None;
    let read = Start::positions(
        items.map_while(|item| position(item).map_err(|e| failure = Some(e)).ok()),
    );
    failure.map_or_else(|| read.or_raise(), Err)
}
