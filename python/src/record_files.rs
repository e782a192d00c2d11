//! `outflank.read_records` and `outflank.write_records`.

use std::ffi::CString;
use std::fs::File;
use std::io;
use std::path::{Path, PathBuf};

use outflank::record::{self, Reader, Writer};
use pyo3::exceptions::{PyFileExistsError, PyOSError, PyUserWarning};
use pyo3::prelude::*;

use crate::daemon;
use crate::errors::{OrRaise, wrong_type};
use crate::interrupt::{Feed, on_file, unless_signalled};
use crate::record::Record;
use crate::state::State;

/// What a line holds, and whether it is the last and cut off.
type Line = (outflank::Result<record::Record>, bool);

enum Input {
    File(Box<Reader<File>>),
    Pipe(Feed<Line>),
}

fn next_line(reader: &mut Reader<File>) -> Option<Line> {
    Some((reader.next()?, reader.is_torn()))
}

fn is_pipe(path: &Path) -> bool {
    path.exists() && !path.is_file()
}

#[pyclass(module = "outflank._native")]
pub struct RecordReader {
    path: PathBuf,
    input: Input,
    /// What was read by a call that was then interrupted.
    unread: Option<Line>,
}

#[pymethods]
impl RecordReader {
    fn __iter__(slf: PyRef<'_, Self>) -> PyRef<'_, Self> {
        slf
    }

    fn __next__(&mut self, py: Python<'_>) -> PyResult<Option<Record>> {
        if self.unread.is_none() {
            self.unread = match &mut self.input {
                Input::File(reader) => py.detach(|| next_line(reader)),
                Input::Pipe(lines) => lines.next(py)?,
            };
        }
        unless_signalled(py, Ok(()))?;
        match self.unread.take() {
            Some((Err(torn), true)) => {
                let message = CString::new(format!("{}: {torn}", self.path.display()))?;
                PyErr::warn(py, &py.get_type::<PyUserWarning>(), &message, 1).map(|()| None)
            }
            line => line.map(|(record, _)| record.or_raise().map(Record)).transpose(),
        }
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
/// A line that is no record raises an error that names it, and iteration can go on after that. A
/// last line that was cut off, as by `kill -9`, only gives a warning.
#[pyfunction]
pub fn read_records(py: Python<'_>, path: PathBuf) -> PyResult<RecordReader> {
    let (is_pipe, opened) = (is_pipe(&path), path.clone());
    let file = on_file(py, is_pipe, || File::open(opened))?.map_err(|e| os_error(e, &path))?;
    let mut reader = Box::new(Reader::new(file));
    let input = match is_pipe {
        true => Input::Pipe(Feed::start(std::iter::from_fn(move || next_line(&mut reader)))?),
        false => Input::File(reader),
    };
    Ok(RecordReader { path, input, unread: None })
}

/// Writes Records or States to a JSONL file, and returns their number.
///
/// A new file is written as they come, and holds whole games at every moment. An existing one
/// needs `overwrite`, and stays as it is until the last game is written.
#[pyfunction]
#[pyo3(signature = (path, games, *, overwrite=false))]
pub fn write_records(path: PathBuf, games: &Bound<'_, PyAny>, overwrite: bool) -> PyResult<usize> {
    daemon::guard();
    let (py, games, is_pipe) = (games.py(), games.try_iter()?, is_pipe(&path));
    if !overwrite && path.is_file() {
        let message = format!("{} exists already; overwrite=True replaces it", path.display());
        return Err(PyFileExistsError::new_err(message));
    }
    let open = move || if overwrite { Writer::replace(path) } else { Writer::create(path, false) };
    let (mut writer, mut count) = (on_file(py, is_pipe, open)?.or_raise()?, 0);
    for game in games {
        let game = game?;
        let record = match (game.cast::<Record>(), game.cast::<State>()) {
            (Ok(record), _) => record.get().0.clone(),
            (_, Ok(state)) => (&state.try_borrow()?.0).into(),
            _ => return Err(wrong_type("a game", "a Record or a State", &game)),
        };
        writer =
            on_file(py, is_pipe, move || writer.write(&record).map(|()| writer))?.or_raise()?;
        py.check_signals()?;
        count += 1;
    }
    py.detach(|| writer.finish()).or_raise()?;
    Ok(count)
}
