//! The list of games.

use std::fmt;
use std::str::FromStr;

use serde::{Deserialize, Serialize};

use crate::bayonet::{self, Bayonet};
use crate::error::{Error, ErrorKind, Result};
use crate::game::{Game, Profile};
use crate::house_rule::HouseRule;
use crate::manevar::{self, Manevar};
use crate::piece::{Piece, Player};
use crate::rules::Rules;
use crate::tensor::Plane;
use crate::text;

/// One of the games.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "lowercase", try_from = "String")]
#[non_exhaustive]
pub enum GameKind {
    /// Bayonet, by GFF Crafts & Games.
    Bayonet,
    /// Manevar, by Bishop Drax.
    Manevar,
}

/// A type that is generic over the game, such as a history or a batch.
pub(crate) trait Family {
    type Of<G: Game>;
}

/// The member of a [`Family`] for a game that was chosen at run time.
pub(crate) enum PerGame<F: Family> {
    Bayonet(F::Of<Bayonet<u64>>),
    LargeBayonet(F::Of<Bayonet<u128>>),
    Manevar(F::Of<Manevar>),
}

/// The games themselves.
pub(crate) struct Itself;

impl Family for Itself {
    type Of<G: Game> = G;
}

impl PerGame<Itself> {
    pub fn new(rules: &Rules) -> Self {
        let codes = rules.codes();
        match rules.game() {
            GameKind::Bayonet if rules.files().max(rules.ranks()) <= 8 => {
                Self::Bayonet(Bayonet::new(codes))
            }
            GameKind::Bayonet => Self::LargeBayonet(Bayonet::new(codes)),
            GameKind::Manevar => Self::Manevar(Manevar::new(codes)),
        }
    }
}

/// Evaluates an expression, compiled once for each game, on what a [`PerGame`] holds.
macro_rules! on_game {
    ($value:expr, |$inner:pat_param| $body:expr) => {
        match $value {
            $crate::games::PerGame::Bayonet($inner) => $body,
            $crate::games::PerGame::LargeBayonet($inner) => $body,
            $crate::games::PerGame::Manevar($inner) => $body,
        }
    };
}

/// Like [`on_game`], for an expression that gives a member of another [`Family`].
macro_rules! map_game {
    ($value:expr, |$inner:pat_param| $body:expr) => {{
        use $crate::games::PerGame;
        match $value {
            PerGame::Bayonet($inner) => PerGame::Bayonet($body),
            PerGame::LargeBayonet($inner) => PerGame::LargeBayonet($body),
            PerGame::Manevar($inner) => PerGame::Manevar($body),
        }
    }};
}

/// Like [`on_game`], for two values that are known to be of the same game.
macro_rules! on_both {
    ($first:expr, $second:expr, |$a:pat_param, $b:pat_param| $body:expr) => {{
        use $crate::games::PerGame;
        match ($first, $second) {
            (PerGame::Bayonet($a), PerGame::Bayonet($b)) => $body,
            (PerGame::LargeBayonet($a), PerGame::LargeBayonet($b)) => $body,
            (PerGame::Manevar($a), PerGame::Manevar($b)) => $body,
            _ => unreachable!("the same rules give the same game"),
        }
    }};
}

pub(crate) use {map_game, on_both, on_game};

impl GameKind {
    /// Every game.
    pub const ALL: &[Self] = &[Self::Bayonet, Self::Manevar];

    pub(crate) fn profile(self) -> &'static Profile {
        match self {
            Self::Bayonet => &bayonet::PROFILE,
            Self::Manevar => &manevar::PROFILE,
        }
    }

    /// `"bayonet"` or `"manevar"`.
    pub fn name(self) -> &'static str {
        self.profile().name
    }

    /// The game's house rules.
    pub fn house_rules(self) -> &'static [HouseRule] {
        self.profile().house_rules
    }

    /// The planes of an observation, in order.
    pub fn planes(self) -> &'static [Plane] {
        self.profile().planes
    }

    /// Every kind of piece, White's and then Black's.
    pub fn pieces(self) -> impl Iterator<Item = Piece> {
        let types = self.profile().pieces;
        Player::BOTH.into_iter().flat_map(|p| types.iter().map(move |&kind| Piece::new(p, kind)))
    }

    /// The numbers of the rule book: `B1`, `B2` and so on.
    pub fn rule_numbers(self) -> impl Iterator<Item = String> {
        let (letter, count) = self.profile().rule_book;
        (1..=count).map(move |number| format!("{letter}{number}"))
    }
}

impl fmt::Display for GameKind {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        f.pad(self.name())
    }
}

impl FromStr for GameKind {
    type Err = Error;

    fn from_str(name: &str) -> Result<Self> {
        let names: Vec<_> = Self::ALL.iter().map(|game| game.name()).collect();
        let index = text::find("game", name, &names);
        index.map(|index| Self::ALL[index]).map_err(|why| Error::new(ErrorKind::InvalidRules, why))
    }
}

impl TryFrom<String> for GameKind {
    type Error = Error;

    fn try_from(name: String) -> Result<Self> {
        name.parse()
    }
}
