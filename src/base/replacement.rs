//! A file that takes the place of another whole, or not at all.

#![cfg(not(target_os = "cuda"))]

use std::fs::{File, Metadata, OpenOptions};
use std::io;
use std::path::{Path, PathBuf};

use tempfile::{NamedTempFile, TempPath};

/// The name under which the new file is written. Dropping it removes that file.
#[derive(Debug)]
pub(crate) struct Replacement {
    draft: TempPath,
    /// The old file itself, so that a link to it stays one.
    target: PathBuf,
    /// Whether the draft takes the old file's name. Where that cannot be, or would change the file's
    /// owner or part it from its other names, the finished draft is copied into it.
    renames: bool,
}

impl Replacement {
    /// Starts a file that is to replace an existing one, with its permissions.
    pub fn begin(path: &Path) -> io::Result<(File, Self)> {
        // What may not be written may not be replaced either.
        let old = OpenOptions::new().write(true).open(path)?.metadata()?;
        let (draft, target, renames) = match beside(path, &old) {
            Ok((draft, target)) => {
                let renames = can_stand_for(&draft.as_file().metadata()?, &old);
                (draft, target, renames)
            }
            Err(_) => (NamedTempFile::with_suffix(".part")?, path.into(), false),
        };
        let (file, draft) = draft.into_parts();
        Ok((file, Self { draft, target, renames }))
    }

    /// Puts the new file in place, once the disk has it. If that fails, it stays where it is.
    pub fn finish(self, file: &File) -> io::Result<()> {
        let Self { draft, target, renames } = self;
        file.sync_all()?;
        let copy = || io::copy(&mut File::open(&draft)?, &mut File::create(&target)?);
        let (error, draft) = match renames {
            true => match draft.persist(target) {
                Ok(()) => return Ok(()),
                Err(failure) => (failure.error, failure.path),
            },
            false => match copy() {
                Ok(_) => return Ok(()),
                Err(error) => (error, draft),
            },
        };
        Err(io::Error::new(
            error.kind(),
            format!("{error}; the new file is {}", draft.keep()?.display()),
        ))
    }
}

fn beside(path: &Path, old: &Metadata) -> io::Result<(NamedTempFile, PathBuf)> {
    let target = path.canonicalize()?;
    let name = target.file_name().unwrap_or_default().to_string_lossy();
    let prefix: String = name.chars().take(48).chain(['.']).collect();
    let draft = tempfile::Builder::new()
        .prefix(&prefix)
        .suffix(".part")
        .tempfile_in(target.with_file_name(""))?;
    draft.as_file().set_permissions(old.permissions())?;
    Ok((draft, target))
}

#[cfg(unix)]
fn can_stand_for(new: &Metadata, old: &Metadata) -> bool {
    use std::os::unix::fs::MetadataExt;
    (new.nlink(), new.uid(), new.gid(), new.dev()) == (old.nlink(), old.uid(), old.gid(), old.dev())
}

#[cfg(not(unix))]
fn can_stand_for(_: &Metadata, _: &Metadata) -> bool {
    true
}

/// Whether a path names a file that has something to lose.
pub(crate) fn has_contents(path: &Path) -> bool {
    path.metadata().is_ok_and(|found| found.is_file() && found.len() > 0)
}
