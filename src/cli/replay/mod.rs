//! `outflank replay`

mod reviewing;
mod summary;

use std::io::{self, Write};
use std::ops::ControlFlow;
use std::path::PathBuf;

use clap::{ArgGroup, Args};

use super::exit::{Exit, Result};
use super::files::{self, Records};
use super::games::Input;
use super::output::Output;
use super::wording::counted;
use super::{interrupt, values};
use crate::record::entry::{Entry, Game};
use crate::render::Notes;
use crate::search::review::{Review, Reviewed};
use reviewing::Reviewing;
use summary::{First, Summary};

/// Validate records or typed games, and write them as text or as a page, with a review if asked
#[derive(Args)]
#[command(group = ArgGroup::new("written").args(["html", "out"]).multiple(true))]
pub(super) struct Replay {
    #[command(flatten)]
    input: Input,
    /// Replay only the Nth game, from 1
    #[arg(long, value_name = "N", value_parser = values::count)]
    only: Option<u64>,
    /// Go on after a bad game
    #[arg(long, short)]
    keep_going: bool,
    /// Print the games by turns, in place of the summary
    #[arg(long)]
    text: bool,
    #[command(flatten)]
    reviewing: Reviewing,
    /// Write a page that steps through the game, or through the first if there are several
    #[arg(long, value_name = "FILE")]
    html: Option<PathBuf>,
    /// Write the valid games to FILE as records, one a line
    #[arg(long, short, value_name = "FILE")]
    out: Option<PathBuf>,
    /// Overwrite the page and the records if they exist
    #[arg(long, requires = "written")]
    force: bool,
}

impl Replay {
    pub fn run(self, out: &mut Output) -> Result {
        if self.text && out.json {
            return Err(Exit::usage("give either --text or --json; --out writes records"));
        } else if self.html.is_some() && self.html == self.out {
            return Err(Exit::usage("--html and --out name the same file"));
        }
        files::check_free(self.html.as_deref(), self.force)?;
        files::check_free(self.out.as_deref(), self.force)?;
        self.reviewing.check()?;
        let (mut summary, mut records) = (Summary::new(out.colour()), None);
        self.input.read(&mut |file, entry| {
            summary.seen += 1;
            let (is_unreadable, is_torn) = match entry {
                Entry::Unreadable { is_torn, .. } => (true, is_torn),
                _ => (false, false),
            };
            if self.only.is_none_or(|only| only == summary.seen) || is_unreadable && !is_torn {
                let game = entry.play();
                let review = self.write(&game, summary.first.is_none(), &mut records, out)?;
                summary.torn += u64::from(is_torn);
                summary.add(file, game, review);
            }
            let is_done = summary.invalid > summary.torn && !self.keep_going
                || Some(summary.seen) == self.only;
            Ok(if is_done { ControlFlow::Break(()) } else { ControlFlow::Continue(()) })
        })?;
        if summary.invalid == 0 && summary.seen < self.only.unwrap_or(1) {
            let games = counted(summary.seen, "game");
            let asked = self.only.map(|only| format!(", and --only asks for game {only}"));
            let asked = asked.unwrap_or_default();
            return Err(Exit::usage(format_args!("the input holds {games}{asked}")));
        }
        // A run that has stopped at a bad game replaces no older file.
        let records = records.filter(|_| summary.invalid == summary.torn || self.keep_going);
        records.map_or(Ok(()), Records::finish)?;
        let page = self.html.as_ref().zip(summary.first.as_ref());
        let saved = page.map(|(path, first)| files::save(path, &to_html(first, &summary.review)?));
        if self.text {
            _ = interrupt::on_pipe(|| write!(io::stderr(), "{}", summary.problems()));
        } else {
            out.result(&summary, summary.text(self.keep_going))?;
        }
        saved.transpose()?;
        if summary.status == 0 { Ok(()) } else { Err(Exit::silent(summary.status)) }
    }

    /// Writes a game as text and as a record, as asked, and gives its review if it gets one.
    fn write(
        &self,
        game: &Game,
        is_first: bool,
        records: &mut Option<Records>,
        out: &mut Output,
    ) -> Result<Option<Review>> {
        let Some(state) = &game.state else { return Ok(None) };
        let is_shown = is_first || self.text && game.record.is_some();
        let review = if is_shown { self.reviewing.review(state)? } else { None };
        let Some(record) = &game.record else { return Ok(review) };
        if self.text {
            let note = |index| review.as_ref()?.turn_at(index)?.note();
            out.write(&(record.annotated(state, &note)? + "\n"))?;
        }
        if let Some(path) = &self.out {
            let file = records.take().map_or_else(|| Records::open(path, self.force), Ok)?;
            records.insert(file).write(record.to_json())?;
        }
        Ok(review)
    }
}

fn to_html(First { state, title, tags, fault }: &First, review: &Option<Review>) -> Result<String> {
    let shown = |value: &serde_json::Value| value.as_str().map_or(value.to_string(), String::from);
    let tags = tags.iter().map(|(name, value)| (name.clone(), shown(value))).collect();
    let turns = review.as_ref().map_or(&[][..], |review| &review.turns);
    let end = |turn: &Reviewed| turn.index + turn.actions.len();
    let first = turns.iter().take(1).map(|turn| (turn.index, turn.value_before));
    let values = first.chain(turns.iter().map(|turn| (end(turn), turn.value_after))).collect();
    let remarks = turns.iter().filter_map(|it| Some((end(it), it.mark?, it.remark()?))).collect();
    Ok(state.to_html_with(title, &Notes { tags, fault: fault.clone(), values, remarks })?)
}
