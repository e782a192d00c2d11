//! Buffers with a row for each game, handed out a few rows at a time.

/// Declares a public struct of optional slices with a row for each game. Each field also gives its
/// form as an [`Out`](crate::base::out::Out), and the length of its rows. From those follow a struct
/// of the forms, and one of the lengths.
///
/// The C ABI gives its arrays in that form, as the public struct's hidden field `uninit`.
macro_rules! row_buffers {
    (
        $(#[$about:meta])*
        pub struct $given:ident<$a:lifetime> => $rows:ident, $widths:ident, |$rules:ident| {
            $($(#[$doc:meta])* $field:ident: $slice:ty => $out:ty = $row:expr,)*
        }
    ) => {
        $(#[$about])*
        #[derive(Debug, Default)]
        #[non_exhaustive]
        pub struct $given<$a> {
            $($(#[$doc])* pub $field: Option<$slice>,)*
            #[doc(hidden)]
            pub uninit: $rows<$a>,
        }

        /// The same arrays, which may be uninitialised.
        #[derive(Debug, Default)]
        pub struct $rows<$a> {
            $(pub $field: Option<$out>,)*
        }

        /// The length of a row of each array.
        pub struct $widths {
            $(pub $field: usize,)*
        }

        impl<$a> $given<$a> {
            #[doc(hidden)]
            pub fn widths(&self, $rules: &$crate::Rules) -> $widths {
                $widths { $($field: $row),* }
            }

            /// Refuses an array that has not so many rows.
            pub(crate) fn into_rows(self, $rules: &$crate::Rules, rows: usize) -> $crate::Result<$rows<$a>> {
                let all = $rows { $($field: self.$field.map(Into::into).or(self.uninit.$field)),* };
                $(if let Some(array) = &all.$field {
                    $crate::Error::check_len(stringify!($field), array.len(), rows.saturating_mul($row))?;
                })*
                Ok(all)
            }
        }

        impl $rows<'_> {
            /// Splits off the first rows.
            pub(crate) fn take_rows(&mut self, $rules: &$crate::Rules, rows: usize) -> Self {
                Self { $($field: self.$field.as_mut().map(|all| all.take(rows * $row))),* }
            }
        }
    };
}

pub(crate) use row_buffers;
