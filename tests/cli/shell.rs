//! A scratch directory in which shell commands find `outflank`, `tests/` and `examples/`.

use std::fs;
use std::path::{Path, PathBuf};
use std::process::{Command, Stdio};

use serde_json::Value;

pub const ROOT: &str = env!("CARGO_MANIFEST_DIR");
pub const BINARY: &str = env!("CARGO_BIN_EXE_outflank");

pub struct Shell(pub PathBuf);

#[derive(Debug)]
pub struct Ran {
    pub status: i32,
    pub stdout: String,
    pub stderr: String,
}

impl Shell {
    /// The directory is named after the test.
    pub fn new() -> Self {
        let test = std::thread::current().name().unwrap().replace(':', "-");
        let directory = Path::new(env!("CARGO_TARGET_TMPDIR")).join(test);
        _ = fs::remove_dir_all(&directory);
        fs::create_dir_all(&directory).unwrap();
        for name in ["tests", "examples"] {
            std::os::unix::fs::symlink(Path::new(ROOT).join(name), directory.join(name)).unwrap();
        }
        Self(directory)
    }

    pub fn write(&self, name: &str, contents: impl AsRef<[u8]>) {
        let path = self.0.join(name);
        fs::create_dir_all(path.parent().unwrap()).unwrap();
        fs::write(path, contents).unwrap();
    }

    pub fn read(&self, name: &str) -> String {
        fs::read_to_string(self.0.join(name)).unwrap()
    }

    pub fn command(&self, line: &str) -> Command {
        // A job in the background ignores Ctrl-C. A child inherits that, but not a handler.
        _ = ctrlc::set_handler(|| std::process::exit(130));
        let binaries = Path::new(BINARY).parent().unwrap().display();
        let mut command = Command::new("bash");
        command.args(["-o", "pipefail", "-c", line]).current_dir(&self.0).stdin(Stdio::null());
        command.env("PATH", format!("{binaries}:{}", std::env::var("PATH").unwrap()));
        command
    }

    pub fn run(&self, line: &str) -> Ran {
        let output = self.command(line).output().unwrap();
        let [stdout, stderr] =
            [output.stdout, output.stderr].map(|b| String::from_utf8(b).unwrap());
        assert!(!stderr.contains("panicked"), "{line}: {stderr}");
        Ran { status: output.status.code().unwrap_or(-1), stdout, stderr }
    }

    /// The output of a command that succeeds, with nothing on stderr.
    #[track_caller]
    pub fn ok(&self, line: &str) -> String {
        let ran = self.run(line);
        assert_eq!((ran.status, ran.stderr.as_str()), (0, ""), "{line}: {ran:?}");
        ran.stdout
    }

    #[track_caller]
    pub fn json(&self, line: &str, status: i32) -> Value {
        let ran = self.run(&format!("{line} --json"));
        assert_eq!(ran.status, status, "{line}: {ran:?}");
        serde_json::from_str(&ran.stdout).unwrap()
    }

    #[track_caller]
    pub fn fails(&self, line: &str, status: i32, words: &str) {
        let Ran { status: found, stdout, stderr } = self.run(line);
        let said = stdout + &stderr;
        assert!(
            found == status && said.contains(words),
            "{line}: status {found}, wanted {words:?} in {said}"
        );
    }
}

/// A text as editors and shells save it.
pub fn savings(text: &str) -> Vec<Vec<u8>> {
    let (crlf, marked) = (text.replace('\n', "\r\n"), format!("\u{feff}{text}"));
    let utf16 =
        |text: &str, bytes: fn(u16) -> [u8; 2]| text.encode_utf16().flat_map(bytes).collect();
    vec![
        utf16(&format!("\u{feff}{crlf}"), u16::to_le_bytes),
        utf16(&marked, u16::to_be_bytes),
        utf16(text, u16::to_le_bytes),
        marked.into(),
        crlf.into(),
        text.replace('\n', "\r").into(),
        text.replace('\n', " \t\n").into(),
        text.trim_end().into(),
        format!("{text}\n \n").into(),
    ]
}

/// Waits, for at most a minute, until something has happened.
#[track_caller]
pub fn eventually(mut happened: impl FnMut() -> bool) {
    let waited = |_| {
        happened() || {
            std::thread::sleep(std::time::Duration::from_millis(20));
            false
        }
    };
    assert!((0..3000).any(waited));
}
