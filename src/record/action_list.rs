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
        let first = without_turn_number(first);
        let joined = |more: usize| [first, &after[..more].concat()].concat();
        let reads = |more: &usize| matches!(Intent::read(&joined(*more)), Ok(Some(_)));
        let more = (0..rest.len().min(MAX_WORDS)).find(reads).filter(|_| !first.is_empty());
        actions.extend((!first.is_empty()).then(|| joined(more.unwrap_or(0))));
        rest = &after[more.unwrap_or(0)..];
    }
    actions
}

/// Takes `12`, `12.`, `12...`, `12)` or `12:` off the front, and a full stop off the end.
fn without_turn_number(word: &str) -> &str {
    let after_digits = word.trim_start_matches(|c: char| c.is_ascii_digit());
    let after_mark = after_digits.trim_start_matches(['.', '…', ')', ':']);
    let numbered = after_digits.len() < word.len() && after_mark.len() < after_digits.len();
    (if numbered || after_mark.is_empty() { after_mark } else { word }).trim_end_matches('.')
}
