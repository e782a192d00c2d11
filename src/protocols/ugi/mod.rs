//! Both ends of the Universal Game Interface. Player 1 is White, and a "move" is one action.

pub(crate) mod client;
pub(crate) mod inbox;
pub(crate) mod server;
pub(crate) mod session;

use crate::base::text;

/// The text before and after the first word that is `keyword`, in any letter case.
fn split_at_word<'a>(line: &'a str, keyword: &str) -> (&'a str, &'a str) {
    let mut start = 0;
    for piece in line.split_inclusive(text::is_blank) {
        if piece.trim_end_matches(text::is_blank).eq_ignore_ascii_case(keyword) {
            return (line[..start].trim(), line[start + piece.len()..].trim());
        }
        start += piece.len();
    }
    (line.trim(), "")
}
