//! `outflank replay`

use std::fs::File;
use std::io::{self, Read};
use std::path::{Path, PathBuf};

use clap::Args;
use serde::Serialize;

use super::exit::{Exit, Result};
use super::output::{self, Output, counted};
use super::setup::{self, HouseRules};
use super::show;
use super::tally::Tally;
use crate::record::lines::Lines;
use crate::record::{Record, action_list};
use crate::{Error, ErrorKind, GameKind, Outcome, State, text};

/// The most bad games that are described. All are counted.
const MAX_PROBLEMS: usize = 20;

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
    #[arg(long, value_name = "N", value_parser = setup::count)]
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

/// One game of a file, as far as it could be played.
struct Game {
    line: usize,
    state: Option<State>,
    outcome: Option<Outcome>,
    /// What is wrong with it, and the exit status that this calls for.
    fault: Option<(Error, u8)>,
}

impl Game {
    fn new(line: usize, state: Option<State>, played: crate::Result<()>) -> Self {
        let fault = played.err().map(|error| {
            let illegal = error.kind() == ErrorKind::IllegalAction;
            (error, if illegal { Exit::FAILED } else { Exit::BAD_INPUT })
        });
        Self { line, outcome: state.as_ref().and_then(State::outcome), state, fault }
    }

    fn of_record(line: usize, json: crate::Result<String>) -> Self {
        let read = json.and_then(|json| Record::from_json(&json));
        let (mut state, record) = match read
            .and_then(|record| Ok((State::at(record.rules, record.start.as_deref())?, record)))
        {
            Ok(read) => read,
            Err(error) => return Self::new(line, None, Err(error)),
        };
        let played = state.apply_all(&record.actions);
        let wrong_outcome = record.check_outcome(&state).err().map(|error| (error, Exit::FAILED));
        let game = Self::new(line, Some(state), played);
        Self {
            outcome: record.outcome.or(game.outcome),
            fault: game.fault.or(wrong_outcome),
            ..game
        }
    }
}

#[derive(Serialize)]
struct Problem {
    file: String,
    line: usize,
    rule: Option<&'static str>,
    message: String,
    /// The position that the game reached, and the number of actions that led there.
    position: Option<String>,
    played: Option<usize>,
    #[serde(skip)]
    picture: Option<String>,
}

#[derive(Default, Serialize)]
struct Summary {
    #[serde(flatten)]
    valid: Tally,
    invalid: u64,
    problems: Vec<Problem>,
    /// The last position, if there is one game and it is valid.
    position: Option<String>,
    #[serde(skip)]
    first: Option<(State, String)>,
    #[serde(skip)]
    seen: u64,
    #[serde(skip)]
    status: u8,
}

impl Summary {
    fn add(&mut self, file: &str, Game { line, state, outcome, fault }: Game, colour: bool) {
        if let Some((error, status)) = fault {
            (self.invalid, self.status) = (self.invalid + 1, self.status.max(status));
            self.problems.extend((self.problems.len() < MAX_PROBLEMS).then(|| Problem {
                file: file.into(),
                line,
                rule: error.rule(),
                message: error.to_string(),
                position: state.as_ref().map(State::position),
                played: state.as_ref().map(|state| state.history().len()),
                picture: state.as_ref().map(|state| show::picture(state, colour)),
            }));
        } else if let Some(state) = &state {
            self.valid.add(outcome, state.history().len() as u64, state.turns());
        }
        if self.first.is_none() {
            self.first = state.map(|state| (state, format!("{file}, game {}", self.seen)));
        }
    }
}

impl Replay {
    pub fn run(self, out: &mut Output) -> Result {
        self.html.iter().try_for_each(|path| output::check_free(path, self.force))?;
        let mut summary = Summary::default();
        for path in &self.files {
            if !self.is_done(&summary) {
                self.read(path, &mut summary, out.colour())?;
            }
        }
        let Summary { valid, invalid, seen, .. } = &summary;
        if *seen < self.only.unwrap_or(1) {
            return Err(Exit::usage(format_args!("the input holds {}", counted(*seen, "game"))));
        }
        if let Some((path, (state, title))) = self.html.as_ref().zip(summary.first.as_ref()) {
            output::save(path, &state.to_html(title)?)?;
        }

        let single = summary.first.as_ref().filter(|_| (valid.games, *invalid) == (1, 0));
        let mut text = String::new();
        for Problem { file, line, message, picture, .. } in &summary.problems {
            text += &format!("{file}:{line}: {message}\n");
            text.extend(picture.iter().map(|picture| format!("\n{picture}\n\n")));
        }
        text += &match (single, invalid) {
            (Some((state, _)), _) => {
                let picture = show::picture(state, out.colour());
                format!("{picture}\n\n1 valid game of {}", counted(valid.actions.total, "action"))
            }
            (_, 0) => format!("{}\n{valid}", counted(valid.games, "valid game")),
            _ if self.keep_going || valid.games == 0 => {
                format!("{}, {invalid} invalid", counted(valid.games, "valid game"))
            }
            _ => format!(
                "stopped at the first bad game, after {}",
                counted(valid.games, "valid one")
            ),
        };
        summary.position = single.map(|(state, _)| state.position());
        out.result(&summary, text)?;
        if summary.status == 0 { Ok(()) } else { Err(Exit::silent(summary.status)) }
    }

    fn is_done(&self, summary: &Summary) -> bool {
        summary.invalid > 0 && !self.keep_going || Some(summary.seen) == self.only
    }

    fn read(&self, path: &Path, summary: &mut Summary, colour: bool) -> Result {
        let is_stdin = path == Path::new("-");
        let file = if is_stdin { "stdin".into() } else { path.display().to_string() };
        let unreadable = |error| Exit::usage(format_args!("{file}: {error}"));
        let (input, len): (Box<dyn Read>, _) = if is_stdin {
            (Box::new(io::stdin()), 0)
        } else {
            let input = File::open(path).map_err(unreadable)?;
            (Box::new(input), path.metadata().map_err(unreadable)?.len())
        };
        let bar = if len == 0 {
            indicatif::ProgressBar::hidden()
        } else {
            output::progress(len, "bytes")
        };
        let says_nothing = |line: &String| {
            line.chars().find(|&c| !text::is_blank(c)).is_none_or(|first| first == '#')
        };
        let lines = Lines::new(bar.wrap_read(input), crate::limits::MAX_RECORD_BYTES).zip(1..);
        let mut lines = lines.filter(|(line, _)| !line.as_ref().is_ok_and(says_nothing)).peekable();

        let is_wanted = |number| self.only.is_none_or(|only| only == number);
        let is_json =
            |line: &String| line.trim_start_matches(text::is_blank).starts_with(['{', '[']);
        if lines.peek().is_some_and(|(line, _)| line.as_ref().is_ok_and(|line| !is_json(line))) {
            summary.seen += 1;
            if is_wanted(summary.seen) {
                summary.add(&file, self.play_list(&file, lines)?, colour);
            }
            return Ok(());
        } else if self.game.is_none()
            && (self.position.is_some() || !self.house_rules.settings().is_empty())
        {
            return Err(Exit::usage(
                "--rule and --position are for a list of actions, with --game",
            ));
        }
        while let Some((json, line)) = lines.next().filter(|_| !self.is_done(summary)) {
            summary.seen += 1;
            if is_wanted(summary.seen) || json.is_err() {
                summary.add(&file, Game::of_record(line, json), colour);
            }
        }
        Ok(())
    }

    fn play_list(
        &self,
        file: &str,
        lines: impl Iterator<Item = (crate::Result<String>, usize)>,
    ) -> Result<Game> {
        let game = self.game.ok_or_else(|| {
            let games = text::list(GameKind::ALL.iter().map(|game| format!("--game {game}")), "or");
            Exit::usage(format_args!(
                "{file} holds no records; for a list of actions, give {games}"
            ))
        })?;
        let mut state = State::at(self.house_rules.of(game)?, self.position.as_deref())?;
        for (text, line) in lines {
            let played = text.and_then(|text| {
                action_list::split(&text)
                    .iter()
                    .try_for_each(|action| play_typed(&mut state, action))
            });
            if played.is_err() {
                return Ok(Game::new(line, Some(state), played));
            }
        }
        Ok(Game::new(1, Some(state), Ok(())))
    }
}

/// People who write a game down tend to leave out `end`.
fn play_typed(state: &mut State, action: &str) -> crate::Result<()> {
    state.apply_all([action]).map_err(|error| {
        let mut ended = state.clone();
        match (ended.apply_all(["end", action]), error.rule()) {
            (Ok(()), Some(rule)) => {
                Error::new(error.kind(), format!("{error}; is an end missing before it?"))
                    .citing(rule)
            }
            _ => error,
        }
    })
}
