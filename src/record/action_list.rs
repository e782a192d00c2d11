//! Actions as people type them: `1. f4-f6 h4 - h6 end  2. g10-g8, end  # a comment`.

use crate::base::limits::MAX_TEXT_BYTES;
use crate::base::text;
use crate::board::Intent;
use crate::state::State;

/// The most words that spaces can make of one action: `sac @ e 6`, `f 4 - f 6`.
const MAX_WORDS: usize = 5;

impl State {
    /// [`State::apply_turn`] for text, such as `f4-f6 h4-h6`.
    ///
    /// # Errors
    ///
    /// As [`State::apply_turn`], and [`Limit`](crate::ErrorKind::Limit) past [`MAX_TEXT_BYTES`].
    pub fn apply_turn_text(&mut self, actions: &str) -> crate::Result<()> {
        text::check_length("the turn", actions, MAX_TEXT_BYTES)?;
        self.apply_turn(&actions.lines().flat_map(split).collect::<Vec<_>>())
    }
}

/// The actions in one line. A word that is none is kept, for the rules to refuse.
pub(crate) fn split(line: &str) -> impl Iterator<Item = String> {
    let line = line.split('#').next().unwrap_or_default();
    let separates = |c| text::is_blank(c) || matches!(c, ',' | ';' | '|' | '/');
    let mut words = line.split(separates).filter(|word| !word.is_empty());
    std::iter::from_fn(move || {
        let mut first = "";
        while first.is_empty() {
            first = without_turn_number(words.next()?, words.clone().next());
        }
        let parts: Vec<_> = [first].into_iter().chain(words.clone()).take(MAX_WORDS).collect();
        let joined = |count: usize| parts[..count].concat().trim_end_matches('.').to_owned();
        let reads = |&count: &usize| matches!(Intent::read(&joined(count)), Ok(Some(_)));
        let count = (1..=parts.len()).find(reads).unwrap_or(1);
        words.by_ref().take(count - 1).for_each(drop);
        Some(joined(count))
    })
}

/// Plays as many of a line's actions as are legal. An error has the action's number in the game.
#[cfg(feature = "cli")]
pub(crate) fn play(state: &mut State, line: &str) -> crate::Result<()> {
    split(line).try_for_each(|action| {
        state.apply_all([&action]).map_err(|error| match (hint(state, &action), error.rule()) {
            (Some(hint), Some(rule)) => {
                crate::Error::new(error.kind(), format!("{error}; {hint}")).citing(rule)
            }
            _ => error,
        })
    })
}

/// What may be wrong with an illegal action: people who write a game down tend to leave out `end`.
#[cfg(feature = "check")]
pub(crate) fn hint(state: &State, action: &str) -> Option<&'static str> {
    let mut ended = State::from_position(*state.rules(), &state.position()).ok()?;
    ended.apply_all(["end", action]).ok().map(|()| "is an end missing before it?")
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
