//! `step_async` and `step_wait`.

use outflank::batch::{Call, Outputs};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;

use super::VectorEnv;
use crate::errors::OrRaise;
use crate::interrupt::{PATIENCE, interruptible, unless_signalled};
use crate::outputs::{Given, Written};
use crate::values::Object;

pub enum Started {
    /// The batch is away, and writes these arrays.
    Running(Written),
    /// The step is yet to be done: there is no other thread, or a policy may depend on this one, as
    /// PyTorch's `no_grad` does.
    Deferred { actions: Vec<i32>, active: Option<Vec<u8>> },
}

impl VectorEnv {
    pub(super) fn start(
        &mut self,
        py: Python<'_>,
        actions: Vec<i32>,
        active: Option<Vec<u8>>,
    ) -> PyResult<()> {
        if self.policy.is_none() {
            self.batch.start_thread();
        }
        if self.policy.is_some() || !self.batch.has_thread() {
            self.started = Some(Started::Deferred { actions, active });
            return Ok(());
        }
        let arrays = self.steps.write(py, Given::default(), |outputs| {
            // SAFETY: `started` holds the arrays until the step has been waited for, and no other
            // call can be given them to write.
            #[allow(unsafe_code)]
            let outputs = unsafe { std::mem::transmute::<Outputs<'_>, Outputs<'static>>(outputs) };
            self.batch.step_async(&actions, active.as_deref(), outputs).or_raise()
        })?;
        self.started = Some(Started::Running(arrays));
        Ok(())
    }

    pub(super) fn finish<'py>(&mut self, py: Python<'py>) -> PyResult<Object<'py>> {
        match self.started.take() {
            None => {
                Err(PyRuntimeError::new_err("no step has been started: call step_async() first"))
            }
            Some(Started::Deferred { actions, active }) => {
                let call = Call::Step(&actions, active.as_deref());
                self.advance(py, Given::default(), |batch, policy, to| batch.call(call, policy, to))
            }
            Some(Started::Running(arrays)) => {
                let step =
                    self.wait(py).and_then(|()| self.steps.finish(py, self.batch()?, &arrays));
                unless_signalled(py, step).inspect_err(|_| {
                    self._rewind(py);
                    self.restore(py, Given::default());
                })
            }
        }
    }

    /// Ctrl-C hurries the opponent.
    fn wait(&mut self, py: Python<'_>) -> PyResult<()> {
        let batch = &mut self.batch;
        let stepped = interruptible(py, |interrupted| {
            while !batch.is_ready(PATIENCE) {
                if interrupted() {
                    batch.stopper.stop();
                }
            }
            batch.step_wait()
        });
        batch.stopper.clear();
        stepped?.or_raise()
    }
}
