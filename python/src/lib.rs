//! `outflank._native`: converts arguments, results and errors between Python and the core.
//!
//! Comments on exported items are their Python docstrings. Their types are in `_native.pyi`.

#![deny(unsafe_code)]

mod agent;
mod arena;
mod arguments;
mod arrays;
mod buffers;
mod catalogue;
mod check;
mod command;
#[allow(unsafe_code)]
mod daemon;
mod dataset;
mod errors;
mod interrupt;
#[allow(unsafe_code)]
mod kernels;
mod laws;
mod observations;
mod outputs;
mod packed;
mod policy;
mod record;
mod record_files;
mod rules;
mod starts;
mod state;
mod thought;
mod tree_search;
mod turns;
mod values;
mod vector_env;
#[allow(unsafe_code)]
mod xla;

use outflank::GameKind;
use pyo3::prelude::*;
use pyo3::types::PyTuple;

#[pymodule]
fn _native(module: &Bound<'_, PyModule>) -> PyResult<()> {
    let py = module.py();
    let mut reasons = vec![None];
    reasons.extend(outflank::Reason::ALL.iter().map(|reason| Some(reason.name())));
    module.add("__version__", outflank::VERSION)?;
    module.add("GAMES", PyTuple::new(py, GameKind::ALL.iter().map(|game| game.name()))?)?;
    module.add("REASONS", PyTuple::new(py, reasons)?)?;
    module.add_class::<rules::Rules>()?;
    module.add_class::<state::State>()?;
    module.add_class::<catalogue::Catalogue>()?;
    module.add_class::<vector_env::VectorEnv>()?;
    module.add_class::<record::Record>()?;
    module.add_function(wrap_pyfunction!(record_files::read_records, module)?)?;
    module.add_function(wrap_pyfunction!(record_files::write_records, module)?)?;
    module.add_function(wrap_pyfunction!(dataset::read_examples, module)?)?;
    module.add_function(wrap_pyfunction!(command::run_command, module)?)?;
    module.add_class::<agent::Agent>()?;
    module.add_class::<thought::Thought>()?;
    module.add_function(wrap_pyfunction!(turns::solve, module)?)?;
    module.add_class::<tree_search::TreeSearch>()?;
    module.add_function(wrap_pyfunction!(check::run_checks, module)?)?;
    module.add_class::<check::Suite>()?;
    module.add_function(wrap_pyfunction!(laws::find_case, module)?)?;
    module.add_function(wrap_pyfunction!(laws::write_case, module)?)?;
    module.add_function(wrap_pyfunction!(laws::skirmish, module)?)?;
    module.add_function(wrap_pyfunction!(laws::without_piece, module)?)?;
    module.add_function(wrap_pyfunction!(arena::subtract, module)?)?;
    module.add_function(wrap_pyfunction!(arena::run_arena, module)?)?;
    module.add_function(wrap_pyfunction!(arrays::as_array, module)?)?;
    module.add_class::<kernels::Kernel>()?;
    module.add_class::<kernels::Threads>()?;
    module.add_function(wrap_pyfunction!(packed::pack, module)?)?;
    module.add_function(wrap_pyfunction!(packed::unpack, module)?)?;
    module.add_function(wrap_pyfunction!(packed::read_batch, module)?)?;
    module.add_function(wrap_pyfunction!(packed::read_seed, module)?)?;
    module.add_function(wrap_pyfunction!(packed::check_replacements, module)?)?;
    module.add_function(wrap_pyfunction!(packed::refuse, module)?)?;
    module.add_function(wrap_pyfunction!(xla::xla_handlers, module)?)?;
    Ok(())
}

/// Python aligns an object to two words and no more, so a class boxes what asks for more.
macro_rules! assert_aligned {
    ($($class:ty),*) => { $(const _: () = assert!(align_of::<$class>() <= 2 * size_of::<usize>());)* };
}

assert_aligned!(
    agent::Agent,
    catalogue::Catalogue,
    check::Suite,
    kernels::Kernel,
    kernels::Threads,
    record::Record,
    record_files::RecordReader,
    rules::Rules,
    state::State,
    thought::Thought,
    tree_search::TreeSearch,
    turns::Turns,
    vector_env::VectorEnv
);
