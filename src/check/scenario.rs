//! One check: a game, a position, and steps that each play actions and expect something.

use super::MAX_FAULTS;
use super::draft::Draft;
use super::expectation::{self, Item, Vocabulary};
use super::node::{Fields, Node, Result, Value};
use super::report::{Failure, Verdict};
use crate::base::{json, text};
use crate::games::{GameKind, Rules};
use crate::state::State;

/// The version of the format. Every earlier one is read.
const VERSION: u32 = 1;

/// A check ends at so many failures.
const MAX_FAILURES: usize = 100;

/// More than a table of house rules can have without a fault.
const MAX_SETTINGS: usize = 64;

/// What a file's checks share.
const SHARED: &[&str] = &["$schema", "version", "game", "rules"];
/// What goes with a diagram or a list of pieces to make a position.
const PARTS: &[&str] =
    &["diagram", "pieces", "player", "turns", "phase", "white_clock", "black_clock", "progress"];
const OWN: &[&str] = &["name", "cites", "position", "refused", "then"];

pub(super) struct Scenario {
    line: usize,
    name: Option<String>,
    cites: Vec<String>,
    rules: Rules,
    /// The position's line and text; `None` for the usual start.
    position: Option<(usize, String)>,
    /// The line that says that the position is refused, and what the cause must contain.
    refused: Option<(usize, String)>,
    items: Vec<Item>,
}

impl Scenario {
    /// The checks of a document: one check, a list of them, or a table with a list named `check`.
    pub fn all(root: Result<Node>) -> Vec<Result<Self>> {
        let checks = root.and_then(|root| {
            check_version(&root)?;
            let (checks, shared) = match (&root.value, root.entry("check")) {
                (Value::List(checks), _) => (&checks[..], None),
                (Value::Map(entries), _) if entries.is_empty() => (&[][..], None),
                (_, Some(checks)) => {
                    let shared = known_fields(&root, &[SHARED, &["check"]])?;
                    (checks.list().unwrap_or(std::slice::from_ref(checks)), Some(shared))
                }
                _ => (std::slice::from_ref(&root), None),
            };
            let mut faults = 0;
            let checks = checks.iter().map(|check| Self::read(check, shared.as_ref()));
            let reported = checks.take_while(|check| {
                faults += usize::from(check.is_err());
                faults <= MAX_FAULTS + 1
            });
            Ok(reported.collect())
        });
        checks.unwrap_or_else(|fault| vec![Err(fault)])
    }

    fn read(node: &Node, shared: Option<&Fields<'_>>) -> Result<Self> {
        check_version(node)?;
        let fields = known_fields(node, &[SHARED, OWN, PARTS, expectation::FIELDS])?;
        let rules = read_rules(node, &fields, shared)?;
        let words = Vocabulary::new(rules);
        let mut items = words.step(&fields)?;
        for step in fields.get("then").map_or(Ok(&[][..]), Node::list)? {
            let more = words.step(&known_fields(step, &[expectation::FIELDS])?)?;
            if !more.iter().any(Item::expects) {
                return Err(step.fault("this step expects nothing"));
            }
            items.extend(more);
        }
        let refused = match fields.get("refused") {
            None | Some(Node { value: Value::Bool(false), .. }) => None,
            Some(node) if !items.is_empty() => {
                return Err(node.fault("a position that is refused allows no other expectation"));
            }
            Some(Node { line, value: Value::Bool(true) }) => Some((*line, String::new())),
            Some(node) => Some((node.line, node.text()?.into())),
        };
        let position = read_position(&fields, &words)?;
        let judges_position = fields.get("refused").is_some() && position.is_some();
        if refused.is_none() && !judges_position && !items.iter().any(Item::expects) {
            let known = text::list(expectation::expecting_fields().chain(["refused"]), "or");
            return Err(node.fault(format_args!("this check expects nothing; give it {known}")));
        }
        let cites = fields.get("cites").map_or(Ok(Vec::new()), Node::words)?;
        Ok(Self {
            line: node.line,
            name: fields.get("name").map(Node::parse).transpose()?,
            cites: cites.iter().map(|rule| words.rule(rule)).collect::<Result<_>>()?,
            rules,
            position,
            refused,
            items,
        })
    }

    /// `None` if `stop` cut it short.
    pub fn run(self, file: &str, stop: &mut dyn FnMut() -> bool) -> Option<Verdict> {
        let (line, position) =
            self.position.unwrap_or_else(|| (self.line, State::new(self.rules).position()));
        let mut failures = Vec::new();
        match (State::from_position(self.rules, &position), self.refused) {
            (Ok(mut state), None) => {
                for item in &self.items {
                    if failures.len() == MAX_FAILURES
                        || !item.judge(&mut state, &mut failures, stop)?
                    {
                        break;
                    }
                }
            }
            (Ok(state), Some((line, _))) => {
                let failure = Failure::new(line, "refused", "a refusal", "the position loads");
                failures.push(failure.at(&state));
            }
            (Err(error), Some((_, cause))) if error.to_string().contains(&cause) => {}
            (Err(error), refused) => {
                let failure = match refused {
                    Some((line, cause)) => Failure::new(
                        line,
                        "refused",
                        format!("a refusal that says {cause:?}"),
                        error,
                    ),
                    None => Failure::new(line, "position", "a possible position", error),
                };
                let reasons = Vec::from_iter(missing_piece(self.rules, &position));
                failures.push(Failure { position, reasons, ..failure });
            }
        }
        let Self { line, name, cites, rules, .. } = self;
        Some(Verdict { file: file.into(), line, name, cites, rules, failures })
    }
}

/// Advice for a position that has only the pieces that its check is about.
fn missing_piece(rules: Rules, position: &str) -> Option<String> {
    let (hints, board) = (&rules.game().hints(), position.split(' ').next()?.as_bytes());
    let has = |letters: &[u8]| letters.iter().any(|letter| board.contains(letter));
    let is_whole = has(hints.chiefs) && has(&hints.chiefs.to_ascii_lowercase());
    (!is_whole).then(|| format!("in a game that goes on, each side has {}", hints.essentials))
}

/// [`Node::fields`], with advice on the names that records, flags and house rules have.
fn known_fields<'a>(node: &'a Node, known: &[&[&'static str]]) -> Result<Fields<'a>> {
    let house_rules = || GameKind::ALL.iter().flat_map(|game| game.house_rules());
    for (key, value) in node.entries()? {
        let advice = match text::word(key).as_str() {
            "actions" | "moves" | "after" => "the actions to play first are named play",
            "start" | "fen" => "the first position is named position",
            "checks" => "a list of checks is named check",
            name if house_rules().any(|rule| rule.name == name) => "a house rule goes in rules",
            _ => continue,
        };
        return Err(value.fault(format_args!("unknown field {}; {advice}", text::quote(key))));
    }
    node.fields(&known.concat())
}

/// This comes first, because the fields of a later version are not at fault.
fn check_version(node: &Node) -> Result<()> {
    let Some(version) = node.entry("version") else { return Ok(()) };
    json::check_version("the file", version.number()?, VERSION).map_err(|why| version.fault(why))
}

/// A check's own game and house rules prevail over the file's.
fn read_rules(check: &Node, own: &Fields<'_>, shared: Option<&Fields<'_>>) -> Result<Rules> {
    let given = |name| [Some(own), shared].into_iter().filter_map(move |fields| fields?.get(name));
    let game = given("game").next().ok_or_else(|| check.fault("this check names no game"))?;
    let mut settings: Vec<(String, &str)> = Vec::new();
    for table in given("rules") {
        let overriding = settings.len();
        for (name, value) in table.entries()?.iter().take(MAX_SETTINGS) {
            let name = text::word(name).replace('-', "_");
            if !settings[..overriding].iter().any(|setting| setting.0 == name) {
                settings.push((name, value.text()?));
            }
        }
    }
    let place = given("rules").next().unwrap_or(check);
    Rules::new(game.parse()?, settings).map_err(|error| place.fault(error))
}

fn read_position(fields: &Fields<'_>, words: &Vocabulary) -> Result<Option<(usize, String)>> {
    let first = match (fields.get("position"), fields.among(PARTS).next()) {
        (None, None) => return Ok(None),
        (Some(position), None) => return Ok(Some((position.line, position.parse()?))),
        (None, Some(("diagram" | "pieces", first))) => first,
        (None, Some((name, node))) => {
            return Err(node.fault(format_args!("{name} needs a diagram or pieces")));
        }
        (Some(_), Some((name, node))) => {
            return Err(node.fault(format_args!("give either position or {name}, not both")));
        }
    };
    let mut draft = Draft::new(words.rules);
    for (name, node) in fields.among(PARTS) {
        match name {
            "diagram" | "pieces" => {
                let cells =
                    if name == "diagram" { words.diagram(node) } else { words.pieces(node) };
                for (square, letter) in cells? {
                    if letter.is_some_and(|letter| draft.pieces.insert(square, letter).is_some()) {
                        return Err(node.fault(format_args!("there are two pieces on {square}")));
                    }
                }
            }
            "player" => draft.set_player(words.player(node)?),
            _ if draft.set(name, node.text()?) => {}
            _ => return Err(node.fault(format_args!("{} has no {name}", words.rules.game()))),
        }
    }
    Ok(Some((first.line, draft.position())))
}

#[cfg(test)]
#[test]
fn the_schema_has_the_fields_that_are_read() {
    use std::collections::BTreeSet;

    let schema: serde_json::Value = serde_json::from_str(crate::check::SCHEMA).unwrap();
    for (part, fields) in [
        ("file", [SHARED, &["check"]].concat()),
        ("step", expectation::FIELDS.to_vec()),
        ("check", [SHARED, OWN, PARTS, expectation::FIELDS].concat()),
    ] {
        let described = schema["definitions"][part]["properties"].as_object().unwrap().keys();
        assert_eq!(
            described.map(String::as_str).collect::<BTreeSet<_>>(),
            fields.into_iter().collect()
        );
    }
}
