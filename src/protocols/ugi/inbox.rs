//! The commands that an engine has been sent and has not yet carried out.

use std::collections::VecDeque;
use std::sync::mpsc::{Receiver, TryRecvError};

use crate::base::error::Result;
use crate::base::limits::MAX_RECORD_BYTES;
use crate::protocols::input;

/// A search ends when this many commands, or the bytes of the longest line, wait behind it.
const MAX_WAITING: usize = 4096;

/// A command's first word in lower case, and the rest of its line.
pub(crate) type Command = (String, String);

pub(crate) struct Inbox {
    lines: Receiver<Result<String>>,
    waiting: VecDeque<Result<Command>>,
    waiting_bytes: usize,
    closed: bool,
}

impl Inbox {
    pub fn new(lines: Receiver<Result<String>>) -> Self {
        Self { lines, waiting: VecDeque::new(), waiting_bytes: 0, closed: false }
    }

    /// Waits for the next command; `None` at the end of the input.
    pub fn next(&mut self) -> Option<Result<Command>> {
        while self.waiting.is_empty() && !self.closed {
            self.wait();
        }
        let command = self.waiting.pop_front()?;
        self.waiting_bytes -= command.as_ref().map_or(0, |(_, rest)| rest.len());
        Some(command)
    }

    /// Waits for one more line, or for the end of the input.
    pub fn wait(&mut self) {
        match self.lines.recv() {
            Ok(line) => self.add(line),
            Err(_) => self.closed = true,
        }
    }

    /// Takes in what has arrived.
    pub fn poll(&mut self) {
        while !self.is_full() {
            match self.lines.try_recv() {
                Ok(line) => self.add(line),
                Err(error) => return self.closed = error == TryRecvError::Disconnected,
            }
        }
    }

    /// Takes the next command if it can be answered during a search.
    pub fn next_question(&mut self) -> Option<Command> {
        let (word, _) = self.waiting.front()?.as_ref().ok()?;
        matches!(word.as_str(), "isready" | "query").then(|| self.next()?.ok())?
    }

    /// Whether a search has to end. One without limits does once no `stop` can come.
    pub fn ends_search(&self, infinite: bool) -> bool {
        let stops = self.waiting.iter().flatten().any(|(word, _)| word == "stop" || word == "quit");
        stops || self.is_full() || (infinite && self.closed)
    }

    fn is_full(&self) -> bool {
        self.waiting.len() >= MAX_WAITING || self.waiting_bytes >= MAX_RECORD_BYTES
    }

    fn add(&mut self, line: Result<String>) {
        let command = line.map(|line| {
            let (word, rest) = input::first_word(&line);
            (word, rest.to_owned())
        });
        if !command.as_ref().is_ok_and(|(word, _)| word.is_empty()) {
            self.waiting_bytes += command.as_ref().map_or(0, |(_, rest)| rest.len());
            self.waiting.push_back(command);
        }
    }
}
