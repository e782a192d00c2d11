//! For the C ABI and the Python package: a step that runs while the caller does something else.
//!
//! A Rust program needs none of this. It lends its batch to a scoped thread.

use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
use std::sync::{Mutex, PoisonError};
use std::time::Duration;

use super::{Batch, Call, Outputs};
use crate::base::background::Background;
use crate::base::error::{Error, Result};
use crate::base::memory;
use crate::engine::Stopper;
use crate::games::Rules;

/// The lock only makes a panic's payload `Sync`.
type Stepped = Mutex<std::thread::Result<Result<()>>>;

/// A batch that may be away for a step. Dropping it waits for that.
pub struct AsyncBatch {
    home: Option<Batch>,
    /// Of a step that is over, until [`AsyncBatch::step_wait`] gives it.
    stepped: Option<Stepped>,
    thread: Option<Background<(Batch, Stepped)>>,
    /// It can be read at any time, like the other public fields.
    pub rules: Rules,
    /// The number of games.
    pub num_games: usize,
    threads: usize,
    /// It hurries a step that is under way too.
    pub stopper: Stopper,
}

impl From<Batch> for AsyncBatch {
    fn from(batch: Batch) -> Self {
        Self {
            rules: *batch.rules(),
            num_games: batch.num_games(),
            threads: batch.threads(),
            stopper: batch.stopper(),
            home: Some(batch),
            stepped: None,
            thread: None,
        }
    }
}

impl AsyncBatch {
    /// Refused between the start of a step and the wait for it, however soon it is over.
    pub fn get(&self) -> Result<&Batch> {
        match (&self.home, &self.stepped) {
            (Some(batch), None) => Ok(batch),
            (None, _) if !self.has_thread() => {
                Err(Error::argument("the games are lost: the process forked during a step"))
            }
            _ => Err(Error::argument("a step has been started: wait for it first")),
        }
    }

    /// As [`AsyncBatch::get`].
    pub fn get_mut(&mut self) -> Result<&mut Batch> {
        self.get()?;
        Ok(self.home.as_mut().expect("it is at home"))
    }

    /// As [`Batch::threads`], at any time.
    pub fn threads(&self) -> usize {
        self.home.as_ref().map_or(self.threads, Batch::threads)
    }

    /// Whether the thread that steps is running in this process.
    pub fn has_thread(&self) -> bool {
        self.thread.as_ref().is_some_and(|thread| !thread.is_lost())
    }

    /// Starts the thread that steps, unless it runs.
    pub fn start_thread(&mut self) {
        if self.home.is_some() && !self.has_thread() {
            self.thread = Background::new();
        }
    }

    /// Starts a step; with no thread to be had, it does the step now. The outputs are in use until
    /// [`AsyncBatch::step_wait`] returns or this is dropped.
    pub fn step_async(
        &mut self,
        actions: &[i32],
        active: Option<&[u8]>,
        outputs: Outputs<'static>,
    ) -> Result<()> {
        memory::ensure(2 * size_of_val(actions))?;
        let (actions, active) = (actions.to_vec(), active.map(<[u8]>::to_vec));
        self.get()?;
        let mut batch = self.home.take().expect("it is at home");
        let step = move || {
            let call = Call::Step(&actions, active.as_deref());
            let stepped = catch_unwind(AssertUnwindSafe(|| batch.call(call, None, outputs)));
            (batch, Mutex::new(stepped))
        };
        match self.thread.as_ref().filter(|thread| !thread.is_lost()) {
            Some(thread) => thread.start(step),
            None => (self.home, self.stepped) = Some(step()).unzip(),
        }
        Ok(())
    }

    /// Waits for a while, and tells whether [`AsyncBatch::step_wait`] will return at once.
    pub fn is_ready(&mut self, patience: Duration) -> bool {
        if self.home.is_some() || !self.has_thread() {
            return true;
        }
        (self.home, self.stepped) = self.thread.as_ref().and_then(|it| it.wait(patience)).unzip();
        self.home.is_some()
    }

    /// Waits for the step, and gives its result.
    pub fn step_wait(&mut self) -> Result<()> {
        while !self.is_ready(Duration::from_secs(3600)) {}
        let Some(stepped) = self.stepped.take() else {
            return self.get().and(Err(Error::argument("no step has been started")));
        };
        let stepped = stepped.into_inner().unwrap_or_else(PoisonError::into_inner);
        stepped.unwrap_or_else(|panic| resume_unwind(panic))
    }
}

impl Drop for AsyncBatch {
    fn drop(&mut self) {
        if self.home.is_none() {
            self.stopper.stop();
        }
    }
}
