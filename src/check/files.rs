//! From paths to the checks in them.

use std::collections::HashSet;
use std::fs::{self, File};
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use super::document::Document;
use super::node::{Fault, Node, Result};
use super::scenario::Scenario;
use crate::base::error::{Error, ErrorKind};
use crate::base::{memory, text};
use crate::record::lines::Lines;

/// The longest TOML or JSON file, and the longest line of a JSON lines file.
const MAX_BYTES: usize = 4 << 20;

#[derive(Clone, Copy, PartialEq, Eq)]
pub(crate) enum Format {
    Toml,
    Json,
    JsonLines,
}

fn format(path: &Path) -> Option<Format> {
    match path.extension()?.to_ascii_lowercase().to_str()? {
        "toml" => Some(Format::Toml),
        "json" => Some(Format::Json),
        "jsonl" | "ndjson" => Some(Format::JsonLines),
        _ => None,
    }
}

pub(crate) fn holds_checks(path: &Path) -> bool {
    format(path).is_some()
}

/// Each file once, those of a directory in the order of their names. Hidden files and schemas are
/// left out unless they are named.
pub(super) fn find(paths: &[PathBuf]) -> crate::Result<Vec<PathBuf>> {
    let (mut files, mut seen) = (Vec::new(), HashSet::new());
    let mut pending: Vec<_> = paths.iter().rev().cloned().collect();
    while let Some(path) = pending.pop() {
        let named = |error: io::Error| Error::from(error).within(path.display());
        // A pipe has no canonical path.
        if !seen.insert(path.canonicalize().unwrap_or_else(|_| path.clone())) {
            continue;
        } else if !path.metadata().map_err(named)?.is_dir() {
            files.push(path);
            continue;
        }
        let entries = fs::read_dir(&path).map_err(named)?.map(|entry| Ok(entry?.path()));
        let mut entries = entries.collect::<io::Result<Vec<_>>>().map_err(named)?;
        entries.retain(|entry| {
            let name = entry.file_name().unwrap_or_default().to_string_lossy();
            let wanted = entry.is_dir() || holds_checks(entry) && !name.ends_with("schema.json");
            wanted && !name.starts_with('.')
        });
        entries.sort();
        pending.extend(entries.into_iter().rev());
    }
    Ok(files)
}

/// The checks of one file, and its faults.
pub(super) type Checks<'a> = Box<dyn Iterator<Item = Result<Scenario>> + 'a>;

pub(super) fn open(path: &Path) -> crate::Result<Checks<'static>> {
    let named = |error: Error| error.within(path.display());
    let unknown =
        || Error::new(ErrorKind::InvalidData, "checks are in .toml, .json or .jsonl files");
    let format = format(path).ok_or_else(unknown).map_err(named)?;
    Ok(read(File::open(path).map_err(|error| named(error.into()))?, format))
}

/// JSON lines are read one at a time.
pub(super) fn read<'a>(input: impl Read + 'a, format: Format) -> Checks<'a> {
    let mut lines = Lines::new(input, MAX_BYTES).zip(1..).map(|(text, line)| match text {
        Ok(text) => Ok((text, line)),
        Err(error) => Err(Fault { line, message: error.to_string() }),
    });
    if format == Format::JsonLines {
        let mut is_pretty = false;
        let checks = lines.map_while(move |read| match read {
            _ if is_pretty => None,
            Ok((text, _)) if text.chars().all(text::is_blank) => Some(Vec::new()),
            Ok((text, line)) if matches!(text.trim(), "{" | "[") => {
                is_pretty = true;
                let message = "JSON that is spread over lines belongs in a .json file".into();
                Some(vec![Err(Fault { line, message })])
            }
            read => Some(Scenario::all(read.and_then(|(text, line)| parse(&text, line, format)))),
        });
        return Box::new(checks.flatten());
    }
    let whole = lines.try_fold(String::new(), |whole, read| {
        let (text, line) = read?;
        let message = || format!("the file is longer than the limit of {MAX_BYTES} bytes");
        let fits = whole.len() + text.len() <= MAX_BYTES;
        if fits { Ok(whole + &text + "\n") } else { Err(Fault { line, message: message() }) }
    });
    Box::new(Scenario::all(whole.and_then(|text| parse(&text, 1, format))).into_iter())
}

fn parse(text: &str, line: usize, format: Format) -> Result<Node> {
    // The most memory that a byte takes while it is read: much more if it may begin a table.
    let cost = |byte| if matches!(byte, b'.' | b'{' | b'[') { 1280 } else { 96 };
    let room = memory::ensure(text.bytes().map(cost).fold(0, usize::saturating_add));
    room.map_err(|error| Fault { line, message: error.to_string() })?;
    let document = Document::new(text, line);
    if format == Format::Toml { document.toml() } else { document.json() }
}
