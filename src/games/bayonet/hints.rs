//! What the tools that set up and test positions need to know of Bayonet.

#![cfg(not(target_os = "cuda"))]

use super::Bayonet;
use crate::board::Reason;
use crate::board::Word;
use crate::games::hints::{Clock, Hinted, Hints};

impl<W: Word> Hinted for Bayonet<W> {
    const HINTS: &'static Hints = &Hints {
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
        constant_rules: &["B1", "B3"],
        implied_rules: &[("B7", "B2")],
        essentials: "its prisoner (P and p, or F and f) and a soldier",
        chiefs: b"PPF",
        troops: b"S",
        most_troops: 6,
        later_house_rules: &["freed_move"],
        later_choices: &["home"],
        perft_sample: (Some("1ssPsss1/3s4/8/8/8/8/3S4/1SSpSSS1 w move - - 0"), 7),
    };
}
