//! Buffers with a row for each game, handed out a few rows at a time.

use crate::games::Observations;

/// A buffer that is handed out piece by piece.
pub(crate) trait Take {
    /// Splits off the first `len` values.
    fn take(&mut self, len: usize) -> Self;
}

impl<T> Take for &mut [T] {
    #[inline(always)]
    fn take(&mut self, len: usize) -> Self {
        let (first, rest) = std::mem::take(self).split_at_mut(len);
        *self = rest;
        first
    }
}

impl Take for Observations<'_> {
    #[inline(always)]
    fn take(&mut self, len: usize) -> Self {
        match self {
            Self::U8(values, layout) => Self::U8(values.take(len), *layout),
            Self::F32(values, layout) => Self::F32(values.take(len), *layout),
        }
    }
}

/// For a struct of optional slices with a row for each game, given the length of each row:
/// `check_rows` refuses a slice of another length, and `take_rows` splits off the first rows.
macro_rules! row_buffers {
    ($buffers:ident, |$rules:ident| $($field:ident: $row:expr),* $(,)?) => {
        impl $buffers<'_> {
            pub(crate) fn check_rows(&self, $rules: &$crate::Rules, rows: usize) -> $crate::Result<()> {
                $(if let Some(all) = &self.$field {
                    $crate::Error::check_len(stringify!($field), all.len(), rows.saturating_mul($row))?;
                })*
                Ok(())
            }

            pub(crate) fn take_rows(&mut self, $rules: &$crate::Rules, rows: usize) -> Self {
                use $crate::batch::rows::Take;
                Self { $($field: self.$field.as_mut().map(|all| Take::take(all, rows * $row))),* }
            }
        }
    };
}

pub(crate) use row_buffers;
