//! Files of records, read and written a game at a time.

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use serde::de::IgnoredAny;

use super::Record;
use super::lines::Lines;
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::MAX_RECORD_BYTES;
use crate::base::replacement::{Replacement, has_contents};
use crate::base::text;

/// The records of a file, in constant memory.
///
/// It reads UTF-8 and UTF-16 with any line ends, and skips blank lines. An error names its line;
/// reading goes on after a line that is no record, and ends if the input itself fails.
pub struct Reader<R> {
    lines: Lines<R>,
    torn: bool,
}

impl<R: Read> Reader<R> {
    /// Reads from `input`, through a buffer of its own.
    pub fn new(input: R) -> Self {
        Self { lines: Lines::new(input, MAX_RECORD_BYTES), torn: false }
    }

    /// The line of the last record, from 1.
    pub fn line(&self) -> usize {
        self.lines.number()
    }

    /// Whether the input has ended in the middle of a record, as a file does whose writer was
    /// killed. That record was the last error, and costs no other.
    pub fn is_torn(&self) -> bool {
        self.torn
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        let blank = |line: &String| line.chars().all(text::is_blank);
        let line = self.lines.find(|line| !line.as_ref().is_ok_and(blank))?;
        self.torn = self.lines.is_unfinished() && line.as_deref().is_ok_and(is_torn);
        let record =
            if self.torn { Err(torn()) } else { line.and_then(|line| Record::from_json(&line)) };
        Some(record.map_err(|error| error.within(format_args!("line {}", self.line()))))
    }
}

/// Whether a line is the beginning of a JSON object and no more.
pub(crate) fn is_torn(line: &str) -> bool {
    let json = line.trim_start_matches(text::is_blank);
    // The digit completes a number that ends in its sign, point or exponent.
    let ends_early = |json: &[u8]| {
        serde_json::from_reader::<_, IgnoredAny>(json.chain(&b"0"[..])).is_err_and(|e| e.is_eof())
    };
    json.starts_with('{')
        && serde_json::from_str::<IgnoredAny>(json)
            .is_err_and(|e| e.is_eof() || ends_early(json.as_bytes()))
}

pub(crate) fn torn() -> Error {
    let message = "the last game is cut off, as if its writer had been killed; no other is lost";
    Error::new(ErrorKind::InvalidData, message)
}

/// A file that holds whole records at every moment: each is written at once, and one that does not
/// fit on the disk is taken out again.
#[derive(Debug)]
pub struct Writer {
    file: File,
    path: PathBuf,
    len: u64,
    /// While an old file has yet to be replaced.
    replacement: Option<Replacement>,
    /// Whether that waits for [`Writer::finish`].
    patient: bool,
    /// Whether the last record could not be written.
    failed: bool,
}

impl Writer {
    /// Makes a file. An existing one is refused unless `overwrite` is set, and then stays until the
    /// first record has been written or the writer is dropped. [`Writer::replace`] is safer.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Io`], with the path.
    pub fn create(path: impl AsRef<Path>, overwrite: bool) -> Result<Self> {
        let path = path.as_ref().to_owned();
        let opened = if overwrite && has_contents(&path) {
            Replacement::begin(&path).map(|(file, replacement)| (file, Some(replacement)))
        } else {
            // An empty file, a device or a pipe has nothing to lose.
            let precious = !overwrite && !path.metadata().is_ok_and(|found| !found.is_file());
            let mut options = OpenOptions::new();
            options
                .write(true)
                .create(true)
                .create_new(precious)
                .open(&path)
                .map(|file| (file, None))
        };
        let (file, replacement) = opened
            .map_err(|error| match error.kind() {
                io::ErrorKind::AlreadyExists => {
                    io::Error::new(error.kind(), "the file exists already")
                }
                _ => error,
            })
            .map_err(|error| Error::from(error).within(path.display()))?;
        Ok(Self { file, path, len: 0, replacement, patient: false, failed: false })
    }

    /// Makes a file that replaces an existing one whole, at [`Writer::finish`]. Until then the old
    /// file can be read, and the records go to `NAME.XXXXXX.part` beside it. If the writer is
    /// dropped, they are removed.
    ///
    /// # Errors
    ///
    /// As [`Writer::create`].
    pub fn replace(path: impl AsRef<Path>) -> Result<Self> {
        let mut writer = Self::create(path, true)?;
        writer.patient = true;
        Ok(writer)
    }

    /// Puts the file in the place of the one that it replaces, if there is one.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Io`], with the path. The old file is then as it was.
    pub fn finish(mut self) -> Result<()> {
        self.take_place()
    }

    fn take_place(&mut self) -> Result<()> {
        let done = self.replacement.take().map_or(Ok(()), |it| it.finish(&self.file));
        done.map_err(|error| Error::from(error).within(self.path.display()))
    }

    /// Adds a record.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Io`], with the path, and [`ErrorKind::Limit`] past [`MAX_RECORD_BYTES`].
    pub fn write(&mut self, record: &Record) -> Result<()> {
        self.write_json(record.to_json())
    }

    pub(crate) fn write_json(&mut self, mut line: String) -> Result<()> {
        self.failed = true;
        text::check_length("the record", &line, MAX_RECORD_BYTES)?;
        line.push('\n');
        if let Err(error) = self.file.write_all(line.as_bytes()) {
            _ = self.file.set_len(self.len);
            _ = self.file.seek(io::SeekFrom::Start(self.len));
            return Err(Error::from(error).within(self.path.display()));
        }
        (self.len, self.failed) = (self.len + line.len() as u64, false);
        if self.patient { Ok(()) } else { self.take_place() }
    }
}

impl Drop for Writer {
    fn drop(&mut self) {
        if !self.patient && !self.failed && !std::thread::panicking() {
            _ = self.take_place();
        }
    }
}
