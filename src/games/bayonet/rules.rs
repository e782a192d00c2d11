//! Bayonet's house rules, and the regions of the board that follow from them.

use super::encoding::Tables;
use crate::board::{Size, Word};
use crate::games::house_rule::{MAX_TURN_LIMIT, house_rules};

pub(super) const MAX_ESCAPE_TURNS: u8 = 99;
/// `edge_capture=home`: the ranks, from a piece's own home rank on, where B8(b) applies to it.
pub(super) const HOME_RANKS: u8 = 4;

house_rules! {
    files: u32(8, 4, 11),
    ranks: u32(8, 6, 11),
    camp: u32(2, 2, 5),
    escape_turns: u32(10, 1, MAX_ESCAPE_TURNS as u32),
    edge_capture: EdgeCapture { Edge = "edge", Corner = "corner", Home = "home" },
    captive: Captive { Protected = "protected", Expendable = "expendable" },
    turn_limit: u32(400, 0, MAX_TURN_LIMIT),
    freed_move: FreedMove { Instead = "instead", Extra = "extra" },
}

impl HouseRules {
    #[inline(always)]
    pub fn size(&self) -> Size {
        Size { files: self.files as u8, ranks: self.ranks as u8 }
    }
}

/// Bayonet under one set of house rules. Its regions are as the side to act sees them.
#[derive(Clone, Debug)]
pub(crate) struct Bayonet<W> {
    pub(super) size: Size,
    pub(super) camp: u8,
    pub(super) escape_turns: u8,
    pub(super) edge_capture: EdgeCapture,
    /// `freed_move=extra`
    pub(super) extra_move: bool,
    /// `captive=expendable`
    pub(super) expendable: bool,
    pub(super) turn_limit: u32,

    pub(super) board: W,
    /// For north, east, south and west, the squares that one step that way can reach.
    pub(super) steps: [W; 4],
    /// The same, less those just beyond a wire (B7).
    pub(super) slides: [W; 4],
    /// Our camp and theirs (B2).
    pub(super) camps: [W; 2],
    /// Our home rank and theirs (B1).
    pub(super) homes: [W; 2],
    /// Where we place (B4).
    pub(super) set_up: W,
    /// Where B8(b) applies to their pieces.
    pub(super) edge: W,
    pub(super) tables: Tables,
}

impl<W: Word> Bayonet<W> {
    /// For a board that fits `W`.
    #[inline(always)]
    pub(super) fn under(rules: HouseRules) -> Self {
        let (size, camp) = (rules.size(), rules.camp as u8);
        let (last_file, last_rank) = (size.files - 1, size.ranks - 1);
        let files = (0..W::STRIDE).fold(W::EMPTY, |set, _| set << W::STRIDE | W::below(size.files));
        let ranks = |from: u8, to: u8| {
            let through = !W::EMPTY >> (size_of::<W>() as u8 * 8 - to * W::STRIDE);
            files & through & !W::below(from * W::STRIDE)
        };
        let (board, rank) = (ranks(0, size.ranks), |rank| ranks(rank, rank + 1));
        let (west, east) = (W::FIRST_FILE & board, (W::FIRST_FILE << last_file) & board);
        let (homes, far_wire) = ([rank(0), rank(last_rank)], size.ranks - camp);
        let steps = [board & !homes[0], board & !west, board & !homes[1], board & !east];
        let (sides, ends) = (west | east, homes[0] | homes[1]);
        Self {
            size,
            camp,
            escape_turns: rules.escape_turns as u8,
            edge_capture: rules.edge_capture,
            extra_move: rules.freed_move == FreedMove::Extra,
            expendable: rules.captive == Captive::Expendable,
            turn_limit: rules.turn_limit,
            board,
            steps,
            slides: [
                steps[0] & !(rank(camp) | rank(far_wire)),
                steps[1],
                steps[2] & !(rank(camp - 1) | rank(far_wire - 1)),
                steps[3],
            ],
            camps: [ranks(0, camp), ranks(far_wire, size.ranks)],
            homes,
            set_up: ranks(0, 2),
            edge: match rules.edge_capture {
                EdgeCapture::Edge => sides | ends,
                EdgeCapture::Corner => sides & ends,
                EdgeCapture::Home => sides | ends | ranks(size.ranks - HOME_RANKS, size.ranks),
            },
            tables: Tables::new::<W>(size),
        }
    }
}
