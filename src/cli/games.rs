//! The games in files of records, and in typed ones.

use std::fs::File;
use std::io::{self, Read, Write};
use std::ops::ControlFlow;
use std::path::{Path, PathBuf};

use clap::Args;

use super::exit::{Exit, Result};
use super::setup::HouseRules;
use super::{interrupt, output};
use crate::base::limits::MAX_RECORD_BYTES;
use crate::base::text;
use crate::record::entry::{Entry, is_json};
use crate::record::lines::Lines;
use crate::record::stream;
use crate::record::text::reader::{Games, Setup};
use crate::{GameKind, State};

/// `FILE... --game GAME --rule NAME=VALUE --position TEXT`
#[derive(Args)]
pub(super) struct Input {
    /// Files of records or of typed games; - is the standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The game of a typed one that has no tag for it
    #[arg(long, short)]
    game: Option<GameKind>,
    #[command(flatten)]
    house_rules: HouseRules,
    /// The position at which a typed game starts
    #[arg(long, short, value_name = "TEXT")]
    position: Option<String>,
}

type Take<'a> = &'a mut dyn FnMut(&str, Entry) -> Result<ControlFlow<()>>;

impl Input {
    /// Hands each game to `take`, with its file's name, until that breaks off.
    pub fn read(&self, take: Take<'_>) -> Result {
        for path in &self.files {
            if self.read_file(path, take)?.is_break() {
                break;
            }
        }
        Ok(())
    }

    fn read_file(&self, path: &Path, take: Take<'_>) -> Result<ControlFlow<()>> {
        let (file, input) = open(path)?;
        let mut lines = Lines::new(input, MAX_RECORD_BYTES);
        let next = || Some((lines.next()?, lines.number(), lines.is_unfinished()));
        let says_nothing = |(text, ..): &(crate::Result<String>, usize, bool)| {
            let first = |text: &String| text.chars().find(|&c| !text::is_blank(c));
            text.as_ref().is_ok_and(|text| matches!(first(text), None | Some('#')))
        };
        let mut lines = std::iter::from_fn(next).skip_while(says_nothing).peekable();
        let setup = Setup {
            game: self.game,
            house_rules: self.house_rules.settings().into(),
            position: self.position.clone(),
            advice: format!(", or give {}", game_flags()),
        };
        let entries: Box<dyn Iterator<Item = Entry>> = match lines.peek() {
            Some((Ok(first), line, _))
                if !is_json(first) && (self.game.is_some() || !first.starts_with('/')) =>
            {
                if let Some(game) = self.game {
                    State::at(self.house_rules.of(game)?, self.position.as_deref())?;
                } else if !first.trim_start_matches(text::is_blank).starts_with(['[', '{']) {
                    let (found, flags) = (text::quote(first), game_flags());
                    return Err(Exit::usage(format_args!(
                        "{file}:{line}: {found} is no record; for a list of actions, give {flags}"
                    )));
                }
                let games = Games::new(&setup, lines.map(|(text, line, _)| (text, line)));
                Box::new(games.map(|game| Entry::Typed(Box::new(game))))
            }
            _ if self.game.is_none()
                && (self.position.is_some() || !setup.house_rules.is_empty()) =>
            {
                let message =
                    "--rule and --position are for a list of actions; records carry their own";
                return Err(Exit::usage(message));
            }
            first => {
                if matches!(first, Some((Ok(_), ..))) && self.game.is_some() {
                    let warning = "holds records, which carry their own game, rules and position";
                    _ = interrupt::on_pipe(|| writeln!(io::stderr(), "warning: {file} {warning}"));
                }
                Box::new(lines.filter(|line| !says_nothing(line)).map(|read| match read {
                    (Ok(json), line, true) if stream::is_torn(&json) => {
                        Entry::Unreadable { line, error: stream::torn(), is_torn: true }
                    }
                    (Ok(json), line, _) => Entry::Json { line, json },
                    (Err(error), line, _) => Entry::Unreadable { line, error, is_torn: false },
                }))
            }
        };
        for entry in entries {
            if take(&file, entry)?.is_break() {
                return Ok(ControlFlow::Break(()));
            }
        }
        Ok(ControlFlow::Continue(()))
    }
}

fn game_flags() -> String {
    text::list(GameKind::ALL.iter().map(|game| format!("--game {game}")), "or")
}

/// A file's name for messages, and its bytes behind a progress bar.
fn open(path: &Path) -> Result<(String, Box<dyn Read>)> {
    if path == Path::new("-") {
        return Ok(("stdin".into(), Box::new(io::stdin())));
    }
    let name = path.display().to_string();
    let file = File::open(path).map_err(|error| Exit::usage(format_args!("{name}: {error}")))?;
    Ok(match file.metadata().map_or(0, |found| found.len()) {
        0 => (name, Box::new(file)),
        len => (name, Box::new(output::progress(len, "bytes").wrap_read(file))),
    })
}
