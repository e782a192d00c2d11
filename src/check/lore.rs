//! What the tools that set up and test positions need to know of each game.

#![cfg_attr(not(feature = "cli"), allow(dead_code, reason = "most of it is for the command"))]

use std::collections::BTreeSet;

use crate::games::GameKind;
use crate::outcome::Reason;
use crate::piece::Player;
use crate::state::State;

type Rule = &'static str;

pub(crate) struct Lore {
    /// The names of the notation's own fields, and their values at the start of a turn.
    pub fields: &'static [(&'static str, &'static str)],
    /// The rule behind each ending.
    pub endings: &'static [(Reason, Rule)],
    /// The rule by which pieces are removed, if one rule covers them all.
    pub removal_rule: Option<Rule>,
    pub clock: Option<Clock>,
    /// The rules that define what the cited ones use, so that no verdict cites them.
    pub implied_rules: fn(&State, cited: &BTreeSet<Rule>) -> Vec<Rule>,
    /// A side in a random position has one of these letters, and some of the next.
    pub chiefs: &'static [u8],
    pub troops: &'static [u8],
    pub most_troops: u32,
    /// A position after any set-up, and a depth at which its perft takes some milliseconds.
    pub perft_sample: (Option<&'static str>, u32),
}

pub(crate) struct Clock {
    pub rule: Rule,
    /// It runs while this piece is on the board.
    pub piece: u8,
    /// The house rule that gives its first value.
    pub house_rule: &'static str,
    /// White's field and Black's.
    pub fields: [&'static str; 2],
}

static BAYONET: Lore = Lore {
    fields: &[("phase", "move"), ("white_clock", "-"), ("black_clock", "-")],
    endings: &[
        (Reason::Escaped, "B13"),
        (Reason::PrisonerCaptured, "B14"),
        (Reason::SoldiersCaptured, "B15"),
        (Reason::OutOfTime, "B16"),
        (Reason::NoMoves, "B17"),
        (Reason::TurnLimit, "B18"),
    ],
    removal_rule: Some("B8"),
    clock: Some(Clock {
        rule: "B12",
        piece: b'F',
        house_rule: "escape_turns",
        fields: ["white_clock", "black_clock"],
    }),
    implied_rules: |state, cited| {
        let clock_runs = Player::BOTH.into_iter().any(|player| state.clock(player).is_some());
        let (wire, clock) = (cited.contains("B7").then_some("B2"), clock_runs.then_some("B12"));
        ["B1", "B3"].into_iter().chain(wire).chain(clock).collect()
    },
    chiefs: b"PPF",
    troops: b"S",
    most_troops: 6,
    perft_sample: (Some("1ssPsss1/3s4/8/8/8/8/3S4/1SSpSSS1 w move - - 0"), 7),
};

static MANEVAR: Lore = Lore {
    fields: &[("progress", "-")],
    endings: &[
        (Reason::LeaderCaptured, "M19"),
        (Reason::BareLeaders, "M20"),
        (Reason::Checkmate, "M21"),
        (Reason::NoMoves, "M22"),
        (Reason::TurnLimit, "M23"),
    ],
    removal_rule: None,
    clock: None,
    implied_rules: |_, _| vec!["M1", "M2"],
    chiefs: b"K",
    troops: b"HHHPPNNQQAB",
    most_troops: 12,
    perft_sample: (None, 4),
};

impl GameKind {
    pub(crate) fn lore(self) -> &'static Lore {
        match self {
            Self::Bayonet => &BAYONET,
            Self::Manevar => &MANEVAR,
        }
    }
}
