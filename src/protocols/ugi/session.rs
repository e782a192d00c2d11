//! What an engine has been told: its options and its position.

use super::split_at_word;
use crate::base::error::{Error, Result};
use crate::base::text;
use crate::protocols::input::first_word;
use crate::search::Agent;
use crate::{GameKind, Player, RuleValues, Rules, State};

pub(crate) struct Session {
    game: GameKind,
    /// Each is valid by itself. They are checked together when a position is made, since they may
    /// be set in any order.
    house_rules: Vec<(&'static str, String)>,
    seed: u64,
    pub agent: Agent,
    /// After a refused position there is none, so that no answer is about the wrong one.
    pub state: Result<State>,
}

impl Session {
    pub fn new(rules: Rules, spec: &str, seed: u64) -> Result<Self> {
        Ok(Self {
            game: rules.game(),
            house_rules: rules
                .house_rules()
                .map(|(name, value)| (name, value.to_string()))
                .collect(),
            seed,
            agent: Agent::new(spec, seed)?,
            state: Ok(State::new(rules)),
        })
    }

    /// The answer to `ugi`.
    pub fn introduction(&self) -> String {
        let mut lines = vec![
            format!("id name Outflank {} {}", crate::VERSION, self.game),
            "id author The Outflank project".into(),
            format!("option name agent type string default {}", self.agent),
            format!("option name seed type string default {}", self.seed),
        ];
        for (rule, (name, value)) in self.game.house_rules().iter().zip(&self.house_rules) {
            let kind = match rule.values {
                RuleValues::Numbers(min, max) => {
                    format!("spin default {value} min {min} max {max}")
                }
                RuleValues::Choices(all) => {
                    format!("combo default {value} var {}", all.join(" var "))
                }
            };
            lines.push(format!("option name {name} type {kind}"));
        }
        lines.join("\n") + "\nugiok"
    }

    /// `name NAME value VALUE`. A house rule puts the game back at its start.
    pub fn set_option(&mut self, line: &str) -> Result<()> {
        let (word, rest) = first_word(line);
        let (name, value) = split_at_word(rest, "value");
        if word != "name" || value.is_empty() {
            return Err(Error::argument("write setoption name NAME value VALUE"));
        }
        let own = ["agent", "seed"];
        let names: Vec<_> = self.house_rules.iter().map(|rule| rule.0).chain(own).collect();
        let index = text::find("option", name, &names).map_err(Error::argument)?;
        match names[index] {
            "agent" => self.agent = Agent::new(value, self.seed)?,
            "seed" => {
                self.seed = number("seed", value)?;
                self.agent = Agent::new(self.agent.spec(), self.seed)?;
            }
            _ => {
                self.game.house_rules()[index].read(value).map_err(Error::argument)?;
                self.house_rules[index].1 = value.into();
                self.state = self.read_position("startpos");
            }
        }
        Ok(())
    }

    /// `startpos` or `fen POSITION`, and then perhaps `moves ACTION...`.
    pub fn set_position(&mut self, line: &str) -> Result<()> {
        self.state = self.read_position(line);
        self.state.as_ref().map(drop).map_err(Error::clone)
    }

    fn read_position(&self, line: &str) -> Result<State> {
        let rules = Rules::new(self.game, self.house_rules.iter().cloned())?;
        let (start, actions) = split_at_word(line, "moves");
        let (word, position) = first_word(start);
        let mut state = match (word.as_str(), position) {
            ("startpos", "") => State::new(rules),
            ("fen", _) => State::from_position(rules, position)?,
            _ => return Err(Error::argument("write position startpos|fen POSITION [moves ...]")),
        };
        state.apply_all(actions.split_whitespace())?;
        Ok(state)
    }

    pub fn query(&self, question: &str) -> Result<String> {
        let state = self.state.as_ref().map_err(Error::clone)?;
        let result = match state.outcome().map(|outcome| outcome.winner) {
            Some(Some(Player::White)) => "p1win",
            Some(Some(Player::Black)) => "p2win",
            Some(None) => "draw",
            None => "none",
        };
        let (over, white) = (state.outcome().is_some(), state.player() == Player::White);
        let index = text::find("query", question, &["gameover", "p1turn", "result"]);
        let answers = [over.to_string(), white.to_string(), result.into()];
        Ok(answers[index.map_err(Error::argument)?].clone())
    }
}

pub(crate) fn number<T: std::str::FromStr>(name: &str, value: &str) -> Result<T> {
    let refuse = || format!("{name} takes a whole number, not {}", text::quote(value));
    text::number(value).ok_or_else(|| Error::argument(refuse()))
}
