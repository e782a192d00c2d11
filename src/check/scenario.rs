//! One check: a game, a position, and steps that each play actions and expect something.

use super::draft::Draft;
use super::expectation::{self, Item, Vocabulary};
use super::node::{Fields, Node, Result, Value};
use super::{MAX_FAULTS, Options};
use crate::base::{json, text};
use crate::games::{GameKind, Rules};

/// The version of the format. Every earlier one is read.
const VERSION: u32 = 1;

/// More than a table of house rules can have without a fault.
const MAX_SETTINGS: usize = 64;

/// What a file's checks share.
const SHARED: &[&str] = &["$schema", "version", "game", "rules"];
/// What goes with a diagram or a list of pieces to make a position.
const PARTS: &[&str] =
    &["diagram", "pieces", "player", "turns", "phase", "white_clock", "black_clock", "progress"];
const OWN: &[&str] = &["name", "cites", "position", "refused", "then"];

pub(super) struct Scenario {
    pub line: usize,
    pub name: Option<String>,
    pub cites: Vec<String>,
    pub cites_line: usize,
    pub rules: Rules,
    /// The position's line and text; `None` for the usual start.
    pub position: Option<(usize, String)>,
    /// Whether that was put together from a diagram or pieces.
    pub is_drawn: bool,
    /// The line that says that the position is refused, and what the cause must contain.
    pub refused: Option<(usize, String)>,
    pub items: Vec<Item>,
    /// The same check under the run's house rules, if its game has any of them.
    pub variant: Option<Result<Box<Self>>>,
}

impl Scenario {
    /// The checks of a document: one check, a list of them, or a table with a list named `check`.
    pub fn all(root: Result<Node>, options: &Options) -> Vec<Result<Self>> {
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
            let checks = checks.iter().map(|node| {
                let mut check = Self::read(node, shared.as_ref(), &[])?;
                let settings: Vec<_> = options.house_rules_of(check.rules.game()).collect();
                let vary = || Self::read(node, shared.as_ref(), &settings).map(Box::new);
                check.variant = (!settings.is_empty()).then(vary);
                Ok(check)
            });
            let reported = checks.take_while(|check| {
                faults += usize::from(check.is_err());
                faults <= MAX_FAULTS + 1
            });
            Ok(reported.collect())
        });
        checks.unwrap_or_else(|fault| vec![Err(fault)])
    }

    fn read(
        node: &Node,
        shared: Option<&Fields<'_>>,
        prevailing: &[&(String, String)],
    ) -> Result<Self> {
        check_version(node)?;
        let fields = known_fields(node, &[SHARED, OWN, PARTS, expectation::FIELDS])?;
        let rules = read_rules(node, &fields, shared, prevailing)?;
        let words = Vocabulary::new(rules);
        // As a number, `turns` belongs to the position.
        let is_count = fields.get("turns").is_some_and(|turns| !turns.lists_turns());
        let (set_up, first) = match is_count {
            true => (fields.clone(), fields.without("turns")),
            false => (fields.without("turns"), fields.clone()),
        };
        let mut items = words.step(&first)?;
        for step in fields.get("then").map_or(Ok(&[][..]), Node::list)? {
            let more = words.step(&known_fields(step, &[expectation::FIELDS])?)?;
            if !more.iter().any(Item::expects) {
                return Err(step.fault("this step expects nothing"));
            }
            items.extend(more);
        }
        items.extend(Item::idle_action(&items));
        let refused = match fields.get("refused") {
            None | Some(Node { value: Value::Bool(false), .. }) => None,
            Some(node) if items.iter().any(|item| !item.is_remark()) => {
                return Err(node.fault("a position that is refused allows no other expectation"));
            }
            Some(Node { line, value: Value::Bool(true) }) => Some((*line, String::new())),
            Some(node) => Some((node.line, node.text()?.into())),
        };
        let position = read_position(&set_up, &words)?;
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
            cites_line: fields.get("cites").unwrap_or(node).line,
            rules,
            position,
            is_drawn: fields.get("position").is_none(),
            refused,
            items,
            variant: None,
        })
    }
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
    let mut names = Vec::new();
    for &name in known.iter().copied().flatten() {
        names.extend((!names.contains(&name)).then_some(name));
    }
    node.fields(&names)
}

/// This comes first, because the fields of a later version are not at fault.
fn check_version(node: &Node) -> Result<()> {
    let Some(version) = node.entry("version") else { return Ok(()) };
    json::check_version("the file", version.number()?, VERSION).map_err(|why| version.fault(why))
}

/// A check's own game and house rules prevail over the file's, and the run's over both.
fn read_rules(
    check: &Node,
    own: &Fields<'_>,
    shared: Option<&Fields<'_>>,
    prevailing: &[&(String, String)],
) -> Result<Rules> {
    let plain = |name: &str| text::word(name).replace('-', "_");
    let given = |name| [Some(own), shared].into_iter().filter_map(move |fields| fields?.get(name));
    let game = given("game").next().ok_or_else(|| check.fault("this check names no game"))?;
    let mut settings: Vec<_> = prevailing.iter().map(|it| (plain(&it.0), &*it.1)).collect();
    for table in given("rules") {
        let overriding = settings.len();
        for (name, value) in table.entries()?.iter().take(MAX_SETTINGS) {
            let name = plain(name);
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

    use crate::games::messages::{ENTRIES, Occasion};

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
    let verdicts = ENTRIES.iter().filter(|entry| entry.occasion != Occasion::Outcome);
    let codes: Vec<_> = verdicts.map(|entry| entry.code).collect();
    assert_eq!(schema["definitions"]["code"]["enum"], serde_json::json!(codes));
}
