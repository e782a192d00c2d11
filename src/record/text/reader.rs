//! Typed games, which are played as they are read.

use std::collections::BTreeMap;
use std::iter::Peekable;

use serde_json::Map;

use super::score;
use super::tags::{self, Field, Tag};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::MAX_RECORD_BYTES;
use crate::base::text;
use crate::board::{Outcome, Player, Reason};
use crate::games::{GameKind, Rules};
use crate::record::{Record, action_list, check_nesting};
use crate::state::State;

/// What is known of the games besides their tags.
#[derive(Default)]
pub(crate) struct Setup {
    pub game: Option<GameKind>,
    pub house_rules: Vec<(String, String)>,
    pub position: Option<String>,
    /// How else than by a tag a game can be named.
    pub advice: String,
}

/// A game as far as it could be played. Its result has yet to be held against the rules.
pub(crate) struct Game {
    /// That of the fault, or else the last.
    pub line: usize,
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub state: Option<State>,
    /// Those that were read before any fault.
    #[cfg_attr(not(feature = "cli"), allow(dead_code))]
    pub tags: Map<String, serde_json::Value>,
    pub record: Result<Record>,
}

/// The games in some numbered lines. A tag after a game's actions begins the next one.
pub(crate) struct Games<'a, I: Iterator> {
    lines: Peekable<I>,
    sheet: Sheet<'a>,
}

impl<'a, I: Iterator<Item = (Result<String>, usize)>> Games<'a, I> {
    pub fn new(setup: &'a Setup, lines: I) -> Self {
        Self { lines: lines.peekable(), sheet: Sheet::new(setup) }
    }
}

impl<I: Iterator<Item = (Result<String>, usize)>> Iterator for Games<'_, I> {
    type Item = Game;

    fn next(&mut self) -> Option<Game> {
        let mut last = 1;
        loop {
            let goes_on = |(text, _): &I::Item| !text.as_ref().is_ok_and(|it| self.sheet.ends(it));
            let Some((text, line)) = self.lines.next_if(goes_on) else {
                let next = Sheet { is_later: true, ..Sheet::new(self.sheet.setup) };
                let mut sheet = std::mem::replace(&mut self.sheet, next);
                if !sheet.has_failed && (sheet.has_words || sheet.has_tags() || sheet.has_comment) {
                    let record = sheet.finish();
                    return Some(sheet.game(last, record));
                }
                self.lines.peek()?;
                continue;
            };
            last = if text.as_ref().is_ok_and(|it| it.trim().is_empty()) { last } else { line };
            // The rest of a game that has failed is only read to find its end.
            let had_failed = self.sheet.has_failed;
            if let Err(error) = text.and_then(|text| self.sheet.read(&text))
                && !had_failed
            {
                self.sheet.has_failed = true;
                return Some(self.sheet.game(line, Err(error)));
            }
        }
    }
}

/// The winner, if the game is finished.
type Score = Option<Option<Player>>;

/// One game so far.
struct Sheet<'a> {
    setup: &'a Setup,
    fields: BTreeMap<Field, String>,
    tags: Map<String, serde_json::Value>,
    state: Option<State>,
    /// The side whose name was the last word.
    side: Option<Player>,
    /// Whether a side has resigned, and which if that was said.
    resignation: Option<Option<Player>>,
    result: Option<Score>,
    /// How the comment begins that is still open.
    comment: Option<String>,
    has_comment: bool,
    /// Whether another game comes before it.
    is_later: bool,
    has_words: bool,
    has_failed: bool,
}

fn invalid(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::InvalidData, message)
}

fn unclosed(comment: &str) -> Error {
    invalid(format!("the comment {comment} has no closing brace"))
}

impl<'a> Sheet<'a> {
    fn new(setup: &'a Setup) -> Self {
        Self {
            setup,
            fields: BTreeMap::new(),
            tags: Map::new(),
            state: None,
            side: None,
            resignation: None,
            result: None,
            comment: None,
            has_comment: false,
            is_later: false,
            has_words: false,
            has_failed: false,
        }
    }

    fn has_tags(&self) -> bool {
        !self.fields.is_empty() || !self.tags.is_empty()
    }

    fn game(&mut self, line: usize, record: Result<Record>) -> Game {
        Game { line, state: self.state.take(), tags: std::mem::take(&mut self.tags), record }
    }

    /// Whether a line begins another game.
    fn ends(&self, line: &str) -> bool {
        let tag = line.trim_start_matches(text::is_blank).strip_prefix('[');
        tag.filter(|_| self.comment.is_none()).is_some_and(|tag| {
            self.has_words
                || self.fields.contains_key(&Field::Game)
                    && matches!(tags::read(tag), Ok((Tag::Field(Field::Game, _), _)))
        })
    }

    fn read(&mut self, mut line: &str) -> Result<()> {
        let mut played = Ok(());
        loop {
            if let Some(comment) = &self.comment {
                let Some(brace) = line.find(['{', '}']) else { return played };
                let is_open = line[brace..].starts_with('{');
                if is_open && played.is_ok() && !self.has_failed {
                    played = Err(invalid(format!("{} before the next opens", unclosed(comment))));
                    self.has_failed = true;
                }
                (self.comment, line) = (None, &line[brace + usize::from(!is_open)..]);
            }
            let tag = line.trim_start_matches(text::is_blank).strip_prefix('[');
            if let Some(tag) = tag.filter(|_| !self.has_words) {
                let (tag, rest) = tags::read(tag)?;
                self.add(tag)?;
                line = rest;
                continue;
            }
            let (words, rest) = line.split_at(line.find(['{', '#']).unwrap_or(line.len()));
            for word in action_list::words(&with_halves(words)) {
                self.has_words = true;
                match word {
                    action_list::Word::Other(word) if !self.has_failed => {
                        played = self.take(&word);
                        self.has_failed = played.is_err();
                    }
                    _ => {}
                }
            }
            // After an action, `#` may be the mark of a mate.
            let after_mark = rest.strip_prefix('#').filter(|_| !words.ends_with(text::is_blank));
            let is_result =
                |rest: &&str| read_score(rest.split('{').next().unwrap_or(rest)).is_some();
            if let Some(result) = after_mark.filter(|_| !words.is_empty()).filter(is_result) {
                line = result;
                continue;
            }
            let Some(comment) = rest.strip_prefix('{') else { return played };
            (self.comment, self.has_comment, line) = (Some(text::quote(rest)), true, comment);
        }
    }

    fn add(&mut self, tag: Tag) -> Result<()> {
        let repeated = match tag {
            Tag::Field(Field::Result, value) if read_score(&value).is_none() => {
                let result = text::quote(&value);
                return Err(invalid(format!("the result {result} is not 1-0, 0-1, 1/2-1/2 or *")));
            }
            Tag::Field(field, value) => {
                match field {
                    Field::Game => _ = value.parse::<GameKind>()?,
                    Field::Reason => _ = value.parse::<Reason>()?,
                    _ => {}
                }
                self.fields.insert(field, value).map(|_| format!("{field:?}"))
            }
            Tag::Other(name, value) => {
                self.tags.insert(name.clone(), value).map(|_| text::quote(&name))
            }
        };
        repeated.map_or(Ok(()), |name| Err(invalid(format!("the tag {name} is given twice"))))
    }

    fn start(&self) -> Result<State> {
        let Setup { game, house_rules, position, advice } = self.setup;
        let tag = |field| self.fields.get(&field).map(String::as_str);
        let contradicts = |field: Field, given: &dyn std::fmt::Display| {
            let tagged = text::quote(tag(field).unwrap_or_default());
            invalid(format!("the tag {field:?} is {tagged}, and the options say {given}"))
        };
        let game = match (tag(Field::Game).map(str::parse).transpose()?, *game) {
            (Some(tagged), Some(given)) if tagged != given => {
                return Err(contradicts(Field::Game, &given));
            }
            (Some(game), _) | (_, Some(game)) => game,
            (None, None) => {
                let message =
                    format!("no game is named; add a tag like [Game \"manevar\"]{advice}");
                return Err(invalid(message));
            }
        };
        let given = Rules::new(game, house_rules.iter().cloned())?;
        let rules = tag(Field::Rules).map_or(Ok(given), |settings| read_rules(game, settings))?;
        if !house_rules.is_empty() && rules != given {
            return Err(contradicts(Field::Rules, &given));
        }
        let start = State::at(rules, tag(Field::Start).or(position.as_deref()))?;
        match position {
            Some(given) if State::from_position(rules, given)? != start => {
                Err(contradicts(Field::Start, given))
            }
            _ => Ok(start),
        }
    }

    fn state(&mut self) -> Result<&mut State> {
        let state = self.state.take().map_or_else(|| self.start(), Ok)?;
        Ok(self.state.insert(state))
    }

    fn take(&mut self, word: &str) -> Result<()> {
        let (letter, bare) = action_list::undecorated(word);
        let plain = text::word(bare.trim_end_matches(':'));
        let side = Player::BOTH.into_iter().find(|side| side.name() == plain);
        let (named, result) = (self.side.take(), read_score(&plain));
        match plain.as_str() {
            _ if bare.is_empty() || plain == "has" && named.is_some() => self.side = named,
            _ if side.is_some() && named.is_none() => self.side = side,
            "resigns" | "resigned" | "resign" if self.resignation.is_none() => {
                self.resignation = Some(named);
            }
            _ if result.is_some() && named.is_none() && self.result.is_none() => {
                self.result = result;
            }
            _ if self.result.is_some() || self.resignation.is_some() => {
                let word = text::quote(word);
                return Err(invalid(format!(
                    "{word} comes after the result; a next game begins with a tag"
                )));
            }
            _ => return play(self.state()?, named, letter, bare),
        }
        Ok(())
    }

    fn finish(&mut self) -> Result<Record> {
        if let Some(comment) = &self.comment {
            return Err(unclosed(comment));
        } else if !self.has_words && !self.has_tags() {
            return Err(invalid("there is a comment in braces, and no game"));
        } else if !self.has_words && self.is_later && !self.fields.contains_key(&Field::Game) {
            return Err(invalid("these tags have no game; a game's tags come before its actions"));
        } else if let Some(side) = self.side {
            return Err(invalid(format!("nothing follows \"{side}\"")));
        }
        let tagged = self.fields.get(&Field::Result).and_then(|tag| read_score(tag));
        let reason = self.fields.get(&Field::Reason).map(|tag| tag.parse()).transpose()?;
        let (results, resignation) = ([tagged, self.result], self.resignation);
        let start = self.fields.get(&Field::Start).or(self.setup.position.as_ref()).cloned();
        let tags = self.tags.clone();
        check_nesting(&tags)?;
        let state = self.state()?;
        let stated = outcome(state, results, resignation, reason)?;
        let (outcome, states_outcome) = (stated.flatten(), stated.is_some());
        let record = Record { start, tags, outcome, states_outcome, ..Record::from(&*state) };
        text::check_length("the record", &record.to_json(), MAX_RECORD_BYTES).map(|()| record)
    }
}

/// Plays an action, which may have its side's name and its piece's letter before it.
fn play(state: &mut State, side: Option<Player>, letter: Option<char>, action: &str) -> Result<()> {
    let mistaken = |state: &State, message: String| {
        Error::new(ErrorKind::InvalidAction, message)
            .within(format_args!("action {}", state.history().len() + 1))
    };
    let side = side.filter(|_| action_list::is_action(action));
    if let Some(side) = side.filter(|&side| side != state.player() && state.outcome().is_none())
        && state.apply("end").is_err()
    {
        let message = format!("it is {}'s turn, and not {side}'s", state.player());
        return Err(mistaken(state, message));
    }
    if let Some(letter) = letter
        && let Some((square, piece)) = acting_piece(state, action)
        && !piece.letter.eq_ignore_ascii_case(&letter)
    {
        let own = piece.letter.to_ascii_uppercase();
        let message = format!("the {piece} on {square} has the letter {own}, and not {letter}");
        return Err(mistaken(state, message));
    }
    action_list::play_one(state, action)
}

/// The piece that a legal action moves or places.
fn acting_piece(state: &State, action: &str) -> Option<(crate::Square, crate::Piece)> {
    let (mut after, parts) = (state.without_history(), state.action(action).ok()?);
    after.apply(action).ok()?;
    let (square, board) = parts.from.map(|from| (from, state)).or(parts.to.zip(Some(&after)))?;
    Some((square, board.piece_at(square)?))
}

/// The outcome that the tags and the last words state, if they state any. A result that the position
/// does not give is a resignation, or an agreed draw.
fn outcome(
    last: &State,
    results: [Option<Score>; 2],
    resignation: Option<Option<Player>>,
    reason: Option<Reason>,
) -> Result<Option<Option<Outcome>>> {
    let resigned = resignation.flatten().map(|loser| Some(Some(loser.opponent())));
    let mut scores = results.into_iter().chain([resigned]).flatten();
    // Unless it is said who resigns, that is the side whose turn is next.
    let next = last.explain("end").is_ok_and(|end| end.legal);
    let winner = if next { last.player() } else { last.player().opponent() };
    let first = scores.next().or(resignation.map(|_| Some(Some(winner))));
    let shown = |it: Score| score(it.map(|winner| Outcome { winner, reason: Reason::Agreement }));
    if let Some((first, other)) = first.zip(scores.find(|&other| Some(other) != first)) {
        let [first, other] = [first, other].map(shown);
        return Err(invalid(format!("the result is given as {first} and as {other}")));
    }
    let reason = match (reason, resignation) {
        (Some(reason), Some(_)) if reason != Reason::Resignation => {
            return Err(invalid(format!("a side resigns, and the reason is given as {reason}")));
        }
        _ => reason.or(resignation.map(|_| Reason::Resignation)),
    };
    match (first, reason) {
        (Some(Some(winner)), _) => {
            let usual = if winner.is_some() { Reason::Resignation } else { Reason::Agreement };
            let reason = reason.or(last.outcome().map(|outcome| outcome.reason)).unwrap_or(usual);
            Ok(Some(Some(Outcome { winner, reason })))
        }
        (_, Some(reason)) => {
            Err(invalid(format!("a game that ends by {reason} needs a result, such as 1-0")))
        }
        (unfinished, None) => Ok(unfinished.map(|_| None)),
    }
}

fn read_score(word: &str) -> Option<Score> {
    Some(match text::word(&with_halves(word)).as_str() {
        "1-0" => Some(Some(Player::White)),
        "0-1" => Some(Some(Player::Black)),
        "½-½" => Some(None),
        "*" => None,
        _ => return None,
    })
}

/// Elsewhere a slash separates actions.
fn with_halves(text: &str) -> String {
    let separates = |c| text::is_blank(c) || matches!(c, ',' | ';');
    let is_draw = |word: &str| text::word(word).trim_end_matches(['.', ',', ';']) == "1/2-1/2";
    text.split_inclusive(separates).map(|it| if is_draw(it) { "½-½ " } else { it }).collect()
}

/// Such as `files=6 camp=3`.
fn read_rules(game: GameKind, settings: &str) -> Result<Rules> {
    let joined = settings.split('=').map(str::trim).collect::<Vec<_>>().join("=");
    let settings = joined.split(|c| text::is_blank(c) || c == ',').filter(|it| !it.is_empty());
    Rules::new(game, settings.map(|setting| setting.split_once('=').unwrap_or((setting, ""))))
}
