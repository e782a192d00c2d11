//! What a check can expect, and whether a state meets it.

mod reading;

use std::collections::BTreeSet;
use std::fmt::Display;

use super::diagram::Cells;
use super::report::Failure;
use crate::board::{Action, Outcome, Player, Square};
use crate::record::{action_list, outcome_text};
use crate::state::State;
pub(super) use reading::Vocabulary;

/// The fields of a step, in the order in which they are judged.
pub(super) const FIELDS: &[&str] = &[
    "play",
    "allowed",
    "illegal",
    "legal",
    "targets",
    "squares",
    "engaged",
    "covered",
    "threats",
    "clocks",
    "outcome",
    "perft",
    "action",
    "next",
    "next_diagram",
    "next_player",
];

pub(super) fn expecting_fields() -> impl Iterator<Item = &'static str> {
    FIELDS.iter().copied().filter(|field| !matches!(*field, "play" | "action"))
}

/// The most actions of one wrong set that are explained.
const MAX_EXPLAINED: usize = 5;

/// One thing to do or to judge. Actions in it are known to be readable.
pub(super) struct Item {
    line: usize,
    field: &'static str,
    claim: Claim,
    /// Whether its step has an `action`, which people may take to come first.
    precedes_action: bool,
}

enum Claim {
    Play(String),
    Verdict { action: String, legal: bool, rule: Option<String> },
    Legal(Vec<String>),
    Targets(Square, BTreeSet<Square>),
    Squares(Cells),
    Engaged(BTreeSet<Square>),
    Covered(Player, BTreeSet<Square>),
    Threats(Player, BTreeSet<Square>),
    Clock(Player, Option<u8>),
    Outcome(Option<Outcome>),
    Perft(u32, u64),
    Position(String),
    Player(Player),
}

/// What was expected, what was found, and the rule book's reasons.
type Difference = (String, String, Vec<String>);

impl Item {
    pub fn expects(&self) -> bool {
        !matches!(self.claim, Claim::Play(_))
    }

    /// Adds any failure, and says whether the check can go on. `None` if `stop` cut it short.
    pub fn judge(
        &self,
        state: &mut State,
        failures: &mut Vec<Failure>,
        stop: &mut dyn FnMut() -> bool,
    ) -> Option<bool> {
        let difference = match &self.claim {
            Claim::Play(action) => state.apply(action).err().map(|error| {
                let hint = action_list::hint(state, action).map(String::from);
                (format!("{action} is legal"), error.to_string(), Vec::from_iter(hint))
            }),
            Claim::Verdict { action, legal, rule } => {
                verdict(state, action, *legal, rule.as_deref())
            }
            Claim::Legal(actions) => legal_set(state, actions),
            Claim::Targets(from, expected) => targets(state, *from, expected),
            Claim::Squares(cells) => squares(state, cells),
            Claim::Engaged(expected) => unequal(spaced(expected), spaced(state.engaged())),
            Claim::Covered(by, expected) => {
                let shown = |squares| format!("by {by}: {squares}");
                unequal(shown(spaced(expected)), shown(spaced(state.covered(*by))))
            }
            Claim::Threats(to, expected) => {
                let shown = |squares| format!("to {to}: {squares}");
                unequal(shown(spaced(expected)), shown(spaced(state.threats(*to))))
            }
            Claim::Clock(player, expected) => {
                let shown = |clock| format!("{player}'s: {}", spaced(clock));
                unequal(shown(*expected), shown(state.clock(*player)))
            }
            Claim::Outcome(expected) => {
                let why =
                    state.explain_outcome().map(|why| format!("{}: {}", why.rule, why.message));
                let difference = unequal(outcome_text(*expected), outcome_text(state.outcome()));
                difference.map(|(expected, actual, _)| (expected, actual, Vec::from_iter(why)))
            }
            Claim::Perft(depth, expected) => {
                let nodes = state.perft_until(*depth, stop).ok()??;
                let shown = |nodes| format!("{nodes} at depth {depth}");
                unequal(shown(*expected), shown(nodes))
            }
            Claim::Position(expected) => match State::from_position(*state.rules(), expected) {
                Ok(expected) => unequal(expected.position(), state.position()),
                Err(error) => Some((expected.clone(), state.position(), vec![error.to_string()])),
            },
            Claim::Player(expected) => {
                unequal(format!("{expected} to act"), format!("{} to act", state.player()))
            }
        };
        let Some((expected, actual, mut reasons)) = difference else { return Some(true) };
        if self.precedes_action {
            reasons.push(format!("{} is judged before action, and after play", self.field));
        }
        let failure = Failure::new(self.line, self.field, expected, actual);
        failures.push(Failure { reasons, ..failure.at(state) });
        Some(self.expects())
    }
}

fn unequal(expected: String, actual: String) -> Option<Difference> {
    (expected != actual).then(|| (expected, actual, Vec::new()))
}

fn spaced(items: impl IntoIterator<Item = impl Display>) -> String {
    let items: Vec<_> = items.into_iter().map(|item| item.to_string()).collect();
    if items.is_empty() { "none".into() } else { items.join(" ") }
}

/// What an `illegal` without a rule takes for granted and is not so here. Such a check would pass
/// for a slip in its set-up or its typing.
fn slip(state: &State, action: Action) -> Option<&'static str> {
    let mut squares = action.from.into_iter().chain(action.to);
    if state.outcome().is_some() && state.history().is_empty() {
        Some("in a game that goes on")
    } else if !squares.all(|square| state.rules().size().contains(square)) {
        Some("on squares of the board")
    } else {
        action
            .from
            .filter(|&from| state.piece_at(from).is_none())
            .map(|_| "for a piece that is there")
    }
}

fn verdict(state: &State, action: &str, legal: bool, rule: Option<&str>) -> Option<Difference> {
    let found = state.explain(action).ok();
    let uncited =
        found.as_ref().and_then(|found| found.action).filter(|_| !legal && rule.is_none());
    if let Some(granted) = uncited.and_then(|action| slip(state, action)) {
        let advice = "if that is what the check is about, give the action its rule";
        return Some((
            format!("{action} is illegal {granted}"),
            spaced(found),
            vec![advice.into()],
        ));
    }
    // The generator has its say too: it is what plays the game.
    let agrees = found.as_ref().is_some_and(|found| {
        [found.legal, state.action_id(action).is_ok()] == [legal; 2]
            && rule.is_none_or(|rule| rule == found.rule)
    });
    let rule = rule.map_or(String::new(), |rule| format!(" ({rule})"));
    let expected = format!("{action} is {}{rule}", if legal { "legal" } else { "illegal" });
    (!agrees).then(|| (expected, spaced(found), Vec::new()))
}

fn legal_set(state: &State, actions: &[String]) -> Option<Difference> {
    let expected = actions.iter().filter_map(|action| state.action(action).ok());
    let expected: BTreeSet<_> = expected.map(|action| action.to_string()).collect();
    let actual: BTreeSet<_> = state.legal_moves().iter().map(ToString::to_string).collect();
    let summary = |these: &BTreeSet<String>, others| {
        let own: Vec<_> = these.difference(others).collect();
        let among = if own.is_empty() { String::new() } else { format!(", with {}", spaced(own)) };
        format!("a set of {}{among}", these.len())
    };
    let wrong = expected.symmetric_difference(&actual).map(|action| state.explain(action));
    (expected != actual)
        .then(|| (summary(&expected, &actual), summary(&actual, &expected), reasons(wrong)))
}

fn targets(state: &State, from: Square, expected: &BTreeSet<Square>) -> Option<Difference> {
    let actual: BTreeSet<_> = state.targets(from).into_iter().collect();
    let wrong = expected.symmetric_difference(&actual).map(|&to| state.explain((from, to)));
    let shown = |targets| format!("from {from}: {}", spaced(targets));
    (*expected != actual).then(|| (shown(expected), shown(&actual), reasons(wrong)))
}

fn reasons(wrong: impl Iterator<Item = crate::Result<crate::Explanation>>) -> Vec<String> {
    wrong.take(MAX_EXPLAINED).flatten().map(|why| why.to_string()).collect()
}

fn squares(state: &State, cells: &Cells) -> Option<Difference> {
    let shown = |square, letter: Option<char>| {
        let piece = state.rules().game().pieces().find(|piece| Some(piece.letter) == letter);
        format!("{} on {square}", piece.map_or("nothing".into(), |piece| piece.to_string()))
    };
    let found = |square| state.piece_at(square).map(|piece| piece.letter);
    let wrong = cells.iter().filter(|&&(square, letter)| letter != found(square));
    let (expected, actual): (Vec<_>, Vec<_>) =
        wrong.map(|&(at, letter)| (shown(at, letter), shown(at, found(at)))).unzip();
    unequal(expected.join(", "), actual.join(", "))
}
