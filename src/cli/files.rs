//! The files that commands write. None is left half written.

use std::fs::{self, File};
use std::io::{self, Write};
use std::path::{Path, PathBuf};

use clap::Args;

use super::exit::{Exit, Result};
use super::interrupt;
use crate::record::Writer;

/// `--out FILE --force`
#[derive(Args)]
pub(super) struct Out {
    /// Write the games to FILE as records, one a line
    #[arg(id = "out", long, short, value_name = "FILE")]
    pub path: Option<PathBuf>,
    /// Overwrite FILE if it exists
    #[arg(long, requires = "out")]
    force: bool,
}

impl Out {
    pub fn check_free(&self) -> Result {
        check_free(self.path.as_deref(), self.force)
    }

    /// The file for records, if one was asked for.
    pub fn records(&self) -> Result<Option<Writer>> {
        self.check_free()?;
        let Some(path) = &self.path else { return Ok(None) };
        make_directory(path).map_err(|error| unwritable(path, &error))?;
        Ok(Some(Writer::create(path, self.force)?))
    }
}

/// Refuses to go on if a file would be lost without `--force`.
pub(super) fn check_free(path: Option<&Path>, force: bool) -> Result {
    let Some(path) = path.filter(|path| path.is_file() && !force) else { return Ok(()) };
    Err(Exit::usage(format_args!("{} exists already; --force overwrites it", path.display())))
}

/// Writes a whole file, or leaves none.
pub(super) fn save(path: &Path, text: &str) -> Result {
    interrupt::watch();
    let written = make_directory(path).and_then(|()| {
        File::create(path)?.write_all(text.as_bytes()).inspect_err(|_| {
            if path.symlink_metadata().is_ok_and(|found| found.is_file()) {
                _ = fs::remove_file(path);
            }
        })
    });
    written.map_err(|error| unwritable(path, &error))
}

/// Makes a write past `ulimit -f` fail like one to a full disk, where it would kill the process.
pub(super) fn survive_size_limit() {
    #[cfg(unix)]
    {
        use nix::sys::signal::{SigSet, Signal};
        _ = SigSet::from(Signal::SIGXFSZ).thread_block();
    }
}

fn make_directory(file: &Path) -> io::Result<()> {
    file.parent().map_or(Ok(()), fs::create_dir_all)
}

fn unwritable(path: &Path, error: &io::Error) -> Exit {
    Exit::usage(format_args!("{}: {error}", path.display()))
}
