//! `outflank.Rules`.

use numpy::PyArray1;
use outflank::RuleValue;
use pyo3::prelude::*;
use pyo3::pybacked::PyBackedStr;
use pyo3::types::{PyDict, PyString, PyTuple};

use crate::daemon;
use crate::errors::{OrRaise, unknown_keyword, wrong_type};

/// A game and its house rules, which are keywords: `Rules("bayonet", files=6)`.
///
/// It can stand wherever a game's name can, and gives the shapes that a network needs.
#[pyclass(module = "outflank", frozen, eq, hash)]
#[derive(PartialEq, Eq, Hash)]
pub struct Rules(pub outflank::Rules);

/// The rules that a caller means by a name and keywords, or by a `Rules` object.
pub fn resolve(
    game: &Bound<'_, PyAny>,
    house_rules: Option<&Bound<'_, PyDict>>,
) -> PyResult<outflank::Rules> {
    daemon::guard();
    if let Ok(rules) = game.cast::<Rules>() {
        return match house_rules.and_then(|given| given.keys().iter().next()) {
            Some(name) => {
                Err(unknown_keyword(name.extract()?, "a Rules object has its house rules already"))
            }
            None => Ok(rules.get().0),
        };
    }
    let name = game.cast::<PyString>().map_err(|_| wrong_type("game", "a name or Rules", game))?;
    let named = |(name, value): (Bound<'_, PyAny>, _)| Ok((name.extract()?, value));
    let settings: Vec<(PyBackedStr, _)> =
        house_rules.into_iter().flatten().map(named).collect::<PyResult<_>>()?;
    let game = name.to_str()?.parse().or_raise()?;
    let unknown = settings.iter().find(|(name, _)| !outflank::Rules::is_house_rule(game, name));
    if let Some((name, _)) = unknown
        && let Err(why) = outflank::Rules::new(game, [(name, "")])
    {
        return Err(unknown_keyword(name, why));
    }
    outflank::Rules::new(game, settings).or_raise()
}

/// The house rules that differ from the defaults, as they would follow other arguments.
pub fn keywords(rules: &outflank::Rules) -> String {
    let keyword = |(name, value)| match value {
        RuleValue::Number(number) => format!(", {name}={number}"),
        RuleValue::Choice(choice) => format!(", {name}='{choice}'"),
    };
    rules.changed().map(keyword).collect()
}

#[pymethods]
impl Rules {
    #[new]
    #[pyo3(signature = (game, **house_rules))]
    fn new(game: &Bound<'_, PyAny>, house_rules: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        resolve(game, house_rules).map(Self)
    }

    /// The game's name.
    #[getter]
    fn game(&self) -> &'static str {
        self.0.game().name()
    }

    /// The value of every house rule, by name.
    #[getter]
    fn house_rules<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyDict>> {
        let all = PyDict::new(py);
        self.0.house_rules().try_for_each(|(name, value)| match value {
            RuleValue::Number(number) => all.set_item(name, number),
            RuleValue::Choice(choice) => all.set_item(name, choice),
        })?;
        Ok(all)
    }

    /// The board's width.
    #[getter]
    fn files(&self) -> usize {
        self.0.files()
    }

    /// The board's height.
    #[getter]
    fn ranks(&self) -> usize {
        self.0.ranks()
    }

    /// The planes, ranks and files of an observation.
    #[getter]
    fn observation_shape(&self) -> (usize, usize, usize) {
        self.0.observation_shape().into()
    }

    /// The planes, ranks and files that action ids map onto.
    #[getter]
    fn action_shape(&self) -> (usize, usize, usize) {
        self.0.action_shape().into()
    }

    /// The number of action ids, and so the length of a mask or a policy.
    #[getter]
    fn num_actions(&self) -> usize {
        self.0.num_actions()
    }

    /// No position has more legal actions than this.
    #[getter]
    fn max_legal_actions(&self) -> usize {
        self.0.max_legal_actions()
    }

    /// The bytes of a packed position. See `outflank.packed`.
    #[getter]
    fn packed_size(&self) -> usize {
        self.0.packed_size()
    }

    /// The names of an observation's planes, in order.
    #[getter]
    fn planes<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.game().planes().iter().map(|plane| plane.name))
    }

    /// The largest value that each plane can hold.
    #[getter]
    fn plane_maxima<'py>(&self, py: Python<'py>) -> PyResult<Bound<'py, PyTuple>> {
        PyTuple::new(py, self.0.game().planes().iter().map(|plane| plane.max))
    }

    /// For each action id, the id of the same action mirrored left to right.
    fn mirrored_actions<'py>(&self, py: Python<'py>) -> Bound<'py, PyArray1<i64>> {
        PyArray1::from_iter(py, self.0.mirrored_actions().into_iter().map(i64::from))
    }

    fn __getnewargs_ex__<'py>(&self, py: Python<'py>) -> PyResult<((&str,), Bound<'py, PyDict>)> {
        Ok(((self.game(),), self.house_rules(py)?))
    }

    fn __repr__(&self) -> String {
        format!("Rules('{}'{})", self.game(), keywords(&self.0))
    }
}
