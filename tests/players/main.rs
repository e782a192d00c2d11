//! `outflank arena`, `outflank engine` and `outflank play`, run as their users run them.

#![cfg(all(feature = "cli", unix))]

mod arena;
mod engine;
mod play;

use std::io::{BufRead, BufReader, Read, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;

use outflank::record::{Reader, Record};

const OUTFLANK: &str = env!("CARGO_BIN_EXE_outflank");

/// The command, while it runs.
struct Running {
    child: Child,
    lines: Receiver<String>,
}

/// All that was left unread when it ended.
struct Ended {
    status: i32,
    stdout: String,
    stderr: String,
}

impl Running {
    /// Its arguments are quoted as for a shell.
    fn start(arguments: &str) -> Self {
        let mut command = Command::new(OUTFLANK);
        command.args(shlex::split(arguments).unwrap());
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::piped());
        let mut child = command.spawn().unwrap();
        let (stdout, (sender, lines)) =
            (BufReader::new(child.stdout.take().unwrap()), mpsc::channel());
        std::thread::spawn(move || stdout.lines().all(|line| sender.send(line.unwrap()).is_ok()));
        Self { child, lines }
    }

    fn send(&mut self, text: &str) {
        writeln!(self.child.stdin.as_ref().unwrap(), "{text}").unwrap();
    }

    fn line(&self) -> Option<String> {
        match self.lines.recv_timeout(Duration::from_secs(60)) {
            Err(mpsc::RecvTimeoutError::Timeout) => panic!("the command hangs"),
            line => line.ok(),
        }
    }

    /// Sends lines, and returns the next line that comes back.
    fn ask(&mut self, text: &str) -> String {
        self.send(text);
        self.line().unwrap()
    }

    fn interrupt(&self) {
        let id = nix::unistd::Pid::from_raw(self.child.id() as i32);
        nix::sys::signal::kill(id, nix::sys::signal::SIGINT).unwrap();
    }

    fn close_input(mut self) -> Self {
        self.child.stdin = None;
        self
    }

    fn wait(mut self) -> Ended {
        let stdout = std::iter::from_fn(|| self.line()).map(|line| line + "\n").collect();
        let mut stderr = String::new();
        self.child.stderr.take().unwrap().read_to_string(&mut stderr).unwrap();
        Ended { status: self.child.wait().unwrap().code().unwrap(), stdout, stderr }
    }
}

impl Drop for Running {
    fn drop(&mut self) {
        _ = self.child.kill();
        _ = self.child.wait();
    }
}

fn run(arguments: &str, input: &str) -> Ended {
    let mut running = Running::start(arguments);
    if !input.is_empty() {
        running.send(input);
    }
    running.close_input().wait()
}

/// A path at which there is no file.
fn scratch(name: &str) -> String {
    let path = PathBuf::from(env!("CARGO_TARGET_TMPDIR")).join(format!("players-{name}"));
    _ = std::fs::remove_file(&path);
    path.to_str().unwrap().into()
}

/// The records of a file, each of which has been held against the rules.
fn records(path: &str) -> Vec<Record> {
    let records = Reader::new(std::fs::File::open(path).unwrap()).map(Result::unwrap);
    records.inspect(|record| drop(record.replay().unwrap())).collect()
}

#[track_caller]
fn assert_says(text: &str, part: &str) {
    assert!(text.contains(part), "{part:?} is not in:\n{text}");
}
