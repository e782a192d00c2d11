//! An array that is to be written. One that comes from C may be uninitialised until then.

#![cfg(not(target_os = "cuda"))]

use std::mem::MaybeUninit;

/// An array that is to be written.
#[derive(Debug)]
pub enum Out<'a, T> {
    /// One that holds some values.
    Init(&'a mut [T]),
    /// One that may hold none yet, and so must not be a slice of `T`.
    Uninit(&'a mut [MaybeUninit<T>]),
}

impl<'a, T> From<&'a mut [T]> for Out<'a, T> {
    fn from(values: &'a mut [T]) -> Self {
        Self::Init(values)
    }
}

impl<'a, T: Copy + Default> Out<'a, T> {
    #[inline(always)]
    pub(crate) fn len(&self) -> usize {
        match self {
            Self::Init(values) => values.len(),
            Self::Uninit(slots) => slots.len(),
        }
    }

    #[inline(always)]
    pub(crate) fn as_mut_ptr(&mut self) -> *mut T {
        match self {
            Self::Init(values) => values.as_mut_ptr(),
            Self::Uninit(slots) => slots.as_mut_ptr().cast(),
        }
    }

    /// Splits off the first `len` values.
    #[inline(always)]
    pub(crate) fn take(&mut self, len: usize) -> Self {
        const SHORT: &str = "an output has a row for every game";
        match self {
            Self::Init(values) => Self::Init(values.split_off_mut(..len).expect(SHORT)),
            Self::Uninit(slots) => Self::Uninit(slots.split_off_mut(..len).expect(SHORT)),
        }
    }

    /// Sets every value, after which they can be read.
    #[inline(always)]
    pub fn fill(self, value: T) -> &'a mut [T] {
        match self {
            Self::Init(values) => {
                values.fill(value);
                values
            }
            Self::Uninit(slots) => {
                slots.fill(MaybeUninit::new(value));
                // SAFETY: each has just been written.
                #[allow(unsafe_code)]
                unsafe {
                    &mut *(std::ptr::from_mut(slots) as *mut [T])
                }
            }
        }
    }

    /// Sets the values at some indices.
    pub(crate) fn scatter(&mut self, indices: &[u32], value: T) {
        let indices = indices.iter().map(|&index| index as usize);
        match self {
            Self::Init(values) => indices.for_each(|index| values[index] = value),
            Self::Uninit(slots) => indices.for_each(|index| _ = slots[index].write(value)),
        }
    }

    /// The array as a slice, for code that overwrites all of it.
    #[inline(always)]
    pub fn into_slice(self) -> &'a mut [T] {
        match self {
            Self::Init(values) => values,
            uninit => uninit.fill(T::default()),
        }
    }

    /// Sets the values to as many others.
    #[inline(always)]
    pub fn copy_from(self, source: &[T]) {
        self.into_slice().copy_from_slice(source);
    }
}
