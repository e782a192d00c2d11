//! `outflank.Agent`.

use std::sync::{Mutex, MutexGuard};
use std::time::Duration;

use numpy::PyArray1;
use outflank::search::{self, Choice, Limits, Stopper};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::PyType;

use crate::arguments::{self, whole};
use crate::errors::{OrRaise, wrong_type};
use crate::interrupt::{interruptible, unless_signalled, watched};
use crate::state::State;
use crate::thought::Thought;
use crate::values::{self, Object};
use crate::vector_env::VectorEnv;

/// A computer player of either game: `Agent("alphabeta:level=3", seed=0)`.
///
/// The spec is "random", "greedy", "mcts" or "alphabeta", with options after a colon. Calling the
/// agent with a State gives an action id. A copy or a pickle goes on as the original would.
#[pyclass(module = "outflank", frozen)]
pub struct Agent {
    /// The spec that it was made from.
    #[pyo3(get)]
    spec: String,
    /// The seed that it was made with.
    #[pyo3(get)]
    seed: u64,
    agent: Mutex<search::Agent>,
    stopper: Stopper,
}

/// A spec, as text or as the agent made from it.
pub fn spec(what: &str, agent: &Bound<'_, PyAny>) -> PyResult<String> {
    match agent.cast::<Agent>() {
        Ok(agent) => Ok(agent.get().spec.clone()),
        Err(_) => {
            let spec = agent
                .extract()
                .map_err(|_| wrong_type(what, "an Agent or its spec, or a Policy", agent))?;
            Ok(search::Agent::new(spec, 0).or_raise()?.spec().into())
        }
    }
}

type Limit<'a, 'py> = Option<&'a Bound<'py, PyAny>>;

fn limits(nodes: Limit<'_, '_>, depth: Limit<'_, '_>, millis: Limit<'_, '_>) -> PyResult<Limits> {
    let mut limits = Limits::default();
    limits.nodes = nodes.map(|nodes| whole("nodes", nodes)).transpose()?;
    limits.depth = depth.map(|depth| whole("depth", depth)).transpose()?;
    limits.time =
        millis.map(|time| whole("millis", time).map(Duration::from_millis)).transpose()?;
    Ok(limits)
}

impl Agent {
    fn wrap(agent: search::Agent, seed: u64) -> Self {
        Self { spec: agent.spec().into(), seed, stopper: agent.stopper(), agent: Mutex::new(agent) }
    }

    fn lock(&self) -> PyResult<MutexGuard<'_, search::Agent>> {
        self.agent
            .try_lock()
            .map_err(|_| PyRuntimeError::new_err("this agent is searching already"))
    }

    /// Searches, and makes the caller's answer. If that fails, the agent is as it was.
    fn search<T>(
        &self,
        state: &Bound<'_, State>,
        limits: Limits,
        answer: impl FnOnce(Choice) -> PyResult<T>,
    ) -> PyResult<T> {
        let (py, agent) = (state.py(), &mut *self.lock()?);
        let before = agent.clone();
        // Other threads are free to change the state from here on.
        let mut thought = agent.begin(&state.try_borrow()?.0, limits).or_raise()?;
        let answer = interruptible(py, |stop| agent.finish(&mut thought, stop)).and_then(answer);
        unless_signalled(py, answer).inspect_err(|_| agent.clone_from(&before))
    }
}

#[pymethods]
impl Agent {
    #[new]
    #[pyo3(signature = (spec, seed=None))]
    fn new(spec: &str, seed: Option<&Bound<'_, PyAny>>) -> PyResult<Self> {
        let seed = arguments::seed(seed)?;
        Ok(Self::wrap(search::Agent::new(spec, seed).or_raise()?, seed))
    }

    /// Chooses an action for the side to act, with the GIL released.
    ///
    /// Any limit that is given replaces those of the spec. A level that it names keeps its nodes,
    /// unless `nodes` is given.
    #[pyo3(signature = (state, *, nodes=None, depth=None, millis=None))]
    fn choose<'py>(
        &self,
        state: &Bound<'py, State>,
        nodes: Option<&Bound<'py, PyAny>>,
        depth: Option<&Bound<'py, PyAny>>,
        millis: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Object<'py>> {
        self.search(state, limits(nodes, depth, millis)?, |choice| {
            values::choice(state.py(), choice)
        })
    }

    /// Chooses in every game of a VectorEnv, on its threads, and plays nothing.
    ///
    /// Returns the ids as int32, and the agent's values. It knows the positions alone.
    #[pyo3(signature = (env, *, nodes=None, depth=None, millis=None))]
    fn choose_batch<'py>(
        &self,
        env: &Bound<'py, PyAny>,
        nodes: Option<&Bound<'py, PyAny>>,
        depth: Option<&Bound<'py, PyAny>>,
        millis: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<(Object<'py>, Object<'py>)> {
        let refusal = |_| wrong_type("env", "an outflank.VectorEnv", env);
        let mut env = env.cast::<VectorEnv>().map_err(refusal)?.try_borrow_mut()?;
        let (py, limits, agent) = (env.py(), limits(nodes, depth, millis)?, &mut *self.lock()?);
        let (before, batch) = (agent.clone(), env.batch_mut()?);
        let labels =
            watched(py, &self.stopper, || agent.choose_batch(batch, limits)).and_then(|choices| {
                let choices = choices.or_raise()?;
                let actions =
                    PyArray1::from_iter(py, choices.iter().map(|it| i32::from(it.action)));
                Ok((
                    actions.into_any(),
                    PyArray1::from_iter(py, choices.iter().map(|it| it.value)).into_any(),
                ))
            });
        unless_signalled(py, labels).inspect_err(|_| agent.clone_from(&before))
    }

    /// Begins `choose`, to be carried on in slices. `millis` counts only the time inside `think`.
    #[pyo3(signature = (state, *, nodes=None, depth=None, millis=None))]
    fn begin(
        &self,
        state: PyRef<'_, State>,
        nodes: Option<&Bound<'_, PyAny>>,
        depth: Option<&Bound<'_, PyAny>>,
        millis: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<Thought> {
        self.lock()?
            .begin(&state.0, limits(nodes, depth, millis)?)
            .or_raise()
            .map(Box::new)
            .map(Thought)
    }

    /// The best turns of the side to act, best first: so many, unless fewer reach different positions.
    ///
    /// It is for alphabeta. Each line gets a search within the limits, without a level's errors. The
    /// agent's later choices stay as they were.
    #[pyo3(signature = (state, lines=1, *, nodes=None, depth=None, millis=None))]
    fn analyse<'py>(
        &self,
        state: &Bound<'py, State>,
        lines: i64,
        nodes: Option<&Bound<'py, PyAny>>,
        depth: Option<&Bound<'py, PyAny>>,
        millis: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Vec<Object<'py>>> {
        let (py, state, agent) =
            (state.py(), state.try_borrow()?.0.without_history(), &*self.lock()?);
        let (lines, limits) = (lines.try_into().unwrap_or(0), limits(nodes, depth, millis)?);
        let found = interruptible(py, |stop| agent.analyse_until(&state, lines, limits, stop))?;
        found.or_raise()?.into_iter().map(|line| values::line(py, line)).collect()
    }

    /// From any thread: makes the search under way answer at once, with its best action so far.
    ///
    /// If none is under way, the next one does.
    fn stop(&self) {
        self.stopper.stop();
    }

    fn __call__(&self, state: &Bound<'_, State>) -> PyResult<u16> {
        self.search(state, Limits::default(), |choice| Ok(choice.action))
    }

    fn __copy__(&self) -> PyResult<Self> {
        Ok(Self::wrap(self.lock()?.clone(), self.seed))
    }

    #[pyo3(signature = (_memo, /))]
    fn __deepcopy__(&self, _memo: &Bound<'_, PyAny>) -> PyResult<Self> {
        self.__copy__()
    }

    /// Pickles name this method, so it keeps its name and its arguments.
    #[classmethod]
    fn _restore(_class: &Bound<'_, PyType>, json: &str, seed: u64) -> PyResult<Self> {
        Ok(Self::wrap(search::Agent::from_json(json).or_raise()?, seed))
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Object<'py>, (String, u64))> {
        Ok((py.get_type::<Self>().getattr("_restore")?, (self.lock()?.to_json(), self.seed)))
    }

    fn __repr__(&self) -> String {
        format!("Agent({:?}, seed={})", self.spec, self.seed)
    }
}
