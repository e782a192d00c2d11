//! `outflank replay`

mod game;
mod summary;

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::Args;

use super::exit::{Exit, Result};
use super::output::{self, Output};
use super::setup::HouseRules;
use super::wording::counted;
use super::{files, values};
use crate::base::limits::MAX_RECORD_BYTES;
use crate::base::text;
use crate::record::lines::Lines;
use crate::record::{Record, stream};
use crate::{GameKind, State};
use game::Game;
use summary::Summary;

/// Validate records, or a typed list of actions, and name the first illegal action
#[derive(Args)]
pub(super) struct Replay {
    /// Files of records or of actions; - is the standard input
    #[arg(value_name = "FILE", required = true)]
    files: Vec<PathBuf>,
    /// The game of a list of actions
    #[arg(long, short)]
    game: Option<GameKind>,
    #[command(flatten)]
    house_rules: HouseRules,
    /// The position at which a list of actions starts
    #[arg(long, short, value_name = "TEXT")]
    position: Option<String>,
    /// Replay only the Nth game, from 1
    #[arg(long, value_name = "N", value_parser = values::count)]
    only: Option<u64>,
    /// Go on after a bad game
    #[arg(long, short)]
    keep_going: bool,
    /// Write a page that steps through the game, or through the first if there are several
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Overwrite the page if it exists
    #[arg(long, requires = "html")]
    force: bool,
}

impl Replay {
    pub fn run(self, out: &mut Output) -> Result {
        files::check_free(self.html.as_deref(), self.force)?;
        let mut summary = Summary::new(out.colour());
        for path in &self.files {
            if !self.is_done(&summary) {
                self.read(path, &mut summary)?;
            }
        }
        if summary.invalid == 0 && summary.seen < self.only.unwrap_or(1) {
            let games = counted(summary.seen, "game");
            return Err(Exit::usage(format_args!("the input holds {games}")));
        }
        let page = self.html.as_ref().zip(summary.first.as_ref());
        let saved = page.map(|(path, (state, title))| files::save(path, &state.to_html(title)?));
        out.result(&summary, summary.text(self.keep_going))?;
        saved.transpose()?;
        if summary.status == 0 { Ok(()) } else { Err(Exit::silent(summary.status)) }
    }

    fn is_done(&self, summary: &Summary) -> bool {
        summary.invalid > summary.torn && !self.keep_going || Some(summary.seen) == self.only
    }

    /// Counts a game, and says whether to play it.
    fn wants_next(&self, summary: &mut Summary) -> bool {
        summary.seen += 1;
        self.only.is_none_or(|only| only == summary.seen)
    }

    fn read(&self, path: &Path, summary: &mut Summary) -> Result {
        let (file, input) = open(path)?;
        let first_mark = |line: &str| line.chars().find(|&c| !text::is_blank(c));
        let says_nothing = |line: &String| matches!(first_mark(line), None | Some('#'));
        let mut lines = Lines::new(input, MAX_RECORD_BYTES);
        let mut next = || {
            let line = lines.find(|line| !line.as_ref().is_ok_and(says_nothing))?;
            Some((line, lines.number(), lines.is_unfinished()))
        };
        let mut lines = std::iter::from_fn(&mut next).peekable();

        if let Some((Ok(first), line, _)) = lines.peek()
            && !matches!(first_mark(first), Some('{' | '['))
        {
            let game = self.game.ok_or_else(|| no_record(&file, *line, first))?;
            let start = State::at(self.house_rules.of(game)?, self.position.as_deref())?;
            if self.wants_next(summary) {
                summary.add(&file, Game::of_list(start, lines.map(|(text, line, _)| (text, line))));
            }
            return Ok(());
        }
        let is_set_up = self.position.is_some() || !self.house_rules.settings().is_empty();
        if is_set_up && self.game.is_none() {
            let message = "--rule and --position are for a list of actions, with --game";
            return Err(Exit::usage(message));
        }
        while !self.is_done(summary)
            && let Some((json, line, unfinished)) = lines.next()
        {
            if self.wants_next(summary) || json.is_err() {
                let torn = unfinished && json.as_deref().is_ok_and(stream::is_torn);
                let record = if torn {
                    Err(stream::torn())
                } else {
                    json.and_then(|json| Record::from_json(&json))
                };
                summary.torn += u64::from(torn);
                summary.add(&file, Game::of_record(line, record));
            }
        }
        Ok(())
    }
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

fn no_record(file: &str, line: usize, found: &str) -> Exit {
    let games = text::list(GameKind::ALL.iter().map(|game| format!("--game {game}")), "or");
    let found = text::quote(found);
    Exit::usage(format_args!(
        "{file}:{line}: {found} is no record; for a list of actions, give {games}"
    ))
}
