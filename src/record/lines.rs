//! Lines of text, however they were saved. Every file that the project reads comes through here.

use std::io::{self, BufRead, BufReader, Read};

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::memory;

/// What Windows-1252 has from 0x80 to 0x9f. Its other bytes are their own code points.
const WINDOWS_1252: &str = "€\u{81}‚ƒ„…†‡ˆ‰Š‹Œ\u{8d}Ž\u{8f}\u{90}‘’“”•–—˜™š›œ\u{9d}žŸ";

#[derive(Clone, Copy, PartialEq, Eq)]
enum Encoding {
    /// UTF-8, or Windows-1252 in a line that is not UTF-8.
    Bytes,
    Utf16 {
        big_endian: bool,
    },
}

/// Reads UTF-8 and UTF-16, with or without a byte order mark, and lines ended by LF, CRLF or CR.
/// It holds one line at a time, and ends after an error.
pub(crate) struct Lines<R> {
    input: BufReader<io::Chain<io::Cursor<Vec<u8>>, R>>,
    encoding: Encoding,
    max_bytes: usize,
    number: usize,
    after_return: bool,
    ended: bool,
}

impl<R: Read> Lines<R> {
    pub fn new(input: R, max_bytes: usize) -> Self {
        let input = BufReader::with_capacity(1 << 16, io::Cursor::default().chain(input));
        let encoding = Encoding::Bytes;
        Self { input, encoding, max_bytes, number: 0, after_return: false, ended: false }
    }

    /// The number of the line that was read last, from 1.
    pub fn number(&self) -> usize {
        self.number
    }

    /// Tells the encoding from the first two bytes, which are then put back.
    fn sniff(&mut self) -> io::Result<()> {
        let (front, rest) = self.input.get_mut().get_mut();
        rest.take(2).read_to_end(front.get_mut())?;
        self.encoding = match front.get_ref()[..] {
            [0xfe, 0xff] | [0, 1..=255] => Encoding::Utf16 { big_endian: true },
            [0xff, 0xfe] | [1..=255, 0] => Encoding::Utf16 { big_endian: false },
            _ => Encoding::Bytes,
        };
        Ok(())
    }

    /// Adds to `line` until a CR or an LF, which it returns, or until `line` is too long.
    fn read_until_break(&mut self, line: &mut Vec<u8>) -> Result<Option<u8>> {
        while line.len() <= self.max_bytes {
            let bytes = match self.input.fill_buf() {
                Ok([]) => break,
                Err(error) if error.kind() == io::ErrorKind::Interrupted => continue,
                bytes => bytes?,
            };
            if let Encoding::Utf16 { big_endian } = self.encoding {
                let mut unit = [0; 2];
                self.input.read_exact(&mut unit).map_err(|error| match error.kind() {
                    io::ErrorKind::UnexpectedEof => no_text(),
                    _ => error.into(),
                })?;
                line.try_reserve(unit.len())?;
                match if big_endian { unit } else { [unit[1], unit[0]] } {
                    [0, end @ (b'\r' | b'\n')] => return Ok(Some(end)),
                    unit => line.extend(unit),
                }
                continue;
            }
            let len = bytes.iter().take_while(|byte| !matches!(byte, b'\r' | b'\n')).count();
            let end = bytes.get(len).copied();
            line.try_reserve(len)?;
            line.extend(&bytes[..len]);
            self.input.consume(len + usize::from(end.is_some()));
            if end.is_some() {
                return Ok(end);
            }
        }
        Ok(None)
    }

    fn read(&mut self) -> Result<Option<String>> {
        if self.number == 0 {
            self.sniff()?;
        }
        self.number += 1;
        let mut line = Vec::new();
        let mut end = self.read_until_break(&mut line)?;
        if self.after_return && line.is_empty() && end == Some(b'\n') {
            end = self.read_until_break(&mut line)?;
        }
        self.after_return = end == Some(b'\r');
        if line.len() > self.max_bytes {
            let message = format!("the line is longer than the limit of {} bytes", self.max_bytes);
            return Err(Error::new(ErrorKind::Limit, message));
        } else if end.is_none() && line.is_empty() {
            self.number -= 1;
            return Ok(None);
        }
        // Room for the text, which may be thrice as long, and for its reader to copy it.
        memory::ensure(6 * line.len())?;
        let mut text = decode(line, self.encoding);
        if text.contains('\0') {
            return Err(no_text());
        }
        // Files that were joined have a mark at the start of each part.
        text.drain(..text.len() - text.trim_start_matches('\u{feff}').len());
        Ok(Some(text))
    }
}

fn no_text() -> Error {
    Error::new(ErrorKind::InvalidData, "this is not UTF-8 or UTF-16 text")
}

fn decode(line: Vec<u8>, encoding: Encoding) -> String {
    if encoding != Encoding::Bytes {
        let units = line.as_chunks().0.iter().map(|&unit| u16::from_be_bytes(unit));
        return String::from_utf16_lossy(&units.collect::<Vec<_>>());
    }
    String::from_utf8(line).unwrap_or_else(|error| {
        let special = |byte: u8| WINDOWS_1252.chars().nth(byte.checked_sub(0x80)?.into());
        error.as_bytes().iter().map(|&byte| special(byte).unwrap_or(byte.into())).collect()
    })
}

impl<R: Read> Iterator for Lines<R> {
    type Item = Result<String>;

    fn next(&mut self) -> Option<Self::Item> {
        let line = if self.ended { None } else { self.read().transpose() };
        self.ended = !matches!(line, Some(Ok(_)));
        line
    }
}
