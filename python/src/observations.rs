//! Observations as arrays, in each of their formats.

use numpy::prelude::*;
use numpy::{PyArrayDescr, dtype};
use outflank::{Layout, Observations, Rules};
use pyo3::prelude::*;

use crate::arrays::Array;
use crate::buffers::{self, Borrowed};
use crate::errors::{OrRaise, invalid};

/// The type and the order of axes of observations.
#[derive(Clone, Copy, Default)]
pub struct Format {
    pub floats: bool,
    pub channels_last: bool,
}

/// An array of observations that is being written.
pub enum BorrowedObservation<'py> {
    Bytes(Borrowed<'py, u8>, Layout),
    Floats(Borrowed<'py, f32>, Layout),
}

impl<'py> BorrowedObservation<'py> {
    pub fn values(&mut self) -> Observations<'_> {
        match self {
            Self::Bytes(borrowed, layout) => Observations::U8(borrowed.values(), *layout),
            Self::Floats(borrowed, layout) => Observations::F32(borrowed.values(), *layout),
        }
    }

    pub fn into_array(self) -> Array<'py> {
        match self {
            Self::Bytes(borrowed, _) => borrowed.array,
            Self::Floats(borrowed, _) => borrowed.array,
        }
    }
}

impl Format {
    /// From the keywords `dtype` and `channels_last`.
    pub fn new(kind: Option<&Bound<'_, PyAny>>, channels_last: bool) -> PyResult<Self> {
        let Some(kind) = kind else { return Ok(Self { floats: false, channels_last }) };
        let (py, kind) = (kind.py(), PyArrayDescr::new(kind.py(), kind)?);
        let formats = [false, true].map(|floats| Self { floats, channels_last });
        let found = formats.into_iter().find(|format| format.dtype(py).is_equiv_to(&kind));
        found.ok_or_else(|| invalid(format!("dtype must be uint8 or float32, not {kind}")))
    }

    pub fn dtype(self, py: Python<'_>) -> Bound<'_, PyArrayDescr> {
        if self.floats { dtype::<f32>(py) } else { dtype::<u8>(py) }
    }

    fn layout(self) -> Layout {
        if self.channels_last { Layout::ChannelsLast } else { Layout::ChannelsFirst }
    }

    /// The shape of one observation.
    pub fn shape(self, rules: &Rules) -> [usize; 3] {
        let [planes, ranks, files] = rules.observation_shape();
        if self.channels_last { [ranks, files, planes] } else { [planes, ranks, files] }
    }

    /// The shape of `rows` observations.
    pub fn stacked(self, rules: &Rules, rows: usize) -> [usize; 4] {
        let [first, second, third] = self.shape(rules);
        [rows, first, second, third]
    }

    /// The right to write observations to an array of this format.
    pub fn borrow(self, array: Array<'_>) -> PyResult<BorrowedObservation<'_>> {
        Ok(match self.floats {
            true => {
                BorrowedObservation::Floats(Borrowed::new("observation", array)?, self.layout())
            }
            false => {
                BorrowedObservation::Bytes(Borrowed::new("observation", array)?, self.layout())
            }
        })
    }

    /// A new array of observations, written by `fill`.
    pub fn filled<'py>(
        self,
        py: Python<'py>,
        shape: &[usize],
        fill: impl FnOnce(Observations<'_>) -> outflank::Result<()>,
    ) -> PyResult<Array<'py>> {
        let mut borrowed = self.borrow(buffers::empty(shape, &self.dtype(py))?)?;
        fill(borrowed.values()).or_raise()?;
        Ok(borrowed.into_array())
    }
}
