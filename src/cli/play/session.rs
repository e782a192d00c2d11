//! A person's game against an agent, and what each thing that they type does to it.

use std::collections::BTreeMap;

use crate::base::error::{Error, ErrorKind, Result};
use crate::base::text;
use crate::cli::output::Output;
use crate::cli::wording::counted;
use crate::cli::{exit, interrupt, show};
use crate::protocols::input::first_word;
use crate::record::{Record, action_list};
use crate::search::{Agent, Limits};
use crate::{Explanation, Player, Reason, Square, State};

/// The agent that gives hints.
const ADVISER: &str = "alphabeta:level=6";

const COMMANDS: [(&str, &str, &str); 10] = [
    ("moves", "[SQUARE]", "list the legal actions, or those of one piece"),
    ("why", "ACTION", "say what an action would do, or why it is illegal"),
    ("hint", "", "suggest a turn, and say how you stand"),
    ("auto", "", "let the computer finish your turn or your set-up"),
    ("undo", "", "take back your last action, and the answer to it"),
    ("board", "", "draw the board again"),
    ("position", "", "print the position, for --position"),
    ("resign", "", "give up and leave"),
    ("quit", "", "leave"),
    ("help", "", "print this"),
];

/// What follows a reply.
#[derive(Clone, Copy, PartialEq, Eq)]
pub(super) enum Next {
    Ask,
    Draw,
    Leave,
}

pub(super) struct Session {
    state: State,
    seat: Player,
    opponent: Agent,
    adviser: Agent,
    seed: u64,
    /// The length of the history before each of the person's actions.
    undo_to: Vec<usize>,
}

impl Session {
    pub fn new(state: State, seat: Player, opponent: Agent, seed: u64) -> Result<Self> {
        let adviser = Agent::new(ADVISER, seed)?;
        Ok(Self { state, seat, opponent, adviser, seed, undo_to: Vec::new() })
    }

    pub fn welcome(&self) -> String {
        let Self { state, seat, opponent, seed, .. } = self;
        let (rules, examples) = (state.rules(), self.examples());
        let letters = if *seat == Player::White { "capitals" } else { "small letters" };
        format!(
            "{rules}: you are {seat} ({letters}) against {opponent}, seed {seed}.\n\
             Type an action ({examples}), or help."
        )
    }

    fn examples(&self) -> &'static str {
        self.state.rules().game().profile().action_examples
    }

    pub fn picture(&self, colour: bool) -> String {
        let way_on = if self.to_act().is_none() { "\nType undo or quit." } else { "" };
        format!("\n{}{way_on}", show::picture(&self.state, colour))
    }

    pub fn prompt(&self) -> String {
        if self.state.outcome().is_some() {
            return "> ".into();
        }
        let actions = self.state.legal_moves();
        let kinds = self.state.rules().game().profile().special_actions.iter();
        let open = kinds.filter(|&&kind| actions.iter().any(|action| action.kind == kind));
        let open: String = open.map(|kind| format!(" [{}]", kind.name())).collect();
        format!("{}{open}> ", self.seat)
    }

    pub fn let_opponent_act(&mut self, out: &mut Output) -> exit::Result {
        while self.to_act() == Some(self.seat.opponent()) {
            let action = choose(&mut self.opponent, &self.state)?;
            interrupt::check()?;
            out.line(act(&mut self.state, action)?)?;
        }
        Ok(())
    }

    /// Does what a line says, and returns the reply. After an error nothing has changed.
    pub fn obey(&mut self, line: &str) -> Result<(String, Next)> {
        let (word, rest) = first_word(line);
        Ok(match word.as_str() {
            "" => (String::new(), Next::Ask),
            "moves" => (self.moves(rest)?, Next::Ask),
            "why" => (verdict(&self.state.explain(rest)?), Next::Ask),
            "hint" => {
                let stop = &mut interrupt::requested;
                let line =
                    self.adviser.analyse_until(&self.state, 1, Limits::default(), stop)?.remove(0);
                let (first, turn) =
                    (self.state.explain(line.actions[0])?, self.state.texts(&line.actions));
                let prospect = match line.wins_in {
                    Some(turns @ 1..) => format!("wins in {}", counted(turns as u64, "turn")),
                    Some(turns) => format!("loses in {}", counted(-turns as u64, "turn")),
                    None => format!("is worth {:+.2}, from -1 to 1", line.value),
                };
                (
                    format!("Try {}\nThe turn {} {prospect}.", verdict(&first), turn.join(" ")),
                    Next::Ask,
                )
            }
            "auto" => (self.finish_turn()?, Next::Draw),
            "undo" => (self.undo()?, Next::Draw),
            "board" => (String::new(), Next::Draw),
            "position" => (self.state.position(), Next::Ask),
            "resign" => {
                self.state.conclude(Some(self.seat.opponent()), Reason::Resignation)?;
                (format!("{} resigns.", self.seat), Next::Leave)
            }
            "quit" | "exit" | "q" => (String::new(), Next::Leave),
            "help" | "?" => (self.help(), Next::Ask),
            _ => (self.play(line).map_err(|error| misspelt(&word, error))?, Next::Draw),
        })
    }

    pub fn record(&self) -> Record {
        let mut record = Record::from(&self.state);
        record.tags.insert(self.seat.name().into(), "person".into());
        record.tags.insert(self.seat.opponent().name().into(), self.opponent.spec().into());
        record.tags.insert("seed".into(), self.seed.into());
        record
    }

    fn to_act(&self) -> Option<Player> {
        self.state.outcome().is_none().then(|| self.state.player())
    }

    /// Plays all the actions of a line, or none.
    fn play(&mut self, line: &str) -> Result<String> {
        let (mut state, mut replies) = (self.state.clone(), Vec::new());
        for action in action_list::split(line) {
            let over = state.player() != self.seat || state.outcome().is_some();
            if over && !replies.is_empty() {
                // A turn may end by itself where the person expected to end it.
                if text::word(&action) == "end" {
                    continue;
                }
                let action = text::quote(&action);
                return Err(Error::argument(format!("your turn would be over before {action}")));
            }
            let id = state.action_id(&action)?;
            replies.push(act(&mut state, id)?);
        }
        self.undo_to.extend(self.state.history().len()..state.history().len());
        self.state = state;
        Ok(replies.join("\n"))
    }

    fn finish_turn(&mut self) -> Result<String> {
        self.state.check_running()?;
        self.undo_to.push(self.state.history().len());
        let mut replies = Vec::new();
        while self.to_act() == Some(self.seat) {
            let action = choose(&mut self.adviser, &self.state)?;
            replies.push(act(&mut self.state, action)?);
        }
        Ok(replies.join("\n"))
    }

    fn undo(&mut self) -> Result<String> {
        let length = self.undo_to.pop().ok_or_else(|| Error::argument("you have not acted yet"))?;
        let undone = self.state.history_moves().split_off(length);
        undone.iter().try_for_each(|_| self.state.undo().map(drop))?;
        Ok(format!("Took back {}.", text::list(undone, "and")))
    }

    /// The legal actions, on a line for each piece.
    fn moves(&self, square: &str) -> Result<String> {
        self.state.check_running()?;
        let wanted: Option<Square> = (!square.is_empty()).then(|| square.parse()).transpose()?;
        let mut by_piece = BTreeMap::<_, Vec<_>>::new();
        for action in self.state.legal_moves() {
            if wanted.is_none() || action.from.or(action.to) == wanted {
                by_piece.entry(action.from).or_default().push(action);
            }
        }
        let lines = by_piece.into_iter().map(|(from, mut actions)| {
            actions.sort_by_key(|action| action.to);
            let name =
                from.and_then(|from| self.state.piece_at(from)).map_or("", |piece| piece.name);
            let actions: String = actions.iter().map(|action| format!(" {action}")).collect();
            format!("{name:>15}{actions}")
        });
        let none = || format!("No action is open from {square}; why ACTION gives the reason.");
        Ok(lines.reduce(|all, line| all + "\n" + &line).unwrap_or_else(none))
    }

    fn help(&self) -> String {
        let commands = COMMANDS.iter().map(|(name, argument, effect)| {
            format!("  {:<16}{effect}\n", format!("{name} {argument}"))
        });
        let pieces = self.state.rules().game().profile().pieces.iter();
        let pieces = text::list(pieces.map(|(letter, name)| format!("{letter} {name}")), "and");
        let (commands, examples) = (commands.collect::<String>(), self.examples());
        format!("Type one or more actions ({examples}), or:\n{commands}Pieces: {pieces}.")
    }
}

fn choose(agent: &mut Agent, state: &State) -> Result<u16> {
    Ok(agent.choose_until(state, Limits::default(), &mut interrupt::requested)?.action)
}

/// Plays a legal action, and says what it did.
fn act(state: &mut State, id: u16) -> Result<String> {
    let report = format!("{} plays {}", state.player(), verdict(&state.explain(id)?));
    state.apply(id)?;
    Ok(report)
}

fn verdict(Explanation { action, legal, rule, message, .. }: &Explanation) -> String {
    let action = action.map(|action| action.to_string()).unwrap_or_default();
    format!("{action}{} ({rule}): {message}", if *legal { "" } else { " is illegal" })
}

/// A word without a square in it is more likely a command gone wrong than an action.
fn misspelt(word: &str, error: Error) -> Error {
    let names: Vec<_> = COMMANDS.iter().map(|command| command.0).collect();
    let wordy = word.chars().all(char::is_alphabetic) && !["end", "free", "sac"].contains(&word);
    match error.kind() {
        ErrorKind::InvalidAction if wordy => {
            Error::argument(text::unknown("command", word, &names))
        }
        _ => error,
    }
}
