//! The board field of a position: ranks from the last to the first, with numbers for gaps.

#![cfg(not(target_os = "cuda"))]

use std::fmt::Write;

use super::{Size, Square};

/// The letters on a board, and their squares.
pub(crate) fn read(text: &str, size: Size) -> Result<Vec<(Square, char)>, String> {
    let rows = text.split('/').count();
    if rows != usize::from(size.ranks) {
        return Err(format!("the board has {rows} ranks instead of {}", size.ranks));
    }
    let mut letters = Vec::new();
    for (mut row, rank) in text.rsplit('/').zip(0..) {
        let mut file: u64 = 0;
        while let Some(first) = row.chars().next() {
            let digits = row.bytes().take_while(u8::is_ascii_digit).count();
            if first == '0' {
                return Err(format!("rank {} has a number that begins with 0", rank + 1));
            } else if digits > 0 {
                let run = row[..digits].parse::<u32>();
                file += u64::from(run.map_err(|_| format!("rank {} is too long", rank + 1))?);
                row = &row[digits..];
            } else {
                letters.push((Square::new(file as u8, rank), first));
                file += 1;
                row = &row[first.len_utf8()..];
            }
        }
        if file != u64::from(size.files) {
            return Err(format!("rank {} has {file} squares instead of {}", rank + 1, size.files));
        }
    }
    Ok(letters)
}

/// The board that has `letter_at` on each square.
pub(crate) fn write(size: Size, letter_at: impl Fn(Square) -> Option<char>) -> String {
    let mut text = String::new();
    for rank in (0..size.ranks).rev() {
        let mut gap = 0;
        for file in 0..=size.files {
            let letter =
                if file < size.files { letter_at(Square::new(file, rank)) } else { Some('/') };
            match letter {
                None => gap += 1,
                Some(letter) if gap == 0 => text.push(letter),
                Some(letter) => _ = write!(text, "{}{letter}", std::mem::take(&mut gap)),
            }
        }
    }
    text.pop();
    text
}
