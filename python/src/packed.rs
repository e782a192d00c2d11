//! Packed positions on the host, and what batches in other libraries' arrays ask of the core.

use numpy::PyArray1;
use numpy::prelude::*;
use outflank::batch::{OnIllegal, Options, Start, external};
use pyo3::prelude::*;
use pyo3::types::PyString;

use crate::arrays;
use crate::errors::{OrRaise, exception, wrong_type};
use crate::rules::Rules;
use crate::starts::read_start;
use crate::state::State;
use crate::values::Object;
use crate::{arguments, buffers, daemon};

fn in_row<T>(index: usize, result: outflank::Result<T>) -> PyResult<T> {
    result.map_err(|error| {
        exception(error.kind(), format!("row {index}: {error}"), None, Some(index))
    })
}

/// The rows of States or of positions as text.
#[pyfunction]
pub fn pack<'py>(rules: &Rules, positions: &Object<'py>) -> PyResult<arrays::Array<'py>> {
    daemon::guard();
    if positions.is_instance_of::<PyString>() {
        return Err(wrong_type("positions", "a list of positions or States", positions));
    }
    let (size, mut rows) = (rules.0.packed_size(), Vec::new());
    for (index, item) in positions.try_iter()?.enumerate() {
        let item = item?;
        let read = |text: &str| in_row(index, outflank::State::from_position(rules.0, text));
        let row = match (item.extract::<PyRef<'_, State>>(), item.extract::<&str>()) {
            (Ok(state), _) if *state.0.rules() == rules.0 => state.0.to_packed(),
            (Ok(state), _) => read(&state.0.position())?.to_packed(),
            (_, Ok(text)) => read(text)?.to_packed(),
            _ => return Err(wrong_type("a position", "text or a State", &item)),
        };
        rows.try_reserve(size).map_err(outflank::Error::from).or_raise()?;
        rows.extend(row);
        positions.py().check_signals()?;
    }
    buffers::filled(positions.py(), &[rows.len() / size, size], |out| {
        out.copy_from_slice(&rows);
        Ok(())
    })
}

/// The texts of rows. An error counts them from `first`.
#[pyfunction]
pub fn unpack<'py>(rules: &Rules, rows: &Object<'py>, first: usize) -> PyResult<Vec<Object<'py>>> {
    let (py, rows, mut texts) = (rows.py(), arrays::rows(rows, &rules.0)?, Vec::new());
    let rows = rows.as_slice()?.chunks_exact(rules.0.packed_size());
    texts.try_reserve_exact(rows.len()).map_err(outflank::Error::from).or_raise()?;
    for (index, row) in (first..).zip(rows) {
        let text = in_row(index, outflank::State::from_packed(rules.0, row))?.position();
        texts.push(PyString::from_bytes(py, text.as_bytes())?.into_any());
        py.check_signals()?;
    }
    Ok(texts)
}

/// Reads arguments as VectorEnv does.
///
/// Returns the number of games, the rows of the starts, whether pieces are placed at random, and
/// whether an illegal action forfeits.
#[pyfunction]
pub fn read_batch<'py>(
    rules: &Rules,
    num_envs: &Object<'py>,
    start: Option<&Object<'py>>,
    on_illegal: &str,
) -> PyResult<(usize, Object<'py>, bool, bool)> {
    let (py, games) = (num_envs.py(), arguments::whole("num_envs", num_envs)?);
    let mut options = Options::default();
    options.start = start.map_or(Ok(Start::Usual), read_start)?;
    let forfeits = on_illegal.parse::<OnIllegal>().or_raise()? == OnIllegal::Forfeit;
    let starts = py.detach(|| external::starts(&rules.0, games, &options)).or_raise()?;
    let size = rules.0.packed_size();
    let starts = PyArray1::from_vec(py, starts);
    let starts = starts.reshape([starts.len() / size, size])?.into_any();
    Ok((games, starts, options.start == Start::RandomPlacement, forfeits))
}

/// The caller's seed, or a fresh one.
#[pyfunction]
pub fn read_seed(seed: Option<&Object<'_>>) -> PyResult<u64> {
    arguments::seed(seed)
}

/// Refuses what VectorEnv.set_positions would. Returns the indices, counted from the front.
#[pyfunction]
pub fn check_replacements(
    rules: &Rules,
    games: usize,
    indices: &Object<'_>,
    rows: &Object<'_>,
) -> PyResult<Vec<usize>> {
    let (indices, rows) = arrays::replacements(&rules.0, games, indices, rows)?;
    external::check_replacements(&rules.0, games, &indices, rows.as_slice()?).or_raise()?;
    Ok(indices)
}

/// Raises the error that a game has kept in its `refusals`.
#[pyfunction]
pub fn refuse(rules: &Rules, index: usize, words: [i64; 2], row: &[u8]) -> PyResult<()> {
    external::refuse(&rules.0, index, words.map(i64::cast_unsigned), row).or_raise()
}
