//! A stream as a queue of lines, which a command can look at without waiting.

use std::io::{self, IsTerminal, Read};
use std::sync::mpsc::{self, Receiver};

use crate::base::error::Result;
use crate::base::{text, threads};
use crate::record::lines::Lines;

/// The lines that are read ahead.
const BACKLOG: usize = 2;

/// Starts to read. A line that is no text, or longer than `max_bytes`, is an error and the last.
pub(crate) fn lines(
    input: impl Read + Send + 'static,
    max_bytes: usize,
) -> Result<Receiver<Result<String>>> {
    let (sender, lines) = mpsc::sync_channel(BACKLOG);
    threads::spawn(move || _ = Lines::new(input, max_bytes).all(|line| sender.send(line).is_ok()))?;
    Ok(lines)
}

pub(crate) fn stdin() -> impl Read + Send {
    // Telling the encoding takes two bytes, and a person's first line may have one.
    let mark = if io::stdin().is_terminal() { "\u{feff}" } else { "" };
    mark.as_bytes().chain(io::stdin())
}

/// A line's first word, in lower case, and the rest as it is.
pub(crate) fn first_word(line: &str) -> (String, &str) {
    let line = line.trim_matches(text::is_blank);
    let (word, rest) = line.split_once(text::is_blank).unwrap_or((line, ""));
    // A word that is too long to be one must not pass for a blank line.
    let word = word.char_indices().nth(64).map_or(word, |(end, _)| &word[..end]);
    (text::word(word), rest.trim_start_matches(text::is_blank))
}
