//! Standard input as a queue of lines, which a command can look at without waiting.

use std::io::{self, IsTerminal, Read};
use std::sync::mpsc::{self, Receiver};
use std::thread;

use crate::error::Result;
use crate::record::lines::Lines;
use crate::text;

/// The lines that are read ahead.
const BACKLOG: usize = 16;

/// Starts to read. A line longer than `max_bytes` arrives as an error.
pub(super) fn lines(max_bytes: usize) -> Receiver<Result<String>> {
    let (sender, lines) = mpsc::sync_channel(BACKLOG);
    // Telling the encoding takes two bytes, and a person's first line may have one.
    let mark = if io::stdin().is_terminal() { "\u{feff}" } else { "" };
    let input = mark.as_bytes().chain(io::stdin());
    thread::spawn(move || Lines::new(input, max_bytes).all(|line| sender.send(line).is_ok()));
    lines
}

/// A line's first word, in lower case, and the rest as it is.
pub(super) fn first_word(line: &str) -> (String, &str) {
    let line = line.trim_matches(text::is_blank);
    let (word, rest) = line.split_once(text::is_blank).unwrap_or((line, ""));
    (text::word(word), rest.trim_start_matches(text::is_blank))
}
