//! `outflank.Thought`.

use outflank::search;
use pyo3::prelude::*;

use crate::arguments::whole;
use crate::interrupt::interruptible;
use crate::values::{self, Object};

/// A choice in the making, from `Agent.begin`. However it is sliced, the choice is the same.
#[pyclass(module = "outflank")]
pub struct Thought(pub Box<search::Thought>);

#[pymethods]
impl Thought {
    /// Looks at so many more positions, by default all that are left, and tells whether it is done.
    ///
    /// For mcts they are simulations. It releases the GIL, and Ctrl-C only makes the slice shorter.
    #[pyo3(signature = (nodes=None))]
    fn think(&mut self, py: Python<'_>, nodes: Option<&Bound<'_, PyAny>>) -> PyResult<bool> {
        let nodes = nodes.map_or(Ok(u64::MAX), |nodes| whole("nodes", nodes))?;
        interruptible(py, |stop| self.0.think_until(nodes, stop))?;
        Ok(self.0.is_done())
    }

    /// The best action so far. There is one from the start.
    fn best<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        values::choice(py, self.0.best())
    }
}
