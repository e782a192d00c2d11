//! `outflank.TreeSearch`.

use numpy::prelude::*;
use numpy::{Element, PyArray1};
use outflank::batch::Outputs;
use outflank::search::{self, Logits, Roots, TreeOptions, TreeResults};
use pyo3::exceptions::PyRuntimeError;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyDict, PySlice, PyTuple};

use crate::arrays::{self, Array};
use crate::buffers::{Borrowed, Buffers, fresh};
use crate::errors::{OrRaise, wrong_type};
use crate::interrupt::unless_signalled;
use crate::observations::Format;
use crate::rules::{self, Rules};
use crate::state::State;
use crate::values::Object;
use crate::vector_env::VectorEnv;
use crate::{arguments, daemon};

/// Search trees that advance together and share your network, which can be in any framework.
///
/// `run` does a whole search. To drive it yourself, call `begin`, then `leaves` and `submit` while
/// `pending` is not 0, then `results`. Values are for the side to act. One seed gives the same
/// search on any number of threads.
///
/// algorithm: "gumbel" (Gumbel AlphaZero) or "puct".
/// simulations: what each search adds to each tree, unless it is given fewer.
/// leaves_per_tree: the most that a tree hands out at a time.
/// pad: whether Leaves always has `num_trees * leaves_per_tree` rows, for a compiled network.
/// reuse: whether tree i keeps what it knows of game i's new position.
/// max_considered, gumbel_scale, c_visit, c_scale: Gumbel's settings.
/// c_puct, dirichlet_alpha, dirichlet_fraction, temperature: PUCT's settings.
/// action_mask, legal_actions, dtype, channels_last: the arrays of Leaves, as in VectorEnv.
/// Other keywords are house rules.
#[pyclass(module = "outflank")]
pub struct TreeSearch {
    search: search::TreeSearch,
    format: Format,
    /// Each has a row for every leaf there can be, of which the first are used.
    observation: Buffers,
    action_mask: Option<Buffers>,
    legal_actions: Option<Buffers>,
    legal_counts: Option<Buffers>,
    player: Buffers,
    policy: Buffers,
    /// Whether `run` is under way, and so is the only one to drive the search.
    running: bool,
}

/// The first `rows` rows of an array that nobody holds.
fn first_rows<'py>(py: Python<'py>, from: &mut Buffers, rows: usize) -> PyResult<Object<'py>> {
    from.unused(py)?.get_item(PySlice::new(py, 0, rows as isize, 1))
}

fn borrow_rows<'py, T: Element>(
    py: Python<'py>,
    from: &mut Buffers,
    rows: usize,
) -> PyResult<Borrowed<'py, T>> {
    Borrowed::new(from.name(), first_rows(py, from, rows)?.cast_into()?)
}

/// An instance of a class of `outflank._search`, whose fields are these arrays or `None`.
fn make<'py, const N: usize>(
    py: Python<'py>,
    class: &'static PyOnceLock<Py<PyAny>>,
    name: &str,
    fields: [Option<Array<'py>>; N],
) -> PyResult<Object<'py>> {
    class.import(py, "outflank._search", name)?.call1(PyTuple::new(py, fields)?)
}

impl TreeSearch {
    fn idle(&mut self) -> PyResult<&mut Self> {
        match self.running {
            true => Err(PyRuntimeError::new_err("this search is in the middle of a run")),
            false => Ok(self),
        }
    }

    fn mark(&mut self, py: Python<'_>) -> PyResult<()> {
        py.detach(|| self.search.mark()).or_raise()
    }

    fn start(
        &mut self,
        games: &Bound<'_, PyAny>,
        simulations: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<()> {
        daemon::guard();
        let (py, rules, search) = (games.py(), *self.search.rules(), &mut self.search);
        let trees = search.num_trees();
        let mut begin = |roots: Roots<'_>, count: usize| {
            let budgets =
                simulations.map(|given| arrays::counts("simulations", given, count)).transpose()?;
            py.detach(|| search.begin_from(roots, budgets.as_deref())).or_raise()
        };
        if let Ok(env) = games.cast::<VectorEnv>() {
            let env = env.try_borrow()?;
            let batch = env.batch()?;
            return begin(Roots::Batch(batch), batch.num_games());
        } else if games.hasattr("__array__")? && arrays::as_array(games)?.dtype().kind() != b'O' {
            let rows = arrays::rows(games, &rules)?;
            return begin(Roots::Packed(rows.as_slice()?), rows.shape()[0]);
        }
        let refusal = |found: &Bound<'_, PyAny>| {
            wrong_type("games", "packed positions, a VectorEnv or a list of States", found)
        };
        let mut borrowed = Vec::new();
        for item in games.try_iter().map_err(|_| refusal(games))?.take(trees + 1) {
            let item = item?;
            borrowed.push(item.cast::<State>().map_err(|_| refusal(&item))?.try_borrow()?);
        }
        let states: Vec<_> = borrowed.iter().map(|state| &state.0).collect();
        begin(Roots::States(&states), states.len())
    }

    fn write_leaves<'py>(&mut self, py: Python<'py>) -> PyResult<Object<'py>> {
        static LEAVES: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let (rows, mut outputs) = (self.search.num_leaves(), Outputs::default());
        let index = PyArray1::from_iter(py, self.search.leaf_trees().into_iter().map(i64::from));
        let array = first_rows(py, &mut self.observation, rows)?.cast_into()?;
        let mut observation = self.format.borrow(array)?;
        outputs.observation = Some(observation.values());
        let mut player = borrow_rows(py, &mut self.player, rows)?;
        outputs.player = Some(player.values());
        macro_rules! write_all {
            ($($field:ident),*) => {{
                $(
                    let mut $field = self.$field.as_mut().map(|from| borrow_rows(py, from, rows)).transpose()?;
                    outputs.$field = $field.as_mut().map(Borrowed::values);
                )*
                py.detach(|| self.search.leaves(outputs)).or_raise()?;
                [Some(observation.into_array()), $($field.map(|borrowed| borrowed.array),)* Some(player.array), Some(index.as_untyped().clone())]
            }};
        }
        make(py, &LEAVES, "Leaves", write_all!(action_mask, legal_actions, legal_counts))
    }

    fn answer(&mut self, logits: &Bound<'_, PyAny>, values: &Bound<'_, PyAny>) -> PyResult<()> {
        let (py, k, search) = (logits.py(), self.search.num_leaves(), &mut self.search);
        if k == 0 {
            return search.submit(Logits::Dense(&[]), &[]).or_raise();
        }
        let (logits, lists) =
            (arrays::logits(logits, search.rules(), k)?, search.rules().max_legal_actions());
        let values = arrays::floats("values", values, &[&[k], &[k, 1]])?;
        let (logits, values) = (logits.as_slice()?, values.as_slice()?);
        let logits =
            if logits.len() == k * lists { Logits::Legal(logits) } else { Logits::Dense(logits) };
        py.detach(|| search.submit(logits, values)).or_raise()
    }

    fn write_results<'py>(&mut self, py: Python<'py>, policy: bool) -> PyResult<Object<'py>> {
        static RESULTS: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
        let (n, rules, mut results) =
            (self.search.num_roots(), *self.search.rules(), TreeResults::default());
        let lists = [n, rules.max_legal_actions()];
        let mut policy = policy.then(|| borrow_rows(py, &mut self.policy, n)).transpose()?;
        results.policy = policy.as_mut().map(Borrowed::values);
        macro_rules! write_all {
            ($($field:ident: $shape:expr),*) => {{
                $(
                    let mut $field = fresh(py, &$shape)?;
                    results.$field = Some($field.values());
                )*
                py.detach(|| self.search.results(results)).or_raise()?;
                [$(Some($field.array)),*]
            }};
        }
        let [actions, values, ids, shares, visits, q] = write_all!(
            actions: [n], values: [n],
            legal_actions: lists, legal_policy: lists, legal_visits: lists, legal_q: lists
        );
        let arrays = [actions, values, policy.map(|it| it.array), ids, shares, visits, q];
        make(py, &RESULTS, "TreeResults", arrays)
    }

    /// The search is not borrowed while the network runs, which may ask for its settings.
    fn drive<'py>(
        this: &Bound<'py, Self>,
        games: &Bound<'py, PyAny>,
        network: &Bound<'py, PyAny>,
        simulations: Option<&Bound<'py, PyAny>>,
        policy: bool,
    ) -> PyResult<Object<'py>> {
        let py = this.py();
        this.try_borrow_mut()?.start(games, simulations)?;
        while this.try_borrow()?.pending() > 0 {
            let leaves = this.try_borrow_mut()?.write_leaves(py)?;
            let answer = network.call1((leaves,))?;
            let refusal =
                |_| wrong_type("the network's answer", "a tuple (logits, values)", &answer);
            let (logits, values): (Object<'py>, Object<'py>) = answer.extract().map_err(refusal)?;
            this.try_borrow_mut()?.answer(&logits, &values)?;
            py.check_signals()?;
        }
        this.try_borrow_mut()?.write_results(py, policy)
    }
}

#[pymethods]
impl TreeSearch {
    #[new]
    #[pyo3(signature = (
        game, num_trees, *, algorithm=None, simulations=None, seed=None, threads=None, reuse=None,
        max_considered=None, gumbel_scale=None, c_visit=None, c_scale=None, c_puct=None,
        dirichlet_alpha=None, dirichlet_fraction=None, temperature=None, leaves_per_tree=None, pad=None,
        action_mask=false, legal_actions=false, dtype=None, channels_last=false, **house_rules
    ))]
    #[expect(clippy::too_many_arguments, reason = "they are Python keywords")]
    fn new(
        game: &Bound<'_, PyAny>,
        num_trees: &Bound<'_, PyAny>,
        algorithm: Option<&str>,
        simulations: Option<&Bound<'_, PyAny>>,
        seed: Option<&Bound<'_, PyAny>>,
        threads: Option<&Bound<'_, PyAny>>,
        reuse: Option<bool>,
        max_considered: Option<&Bound<'_, PyAny>>,
        gumbel_scale: Option<f32>,
        c_visit: Option<f32>,
        c_scale: Option<f32>,
        c_puct: Option<f32>,
        dirichlet_alpha: Option<f32>,
        dirichlet_fraction: Option<f32>,
        temperature: Option<f32>,
        leaves_per_tree: Option<&Bound<'_, PyAny>>,
        pad: Option<bool>,
        action_mask: bool,
        legal_actions: bool,
        dtype: Option<&Bound<'_, PyAny>>,
        channels_last: bool,
        house_rules: Option<&Bound<'_, PyDict>>,
    ) -> PyResult<Self> {
        let (py, rules) = (game.py(), rules::resolve(game, house_rules)?);
        let (n, mut options) = (arguments::whole("num_trees", num_trees)?, TreeOptions::default());
        options.seed = arguments::seed(seed)?;
        options.algorithm = algorithm.map_or(Ok(options.algorithm), str::parse).or_raise()?;
        macro_rules! set {
            ($($count:ident),*; $($plain:ident),*) => {
                $(if let Some(count) = $count {
                    options.$count = arguments::whole(stringify!($count), count)?;
                })*
                $(options.$plain = $plain.unwrap_or(options.$plain);)*
            };
        }
        set!(simulations, threads, max_considered, leaves_per_tree; reuse, pad, gumbel_scale, c_visit, c_scale);
        set!(; c_puct, dirichlet_alpha, dirichlet_fraction, temperature);
        let format = Format::new(dtype, channels_last)?;
        let search = py.detach(|| search::TreeSearch::new(rules, n, options)).or_raise()?;
        let (source, trees, n) = (Buffers::when, n, n * options.leaves_per_tree as usize);
        let (ids, lists) = (rules.num_actions(), rules.max_legal_actions());
        Ok(Self {
            search,
            format,
            observation: Buffers::new("observation", &format.stacked(&rules, n), format.dtype(py)),
            action_mask: source(action_mask, "action_mask", &[n, ids], i8::get_dtype(py)),
            legal_actions: source(legal_actions, "legal_actions", &[n, lists], i16::get_dtype(py)),
            legal_counts: source(legal_actions, "legal_counts", &[n], i32::get_dtype(py)),
            player: Buffers::new("player", &[n], i8::get_dtype(py)),
            policy: Buffers::new("policy", &[trees, ids], f32::get_dtype(py)),
            running: false,
        })
    }

    /// The game and its house rules.
    #[getter]
    fn rules(&self) -> Rules {
        Rules(*self.search.rules())
    }

    /// The most games that a search can start from.
    #[getter]
    fn num_trees(&self) -> usize {
        self.search.num_trees()
    }

    /// What a search adds to each tree, unless it is given fewer.
    #[getter]
    fn simulations(&self) -> u32 {
        self.search.options().simulations
    }

    /// The most leaves that a tree hands out at a time.
    #[getter]
    fn leaves_per_tree(&self) -> u32 {
        self.search.options().leaves_per_tree
    }

    /// The settings but for the seed, as the kernels take them.
    #[getter]
    fn _options(&self) -> String {
        let mut options = *self.search.options();
        options.seed = 0;
        serde_json::to_string(&options).expect("the settings are numbers")
    }

    /// The seed that was set last.
    #[getter]
    fn seed(&self) -> u64 {
        self.search.options().seed
    }

    /// The bytes that the trees can take at most.
    #[getter]
    fn memory_bound(&self) -> u64 {
        self.search.memory_bound()
    }

    /// The number of leaves that wait for the network; 0 once the search is done.
    #[getter]
    fn pending(&self) -> usize {
        self.search.pending()
    }

    /// Forgets the trees, as after a change to the network, and sets the seed if one is given.
    #[pyo3(signature = (seed=None))]
    fn reset(&mut self, seed: Option<&Bound<'_, PyAny>>) -> PyResult<()> {
        self.idle()?.search.reset(seed.map(|seed| arguments::whole("the seed", seed)).transpose()?);
        Ok(())
    }

    /// Starts a search from each game of a VectorEnv, from some States, or from packed positions.
    ///
    /// simulations: fewer than the search was made with: one number, or one for each game.
    #[pyo3(signature = (games, *, simulations=None))]
    fn begin(
        &mut self,
        games: &Bound<'_, PyAny>,
        simulations: Option<&Bound<'_, PyAny>>,
    ) -> PyResult<()> {
        self.idle()?.mark(games.py())?;
        unless_signalled(games.py(), self.start(games, simulations))
            .inspect_err(|_| self.search.rewind())
    }

    /// The positions that wait for the network, in the order of their trees.
    fn leaves<'py>(&mut self, py: Python<'py>) -> PyResult<Object<'py>> {
        self.idle()?.write_leaves(py)
    }

    /// Takes the network's answer for the k rows of `leaves`, and finds the next ones.
    ///
    /// logits: (k, num_actions) or (k, *action_shape) by id, or (k, max_legal_actions) in the order
    ///     of `Leaves.legal_actions`. Entries of illegal actions are not read.
    /// values: (k,) or (k, 1), from -1 to 1, for the side to act in each leaf.
    fn submit(&mut self, logits: &Bound<'_, PyAny>, values: &Bound<'_, PyAny>) -> PyResult<()> {
        self.idle()?.answer(logits, values)
    }

    /// What the finished search has found. `policy=False` leaves out the dense policy.
    #[pyo3(signature = (*, policy=true))]
    fn results<'py>(&mut self, py: Python<'py>, policy: bool) -> PyResult<Object<'py>> {
        self.idle()?.write_results(py, policy)
    }

    /// Searches from `games` with `network(leaves) -> (logits, values)`, and returns the results.
    ///
    /// `games` and `simulations` are those of `begin`.
    /// If it raises, the search is as it was. Meanwhile any other method raises RuntimeError.
    #[pyo3(signature = (games, network, *, simulations=None, policy=true))]
    fn run<'py>(
        this: &Bound<'py, Self>,
        games: &Bound<'py, PyAny>,
        network: &Bound<'py, PyAny>,
        simulations: Option<&Bound<'py, PyAny>>,
        policy: bool,
    ) -> PyResult<Object<'py>> {
        let py = this.py();
        let mut search = this.try_borrow_mut()?;
        search.idle()?.mark(py)?;
        search.running = true;
        drop(search);
        let results = unless_signalled(py, Self::drive(this, games, network, simulations, policy));
        // Whoever else borrows a running search does not let go of the GIL.
        let mut search = this.try_borrow_mut()?;
        search.running = false;
        results.inspect_err(|_| search.search.rewind())
    }

    fn __repr__(&self) -> String {
        let (rules, len) = (self.search.rules(), self.search.num_trees());
        format!("TreeSearch('{}', {len}{})", rules.game(), rules::keywords(rules))
    }
}
