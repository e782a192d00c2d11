//! Calls that are done whole, or taken back.

use std::sync::OnceLock;

use outflank::batch::{Batch, Outputs, Policy};
use pyo3::prelude::*;

use super::VectorEnv;
use crate::errors::OrRaise;
use crate::interrupt::unless_signalled;
use crate::outputs::Given;
use crate::policy::{Asker, unless_failed};
use crate::values::Object;

impl VectorEnv {
    /// After a step has been taken back, the arrays that the caller can see show that.
    pub(super) fn restore<'py>(&mut self, py: Python<'py>, given: Given<'py>) {
        if self.steps.lent || given.iter().any(Option::is_some) {
            _ = self.show(py, given);
        }
    }

    /// Does a call whole, or takes it back.
    pub(super) fn atomically<T>(
        &mut self,
        py: Python<'_>,
        call: impl FnOnce(&mut Self) -> PyResult<T>,
    ) -> PyResult<T> {
        self.batch()?;
        if !self.held {
            self.batch_mut()?.mark().or_raise()?;
        }
        unless_signalled(py, call(self)).inspect_err(|_| self._rewind(py))
    }

    /// A call that gives a `Step`.
    pub(super) fn advance<'py>(
        &mut self,
        py: Python<'py>,
        given: Given<'py>,
        work: impl FnOnce(&mut Batch, Option<&mut dyn Policy>, Outputs<'_>) -> outflank::Result<()>
        + Send,
    ) -> PyResult<Object<'py>> {
        let mut written = false;
        let step = self.atomically(py, |Self { batch, steps, slow, policy, seating, .. }| {
            let batch = batch.get_mut().or_raise()?;
            let (rules, format, failure) = (*batch.rules(), steps.wanted.format, OnceLock::new());
            let mut asker = policy.as_ref().map(|policy| Asker {
                policy,
                rules,
                format,
                seating: seating.as_ref(),
                failure: &failure,
            });
            let work = |batch: &mut Batch, outputs: Outputs<'_>| {
                let policy = asker.as_mut().map(|asker| asker as &mut dyn Policy);
                work(batch, policy, outputs).inspect(|()| written = true)
            };
            let step = steps.make(py, batch, given.clone(), *slow, work);
            unless_failed(failure, step)
        });
        if step.is_err() && written {
            self.restore(py, given);
        }
        step
    }
}
