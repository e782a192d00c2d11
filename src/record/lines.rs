//! Lines of text, however they were saved. Every file that the project reads comes through here.

use std::io::{self, BufRead, BufReader, Chain, Cursor, Read};

use encoding_rs::{UTF_16BE, UTF_16LE, WINDOWS_1252};
use encoding_rs_io::{DecodeReaderBytes, DecodeReaderBytesBuilder};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::memory;

/// An input, with the bytes that told its encoding put back in front.
type Whole<R> = Chain<Cursor<Vec<u8>>, R>;

/// Reads UTF-8 and UTF-16, with or without a byte order mark, and lines ended by LF, CRLF or CR. A
/// line that is not UTF-8 is read as Windows-1252.
///
/// It holds one line at a time, and ends after an error.
pub(crate) struct Lines<R> {
    /// The input, until its encoding is known; and from then on its text.
    unread: Option<Whole<R>>,
    text: Option<BufReader<DecodeReaderBytes<Whole<R>, Vec<u8>>>>,
    /// As much of the next line as has come.
    line: Vec<u8>,
    max_bytes: usize,
    number: usize,
    /// What ended the last line, if anything did.
    end: Option<u8>,
    ended: bool,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R, max_bytes: usize) -> Self {
        let unread = Some(Cursor::default().chain(input));
        Self { unread, text: None, line: Vec::new(), max_bytes, number: 0, end: None, ended: false }
    }

    /// The number of the line that was read last, from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// Whether the input ended within that line.
    pub fn is_unfinished(&self) -> bool {
        self.end.is_none()
    }

    /// Tells UTF-16 by its first two bytes, since files without a mark have always been read.
    fn open(&mut self) -> io::Result<()> {
        let Some((front, rest)) = self.unread.as_mut().map(Chain::get_mut) else { return Ok(()) };
        rest.take(2).read_to_end(front.get_mut())?;
        let encoding = match front.get_ref()[..] {
            [0xfe, 0xff] | [0, 1..=255] => Some(UTF_16BE),
            [0xff, 0xfe] | [1..=255, 0] => Some(UTF_16LE),
            _ => None,
        };
        let mut builder = DecodeReaderBytesBuilder::new();
        builder.encoding(encoding).bom_sniffing(false).strip_bom(false);
        let text = self.unread.take().map(|whole| builder.build(whole));
        self.text = text.map(|text| BufReader::with_capacity(1 << 16, text));
        Ok(())
    }

    /// Adds to the line until a CR or an LF, which it returns, or until the line is too long.
    fn read_until_break(&mut self) -> Result<Option<u8>> {
        self.open()?;
        while let Some(text) = self.text.as_mut().filter(|_| self.line.len() <= self.max_bytes) {
            let bytes = match text.fill_buf() {
                Ok([]) => break,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                bytes => bytes?,
            };
            if self.end.take() == Some(b'\r') && bytes[0] == b'\n' {
                text.consume(1);
                continue;
            }
            let len = bytes.iter().take_while(|byte| !matches!(byte, b'\r' | b'\n')).count();
            let end = bytes.get(len).copied();
            self.line.try_reserve(len)?;
            self.line.extend(&bytes[..len]);
            text.consume(len + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(end);
            }
        }
        Ok(None)
    }

    fn read(&mut self) -> Result<Option<String>> {
        self.end = self.read_until_break()?;
        let line = std::mem::take(&mut self.line);
        if line.len() > self.max_bytes {
            let message = format!("the line is longer than the limit of {} bytes", self.max_bytes);
            return Err(Error::new(ErrorKind::Limit, message));
        } else if line.contains(&0) {
            return Err(Error::new(ErrorKind::InvalidData, "this is not UTF-8 or UTF-16 text"));
        } else if self.end.is_none() && line.is_empty() {
            return Ok(None);
        }
        memory::ensure_margin(line.len())?;
        let mut text = String::from_utf8(line).or_else(|other| {
            memory::ensure(3 * other.as_bytes().len())?;
            Ok::<_, Error>(WINDOWS_1252.decode_without_bom_handling(other.as_bytes()).0.into())
        })?;
        // Files that were joined have a mark at the start of each part.
        text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
        Ok(Some(text))
    }
}

impl<R: Read> Iterator for Lines<R> {
    type Item = Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        let line = if self.ended { None } else { self.read().transpose() };
        self.number += usize::from(line.is_some());
        self.ended = !matches!(line, Some(Ok(_)));
        line
    }
}
