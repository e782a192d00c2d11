//! The command while it runs, to be talked to line by line.

use std::io::{BufRead, BufReader, Write};
use std::process::{Child, Stdio};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError};
use std::time::Duration;

use outflank::record::{Reader, Record};

use crate::shell::Shell;

pub struct Running {
    child: Child,
    lines: Receiver<String>,
}

impl Running {
    pub fn start(shell: &Shell, arguments: &str) -> Self {
        let mut command = shell.command(&format!("exec outflank {arguments}"));
        let mut child = command.stdin(Stdio::piped()).stdout(Stdio::piped()).spawn().unwrap();
        let (stdout, (sender, lines)) =
            (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || stdout.lines().all(|line| sender.send(line.unwrap()).is_ok()));
        Self { child, lines }
    }

    pub fn send(&mut self, text: &str) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{text}").unwrap();
    }

    pub fn line(&self) -> Option<String> {
        match self.lines.recv_timeout(Duration::from_secs(60)) {
            Err(RecvTimeoutError::Timeout) => panic!("the command hangs"),
            line => line.ok(),
        }
    }

    /// Sends lines, and returns the next line that comes back.
    pub fn ask(&mut self, text: &str) -> String {
        self.send(text);
        self.line().unwrap()
    }

    pub fn interrupt(&self) {
        let id = nix::unistd::Pid::from_raw(self.child.id() as i32);
        nix::sys::signal::kill(id, nix::sys::signal::SIGINT).unwrap();
    }

    /// The exit status, and the output that was left unread. The input stays open.
    pub fn wait(mut self) -> (i32, String) {
        let rest = std::iter::from_fn(|| self.line()).map(|line| line + "\n").collect();
        (self.child.wait().unwrap().code().unwrap(), rest)
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

/// The output of a command that is given all its input at once, and succeeds.
#[track_caller]
pub fn typed(shell: &Shell, arguments: &str, input: impl AsRef<[u8]>) -> String {
    shell.write("typed", input);
    shell.ok(&format!("outflank {arguments} < typed"))
}

/// The records of `games.jsonl`, each of which has been held against the rules.
pub fn records(shell: &Shell) -> Vec<Record> {
    let text = shell.read("games.jsonl");
    let records = Reader::new(text.as_bytes()).map(Result::unwrap);
    records.inspect(|record| drop(record.replay().unwrap())).collect()
}

#[track_caller]
pub fn assert_says(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}
