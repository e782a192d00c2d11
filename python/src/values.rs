//! The core's small values as the dataclasses of `outflank._values`.

use outflank::search::{Choice, Line, Solution};
use outflank::{
    Action, Detail, Details, Explanation, Outcome, OutcomeExplanation, Piece, PlacedPiece, Square,
};
use pyo3::IntoPyObjectExt;
use pyo3::call::PyCallArgs;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PyString, PyTuple};
use serde_json::json;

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

fn details<'py>(py: Python<'py>, details: &Details) -> PyResult<Bound<'py, PyDict>> {
    let placed = |&PlacedPiece { square, piece, .. }: &PlacedPiece| {
        make(py, "PlacedPiece", (piece.player as u8, piece.letter, piece.name, square.to_string()))
    };
    let by_name = PyDict::new(py);
    for (name, detail) in details.iter() {
        let value = match detail {
            Detail::Square(square) => square.to_string().into_bound_py_any(py),
            Detail::Piece(piece) => placed(piece),
            Detail::Pieces(all) => {
                PyTuple::new(py, all.iter().map(placed).collect::<PyResult<Vec<_>>>()?)
                    .map(Bound::into_any)
            }
            Detail::Player(player) => (*player as u8).into_bound_py_any(py),
            Detail::Number(number) => number.into_bound_py_any(py),
            Detail::Code(code) => code.into_bound_py_any(py),
            other => from_json(py, &json!(other)),
        };
        by_name.set_item(name, value?)?;
    }
    Ok(by_name)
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
        verdict.code,
        details(py, &verdict.details)?,
        json!(verdict.details).to_string(),
    );
    make(py, "Explanation", fields)
}

pub fn outcome_explanation(py: Python<'_>, why: OutcomeExplanation) -> PyResult<Object<'_>> {
    let (outcome, json) = (outcome(py, why.outcome)?, json!(why.details).to_string());
    make(
        py,
        "OutcomeExplanation",
        (outcome, why.rule, why.message, why.code, details(py, &why.details)?, json),
    )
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
