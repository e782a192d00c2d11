//! `outflank.Record`, and files of records.

use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use outflank::record::{Reader, Writer};
use pyo3::exceptions::{PyFileExistsError, PyOSError};
use pyo3::prelude::*;
use pyo3::types::{IntoPyDict, PyDict, PyType};

use crate::errors::{OrRaise, wrong_type};
use crate::rules::Rules;
use crate::state::State;
use crate::values::{self, Object};

/// A played game as a file holds it: `Record(state, tags={"event": "practice"})`.
#[pyclass(module = "outflank", frozen, eq)]
#[derive(PartialEq)]
pub struct Record(pub outflank::record::Record);

#[pymethods]
impl Record {
    #[new]
    #[pyo3(signature = (state, tags=None))]
    fn new(state: PyRef<'_, State>, tags: Option<&Bound<'_, PyDict>>) -> PyResult<Self> {
        let mut record = outflank::record::Record::from(&state.0);
        if let Some(tags) = tags {
            let strict = [("allow_nan", false)].into_py_dict(tags.py())?;
            let json = tags.py().import("json")?.call_method("dumps", (tags,), Some(&strict))?;
            record.set_tags(json.extract()?).or_raise()?;
        }
        Ok(Self(record))
    }

    /// The game and its house rules.
    #[getter]
    fn rules(&self) -> Rules {
        Rules(self.0.rules)
    }

    /// The first position; None stands for the game's usual start.
    #[getter]
    fn start(&self) -> Option<&str> {
        self.0.start.as_deref()
    }

    /// The actions, as text.
    #[getter]
    fn actions(&self) -> &[String] {
        &self.0.actions
    }

    /// The result that the record states, if the game was finished.
    #[getter]
    fn outcome<'py>(&self, py: Python<'py>) -> PyResult<Option<Object<'py>>> {
        self.0.outcome.map(|outcome| values::outcome(py, outcome)).transpose()
    }

    /// A copy of whatever else the writer had to say, such as the players' names.
    #[getter]
    fn tags<'py>(&self, py: Python<'py>) -> PyResult<Object<'py>> {
        values::from_json(py, &self.0.tags.clone().into())
    }

    /// Plays the game through, and returns its last State with the whole history.
    ///
    /// It raises at the first illegal action, or if the outcome is not the one stated.
    fn replay(&self, py: Python<'_>) -> PyResult<State> {
        py.detach(|| self.0.replay()).or_raise().map(State)
    }

    /// The record as one line of JSON.
    fn to_json(&self) -> String {
        self.0.to_json()
    }

    /// Reads what `to_json` wrote.
    #[classmethod]
    fn from_json(class: &Bound<'_, PyType>, json: &str) -> PyResult<Self> {
        class.py().detach(|| outflank::record::Record::from_json(json)).or_raise().map(Self)
    }

    fn __reduce__<'py>(&self, py: Python<'py>) -> PyResult<(Object<'py>, (String,))> {
        Ok((py.get_type::<Self>().getattr("from_json")?, (self.to_json(),)))
    }

    fn __repr__(&self) -> String {
        let result = self.0.outcome.map_or("unfinished".into(), |outcome| outcome.to_string());
        format!("<Record of {}: {} actions, {result}>", self.0.rules, self.0.actions.len())
    }
}

#[pyclass(module = "outflank._native")]
pub struct RecordReader(Reader<File>);

#[pymethods]
impl RecordReader {
    fn __iter__(slf: PyRef<'_, Self>) -> PyRef<'_, Self> {
        slf
    }

    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<Record>> {
        py.check_signals()?;
        Ok(py.detach(|| self.0.next()).transpose().or_raise()?.map(Record))
    }
}

/// The exception that Python's own `open` would raise.
fn os_error(error: io::Error, path: &Path) -> PyErr {
    let message = error.to_string();
    let message = message.split(" (os error").next().unwrap_or_default().to_owned();
    match error.raw_os_error() {
        Some(code) if cfg!(unix) => {
            PyOSError::new_err((code, message, path.as_os_str().to_owned()))
        }
        _ => io::Error::new(error.kind(), format!("{}: {message}", path.display())).into(),
    }
}

/// Iterates over the records of a JSONL file, in constant memory.
///
/// A line that is no record raises an error that names it, and iteration can go on after that.
#[pyfunction]
pub fn read_records(py: Python<'_>, path: PathBuf) -> PyResult<RecordReader> {
    let file = py.detach(|| File::open(&path)).map_err(|error| os_error(error, &path))?;
    Ok(RecordReader(Reader::new(file)))
}

/// Writes Records or States to a new JSONL file as they come, and returns their number.
///
/// The file holds whole games at every moment. It replaces another only with `overwrite`.
#[pyfunction]
#[pyo3(signature = (path, games, *, overwrite=false))]
pub fn write_records(path: PathBuf, games: &Bound<'_, PyAny>, overwrite: bool) -> PyResult<usize> {
    let (py, games) = (games.py(), games.try_iter()?);
    if !overwrite && path.is_file() {
        let message = format!("{} exists already; overwrite=True replaces it", path.display());
        return Err(PyFileExistsError::new_err(message));
    }
    let (mut writer, mut count) = (py.detach(|| Writer::create(&path, overwrite)).or_raise()?, 0);
    for game in games {
        let game = game?;
        let record = match (game.cast::<Record>(), game.cast::<State>()) {
            (Ok(record), _) => record.get().0.clone(),
            (_, Ok(state)) => (&state.try_borrow()?.0).into(),
            _ => return Err(wrong_type("a game", "a Record or a State", &game)),
        };
        py.detach(|| writer.write(&record)).or_raise()?;
        py.check_signals()?;
        count += 1;
    }
    Ok(count)
}
