//! From the fields of a step to its [`Item`]s.

use std::collections::BTreeSet;

use super::{Claim, FIELDS, Item};
use crate::base::limits::MAX_PERFT_DEPTH;
use crate::base::text;
use crate::board::{Outcome, Player, Square};
use crate::check::diagram::{self, Cells};
use crate::check::node::{Fields, Node, Result, Value};
use crate::games::Rules;
use crate::state::State;

/// The fields that might be meant to describe what an `action` has done.
const EFFECTS: [&str; 6] = ["squares", "engaged", "covered", "threats", "clocks", "outcome"];

/// Reads the names of one game's actions, squares, pieces and rules.
pub(in crate::check) struct Vocabulary {
    pub rules: Rules,
    start: State,
}

impl Vocabulary {
    pub fn new(rules: Rules) -> Self {
        Self { rules, start: State::new(rules) }
    }

    pub fn step(&self, fields: &Fields<'_>) -> Result<Vec<Item>> {
        let mut items = Vec::new();
        for (field, node) in fields.among(FIELDS) {
            let precedes_action = fields.get("action").is_some() && EFFECTS.contains(&field);
            let mut add = |node: &Node, claim| {
                items.push(Item { line: node.line, field, claim, precedes_action });
            };
            match field {
                "play" | "action" => {
                    for action in node.actions()? {
                        add(&action, Claim::Play(self.action(&action)?));
                    }
                }
                "allowed" | "illegal" => {
                    for (node, rule) in self.verdicts(node)? {
                        let (action, legal) = (self.action(&node)?, field == "allowed");
                        add(&node, Claim::Verdict { action, legal, rule });
                    }
                }
                "targets" => {
                    for (from, to) in node.entries()? {
                        add(to, Claim::Targets(self.square(&to.beside(from))?, self.squares(to)?));
                    }
                }
                "covered" | "threats" | "clocks" => {
                    for (player, value) in node.entries()? {
                        let player = self.player(&value.beside(player))?;
                        add(value, self.claim_about(player, field, value)?);
                    }
                }
                "perft" => match &node.value {
                    Value::List(counts) => {
                        for (count, depth) in counts.iter().zip(1..) {
                            add(count, perft(count, depth)?);
                        }
                    }
                    Value::Map(counts) => {
                        for (depth, count) in counts {
                            add(count, perft(count, count.beside(depth).number()?)?);
                        }
                    }
                    _ => return Err(node.mismatch("a list of counts, or a table of them by depth")),
                },
                _ => match self.claim(field, node)? {
                    Claim::Squares(cells) if cells.is_empty() => {}
                    claim => add(node, claim),
                },
            }
        }
        Ok(items)
    }

    /// The claim of a field that makes only one.
    fn claim(&self, field: &str, node: &Node) -> Result<Claim> {
        Ok(match field {
            "legal" => {
                let actions = node.actions()?;
                Claim::Legal(actions.iter().map(|node| self.action(node)).collect::<Result<_>>()?)
            }
            "squares" => Claim::Squares(self.pieces(node)?),
            "engaged" => Claim::Engaged(self.squares(node)?),
            "outcome" => Claim::Outcome(self.outcome(node)?),
            "next_diagram" => Claim::Squares(self.diagram(node)?),
            "next_player" => Claim::Player(self.player(node)?),
            _ => Claim::Position(node.parse()?),
        })
    }

    /// The claim of a field that has a value for each player.
    fn claim_about(&self, player: Player, field: &str, node: &Node) -> Result<Claim> {
        Ok(match field {
            "covered" => Claim::Covered(player, self.squares(node)?),
            "threats" => Claim::Threats(player, self.squares(node)?),
            _ if node.is_none(&["-", "none"]) => Claim::Clock(player, None),
            _ => Claim::Clock(player, Some(node.number()?)),
        })
    }

    /// Actions, or a table from actions to their rules.
    fn verdicts(&self, node: &Node) -> Result<Vec<(Node, Option<String>)>> {
        let Value::Map(entries) = &node.value else {
            return Ok(node.actions()?.into_iter().map(|action| (action, None)).collect());
        };
        let mut verdicts = Vec::new();
        for (actions, rule) in entries {
            let (actions, rule) = (rule.beside(actions).actions()?, self.rule(rule)?);
            verdicts.extend(actions.into_iter().map(|action| (action, Some(rule.clone()))));
        }
        Ok(verdicts)
    }

    fn action(&self, node: &Node) -> Result<String> {
        self.start.action(node.text()?).map_err(|error| node.fault(error))?;
        node.parse()
    }

    pub fn rule(&self, node: &Node) -> Result<String> {
        let (game, given) = (self.rules.game(), node.text()?);
        let numbers: Vec<_> = game.rule_numbers().collect();
        let found = numbers.iter().find(|number| text::word(number) == text::word(given));
        found.cloned().ok_or_else(|| {
            let (given, first, last) =
                (text::quote(given), &numbers[0], &numbers[numbers.len() - 1]);
            node.fault(format_args!("{game} has no rule {given}; they run from {first} to {last}"))
        })
    }

    pub fn player(&self, node: &Node) -> Result<Player> {
        let typed = text::word(node.text()?);
        let by_initial = Player::BOTH.into_iter().find(|player| player.name()[..1] == typed);
        by_initial.map_or_else(|| node.parse(), Ok)
    }

    fn square(&self, node: &Node) -> Result<Square> {
        let square = node.parse()?;
        let on_board = Some(square).filter(|&square| self.rules.size().contains(square));
        on_board.ok_or_else(|| node.fault(format_args!("the board has no square {square}")))
    }

    fn squares(&self, node: &Node) -> Result<BTreeSet<Square>> {
        node.words()?.iter().map(|word| self.square(word)).collect()
    }

    /// A letter, a name such as `white archer`, or nothing.
    fn piece(&self, node: &Node) -> Result<Option<char>> {
        if node.is_none(&["", ".", "-", "empty", "none"]) {
            return Ok(None);
        }
        let (given, game) = (node.text()?.trim_matches(text::is_blank), self.rules.game());
        let (letters, names): (Vec<_>, Vec<_>) =
            game.pieces().map(|piece| (piece.letter, text::word(&piece.to_string()))).unzip();
        let named = names.iter().position(|name| *name == text::word(given).replace('_', " "));
        let lettered = letters.iter().position(|letter| letter.to_string() == given);
        let found = named.or(lettered).map(|index| Some(letters[index]));
        found.ok_or_else(|| match given.chars().count() {
            1 => {
                let letters = text::list(letters, "and");
                node.fault(format_args!("{given:?} is no piece; the letters are {letters}"))
            }
            _ => {
                let names: Vec<_> = names.iter().map(String::as_str).collect();
                node.fault(text::unknown("piece", given, &names))
            }
        })
    }

    /// Words such as `Ke1`, or a table from squares to pieces.
    pub fn pieces(&self, node: &Node) -> Result<Cells> {
        if let Value::Map(entries) = &node.value {
            let cell =
                |(at, piece): &(_, Node)| Ok((self.square(&piece.beside(at))?, self.piece(piece)?));
            return entries.iter().map(cell).collect();
        }
        let cell = |word: &Node| {
            let text = word.text()?;
            let parts = text.split_at_checked(1).filter(|(_, at)| at.parse::<Square>().is_ok());
            let (letter, at) = parts.ok_or_else(|| {
                word.fault(format_args!(
                    "{} is not a piece and its square, like Pe4",
                    text::quote(text)
                ))
            })?;
            Ok((self.square(&word.beside(at))?, self.piece(&word.beside(letter))?))
        };
        node.words()?.iter().map(cell).collect()
    }

    /// A text, or a list of its lines.
    pub fn diagram(&self, node: &Node) -> Result<Cells> {
        let lines = node.list().unwrap_or(std::slice::from_ref(node)).iter().map(Node::text);
        let text = lines.collect::<Result<Vec<_>>>()?.join("\n");
        let cells = diagram::read(&text, self.rules.size()).map_err(|why| node.fault(why))?;
        let cell = |(at, letter): (_, Option<char>)| {
            Ok((at, self.piece(&node.beside(letter.unwrap_or('.')))?))
        };
        cells.into_iter().map(cell).collect()
    }

    fn outcome(&self, node: &Node) -> Result<Option<Outcome>> {
        if node.is_none(&["unfinished", "none"]) {
            return Ok(None);
        }
        let malformed =
            || node.fault(r#"an outcome is "unfinished", or a table with a winner and a reason"#);
        node.entries().map_err(|_| malformed())?;
        let fields = node.fields(&["winner", "reason"])?;
        let winner = fields.get("winner").filter(|winner| !winner.is_none(&["none", "draw"]));
        let winner = winner.map(|winner| self.player(winner)).transpose()?;
        Ok(Some(Outcome { winner, reason: fields.get("reason").ok_or_else(malformed)?.parse()? }))
    }
}

fn perft(count: &Node, depth: u32) -> Result<Claim> {
    let limit = crate::Error::check_limit("the depth", depth as usize, MAX_PERFT_DEPTH as usize);
    limit.map_err(|error| count.fault(error))?;
    Ok(Claim::Perft(depth, count.number()?))
}
