//! The caller's pointers: checked once here, and then read or written without alignment.
//!
//! Every `unsafe fn` here needs its pointer to be null or else what the header says that it is.

use std::ffi::{CStr, c_char};
use std::{ptr, slice};

use crate::status::{
    OUTFLANK_BUFFER_TOO_SMALL, OUTFLANK_INVALID_ARGUMENT, OUTFLANK_INVALID_UTF8, OUTFLANK_LIMIT,
    OUTFLANK_NULL_POINTER, Result, fail, guard,
};

/// `OUTFLANK_STRLEN`.
const STRLEN: usize = usize::MAX;

/// A larger `size` is taken for a field that was never set.
const MAX_STRUCT_SIZE: usize = 4096;

#[cold]
#[inline(never)]
pub(crate) fn null<T>(name: &str) -> Result<T> {
    fail!(OUTFLANK_NULL_POINTER, "{name} is NULL")
}

#[cold]
#[inline(never)]
pub(crate) fn too_small<T>(name: &str, capacity: usize, needed: usize) -> Result<T> {
    fail!(OUTFLANK_BUFFER_TOO_SMALL, "{name} has room for {capacity} values and needs {needed}")
}

/// An opaque C type: a box that holds a value of the core.
pub(crate) trait Handle: From<Self::Value> {
    type Value;
    const NAME: &str;
    fn value(&self) -> &Self::Value;
    fn value_mut(&mut self) -> &mut Self::Value;
}

/// Implements [`Handle`] for a newtype. The header's promise on threads needs `Send` and `Sync`.
macro_rules! handle {
    ($handle:ident($value:ty), $name:literal) => {
        const _: fn(&$handle) -> &(dyn Send + Sync) = |handle| handle;

        impl From<$value> for $handle {
            fn from(value: $value) -> Self {
                Self(value)
            }
        }

        impl $crate::pointers::Handle for $handle {
            type Value = $value;
            const NAME: &str = $name;

            fn value(&self) -> &$value {
                &self.0
            }

            fn value_mut(&mut self) -> &mut $value {
                &mut self.0
            }
        }
    };
}

pub(crate) use handle;

#[inline(always)]
pub(crate) unsafe fn shared<'a, H: Handle + 'a>(handle: *const H) -> Result<&'a H::Value> {
    unsafe { handle.as_ref() }.map(H::value).map_or_else(|| null(H::NAME), Ok)
}

#[inline(always)]
pub(crate) unsafe fn exclusive<'a, H: Handle + 'a>(handle: *mut H) -> Result<&'a mut H::Value> {
    unsafe { handle.as_mut() }.map(H::value_mut).map_or_else(|| null(H::NAME), Ok)
}

pub(crate) unsafe fn free<H: Handle>(handle: *mut H) {
    if !handle.is_null() {
        guard(|| {
            drop(unsafe { Box::from_raw(handle) });
            Ok(())
        });
    }
}

pub(crate) unsafe fn text<'a>(name: &str, start: *const c_char, len: usize) -> Result<&'a str> {
    let bytes = match len {
        0 => &[],
        _ if start.is_null() => return null(name),
        STRLEN => unsafe { CStr::from_ptr(start) }.to_bytes(),
        _ if len > isize::MAX as usize => {
            fail!(OUTFLANK_LIMIT, "{name} cannot be {len} bytes long")
        }
        _ => unsafe { slice::from_raw_parts(start.cast(), len) },
    };
    match str::from_utf8(bytes) {
        Ok(text) => Ok(text),
        Err(error) => {
            fail!(OUTFLANK_INVALID_UTF8, "{name} is not UTF-8 at byte {}", error.valid_up_to())
        }
    }
}

/// Text that may be left out: as NULL, or by being blank. It comes without a byte order mark.
pub(crate) unsafe fn optional_text<'a>(
    name: &str,
    start: *const c_char,
    len: usize,
) -> Result<Option<&'a str>> {
    if start.is_null() && len == STRLEN {
        return Ok(None);
    }
    let text = unsafe { text(name, start, len) }?.trim_start_matches('\u{feff}');
    Ok(Some(text).filter(|text| !text.trim().is_empty()))
}

/// Where one result goes. It is checked first, so that a call fails before it changes anything.
pub(crate) struct Out<T>(*mut T);

pub(crate) unsafe fn out<T>(pointer: *mut T) -> Result<Out<T>> {
    if pointer.is_null() { null("the output") } else { Ok(Out(pointer)) }
}

impl<T> Out<T> {
    pub fn set(self, value: impl Into<T>) -> Result {
        unsafe { self.0.write_unaligned(value.into()) };
        Ok(())
    }
}

impl<H: Handle> Out<*mut H> {
    pub fn create(self, value: H::Value) -> Result {
        self.set(Box::into_raw(Box::new(H::from(value))))
    }
}

/// Reads an argument that the caller may leave out with NULL.
pub(crate) unsafe fn optional<T>(pointer: *const T) -> Option<T> {
    (!pointer.is_null()).then(|| unsafe { pointer.read_unaligned() })
}

/// Writes a result that the caller may decline with NULL.
#[inline(always)]
pub(crate) unsafe fn set_optional<T>(pointer: *mut T, value: T) {
    if !pointer.is_null() {
        unsafe { pointer.write_unaligned(value) };
    }
}

/// The `(buffer, capacity, len)` of the header.
pub(crate) struct Buffer<T> {
    start: *mut T,
    capacity: usize,
    len: *mut usize,
}

#[inline(always)]
pub(crate) unsafe fn output<T>(
    start: *mut T,
    capacity: usize,
    len: *mut usize,
) -> Result<Buffer<T>> {
    if start.is_null() && capacity > 0 {
        null("buffer")
    } else {
        Ok(Buffer { start, capacity, len })
    }
}

impl<T> Buffer<T> {
    /// Reports a length, and checks that there is room for it and `extra` more.
    #[inline(always)]
    pub fn reserve(&self, len: usize, extra: usize) -> Result {
        unsafe { set_optional(self.len, len) };
        if len + extra > self.capacity {
            too_small("buffer", self.capacity, len + extra)
        } else {
            Ok(())
        }
    }

    #[inline(always)]
    pub fn copy(self, items: &[T]) -> Result {
        self.reserve(items.len(), 0)?;
        unsafe {
            ptr::copy_nonoverlapping(
                items.as_ptr().cast(),
                self.start.cast::<u8>(),
                size_of_val(items),
            )
        };
        Ok(())
    }

    pub fn convert<I: Into<T>>(self, items: impl IntoIterator<Item = I>) -> Result {
        self.copy(&items.into_iter().map(I::into).collect::<Vec<T>>())
    }
}

impl Buffer<c_char> {
    pub fn text(self, text: &str) -> Result {
        self.reserve(text.len(), 1)?;
        unsafe {
            ptr::copy_nonoverlapping(text.as_ptr().cast(), self.start, text.len());
            self.start.add(text.len()).write(0);
        }
        Ok(())
    }
}

/// A C struct that may gain fields.
///
/// # Safety
///
/// It starts with `size: u32`, and any bytes make a valid value.
pub(crate) unsafe trait Growing: Sized {
    const NAME: &str;
    /// The least `size` that a caller may state: up to the last field of the first version.
    const FIRST_SIZE: usize;
}

/// Implements [`Growing`] for a struct, given the last field that it had when it was first released.
macro_rules! growing {
    ($name:ident up to $last:ident) => {
        unsafe impl $crate::pointers::Growing for $name {
            const NAME: &str = stringify!($name);
            const FIRST_SIZE: usize = std::mem::offset_of!(Self, $last)
                + $crate::pointers::size_of_field(|value: &Self| &value.$last);
        }
    };
}

pub(crate) use growing;

pub(crate) const fn size_of_field<T, F>(_: fn(&T) -> &F) -> usize {
    size_of::<F>()
}

unsafe fn stated_size<T: Growing>(pointer: *const T) -> Result<usize> {
    if pointer.is_null() {
        return null(T::NAME);
    }
    let size = unsafe { pointer.cast::<u32>().read_unaligned() } as usize;
    if !(T::FIRST_SIZE..=MAX_STRUCT_SIZE).contains(&size) {
        fail!(OUTFLANK_INVALID_ARGUMENT, "size is {size}; set it to sizeof({})", T::NAME);
    }
    Ok(size)
}

/// Reads a struct of any version. What it lacks is zero, and NULL lacks everything.
pub(crate) unsafe fn read_growing<T: Growing>(pointer: *const T) -> Result<T> {
    let mut value: T = unsafe { std::mem::zeroed() };
    if pointer.is_null() {
        return Ok(value);
    }
    let (size, bytes) = (unsafe { stated_size(pointer) }?, pointer.cast::<u8>());
    if (size_of::<T>()..size).any(|offset| unsafe { bytes.add(offset).read() } != 0) {
        fail!(
            OUTFLANK_INVALID_ARGUMENT,
            "{} sets a field that this library is too old for",
            T::NAME
        );
    }
    unsafe { ptr::copy_nonoverlapping(bytes, (&raw mut value).cast(), size.min(size_of::<T>())) };
    Ok(value)
}

/// Where a struct of any version goes.
pub(crate) struct GrowingOut<T>(*mut T, usize);

pub(crate) unsafe fn growing_out<T: Growing>(pointer: *mut T) -> Result<GrowingOut<T>> {
    Ok(GrowingOut(pointer, unsafe { stated_size(pointer) }?.min(size_of::<T>())))
}

impl<T> GrowingOut<T> {
    /// Writes the fields that both sides know, but for `size`.
    pub fn set(self, value: T) -> Result {
        let (from, to, skip) =
            ((&raw const value).cast::<u8>(), self.0.cast::<u8>(), size_of::<u32>());
        unsafe { ptr::copy_nonoverlapping(from.add(skip), to.add(skip), self.1 - skip) };
        Ok(())
    }
}
