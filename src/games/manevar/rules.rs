//! Manevar's house rules.

use super::position::Kind;
use crate::games::house_rule::{MAX_TURN_LIMIT, house_rules};

house_rules! {
    mate: Mate { Full = "full", Leader = "leader", Off = "off" },
    charge: Charge { Always = "always", Engaged = "engaged" },
    cavalry_path: CavalryPath { Clear = "clear", First = "first" },
    arrows: Arrows { Over = "over", Blocked = "blocked" },
    turn_limit: u32(1000, 0, MAX_TURN_LIMIT),
    sacrifice: Sacrifice { Any = "any", Cavalry = "cavalry" },
}

/// Manevar under one set of house rules.
#[derive(Clone, Debug)]
pub(crate) struct Manevar {
    /// What may save a threatened Leader (M21).
    pub(super) mate: Mate,
    /// `charge=engaged`
    pub(super) charge_needs_help: bool,
    /// `cavalry_path=first`
    pub(super) cavalry_jumps: bool,
    /// `arrows=blocked`
    pub(super) arrows_blocked: bool,
    /// `sacrifice=any`
    pub(super) infantry_pays: bool,
    pub(super) turn_limit: u32,
}

impl Manevar {
    #[inline(always)]
    pub(super) fn under(rules: HouseRules) -> Self {
        Self {
            mate: rules.mate,
            charge_needs_help: rules.charge == Charge::Engaged,
            cavalry_jumps: rules.cavalry_path == CavalryPath::First,
            arrows_blocked: rules.arrows == Arrows::Blocked,
            infantry_pays: rules.sacrifice == Sacrifice::Any,
            turn_limit: rules.turn_limit,
        }
    }

    /// M14: whether a kind takes a heavy piece that is not engaged at the price of a sacrifice.
    #[inline(always)]
    pub(super) fn pays_for_heavy_pieces(&self, kind: Kind) -> bool {
        match kind {
            Kind::LightInfantry => self.infantry_pays,
            Kind::LightCavalry => true,
            Kind::HeavyCavalry => self.charge_needs_help,
            _ => false,
        }
    }
}
