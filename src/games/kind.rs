//! What a [`GameKind`] tells of its game.

#![cfg(not(target_os = "cuda"))]

use std::fmt;

use super::GameKind;
use super::house_rule::HouseRule;
use crate::base::text;
use crate::board::plane::Plane;
use crate::board::{Piece, Player};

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
