//! `outflank.VectorEnv`.

mod atomic;
mod overlap;

use std::sync::OnceLock;

use outflank::batch::{AsyncBatch, Batch, Call, Options, Seat, Start};
use outflank::search::Stopper;
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::types::{PyDict, PyString, PyTuple, PyType};
use pyo3::{PyTraverseError, PyVisit};

use crate::arrays::{self, Array};
use crate::errors::{OrRaise, invalid, wrong_type};
use crate::interrupt::watched;
use crate::observations::Format;
use crate::outputs::{Given, Steps, Wanted};
use crate::policy::{Asker, is_policy, unless_failed};
use crate::rules::{self, Rules};
use crate::starts::read_start;
use crate::state::State;
use crate::values::{self, Object};
use crate::{agent, arguments, buffers, daemon};

/// Many games under one set of rules, stepped in one call with the GIL released.
///
/// A game that ends restarts within the same step. The arrays of a Step are the caller's: no later
/// call writes to them unless they are passed as `out`. One seed gives the same games on any number
/// of threads, and a copy or a pickle resumes exactly. Overlapping calls from two threads raise
/// RuntimeError. A call that raises, on Ctrl-C too, has changed no game.
///
/// seed: of all randomness; None takes a fresh one.
/// threads: the most to use, the caller's included; 0 is one for each core.
/// start: "usual", "random_placement" (Bayonet), or positions or States to deal round in order.
/// on_illegal: "raise" refuses the whole step; "forfeit" ends that game as a loss.
/// seat: "both" for self-play. With "white", "black" or "random" the caller plays one colour,
///     and an opponent replies within each step.
/// opponent: an Agent or its spec, which takes its seeds from `seed`, or a Policy; "random" by default.
/// record: whether it keeps the games' actions, for the histories of `state` and `final_state`.
/// borrow: every Step has the same arrays, which are read-only and hold it until the next reset or
///     step begins. Only what has changed in the mask is then written, which is faster.
/// observation, action_mask, legal_actions: whether a Step has these arrays.
/// dtype, channels_last: the form of observations; uint8 (the default) or float32.
/// Other keywords are house rules.
#[pyclass(module = "outflank")]
pub struct VectorEnv {
    /// It comes first, so that a step is waited for before its arrays are dropped.
    batch: AsyncBatch,
    steps: Steps,
    started: Option<overlap::Started>,
    /// Whether a step may keep a person waiting.
    slow: bool,
    /// Whether an adapter sets the moments to go back to, and so makes one call out of several.
    held: bool,
    policy: Option<Py<PyAny>>,
    /// An adapter's `_episodes.Seating`.
    #[pyo3(set, name = "_seating")]
    seating: Option<Py<PyAny>>,
}

/// What a pickle holds beside the batch: the three switches, `float32` and `channels_last`.
type Switches = [bool; 5];

impl VectorEnv {
    fn wrap(
        py: Python<'_>,
        batch: Batch,
        wanted: Wanted,
        policy: Option<Py<PyAny>>,
    ) -> PyResult<Self> {
        let slow = batch.options().may_be_slow(batch.num_games());
        Ok(Self {
            steps: Steps::new(py, &batch, wanted)?,
            batch: batch.into(),
            started: None,
            slow,
            held: false,
            policy,
            seating: None,
        })
    }

    fn copy_with(&self, py: Python<'_>, policy: Option<Py<PyAny>>) -> PyResult<Self> {
        let batch = self.batch()?;
        Self::wrap(py, py.detach(|| batch.try_clone()).or_raise()?, self.steps.wanted, policy)
    }

    pub fn batch(&self) -> PyResult<&Batch> {
        if self.started.is_some() {
            return Err(PyRuntimeError::new_err("a step has been started: call step_wait() first"));
        }
        self.batch.get().or_raise()
    }

    pub fn batch_mut(&mut self) -> PyResult<&mut Batch> {
        self.batch()?;
        self.batch.get_mut().or_raise()
    }

    /// The `Step` of the games as they are.
    fn show<'py>(&mut self, py: Python<'py>, given: Given<'py>) -> PyResult<Object<'py>> {
        self.steps.make(py, self.batch.get_mut().or_raise()?, given, false, Batch::observe)
    }

    fn policy(&self, py: Python<'_>) -> Option<Py<PyAny>> {
        self.policy.as_ref().map(|policy| policy.clone_ref(py))
    }
}

/// An opponent's spec, or else the policy.
fn read_opponent(
    opponent: Option<&Bound<'_, PyAny>>,
) -> PyResult<(Option<String>, Option<Py<PyAny>>)> {
    Ok(match opponent {
        None => (None, None),
        Some(policy) if is_policy(policy)? => (None, Some(policy.clone().unbind())),
        Some(spec) => (Some(agent::spec("opponent", spec)?), None),
    })
}

#[pymethods]
impl VectorEnv {
    #[new]
    #[pyo3(signature = (
        game, num_envs, *, seed=None, threads=None, start=None, on_illegal="raise", seat="both",
        opponent=None, record=false, borrow=false,
        observation=true, action_mask=true, legal_actions=false, dtype=None, channels_last=false,
        **house_rules
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are Python keywords")]
    fn new(
        game: &Bound<'_, PyAny>,
        num_envs: &Bound<'_, PyAny>,
        seed: Option<&Bound<'_, PyAny>>,
        threads: Option<&Bound<'_, PyAny>>,
        start: Option<&Bound<'_, PyAny>>,
        on_illegal: &str,
        seat: &str,
        opponent: Option<&Bound<'_, PyAny>>,
        record: bool,
        borrow: bool,
        observation: bool,
        action_mask: bool,
        legal_actions: bool,
        dtype: Option<&Bound<'_, PyAny>>,
        channels_last: bool,
        house_rules: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let (py, rules) = (game.py(), rules::resolve(game, house_rules)?);
        let len = arguments::whole("num_envs", num_envs)?;
        let mut options = Options::default();
        options.seed = arguments::seed(seed)?;
        options.threads = threads.map_or(Ok(0), |threads| arguments::whole("threads", threads))?;
        options.start = start.map_or(Ok(Start::Usual), read_start)?;
        options.on_illegal = on_illegal.parse().or_raise()?;
        options.seat = seat.parse().or_raise()?;
        let (spec, policy) = read_opponent(opponent)?;
        (options.opponent, options.record, options.borrow) = (spec, record, borrow);
        let format = Format::new(dtype, channels_last)?;
        let (slow, stopper) = (options.may_be_slow(len), Stopper::default());
        let failure = OnceLock::new();
        let make = || match &policy {
            Some(policy) => Batch::against(
                rules,
                len,
                options,
                &mut Asker { policy, rules, format, seating: None, failure: &failure },
            ),
            None => Batch::with_stopper(rules, len, options, stopper.clone()),
        };
        let batch = if slow { watched(py, &stopper, make)? } else { py.detach(make) }.or_raise();
        let wanted = Wanted { observation, action_mask, legal_actions, format };
        Self::wrap(py, unless_failed(failure, batch)?, wanted, policy)
    }

    /// A spec or a Policy; None in self-play. One that is set plays on in the games under way.
    #[getter]
    fn opponent(&self, py: Python<'_>) -> PyResult<Option<Py<PyAny>>> {
        let Options { seat, opponent, .. } = self.batch()?.options();
        let spec =
            || PyString::new(py, opponent.as_deref().unwrap_or("random")).into_any().unbind();
        Ok(self.policy(py).or_else(|| (*seat != Seat::Both).then(spec)))
    }

    #[setter]
    fn set_opponent(&mut self, opponent: &Bound<'_, PyAny>) -> PyResult<()> {
        let (spec, policy) = read_opponent(Some(opponent))?;
        let batch = self.batch_mut()?;
        opponent.py().detach(|| batch.set_opponent(spec)).or_raise()?;
        self.slow = batch.options().may_be_slow(batch.num_games());
        self.policy = policy;
        Ok(())
    }

    /// The game and its house rules.
    #[getter]
    fn rules(&self) -> Rules {
        Rules(self.batch.rules)
    }

    /// The number of games.
    #[getter]
    fn num_envs(&self) -> usize {
        self.batch.num_games
    }

    /// The number of action ids.
    #[getter]
    fn num_actions(&self) -> usize {
        self.batch.rules.num_actions()
    }

    /// The shape of one game's observation.
    #[getter]
    fn observation_shape(&self) -> (usize, usize, usize) {
        self.steps.wanted.format.shape(&self.batch.rules).into()
    }

    /// The seed that was set last.
    #[getter]
    fn seed(&self) -> PyResult<u64> {
        Ok(self.batch()?.options().seed)
    }

    /// The most threads that a call uses. Small batches use fewer.
    #[getter]
    fn threads(&self) -> usize {
        self.batch.threads()
    }

    /// Restarts every game. A seed does the same here as it does before the first reset.
    ///
    /// mask: a boolean for each game; only those with True restart. It does not go with a seed.
    #[pyo3(signature = (seed=None, *, mask=None, out=None))]
    fn reset<'py>(
        &mut self,
        py: Python<'py>,
        seed: Option<&Bound<'py, PyAny>>,
        mask: Option<&Bound<'py, PyAny>>,
        out: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Object<'py>> {
        if seed.is_some() && mask.is_some() {
            return Err(invalid(
                "a seed restarts every game, so it does not go with a mask".into(),
            ));
        }
        let seed = seed.map(|seed| arguments::whole("the seed", seed)).transpose()?;
        let mask =
            mask.map(|mask| arrays::flags("mask", mask, self.batch.num_games)).transpose()?;
        let call = mask.as_deref().map_or(Call::Reset(seed), Call::Restart);
        self.advance(py, self.steps.given(out)?, |batch, policy, outputs| {
            batch.call(call, policy, outputs)
        })
    }

    /// Every game's position, packed: `(num_envs, rules.packed_size)` uint8.
    fn positions<'py>(&self, py: Python<'py>) -> PyResult<Array<'py>> {
        let batch = self.batch()?;
        buffers::filled(py, &[batch.num_games(), batch.rules().packed_size()], |rows| {
            py.detach(|| batch.positions(rows)).or_raise()
        })
    }

    /// Puts game `indices[k]` at the packed position `rows[k]`, and returns the Step of all games.
    ///
    /// A row that is damaged, whose game is over, or in which the opponent is to act is refused.
    #[pyo3(signature = (indices, rows, *, out=None))]
    fn set_positions<'py>(
        &mut self,
        indices: &Bound<'py, PyAny>,
        rows: &Bound<'py, PyAny>,
        out: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Object<'py>> {
        let (py, games) = (rows.py(), self.batch.num_games);
        let (indices, rows) = arrays::replacements(&self.batch.rules, games, indices, rows)?;
        // A copy, since `out` may be the same memory.
        let rows = arrays::copy(rows.as_slice()?.iter().copied())?;
        self.advance(py, self.steps.given(out)?, |batch, _, outputs| {
            batch.set_positions(&indices, &rows, outputs)
        })
    }

    /// Plays one action in each game: any integer array, list or CPU tensor of ids.
    ///
    /// active: a boolean for each game; those with False stay as they are.
    /// out: an earlier Step, or a dict of arrays or CPU tensors by field name, to write into.
    #[pyo3(signature = (actions, *, active=None, out=None))]
    fn step<'py>(
        &mut self,
        actions: &Bound<'py, PyAny>,
        active: Option<&Bound<'py, PyAny>>,
        out: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Object<'py>> {
        let (py, games) = (actions.py(), self.batch.num_games);
        let actions = arrays::actions(actions, games)?;
        let active = active.map(|active| arrays::flags("active", active, games)).transpose()?;
        let call = Call::Step(&actions, active.as_deref());
        self.advance(py, self.steps.given(out)?, |batch, policy, outputs| {
            batch.call(call, policy, outputs)
        })
    }

    /// Starts `step` on a thread of the environment's own, and returns at once.
    ///
    /// Until `step_wait`, whatever reads or changes the games raises RuntimeError. Against a Policy,
    /// which stays on the caller's thread, `step_wait` does the step.
    #[pyo3(signature = (actions, *, active=None))]
    fn step_async<'py>(
        &mut self,
        actions: &Bound<'py, PyAny>,
        active: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<()> {
        let (py, games) = (actions.py(), self.batch()?.num_games());
        let actions = arrays::actions(actions, games)?;
        let active = active.map(|active| arrays::flags("active", active, games)).transpose()?;
        let started = self.atomically(py, |this| this.start(py, actions, active));
        started.inspect_err(|_| self.restore(py, Given::default()))
    }

    /// Waits for the step that `step_async` has started, and returns or raises what `step` would.
    fn step_wait<'py>(&mut self, py: Python<'py>) -> PyResult<Object<'py>> {
        self.finish(py)
    }

    /// The Step of the last reset or step again, such as after unpickling.
    #[pyo3(signature = (*, out=None))]
    fn observe<'py>(
        &mut self,
        py: Python<'py>,
        out: Option<&Bound<'py, PyAny>>,
    ) -> PyResult<Object<'py>> {
        let given = self.steps.given(out)?;
        self.batch()?;
        self.show(py, given)
    }

    /// A uniformly random legal action for each game, as int32.
    fn sample_actions<'py>(&mut self, py: Python<'py>) -> PyResult<Array<'py>> {
        self.atomically(py, |this| {
            let batch = this.batch_mut()?;
            buffers::filled(py, &[batch.num_games()], |actions| {
                py.detach(|| batch.sample_actions(actions)).or_raise()
            })
        })
    }

    /// Draws from the softmax of `logits / temperature` over each game's legal actions.
    ///
    /// Returns the actions and their log-probabilities. A temperature of 0 takes the best. Each
    /// game's logits have the shape `(num_actions,)` or `rules.action_shape` by id, or
    /// `(max_legal_actions,)` in the order of its legal ids.
    #[pyo3(signature = (logits, temperature=1.0))]
    fn sample_logits<'py>(
        &mut self,
        logits: &Bound<'py, PyAny>,
        temperature: f32,
    ) -> PyResult<(Array<'py>, Array<'py>)> {
        let (py, n) = (logits.py(), self.batch.num_games);
        let logits = arrays::logits(logits, &self.batch.rules, n)?;
        let (mut actions, mut log_probs) = (buffers::fresh(py, &[n])?, buffers::fresh(py, &[n])?);
        let (logits, ids, chances) = (logits.as_slice()?, actions.values(), log_probs.values());
        self.atomically(py, |this| {
            let batch = this.batch_mut()?;
            py.detach(|| batch.sample_logits(logits, temperature, ids, chances)).or_raise()
        })?;
        Ok((actions.array, log_probs.array))
    }

    /// A copy of one game at its current position. With `record` it has its history.
    fn state(&self, index: i64) -> PyResult<State> {
        self.batch()?.state(arrays::index(index, self.batch.num_games)?).or_raise().map(State)
    }

    /// The last position of a game that the last step ended, concluded if it was forfeited.
    ///
    /// With `record` it has the game's history.
    fn final_state(&self, index: i64) -> PyResult<State> {
        self.batch()?.final_state(arrays::index(index, self.batch.num_games)?).or_raise().map(State)
    }

    /// An independent copy, which goes on exactly as this one would. It has the same Policy.
    fn copy(&self, py: Python<'_>) -> PyResult<Self> {
        self.copy_with(py, self.policy(py))
    }

    /// The games and the random numbers to come, as versioned JSON: for checkpoints without pickle.
    fn to_json<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyString>> {
        let batch = self.batch()?;
        values::long_text(py, &py.detach(|| batch.to_json()).or_raise()?)
    }

    /// Resumes `to_json` exactly. The JSON does not say which arrays a Step has; the keywords do.
    ///
    /// opponent: a Policy to go on against. The JSON holds none, so one that it had has to be given.
    #[classmethod]
    #[pyo3(signature = (
        json, *, opponent=None, observation=true, action_mask=true, legal_actions=false, dtype=None,
        channels_last=false, borrow=false
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are Python keywords")]
    fn from_json(
        class: &Bound<'_, PyType>,
        json: &str,
        opponent: Option<&Bound<'_, PyAny>>,
        observation: bool,
        action_mask: bool,
        legal_actions: bool,
        dtype: Option<&Bound<'_, PyAny>>,
        channels_last: bool,
        borrow: bool,
    ) -> PyResult<Self> {
        let floats = Format::new(dtype, channels_last)?.floats;
        Self::_restore(
            class,
            json,
            [observation, action_mask, legal_actions, floats, channels_last],
            opponent,
            borrow,
        )
    }

    /// Sets the moment for `_rewind`. From now on, a call that fails goes back to it too.
    fn _mark(&mut self) -> PyResult<()> {
        self.held = true;
        // A step that has been started has its mark.
        self.batch_mut().map_or(Ok(()), |batch| batch.mark().or_raise())
    }

    /// Takes back every call since `_mark`.
    fn _rewind(&mut self, py: Python<'_>) {
        if self.started.is_some() {
            self.batch.stopper.stop();
            _ = py.detach(|| self.batch.step_wait());
            self.batch.stopper.clear();
            self.started = None;
        }
        _ = py.detach(|| self.batch.get_mut().map(Batch::rewind));
    }

    /// Whether `step_wait` is due.
    #[getter]
    fn _started(&self) -> bool {
        self.started.is_some()
    }

    /// Pickles name this method, so it keeps its name and its arguments.
    #[classmethod]
    #[pyo3(signature = (json, switches, policy=None, borrow=false))]
    fn _restore(
        class: &Bound<'_, PyType>,
        json: &str,
        switches: Switches,
        policy: Option<&Bound<'_, PyAny>>,
        borrow: bool,
    ) -> PyResult<Self> {
        let [observation, action_mask, legal_actions, floats, channels_last] = switches;
        let (py, format) = (class.py(), Format { floats, channels_last });
        if let Some(other) = policy
            && !is_policy(other)?
        {
            return Err(wrong_type("opponent", "a Policy", other));
        }
        let read = if policy.is_some() { Batch::from_json_against } else { Batch::from_json };
        let (mut batch, policy) =
            (py.detach(|| read(json)).or_raise()?, policy.map(|it| it.clone().unbind()));
        batch.set_borrow(borrow);
        Self::wrap(py, batch, Wanted { observation, action_mask, legal_actions, format }, policy)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Object<'py>, Bound<'py, PyTuple>)> {
        let Wanted { observation, action_mask, legal_actions, format } = self.steps.wanted;
        let switches =
            [observation, action_mask, legal_actions, format.floats, format.channels_last];
        let arguments =
            (self.to_json(py)?, switches, self.policy(py), self.steps.lent).into_pyobject(py)?;
        Ok((py.get_type::<Self>().getattr("_restore")?, arguments))
    }

    fn __copy__(&self, py: Python<'_>) -> PyResult<Self> {
        self.copy(py)
    }

    #[pyo3(signature = (memo, /))]
    fn __deepcopy__(&self, memo: &Bound<'_, PyAny>) -> PyResult<Self> {
        daemon::guard();
        let py = memo.py();
        self.copy_with(
            py,
            py.import("copy")?.call_method1("deepcopy", (self.policy(py), memo))?.extract()?,
        )
    }

    fn __traverse__(&self, visit: PyVisit<'_>) -> Result<(), PyTraverseError> {
        [&self.policy, &self.seating].into_iter().try_for_each(|held| visit.call(held))
    }

    fn __clear__(&mut self) {
        (self.policy, self.seating) = (None, None);
    }

    fn __len__(&self) -> usize {
        self.batch.num_games
    }

    fn __repr__(&self) -> String {
        let (rules, len) = (&self.batch.rules, self.batch.num_games);
        format!("VectorEnv('{}', {len}{})", rules.game(), rules::keywords(rules))
    }
}
