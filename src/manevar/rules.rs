//! Manevar's house rules.

use super::position::Kind;
use crate::house_rule::HouseRule;

pub(super) const HOUSE_RULES: [HouseRule; 5] = [
    HouseRule::choice("mate", &["full", "leader", "off"]),
    HouseRule::choice("charge", &["always", "engaged"]),
    HouseRule::choice("cavalry_path", &["clear", "first"]),
    HouseRule::choice("arrows", &["over", "blocked"]),
    HouseRule::turn_limit(1000),
];

/// What may save a threatened Leader (M21).
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(super) enum Mate {
    Full,
    Leader,
    Off,
}

/// Manevar under one set of house rules.
#[derive(Clone, Debug)]
pub(crate) struct Manevar {
    pub(super) mate: Mate,
    /// `charge=engaged`
    pub(super) charge_needs_help: bool,
    /// `cavalry_path=first`
    pub(super) cavalry_jumps: bool,
    /// `arrows=blocked`
    pub(super) arrows_blocked: bool,
    pub(super) turn_limit: u32,
}

impl Manevar {
    /// From the codes of [`HOUSE_RULES`].
    pub fn new(codes: &[u32]) -> Self {
        Self {
            mate: [Mate::Full, Mate::Leader, Mate::Off][codes[0] as usize],
            charge_needs_help: codes[1] == 1,
            cavalry_jumps: codes[2] == 1,
            arrows_blocked: codes[3] == 1,
            turn_limit: codes[4],
        }
    }

    /// M14: whether a kind takes a heavy piece that is not engaged at the price of a sacrifice.
    #[inline(always)]
    pub(super) fn pays_for_heavy_pieces(&self, kind: Kind) -> bool {
        match kind {
            Kind::LightInfantry | Kind::LightCavalry => true,
            Kind::HeavyCavalry => self.charge_needs_help,
            _ => false,
        }
    }
}
