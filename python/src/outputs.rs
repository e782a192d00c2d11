//! The arrays of a step.

use std::ops::Range;

use numpy::{PyArray1, PyUntypedArray, dtype};
use outflank::Observations;
use outflank::batch::{Batch, Outputs};
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::{PyMapping, PyTuple};

use crate::arrays::{self, Array};
use crate::buffers::{Borrowed, Buffers};
use crate::errors::{OrRaise, invalid, wrong_type};
use crate::interrupt::watched;
use crate::observations::{BorrowedObservation, Format};

/// Which of the large outputs a caller reads, and in what form.
#[derive(Clone, Copy)]
pub struct Wanted {
    pub observation: bool,
    pub action_mask: bool,
    pub legal_actions: bool,
    pub format: Format,
}

/// The number of outputs that have a row for every game.
const FIELDS: usize = 9;

/// The caller's own arrays, in the order of the fields of `Step`.
pub type Given<'py> = [Option<Array<'py>>; FIELDS];

/// The arrays of a step that is being written, in the same order.
pub struct Written([Option<Py<PyUntypedArray>>; FIELDS]);

/// Makes `outflank.Step` objects.
pub struct Steps {
    pub wanted: Wanted,
    /// Whether every step is written to the same arrays, which the caller only reads.
    pub lent: bool,
    /// In the order of the fields of `Step`; `None` for what is switched off.
    sources: [Option<Buffers>; FIELDS],
    /// The last three fields of a step that ends no game.
    no_endings: [Py<PyAny>; 3],
}

fn step_class(py: Python<'_>) -> PyResult<&Bound<'_, PyAny>> {
    static STEP: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    STEP.import(py, "outflank._values", "Step")
}

impl Steps {
    pub fn new(py: Python<'_>, batch: &Batch, wanted: Wanted) -> PyResult<Self> {
        let (rules, n) = (batch.rules(), batch.num_games());
        let Wanted { observation, action_mask, legal_actions: lists, format } = wanted;
        let source = Buffers::when;
        let mut sources = [
            source(observation, "observation", &format.stacked(rules, n), format.dtype(py)),
            source(action_mask, "action_mask", &[n, rules.num_actions()], dtype::<i8>(py)),
            source(lists, "legal_actions", &[n, rules.max_legal_actions()], dtype::<i16>(py)),
            source(lists, "legal_counts", &[n], dtype::<i32>(py)),
            source(true, "player", &[n], dtype::<i8>(py)),
            source(true, "rewards", &[n, 2], dtype::<f32>(py)),
            source(true, "terminated", &[n], dtype::<bool>(py)),
            source(true, "truncated", &[n], dtype::<bool>(py)),
            source(true, "reason", &[n], dtype::<u8>(py)),
        ];
        let lent = batch.options().borrow;
        sources.iter_mut().flatten().for_each(|source| source.lent = lent);
        Ok(Self { wanted, lent, sources, no_endings: endings(py, batch, &[], wanted)? })
    }

    /// Lets `work` write the outputs with the GIL released, and returns them as a `Step`.
    ///
    /// Ctrl-C hurries an opponent that is `slow`.
    pub fn make<'py>(
        &mut self,
        py: Python<'py>,
        batch: &mut Batch,
        given: Given<'py>,
        slow: bool,
        work: impl FnOnce(&mut Batch, Outputs<'_>) -> outflank::Result<()> + Send,
    ) -> PyResult<Bound<'py, PyAny>> {
        let written = self.write(py, given, |outputs| {
            match slow {
                true => watched(py, &batch.stopper(), || work(batch, outputs))?,
                false => py.detach(|| work(batch, outputs)),
            }
            .or_raise()
        })?;
        self.finish(py, batch, &written)
    }

    /// Gives `work` the arrays of a step. Once that has succeeded, so does this.
    pub fn write<'py>(
        &mut self,
        py: Python<'py>,
        given: Given<'py>,
        work: impl FnOnce(Outputs<'_>) -> PyResult<()>,
    ) -> PyResult<Written> {
        let mut sources = self.sources.iter_mut().zip(given);
        let mut next = || sources.next().and_then(|(source, out)| Some((source.as_mut()?, out)));
        let (format, mut outputs) = (self.wanted.format, Outputs::default());

        let planes = next().map(|(from, out)| from.array(py, out)).transpose()?;
        let mut observation = planes.map(|array| format.borrow(array)).transpose()?;
        outputs.observation = observation.as_mut().map(BorrowedObservation::values);
        macro_rules! write_all {
            ($($field:ident),*) => {{
                $(
                    let mut $field = next().map(|(from, out)| from.borrow(py, out)).transpose()?;
                    outputs.$field = $field.as_mut().map(Borrowed::values);
                )*
                work(outputs)?;
                [observation.map(BorrowedObservation::into_array), $($field.map(|borrowed| borrowed.array)),*]
            }};
        }
        let rows: Given<'py> = write_all!(
            action_mask,
            legal_actions,
            legal_counts,
            player,
            rewards,
            terminated,
            truncated,
            reason
        );
        Ok(Written(rows.map(|array| array.map(Bound::unbind))))
    }

    pub fn finish<'py>(
        &self,
        py: Python<'py>,
        batch: &Batch,
        written: &Written,
    ) -> PyResult<Bound<'py, PyAny>> {
        let rows = written.0.each_ref().map(|array| array.as_ref().map(|it| it.bind(py).clone()));
        for array in rows.iter().flatten().filter(|_| self.lent) {
            array.call_method1(intern!(py, "setflags"), (false,))?;
        }
        let ended = match batch.endings().as_slice() {
            [] => self.no_endings.each_ref().map(|array| array.clone_ref(py)),
            some => endings(py, batch, some, self.wanted)?,
        };
        let rows = rows.map(|array| array.map_or_else(|| py.None(), Into::into));
        let fields: Vec<_> = rows.into_iter().chain(ended).collect();
        step_class(py)?.call1(PyTuple::new(py, fields)?)
    }

    /// Reads `out`. The arrays are held apart by address, since NumPy cannot see through a tensor.
    pub fn given<'py>(&self, out: Option<&Bound<'py, PyAny>>) -> PyResult<Given<'py>> {
        let (mut given, mut taken) = (Given::default(), Vec::<(&str, Range<usize>)>::new());
        let Some(out) = out else { return Ok(given) };
        if self.lent {
            return Err(invalid(
                "out does not go with borrow=True, whose arrays are the library's".into(),
            ));
        }
        for ((slot, source), out) in given.iter_mut().zip(&self.sources).zip(self.fields(out)?) {
            let Some((source, out)) = source.as_ref().zip(out) else { continue };
            let (name, span) = (source.name(), arrays::addresses(slot.insert(source.check(&out)?)));
            let overlaps = |other: &Range<_>| span.start < other.end && other.start < span.end;
            if let Some((other, _)) = taken.iter().find(|(_, other)| overlaps(other)) {
                return Err(invalid(format!("out[{name:?}] overlaps out[{other:?}]")));
            }
            taken.push((name, span));
        }
        Ok(given)
    }

    /// The fields of a `Step`, or the values of a mapping of their names.
    fn fields<'py>(
        &self,
        out: &Bound<'py, PyAny>,
    ) -> PyResult<[Option<Bound<'py, PyAny>>; FIELDS]> {
        let mut given: [_; FIELDS] = Default::default();
        let names = self.sources.each_ref().map(|source| source.as_ref().map(Buffers::name));
        if out.is_instance(step_class(out.py())?)? {
            for (slot, name) in given.iter_mut().zip(names) {
                *slot = name.map(|name| out.getattr(name)).transpose()?;
            }
            return Ok(given);
        }
        let expected = |_| wrong_type("out", "a Step or a dict of arrays by field name", out);
        for item in out.cast::<PyMapping>().map_err(expected)?.items()? {
            let (name, array): (String, _) = item.extract()?;
            let Some(index) = names.iter().position(|&known| known == Some(&name)) else {
                let known = names.into_iter().flatten().collect::<Vec<_>>().join(", ");
                return Err(invalid(format!("out has {name:?}; this environment writes {known}")));
            };
            given[index] = Some(array);
        }
        Ok(given)
    }
}

/// `finished`, `final_observation` and `final_player`, for all the batch's endings or for none.
fn endings(
    py: Python<'_>,
    batch: &Batch,
    endings: &[outflank::batch::Ending],
    Wanted { observation, format, .. }: Wanted,
) -> PyResult<[Py<PyAny>; 3]> {
    let write = |out: Observations<'_>| match endings {
        [] => Ok(()),
        _ => batch.final_observations(out),
    };
    let shape = format.stacked(batch.rules(), endings.len());
    Ok([
        PyArray1::from_iter(py, endings.iter().map(|ending| ending.index as i64)).into(),
        if observation { format.filled(py, &shape, write)?.into() } else { py.None() },
        PyArray1::from_iter(py, endings.iter().map(|ending| ending.viewer as i8)).into(),
    ])
}
