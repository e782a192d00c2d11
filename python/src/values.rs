//! The core's small values as the dataclasses of `outflank._values`.

use outflank::search::{Choice, Line, Solution};
use outflank::{Action, Explanation, Outcome, OutcomeExplanation, Piece, Square};
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyString, PyTuple};

use crate::daemon;

pub type Object<'py> = Bound<'py, PyAny>;

fn make<'py>(py: Python<'py>, class: &str, fields: impl PyCallArgs<'py>) -> PyResult<Object<'py>> {
    static MODULE: PyOnceLock<Py<PyModule>> = PyOnceLock::new();
    daemon::guard();
    let module = MODULE.get_or_try_init(py, || py.import("outflank._values").map(Bound::unbind))?;
    module.bind(py).getattr(class)?.call1(fields)
}

/// Text that may be too large for memory, which is then a `MemoryError`.
pub fn long_text<'py>(py: Python<'py>, text: &str) -> PyResult<Bound<'py, PyString>> {
    PyString::from_bytes(py, text.as_bytes())
}

/// Squares or actions as text.
pub fn texts(items: Vec<impl ToString>) -> Vec<String> {
    items.iter().map(ToString::to_string).collect()
}

pub fn action(py: Python<'_>, action: Action) -> PyResult<Object<'_>> {
    let [from, to] = [action.from, action.to].map(|square| square.map(String::from));
    make(py, "Action", (action.to_string(), action.kind.name(), from, to))
}

pub fn piece(py: Python<'_>, piece: Piece) -> PyResult<Object<'_>> {
    make(py, "Piece", (piece.player as u8, piece.letter, piece.name))
}

pub fn pieces(py: Python<'_>, pieces: Vec<(Square, Piece)>) -> PyResult<Bound<'_, PyDict>> {
    let by_square = PyDict::new(py);
    for (square, standing) in pieces {
        by_square.set_item(square.to_string(), piece(py, standing)?)?;
    }
    Ok(by_square)
}

pub fn outcome(py: Python<'_>, outcome: Outcome) -> PyResult<Object<'_>> {
    let (winner, [white, black]) = (outcome.winner.map(|winner| winner as u8), outcome.rewards());
    make(py, "Outcome", (winner, outcome.reason.name(), outcome.truncated(), (white, black)))
}

pub fn explanation(py: Python<'_>, verdict: Explanation) -> PyResult<Object<'_>> {
    let fields = (
        verdict.action.map(|taken| action(py, taken)).transpose()?,
        verdict.legal,
        verdict.rule,
        verdict.message,
        pieces(py, verdict.removed)?,
        verdict.owes_sacrifice,
        verdict.ends_turn,
        verdict.outcome.map(|result| outcome(py, result)).transpose()?,
    );
    make(py, "Explanation", fields)
}

pub fn outcome_explanation(py: Python<'_>, why: OutcomeExplanation) -> PyResult<Object<'_>> {
    make(py, "OutcomeExplanation", (outcome(py, why.outcome)?, why.rule, why.message))
}

/// JSON as dicts, lists, text and numbers.
pub fn from_json<'py>(py: Python<'py>, json: &serde_json::Value) -> PyResult<Object<'py>> {
    daemon::guard();
    py.import("json")?.call_method1("loads", (json.to_string(),))
}

pub fn choice(py: Python<'_>, choice: Choice) -> PyResult<Object<'_>> {
    make(py, "Choice", (choice.action, choice.value, choice.nodes, choice.depth, choice.stopped))
}

pub fn line(py: Python<'_>, line: Line) -> PyResult<Object<'_>> {
    let (actions, continuation) =
        (PyTuple::new(py, line.actions)?, PyTuple::new(py, line.continuation)?);
    make(py, "Line", (actions, continuation, line.value, line.wins_in))
}

pub fn solution(py: Python<'_>, found: Solution) -> PyResult<Object<'_>> {
    let turns = found.line.iter().map(|ids| PyTuple::new(py, ids)).collect::<PyResult<Vec<_>>>()?;
    make(py, "Solution", (found.result.name(), PyTuple::new(py, turns)?, found.unique, found.nodes))
}
