//! Memory for the arrays that callers get.
//!
//! Fresh pages cost more than the games that are written to them, so memory is used again, but only
//! once nothing else refers to it. Every view of an array, and every tensor that shares it, keeps a
//! reference to the array that owns the memory: that one's reference count tells.

use numpy::prelude::*;
use numpy::{Element, PyArray1, PyArrayDescr, PyReadwriteArrayDyn, dtype};
use pyo3::exceptions::PyTypeError;
use pyo3::intern;
use pyo3::prelude::*;
use pyo3::sync::PyOnceLock;
use pyo3::types::PyTuple;

use crate::arrays::{self, Array};
use crate::daemon;
use crate::errors::wrong_type;

/// JAX copies an array that is aligned to less.
const ALIGNMENT: usize = 64;

/// Enough for a loop that holds a transition: a step, and the one before it.
const KEPT: usize = 4;

/// A new aligned array, which holds anything.
pub fn empty<'py>(shape: &[usize], kind: &Bound<'py, PyArrayDescr>) -> PyResult<Array<'py>> {
    static EMPTY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    static NDARRAY: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    daemon::guard();
    let (py, bytes) = (kind.py(), shape.iter().product::<usize>() * kind.itemsize());
    let owner = EMPTY.import(py, "numpy", "empty")?.call1((bytes + ALIGNMENT, dtype::<u8>(py)))?;
    let offset = owner.cast::<PyArray1<u8>>()?.data().addr().wrapping_neg() % ALIGNMENT;
    let layout = (PyTuple::new(py, shape)?, kind, owner, offset);
    Ok(NDARRAY.import(py, "numpy", "ndarray")?.call1(layout)?.cast_into()?)
}

/// A new aligned array, to be written.
pub fn fresh<'py, T: Element>(py: Python<'py>, shape: &[usize]) -> PyResult<Borrowed<'py, T>> {
    Borrowed::new("a new array", empty(shape, &dtype::<T>(py))?)
}

/// A new aligned array, written by `fill`.
pub fn filled<'py, T: Element>(
    py: Python<'py>,
    shape: &[usize],
    fill: impl FnOnce(&mut [T]) -> PyResult<()>,
) -> PyResult<Array<'py>> {
    let mut borrowed = fresh(py, shape)?;
    fill(borrowed.values())?;
    Ok(borrowed.array)
}

pub fn references(object: &Bound<'_, PyAny>) -> PyResult<usize> {
    static COUNT: PyOnceLock<Py<PyAny>> = PyOnceLock::new();
    daemon::guard();
    COUNT.import(object.py(), "sys", "getrefcount")?.call1((object,))?.extract()
}

struct Buffer {
    owner: Py<PyAny>,
    /// The owner's reference count while no caller can reach it.
    idle: usize,
    /// Callers get views of this, so they cannot change its shape or its flags.
    array: Py<PyAny>,
}

/// The source of one output: arrays of one shape and type.
pub struct Buffers {
    name: &'static str,
    shape: Vec<usize>,
    kind: Py<PyArrayDescr>,
    kept: Vec<Buffer>,
    /// Whether every array is the same memory, whoever holds it.
    pub lent: bool,
}

/// An array for the caller, and the right to write it.
pub struct Borrowed<'py, T: Element> {
    pub array: Array<'py>,
    values: PyReadwriteArrayDyn<'py, T>,
}

impl<'py, T: Element> Borrowed<'py, T> {
    pub fn new(name: &str, array: Array<'py>) -> PyResult<Self> {
        Ok(Self { values: arrays::writable(name, &array)?, array })
    }

    pub fn values(&mut self) -> &mut [T] {
        self.values.as_slice_mut().expect("a borrowed array is contiguous")
    }
}

impl Buffers {
    pub fn new(name: &'static str, shape: &[usize], kind: Bound<'_, PyArrayDescr>) -> Self {
        Self { name, shape: shape.to_vec(), kind: kind.unbind(), kept: Vec::new(), lent: false }
    }

    /// The source of an output that can be switched off.
    pub fn when(
        on: bool,
        name: &'static str,
        shape: &[usize],
        kind: Bound<'_, PyArrayDescr>,
    ) -> Option<Self> {
        on.then(|| Self::new(name, shape, kind))
    }

    pub fn name(&self) -> &'static str {
        self.name
    }

    /// The caller's array that has passed [`Buffers::check`], or else an array that nobody holds.
    pub fn array<'py>(&mut self, py: Python<'py>, out: Option<Array<'py>>) -> PyResult<Array<'py>> {
        match out {
            Some(out) => Ok(out),
            None => Ok(self.unused(py)?.call_method0(intern!(py, "view"))?.cast_into()?),
        }
    }

    /// [`Buffers::array`], to be written. `T` is the type of the elements, or `u8` for booleans.
    pub fn borrow<'py, T: Element>(
        &mut self,
        py: Python<'py>,
        out: Option<Array<'py>>,
    ) -> PyResult<Borrowed<'py, T>> {
        Borrowed::new(self.name, self.array(py, out)?)
    }

    /// The caller's array or tensor as an array, if this output can be written to it.
    pub fn check<'py>(&self, out: &Bound<'py, PyAny>) -> PyResult<Array<'py>> {
        let (py, what) = (out.py(), format!("out[{:?}]", self.name));
        if !out.hasattr(intern!(py, "__array__"))? {
            return Err(wrong_type(&what, "an array or a CPU tensor", out));
        }
        let (array, kind) = (arrays::as_array(out)?, self.kind.bind(py));
        if !array.dtype().is_equiv_to(kind) {
            let message = format!("{what} must be {kind}, not {}", array.dtype());
            return Err(PyTypeError::new_err(message));
        }
        arrays::check_shape(&what, &array, &[&self.shape])?;
        arrays::check_contiguous(&what, &array)?;
        // What gives other memory each time gives copies, and would never see what is written.
        if !array.is(out) && arrays::addresses(&arrays::as_array(out)?) != arrays::addresses(&array)
        {
            return Err(wrong_type(&what, "an array or a CPU tensor that shares its memory", out));
        }
        Ok(array)
    }

    /// An array that nobody holds. Callers get views of it alone.
    pub fn unused<'py>(&mut self, py: Python<'py>) -> PyResult<Bound<'py, PyAny>> {
        for buffer in &self.kept {
            if self.lent || references(buffer.owner.bind(py))? == buffer.idle {
                return Ok(buffer.array.bind(py).clone());
            }
        }
        if self.kept.len() == KEPT {
            self.kept.remove(0);
        }
        let array = empty(&self.shape, self.kind.bind(py))?.into_any();
        let owner = array.getattr(intern!(py, "base"))?;
        let idle = references(&owner)?;
        self.kept.push(Buffer { owner: owner.unbind(), idle, array: array.clone().unbind() });
        Ok(array)
    }
}
