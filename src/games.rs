//! The list of games.

mod dispatch;

use std::fmt;

use crate::house_rule::HouseRule;
use crate::piece::{Piece, Player};
use crate::tensor::Plane;
use crate::{bayonet, manevar, text};
pub(crate) use dispatch::{Family, Itself};

dispatch::list_games! { $
    /// Bayonet, by GFF Crafts & Games.
    Bayonet: SmallBayonet(bayonet::Bayonet<u64>) up to 8, LargeBayonet(bayonet::Bayonet<u128>);
    /// Manevar, by Bishop Drax.
    Manevar: Manevar(manevar::Manevar);
}

impl GameKind {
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

text::read_by_name!(GameKind, "game", InvalidRules, Self::ALL.iter().map(|&it| (it.name(), it)));
