//! Actions as people type them: `1. f4-f6 h4 - h6 end  2. g10-g8, end  # a comment`.

use crate::action::Intent;
use crate::text;

/// The most words that spaces can make of one action: `sac @ e 6`, `f 4 - f 6`.
const MAX_WORDS: usize = 5;

/// The actions in one line. A word that is none is kept, for the rules to refuse.
pub(crate) fn split(line: &str) -> Vec<String> {
    let line = line.split('#').next().unwrap_or_default();
    let separates = |c| text::is_blank(c) || matches!(c, ',' | ';' | '|' | '/');
    let words: Vec<_> = line.split(separates).filter(|word| !word.is_empty()).collect();
    let (mut rest, mut actions) = (&words[..], Vec::new());
    while let Some((first, after)) = rest.split_first() {
        let first = without_turn_number(first, after.first().copied());
        if first.is_empty() {
            rest = after;
            continue;
        }
        let joined =
            |more| [first, &after[..more].concat()].concat().trim_end_matches('.').to_owned();
        let reads = |&more: &usize| matches!(Intent::read(&joined(more)), Ok(Some(_)));
        let more = (0..rest.len().min(MAX_WORDS)).find(reads).unwrap_or(0);
        actions.push(joined(more));
        rest = &after[more..];
    }
    actions
}

/// Takes `12.`, `12...`, `12)` or `12:` off the front. A bare `12` goes only if an action follows,
/// so that a list of action ids is refused and not taken for an empty one.
fn without_turn_number<'a>(word: &'a str, next: Option<&str>) -> &'a str {
    let is_digit = |c: char| c.is_ascii_digit();
    let after_digits = word.trim_start_matches(is_digit);
    let after_mark = after_digits.trim_start_matches(['.', '…', ')', ':']);
    let is_bare = after_digits.is_empty() && next.is_some_and(|next| !next.starts_with(is_digit));
    let is_marked = after_mark.len() < after_digits.len();
    if is_bare || is_marked && (word.starts_with(is_digit) || after_mark.is_empty()) {
        after_mark
    } else {
        word
    }
}
