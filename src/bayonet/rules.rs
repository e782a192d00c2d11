//! Bayonet's house rules, and the regions of the board that follow from them.

use super::encoding::Tables;
use crate::grid::{Size, Square, Word};
use crate::house_rule::HouseRule;

pub(super) const MAX_ESCAPE_TURNS: u8 = 99;

pub(super) const HOUSE_RULES: [HouseRule; 7] = [
    HouseRule::number("files", 8, 4, 11),
    HouseRule::number("ranks", 8, 6, 11),
    HouseRule::number("camp", 2, 2, 5),
    HouseRule::number("escape_turns", 10, 1, MAX_ESCAPE_TURNS as u32),
    HouseRule::choice("edge_capture", &["edge", "corner"]),
    HouseRule::choice("captive", &["protected", "expendable"]),
    HouseRule::turn_limit(400),
];

pub(super) fn size(codes: &[u32]) -> Size {
    Size { files: codes[0] as u8, ranks: codes[1] as u8 }
}

pub(super) fn check(codes: &[u32]) -> Result<(), String> {
    let (ranks, camp) = (codes[1], codes[2]);
    if camp <= ranks / 2 {
        return Ok(());
    }
    Err(format!("camp must be at most half of ranks, which is {}, not {camp}", ranks / 2))
}

/// Bayonet under one set of house rules. Its regions are as the side to act sees them.
#[derive(Clone, Debug)]
pub(crate) struct Bayonet<W> {
    pub(super) size: Size,
    pub(super) camp: u8,
    pub(super) escape_turns: u8,
    /// `edge_capture=corner`
    pub(super) corners_only: bool,
    /// `captive=expendable`
    pub(super) expendable: bool,
    pub(super) turn_limit: u32,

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
    /// Where B8(b) applies.
    pub(super) edge: W,
    pub(super) tables: Tables,
}

impl<W: Word> Bayonet<W> {
    /// From the codes of [`HOUSE_RULES`], for a board that fits `W`.
    pub fn new(codes: &[u32]) -> Self {
        let (size, camp, corners_only) = (size(codes), codes[2] as u8, codes[4] == 1);
        let (last_file, last_rank) = (size.files - 1, size.ranks - 1);
        let ranks = |from: u8, to: u8| {
            let rank = |rank| W::below(size.files) << W::bit(Square::new(0, rank));
            (from..to).fold(W::EMPTY, |set, index| set | rank(index))
        };
        let (board, rank) = (ranks(0, size.ranks), |rank| ranks(rank, rank + 1));
        let (west, east) = (W::FIRST_FILE & board, (W::FIRST_FILE << last_file) & board);
        let (homes, far_wire) = ([rank(0), rank(last_rank)], size.ranks - camp);
        let steps = [board & !homes[0], board & !west, board & !homes[1], board & !east];
        let (sides, ends) = (west | east, homes[0] | homes[1]);
        Self {
            size,
            camp,
            escape_turns: codes[3] as u8,
            corners_only,
            expendable: codes[5] == 1,
            turn_limit: codes[6],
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
            edge: if corners_only { sides & ends } else { sides | ends },
            tables: Tables::new::<W>(size),
        }
    }
}
