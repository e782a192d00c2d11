//! Files of records, read and written a game at a time.

use std::fs::{File, OpenOptions};
use std::io::{self, Read, Seek, Write};
use std::path::{Path, PathBuf};

use super::Record;
use super::lines::Lines;
#[cfg(doc)]
use crate::base::error::ErrorKind;
use crate::base::error::{Error, Result};
use crate::base::limits::MAX_RECORD_BYTES;
use crate::base::text;

/// The records of a file, in constant memory.
///
/// It reads UTF-8 and UTF-16 with any line ends, and skips blank lines. An error names its line;
/// reading goes on after a line that is no record, and ends if the input itself fails.
pub struct Reader<R> {
    lines: Lines<R>,
}

impl<R: Read> Reader<R> {
    /// Reads from `input`, through a buffer of its own.
    pub fn new(input: R) -> Self {
        Self { lines: Lines::new(input, MAX_RECORD_BYTES) }
    }

    /// The line of the last record, from 1.
    pub fn line(&self) -> usize {
        self.lines.number()
    }
}

impl<R: Read> Iterator for Reader<R> {
    type Item = Result<Record>;

    fn next(&mut self) -> Option<Self::Item> {
        let blank = |line: &String| line.chars().all(text::is_blank);
        let line = self.lines.find(|line| !line.as_ref().is_ok_and(blank))?;
        let record = line.and_then(|line| Record::from_json(&line));
        Some(record.map_err(|error| error.within(format_args!("line {}", self.line()))))
    }
}

/// A file that holds whole records at every moment: each is written at once, and one that does not
/// fit on the disk is taken out again.
#[derive(Debug)]
pub struct Writer {
    file: File,
    path: PathBuf,
    len: u64,
}

impl Writer {
    /// Makes a file, in place of an existing one only if `overwrite` is set.
    ///
    /// # Errors
    ///
    /// [`ErrorKind::Io`], with the path.
    pub fn create(path: impl AsRef<Path>, overwrite: bool) -> Result<Self> {
        let path = path.as_ref().to_owned();
        let mut options = OpenOptions::new();
        // A device or a pipe has nothing to lose.
        let precious = !overwrite && !path.metadata().is_ok_and(|found| !found.is_file());
        options.write(true).create(true).truncate(true).create_new(precious);
        let file = options.open(&path).map_err(|error| match error.kind() {
            io::ErrorKind::AlreadyExists => io::Error::new(error.kind(), "the file exists already"),
            _ => error,
        });
        Ok(Self {
            file: file.map_err(|error| Error::from(error).within(path.display()))?,
            path,
            len: 0,
        })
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
        text::check_length("the record", &line, MAX_RECORD_BYTES)?;
        line.push('\n');
        if let Err(error) = self.file.write_all(line.as_bytes()) {
            _ = self.file.set_len(self.len);
            _ = self.file.seek(io::SeekFrom::Start(self.len));
            return Err(Error::from(error).within(self.path.display()));
        }
        self.len += line.len() as u64;
        Ok(())
    }
}
