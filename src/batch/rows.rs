//! Buffers with a row for each game, handed out a few rows at a time.

/// For a public struct of optional slices with a row for each game, given each one's form as an
/// [`Out`](crate::base::out::Out) and the length of its rows: declares the struct of those forms.
///
/// The C ABI gives its arrays in that form, as the public struct's hidden field `uninit`.
macro_rules! row_buffers {
    ($given:ident => $rows:ident<$a:lifetime>, |$rules:ident| $($field:ident: $out:ty = $row:expr),* $(,)?) => {
        /// The same arrays, which may be uninitialised.
        #[derive(Debug, Default)]
        pub struct $rows<$a> {
            $(pub $field: Option<$out>,)*
        }

        impl<$a> $given<$a> {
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
