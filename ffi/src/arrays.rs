//! The caller's arrays as slices, for the core to read and write in place.
//!
//! A slice must be aligned, and a mutable one must overlap no other, so both are checked. An output
//! may be uninitialised, so the core gets it as an [`Out`], which cannot be read before it is written.

use std::ffi::c_void;
use std::ops::Range;
use std::slice;

use outflank::uninit::{ObservationsOut, Out};
use outflank::{Layout, Observations};
use smallvec::SmallVec;

use crate::pointers::{null, output, set_optional, too_small};
use crate::status::{OUTFLANK_INVALID_ARGUMENT, Result, fail};
use crate::values::{OUTFLANK_FORMAT_CHANNELS_LAST, OUTFLANK_FORMAT_FLOAT};

/// An array's name, its addresses, and whether it is written.
type Claim = (&'static str, Range<usize>, bool);

/// The arrays of one call. Each `unsafe fn` needs its pointer to be null or good for that length.
#[derive(Default)]
pub(crate) struct Arrays {
    claims: SmallVec<[Claim; 12]>,
}

impl Arrays {
    fn claim<T>(
        &mut self,
        name: &'static str,
        start: *const T,
        len: usize,
        written: bool,
    ) -> Result {
        if start.is_null() {
            return null(name);
        } else if !start.is_aligned() {
            fail!(OUTFLANK_INVALID_ARGUMENT, "{name} is not aligned to {} bytes", align_of::<T>());
        }
        let bytes = len.checked_mul(size_of::<T>()).filter(|&bytes| bytes <= isize::MAX as usize);
        let Some(end) = bytes.and_then(|bytes| start.addr().checked_add(bytes)) else {
            fail!(OUTFLANK_INVALID_ARGUMENT, "{name} cannot have {len} values");
        };
        for (other, range, other_written) in &self.claims {
            if (written || *other_written) && start.addr() < range.end && range.start < end {
                fail!(OUTFLANK_INVALID_ARGUMENT, "{name} overlaps {other}");
            }
        }
        self.claims.push((name, start.addr()..end, written));
        Ok(())
    }

    pub unsafe fn input<'a, T>(
        &mut self,
        name: &'static str,
        start: *const T,
        len: usize,
    ) -> Result<&'a [T]> {
        if len == 0 {
            return Ok(&[]);
        }
        self.claim(name, start, len, false)?;
        Ok(unsafe { slice::from_raw_parts(start, len) })
    }

    /// The first `needed` values of an output.
    pub unsafe fn output<'a, T>(
        &mut self,
        name: &'static str,
        (start, capacity): (*mut T, usize),
        needed: usize,
    ) -> Result<Out<'a, T>> {
        if capacity < needed {
            return too_small(name, capacity, needed);
        } else if needed == 0 {
            return Ok(Out::Init(&mut []));
        }
        self.claim(name, start, needed, true)?;
        Ok(Out::Uninit(unsafe { slice::from_raw_parts_mut(start.cast(), needed) }))
    }

    /// An output that the caller may decline with NULL.
    pub unsafe fn optional<'a, T>(
        &mut self,
        name: &'static str,
        array: (*mut T, usize),
        needed: usize,
    ) -> Result<Option<Out<'a, T>>> {
        (!array.0.is_null()).then(|| unsafe { self.output(name, array, needed) }).transpose()
    }

    pub unsafe fn observations<'a>(
        &mut self,
        format: u32,
        (start, capacity): (*mut c_void, usize),
        needed: usize,
    ) -> Result<ObservationsOut<'a>> {
        if format & !(OUTFLANK_FORMAT_FLOAT | OUTFLANK_FORMAT_CHANNELS_LAST) != 0 {
            fail!(OUTFLANK_INVALID_ARGUMENT, "{format} is not a sum of OUTFLANK_FORMAT_ flags");
        }
        let last = format & OUTFLANK_FORMAT_CHANNELS_LAST != 0;
        let (name, layout) =
            ("observation", if last { Layout::ChannelsLast } else { Layout::ChannelsFirst });
        Ok(if format & OUTFLANK_FORMAT_FLOAT == 0 {
            ObservationsOut::U8(
                unsafe { self.output(name, (start.cast(), capacity), needed) }?,
                layout,
            )
        } else {
            ObservationsOut::F32(
                unsafe { self.output(name, (start.cast(), capacity), needed) }?,
                layout,
            )
        })
    }
}

/// Sets fields of a core struct to the optional outputs of the same names in a C struct.
macro_rules! borrow {
    ($arrays:ident, $given:ident => $to:ident, $rows:ident of $widths:ident { $($field:ident[$capacity:ident],)* }) => {$(
        let needed = $rows.saturating_mul($widths.$field);
        $to.uninit.$field = $arrays.optional(stringify!($field), ($given.$field, $given.$capacity), needed)?;
    )*};
}

pub(crate) use borrow;

/// Has `write` fill a `(buffer, capacity, len)` with `needed` values of observations.
pub(crate) unsafe fn write_observations(
    format: u32,
    (buffer, capacity, len): (*mut c_void, usize, *mut usize),
    needed: usize,
    write: impl FnOnce(Observations<'_>) -> outflank::Result<()>,
) -> Result {
    unsafe {
        if capacity < needed {
            return output(buffer, capacity, len)?.reserve(needed, 0);
        }
        write(Arrays::default().observations(format, (buffer, capacity), needed)?.into_slice())?;
        set_optional(len, needed);
    }
    Ok(())
}
