//! Results on stdout, and progress on stderr.

use std::fmt::Display;
use std::io::{self, IsTerminal, Write};

use indicatif::{ProgressBar, ProgressFinish, ProgressStyle};
use serde::Serialize;

use super::exit::{Exit, Result};
use super::interrupt;

/// Standard output, on which a closed pipe or a full disk is an [`Exit`] and not a panic.
pub(super) struct Output<'a> {
    stream: &'a mut dyn Write,
    /// Whether `--json` was given.
    pub json: bool,
}

impl<'a> Output<'a> {
    pub fn new(stream: &'a mut dyn Write, json: bool) -> Self {
        Self { stream, json }
    }

    /// Whether this is a terminal whose user has not set `NO_COLOR`.
    pub fn colour(&self) -> bool {
        let variable = |name| std::env::var_os(name).unwrap_or_default();
        io::stdout().is_terminal() && variable("NO_COLOR").is_empty() && variable("TERM") != "dumb"
    }

    /// Writes text as it is, at once.
    pub fn write(&mut self, text: &str) -> Result {
        let write = || self.stream.write_all(text.as_bytes()).and_then(|()| self.stream.flush());
        interrupt::on_pipe(write).map_err(Exit::of_stdout)
    }

    /// Writes text, and ends its last line if it does not.
    pub fn line(&mut self, text: impl Display) -> Result {
        let text = text.to_string();
        self.write(&if text.ends_with('\n') { text } else { text + "\n" })
    }

    /// Writes `value` as a line of JSON with `--json`, and otherwise `text`.
    pub fn result(&mut self, value: &impl Serialize, text: impl Display) -> Result {
        if self.json {
            return self.line(serde_json::to_string(value).map_err(Exit::usage)?);
        }
        self.line(text)
    }
}

/// A bar on stderr, if that is a terminal. It clears itself when it is dropped.
pub(super) fn progress(total: u64, unit: &str) -> ProgressBar {
    let template = format!("{{bar:24}} {{human_pos}}/{{human_len}} {unit}, {{eta}} left {{msg}}");
    let style = ProgressStyle::with_template(&template).expect("the template is well formed");
    ProgressBar::new(total).with_style(style).with_finish(ProgressFinish::AndClear)
}
