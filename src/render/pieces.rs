//! The pieces. Each is a token with an emblem: dark on light for White, light on dark for Black.

use super::shape::{Colour, Shape, circle};
use crate::board::{Piece, Player};

pub(super) const IVORY: Colour = Colour(0xfffcf2ff);
const INK: Colour = Colour(0x22262eff);

/// The colour of a side's tokens, and that of their emblems.
fn colours(player: Player) -> (Colour, Colour) {
    match player {
        Player::White => (IVORY, INK),
        Player::Black => (INK, IVORY),
    }
}

const OCTAGON: &str = "M-8.5-20.5H8.5L20.5-8.5V8.5L8.5 20.5H-8.5L-20.5 8.5V-8.5Z";
const SHIELD: &str = "M0-20Q8-16 17-16V0Q17 14 0 21Q-17 14-17 0V-16Q-8-16 0-20Z";
const BLOCK: &str = "M-13-18H13Q18-18 18-13V13Q18 18 13 18H-13Q-18 18-18 13V-13Q-18-18-13-18Z";
const DIAMOND: &str = "M-3-20Q0-23 3-20L20-3Q23 0 20 3L3 20Q0 23-3 20L-20 3Q-23 0-20-3Z";
const ARROWHEAD: &str = "M0-21Q17-12 19.5 12Q20 17 15 17H-15Q-20 17-19.5 12Q-17-12 0-21Z";

const CROWN: &str = "M-10 5L-13.5-8L-6-2L0-13L6-2L13.5-8L10 5ZM-10 7.5H10V11.5H-10Z";
const CHEVRONS: &str = "M-11-3L0-11L11-3V2L0-6L-11 2ZM-9.5 6L0-1L9.5 6L7 9.5L0 4.2L-7 9.5Z";
const SWORD: &str = "M0-11.5L2.3-8V2.5H6V5H1.4V8L2.4 9.5L0 11.5L-2.4 9.5L-1.4 8V5H-6V2.5H-2.3V-8Z";
const HORSE: &str = "M-5.5 11.5C-5.5 6-.5 4.5 0 0C-2.5 1.3-4 1-5.8 2.6Q-7.5 4.7-9.6 3.4Q-11.7 2-11 0L-5-7.6\
                     L-4.5-12L-1-9C7.5-9.3 11-1 10 11.5Z";
const HORSESHOE: &str = "M-10.5 11V7.5H-8.5C-15-3-8-12 0-12S15-3 8.5 7.5H10.5V11H3.5V7\
                         C9 0 5.5-7 0-7S-9 0-3.5 7V11Z";
const HELMET: &str = "M-7.5-5.5C-7.5-16 7.5-16 7.5-5.5L12-2.8Q0-.5-12-2.8Z";
const BUST: &str = "M-5.2-.3H5.2C5.2 7.5-5.2 7.5-5.2-.3ZM-10 11Q-8.5 7.5-4 6.8L0 10L4 6.8Q8.5 7.5 10 11Q0 18-10 11Z";
const RUNNER: &str = "M1.5-4.5L-1.5 3L4 6L3 12M-1.5 3L-4.5 8H-10M-7.5-1L-4-4.8L1.5-4.5L5 0L9.5-1.5";

/// The shapes of a piece, centred on the origin.
pub(super) fn draw(piece: Piece) -> Vec<Shape> {
    let (ground, ink) = colours(piece.player);
    let disc = |radius| circle(0.0, 0.0, radius);
    let (token, emblem): (String, _) = match piece.name {
        "Leader" => (OCTAGON.into(), vec![Shape::solid(CROWN, ink).outlined(ink, 0.8)]),
        "heavy infantry" => (SHIELD.into(), vec![Shape::solid(CHEVRONS, ink)]),
        "light infantry" => (disc(14.5), vec![Shape::solid(SWORD, ink)]),
        "heavy cavalry" => {
            let eye = Shape::solid(circle(-3.5, -4.0, 1.25), ground);
            let mane = Shape::line("M1.3-6.2C6.2-5 8 2 7.5 9.3", ground, 1.0);
            (BLOCK.into(), vec![Shape::solid(HORSE, ink), eye, mane])
        }
        "light cavalry" => {
            let nails = "M-7.6 2v.1M-7.7-4v.1M-3.5-8.6v.1M3.5-8.6v.1M7.7-4v.1M7.6 2v.1";
            (disc(18.5), vec![Shape::solid(HORSESHOE, ink), Shape::line(nails, ground, 1.6)])
        }
        "archer" => (
            ARROWHEAD.into(),
            vec![
                Shape::line("M-12.5 6Q0-9 12.5 6", ink, 2.8),
                Shape::line("M-12.5 6L0 12L12.5 6", ink, 1.0),
                Shape::line("M0 12V-8", ink, 1.9),
                Shape::solid("M0-15L4.2-6.5H-4.2Z", ink),
            ],
        ),
        "horse archer" => (
            DIAMOND.into(),
            vec![
                Shape::line("M-7 7L6-6M7 7L-6-6", ink, 2.0),
                Shape::line("M-9.5 6H-6V9.5M9.5 6H6V9.5", ink, 1.8),
                Shape::solid("M9.8-9.8L7.6-1.6L1.6-7.6ZM-9.8-9.8L-7.6-1.6L-1.6-7.6Z", ink),
            ],
        ),
        "soldier" => (disc(18.5), vec![Shape::solid(HELMET, ink), Shape::solid(BUST, ink)]),
        "captive" => {
            let man = circle(0.0, -5.0, 5.0) + "M-10 13C-10-2 10-2 10 13Z";
            let bars = "M-13-13V13M-6.5-13V13M6.5-13V13M13-13V13";
            let emblem = vec![
                Shape::solid(man, ink),
                Shape::line(bars, ground, 3.4),
                Shape::line(format!("{bars}M-13-13H13M-13 13H13"), ink, 1.6),
            ];
            (BLOCK.into(), emblem)
        }
        "freed prisoner" => {
            let head = Shape::solid(circle(3.5, -10.5, 3.25), ink);
            (OCTAGON.into(), vec![Shape::line(RUNNER, ink, 3.2), head])
        }
        _ => (disc(14.5), Vec::new()),
    };
    [Shape::solid(token, ground).outlined(INK, 1.5)].into_iter().chain(emblem).collect()
}
