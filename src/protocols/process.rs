//! Someone else's engine as a child process that is talked to in lines.
//!
//! Nothing that the child does can block the caller for longer than a timeout, or fill its memory.

use std::collections::VecDeque;
use std::fmt;
use std::io::{Read, Write};
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, Sender};
use std::sync::{Arc, Mutex};
use std::thread::{self, JoinHandle};
use std::time::{Duration, Instant};

use super::group::Group;
use super::{Interrupted, TICK, input};
use crate::base::error::{Error, Result};
use crate::base::{text, threads};

/// The longest line that an engine may print.
pub(crate) const MAX_LINE_BYTES: usize = 1 << 16;
/// How much of the end of its stderr is kept.
const STDERR_BYTES: usize = 2000;
/// How long an engine has to exit by itself.
const GRACE: Duration = Duration::from_millis(500);

/// Why no line came. The engine has been killed.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) enum Fault {
    /// It said nothing for this long.
    Hung(Duration),
    /// It exited or closed its output: how, and the end of its stderr.
    Died(String),
    /// It printed what is no line of text, or no answer.
    Nonsense(String),
    /// The user pressed Ctrl-C.
    Interrupted,
}

/// Completes "the engine ...".
impl fmt::Display for Fault {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Hung(wait) => write!(
                f,
                "hung: no answer in {:.1} s (does it flush its output after each line?)",
                wait.as_secs_f64()
            ),
            Self::Died(how) => write!(f, "died: {how}"),
            Self::Nonsense(what) => write!(f, "printed nonsense: {what}"),
            Self::Interrupted => f.write_str("was interrupted"),
        }
    }
}

/// A running engine. Dropping it closes its input, and then kills it and all that it started.
pub(crate) struct Process {
    child: Option<Child>,
    group: Option<Group>,
    input: Option<Sender<String>>,
    output: Receiver<Result<String>>,
    stderr: Arc<Mutex<VecDeque<u8>>>,
    stderr_reader: Option<JoinHandle<()>>,
    interrupted: Interrupted,
}

impl Process {
    /// Starts a command, split into words as a shell would, but with no shell. It has a process
    /// group of its own, which Ctrl-C does not reach.
    pub fn spawn(command_line: &str, interrupted: Interrupted) -> Result<Self> {
        let failed = |why: &dyn fmt::Display| {
            Error::argument(format!("cannot start the engine {command_line:?}: {why}"))
        };
        // On Windows a backslash is part of a path.
        let escaped = command_line.replace('\\', if cfg!(windows) { r"\\" } else { r"\" });
        let words = shlex::split(&escaped).ok_or_else(|| failed(&"a quote is not closed"))?;
        let (program, arguments) = words.split_first().ok_or_else(|| failed(&"it is empty"))?;
        let mut command = Command::new(program);
        command.args(arguments).stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        threads::ensure_room(3)?;
        let group = Group::around(&mut command).map_err(|error| failed(&error))?;
        let mut child = command.spawn().map_err(|error| failed(&error))?;
        let pipes = child.stdin.take().zip(child.stdout.take()).zip(child.stderr.take());
        let ((mut stdin, stdout), mut errors) = pipes.expect("all three are piped");

        let (input, to_write) = mpsc::channel::<String>();
        // From here on, a failure drops it and so ends the engine.
        let mut process = Self::new(mpsc::channel().1, interrupted);
        (process.child, process.group, process.input) = (Some(child), Some(group), Some(input));
        process.output = input::lines(stdout, MAX_LINE_BYTES)?;
        threads::spawn(move || {
            _ = to_write.iter().try_for_each(|line| stdin.write_all(line.as_bytes()));
        })?;
        let (kept, mut bytes) = (Arc::clone(&process.stderr), [0; 4096]);
        process.stderr_reader = Some(threads::spawn(move || {
            while let (Ok(len @ 1..), Ok(mut kept)) = (errors.read(&mut bytes), kept.lock()) {
                kept.extend(&bytes[..len]);
                let excess = kept.len().saturating_sub(STDERR_BYTES);
                kept.drain(..excess);
            }
        })?);
        Ok(process)
    }

    fn new(output: Receiver<Result<String>>, interrupted: Interrupted) -> Self {
        Self {
            child: None,
            group: None,
            input: None,
            output,
            stderr: Arc::default(),
            stderr_reader: None,
            interrupted,
        }
    }

    /// An engine that has printed this and exited.
    #[cfg(any(test, fuzzing))]
    pub fn saying(printed: &[u8]) -> Self {
        let (lines, output) = mpsc::channel();
        let printed = crate::record::lines::Lines::new(printed, MAX_LINE_BYTES);
        printed.for_each(|line| _ = lines.send(line));
        Self::new(output, || false)
    }

    /// Queues a line. If the engine is gone, the next [`Process::receive_if`] says so.
    pub fn send(&mut self, line: impl fmt::Display) {
        if let Some(input) = &self.input {
            _ = input.send(format!("{line}\n"));
        }
    }

    /// The next line that is `wanted`, trimmed. The others count against the same timeout.
    pub fn receive_if(
        &mut self,
        timeout: Duration,
        mut wanted: impl FnMut(&str) -> bool,
    ) -> Result<String, Fault> {
        let began = Instant::now();
        let fault = loop {
            let left = timeout.saturating_sub(began.elapsed());
            match self.output.recv_timeout(left.min(TICK)) {
                _ if (self.interrupted)() => break Fault::Interrupted,
                Ok(Ok(line)) => match line.trim_matches(text::is_blank) {
                    line if !line.is_empty() && wanted(line) => return Ok(line.into()),
                    _ => {}
                },
                Ok(Err(error)) => break Fault::Nonsense(error.to_string()),
                Err(RecvTimeoutError::Disconnected) => break Fault::Died(self.last_words()),
                Err(RecvTimeoutError::Timeout) => {}
            }
            if left.is_zero() {
                break Fault::Hung(timeout);
            }
        };
        self.end(Duration::ZERO);
        Err(fault)
    }

    fn last_words(&mut self) -> String {
        let how = self.end(GRACE).unwrap_or("it closed its output".into());
        wait_until(GRACE, || self.stderr_reader.iter().all(JoinHandle::is_finished));
        let bytes = self.stderr.lock().map_or(Vec::new(), |kept| kept.iter().copied().collect());
        let mut said = String::from_utf8_lossy(&bytes).trim().to_owned();
        said.retain(|c| !c.is_control() || matches!(c, '\n' | '\t'));
        match said.is_empty() {
            true => how,
            false => format!("{how}; its stderr ends:\n    {}", said.replace('\n', "\n    ")),
        }
    }

    /// Kills and reaps the engine. Returns its status if it exited by itself within `grace`.
    fn end(&mut self, grace: Duration) -> Option<String> {
        self.input = None;
        let (mut child, mut status) = (self.child.take()?, None);
        wait_until(grace, || {
            status = child.try_wait().ok().flatten();
            status.is_some()
        });
        self.group = None;
        _ = child.kill();
        _ = child.wait();
        status.map(|status| status.to_string())
    }
}

fn wait_until(timeout: Duration, mut done: impl FnMut() -> bool) {
    let began = Instant::now();
    while !done() && began.elapsed() < timeout {
        thread::sleep(Duration::from_millis(2));
    }
}

impl Drop for Process {
    fn drop(&mut self) {
        self.end(GRACE);
    }
}
