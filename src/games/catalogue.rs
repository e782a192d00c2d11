//! Puts messages into words: English, or a host's own.

#![cfg(not(target_os = "cuda"))]

use std::collections::{BTreeMap, BTreeSet};

use super::messages::{self, ENTRIES, Type, WORDS};
use crate::base::error::{Error, ErrorKind, Result};
use crate::base::limits::{MAX_CATALOGUE_BYTES, MAX_TEMPLATE_BYTES};
use crate::base::{json, text};
use crate::board::details::{Detail, Details, PlacedPiece};

/// Templates are filled into each other, so this bounds the length of a message.
const MAX_PLACEHOLDERS: usize = 8;

/// A template for each message's code, and for the words that stand for pieces and players.
///
/// The default is English, which also stands in for each template that another one lacks.
///
/// ```
/// use outflank::{Catalogue, GameKind, State};
///
/// let german = Catalogue::from_json(r#"{"no_piece": "auf {square} steht keine Figur"}"#)?;
/// let why = State::new(GameKind::Manevar).explain("a6-a7")?;
/// assert_eq!(german.message(why.code, &why.details)?, "auf a6 steht keine Figur");
/// # Ok::<(), outflank::Error>(())
/// ```
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Catalogue {
    replaced: BTreeMap<String, String>,
}

enum Part<'a> {
    Text(&'a str),
    /// `{name}`, `{name:form}`, `{name:or}` or `{name:or:form}`.
    Placeholder {
        name: &'a str,
        or: bool,
        form: Option<&'a str>,
    },
}

fn parse(mut template: &str) -> Result<Vec<Part<'_>>, &'static str> {
    let mut parts = Vec::new();
    while let Some(at) = template.find(['{', '}']) {
        let (before, rest) = template.split_at(at);
        parts.push(Part::Text(before));
        if rest.starts_with("{{") || rest.starts_with("}}") {
            parts.push(Part::Text(&rest[..1]));
            template = &rest[2..];
            continue;
        }
        let closed = rest.strip_prefix('{').and_then(|rest| rest.split_once('}'));
        let (inside, after) = closed.ok_or("a brace has no partner; write {{ or }} for one")?;
        let mut words = inside.split(':').map(str::trim).peekable();
        let (name, or) = (words.next().unwrap_or_default(), words.next_if_eq(&"or").is_some());
        parts.push(Part::Placeholder { name, or, form: words.next() });
        if words.next().is_some() {
            return Err("a placeholder has one form at most, after any :or");
        }
        template = after;
    }
    parts.push(Part::Text(template));
    Ok(parts)
}

fn english() -> impl Iterator<Item = (&'static str, &'static str)> {
    ENTRIES.iter().map(|entry| (entry.code, entry.english)).chain(WORDS.iter().copied())
}

impl Catalogue {
    /// Reads a JSON object of templates, such as a translation of [`Catalogue::to_json`].
    ///
    /// # Errors
    ///
    /// [`InvalidData`](ErrorKind::InvalidData), with the key, for a key, a placeholder or a form
    /// that is unknown; [`Limit`](ErrorKind::Limit) past [`MAX_CATALOGUE_BYTES`] or
    /// [`MAX_TEMPLATE_BYTES`].
    pub fn from_json(json: &str) -> Result<Self> {
        let json::Entries(entries) = json::read("the catalogue", json, MAX_CATALOGUE_BYTES)?;
        let mut catalogue = Self::default();
        for (key, template) in entries {
            if catalogue.replaced.insert(key.clone(), template).is_some() {
                let message = format!("the key {} is given twice", text::quote(&key));
                return Err(Error::new(ErrorKind::InvalidData, message));
            }
        }
        for (key, template) in &catalogue.replaced {
            let place = format!("the template for {}", text::quote(key));
            text::check_length(&place, template, MAX_TEMPLATE_BYTES)?;
            catalogue
                .check(key, template)
                .map_err(|why| Error::new(ErrorKind::InvalidData, why).within(place))?;
        }
        catalogue.check_forms().map(|()| catalogue)
    }

    /// Refuses a form of a word that no placeholder asks for.
    fn check_forms(&self) -> Result<()> {
        let templates = self.replaced.values().map(String::as_str).chain(english().map(|it| it.1));
        let forms = templates.flat_map(parse).flatten().filter_map(|part| match part {
            Part::Placeholder { form, .. } => form,
            Part::Text(_) => None,
        });
        let forms: BTreeSet<_> = forms.collect();
        let is_idle = |key: &&String| key.split_once(':').is_some_and(|it| !forms.contains(it.1));
        self.replaced.keys().find(is_idle).map_or(Ok(()), |key| {
            let message = format!("no template asks for the form of the key {}", text::quote(key));
            Err(Error::new(ErrorKind::InvalidData, message))
        })
    }

    /// The English that stands in. A word that is translated has none of its English forms.
    fn stand_ins(&self) -> impl Iterator<Item = (&'static str, &'static str)> {
        let is_translated = |(word, _): (&str, &str)| self.replaced.contains_key(word);
        english().filter(move |it| {
            self.replaced.is_empty() || !it.0.split_once(':').is_some_and(is_translated)
        })
    }

    /// Every template by its key, as a JSON object with a line for each.
    pub fn to_json(&self) -> String {
        let mut all: BTreeMap<_, _> = self.stand_ins().collect();
        all.extend(self.replaced.iter().map(|(key, template)| (&**key, &**template)));
        format!("{:#}", serde_json::json!(all))
    }

    /// The sentence for the `code` and `details` of an explanation.
    ///
    /// # Errors
    ///
    /// [`InvalidArgument`](ErrorKind::InvalidArgument) for an unknown code, or another's details.
    pub fn message(&self, code: &str, details: &Details) -> Result<String> {
        let mut sentence = String::new();
        self.fill(messages::entry(code)?.code, None, details, &mut sentence)?;
        Ok(sentence)
    }

    fn check(&self, key: &str, template: &str) -> Result<(), String> {
        let word = key
            .split_once(':')
            .filter(|(word, _)| ["piece.", "player."].iter().any(|it| word.starts_with(it)));
        let word = word.map_or(key, |(word, _)| word);
        if !english().any(|known| known.0 == word) {
            return Err(text::unknown_among_many("key", word, english().map(|known| known.0)));
        } else if template.is_empty() {
            return Err("it is empty; leave it out to keep the English".into());
        }
        let details = match ENTRIES.iter().find(|entry| entry.code == word) {
            Some(entry) => entry.details,
            None if word.starts_with("piece.") => {
                &[("owner", Type::Player), ("square", Type::Square)]
            }
            None => &[],
        };
        let mut count = 0;
        for part in parse(template)? {
            let Part::Placeholder { name, or, form } = part else { continue };
            let Some(&(_, kind)) = details.iter().find(|known| known.0 == name) else {
                let names: Vec<_> = details.iter().map(|known| known.0).collect();
                return Err(text::unknown("placeholder", name, &names));
            };
            if or && kind != Type::Pieces {
                return Err(format!("{name} is no list, so it takes no :or"));
            } else if let Some(form) = form.filter(|form| !self.has_form(kind, form)) {
                return Err(format!(
                    "no word that {name} can be has the form {}",
                    text::quote(form)
                ));
            }
            count += 1;
        }
        (count <= MAX_PLACEHOLDERS)
            .then_some(())
            .ok_or_else(|| format!("it has {count} placeholders; the limit is {MAX_PLACEHOLDERS}"))
    }

    fn has_form(&self, kind: Type, form: &str) -> bool {
        let family = match kind {
            Type::Piece | Type::Pieces => "piece.",
            Type::Player => "player.",
            _ => return false,
        };
        let has_it = |&(key, _): &(&str, _)| match key.split_once(':') {
            Some((_, built_in)) => built_in == form,
            None => self.replaced.contains_key(&format!("{key}:{form}")),
        };
        WORDS.iter().filter(|word| word.0.starts_with(family)).any(has_it)
    }

    fn template(&self, key: &str) -> Option<&str> {
        let own = self.replaced.get(key).map(String::as_str);
        own.or_else(|| self.stand_ins().find(|known| known.0 == key).map(|known| known.1))
    }

    /// A word that lacks the form has its plain one.
    fn fill(
        &self,
        key: &str,
        form: Option<&str>,
        details: &Details,
        out: &mut String,
    ) -> Result<()> {
        let template = form.and_then(|form| self.template(&format!("{key}:{form}")));
        let template = template.or_else(|| self.template(key)).expect("English has every key");
        for part in parse(template).expect("templates have been checked") {
            match part {
                Part::Text(text) => out.push_str(text),
                Part::Placeholder { name, or, form } => {
                    let lacking = || Error::argument(format!("{key} needs the detail {name}"));
                    self.name(details.get(name).ok_or_else(lacking)?, or, form, details, out)?;
                }
            }
        }
        Ok(())
    }

    fn name(
        &self,
        detail: &Detail,
        or: bool,
        form: Option<&str>,
        others: &Details,
        out: &mut String,
    ) -> Result<()> {
        let none = &Details::default();
        match detail {
            Detail::Square(square) => out.push_str(&square.to_string()),
            Detail::Number(number) => out.push_str(&number.to_string()),
            Detail::Code(code) => self.fill(code, None, others, out)?,
            Detail::Player(player) => {
                self.fill(&format!("player.{}", player.name()), form, none, out)?
            }
            Detail::Piece(piece) => self.name_piece(piece, form, out)?,
            Detail::Pieces(pieces) => {
                let conjunction = if or { "list.or" } else { "list.and" };
                for (left, piece) in (0..pieces.len()).rev().zip(pieces) {
                    self.name_piece(piece, form, out)?;
                    if left > 0 {
                        self.fill(
                            if left == 1 { conjunction } else { "list.comma" },
                            None,
                            none,
                            out,
                        )?;
                    }
                }
            }
        }
        Ok(())
    }

    fn name_piece(&self, placed: &PlacedPiece, form: Option<&str>, out: &mut String) -> Result<()> {
        let PlacedPiece { square, piece } = *placed;
        let details =
            vec![("owner", Detail::Player(piece.player)), ("square", Detail::Square(square))];
        let key = format!("piece.{}", piece.name.to_lowercase().replace(' ', "_"));
        self.fill(&key, form, &Details(details), out)
    }
}
