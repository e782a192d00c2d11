//! What the tools that set up and test positions need to know of Manevar.

#![cfg(not(target_os = "cuda"))]

use super::Manevar;
use crate::board::Reason;
use crate::games::hints::{Hinted, Hints};

impl Hinted for Manevar {
    const HINTS: &'static Hints = &Hints {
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
        constant_rules: &["M1", "M2"],
        implied_rules: &[],
        essentials: "its Leader (K and k)",
        chiefs: b"K",
        troops: b"HHHPPNNQQAB",
        most_troops: 12,
        later_house_rules: &["sacrifice"],
        later_choices: &[],
        perft_sample: (None, 4),
    };
}
