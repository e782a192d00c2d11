//! `State.legal_turns` and `outflank.solve`.

use pyo3::prelude::*;
use pyo3::types::PyTuple;

use crate::arguments::whole;
use crate::errors::OrRaise;
use crate::interrupt::interruptible;
use crate::state::State;
use crate::values::{self, Object};

#[pyclass(module = "outflank._native")]
pub struct Turns(pub Box<outflank::Turns>);

#[pymethods]
impl Turns {
    fn __iter__(slf: PyRef<'_, Self>) -> PyRef<'_, Self> {
        slf
    }

    fn __next__<'py>(&mut self, py: Python<'py>) -> PyResult<Option<Bound<'py, PyTuple>>> {
        py.check_signals()?;
        self.0.next().map(|ids| PyTuple::new(py, ids)).transpose()
    }
}

/// Whether the side to act wins by force by the end of so many of its turns, with the GIL released.
///
/// The turn under way is its first. The answer is exact, or "unknown" after `nodes` positions: by
/// default some seconds' worth. Whether the first turn is unique gets a thirty-second as many more.
#[pyfunction]
#[pyo3(signature = (state, turns, *, nodes=None))]
pub fn solve<'py>(
    state: &Bound<'py, State>,
    turns: &Bound<'py, PyAny>,
    nodes: Option<&Bound<'py, PyAny>>,
) -> PyResult<Object<'py>> {
    let (py, state, turns) =
        (state.py(), state.try_borrow()?.0.without_history(), whole("turns", turns)?);
    let nodes = nodes.map_or(Ok(outflank::State::SOLVE_NODES), |nodes| whole("nodes", nodes))?;
    values::solution(
        py,
        interruptible(py, |stop| state.solve_until(turns, nodes, stop))?.or_raise()?,
    )
}
