//! The pieces. Each is a token with an emblem: dark on light for White, light on dark for Black.

use super::shape::{Colour, Shape, circle};
use crate::piece::{Piece, Player};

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
const CROSS: &str = "M-4-13H4L2-3L12-5V3L2 1L4 13H-4L-2 1L-12 3V-5L-2-3Z";
const SWORD: &str = "M0-11.5L2.3-8V2.5H6V5H1.4V8L2.4 9.5L0 11.5L-2.4 9.5L-1.4 8V5H-6V2.5H-2.3V-8Z";
const HORSE: &str = "M-7 13.5C-7 7-1 5-.5 0C-3 1.5-5 1-7 3Q-9 5.5-11.5 4Q-14 2.5-13 0L-6-9L-5.5-14\
                     L-1.5-10.5C9-11 13-1 12 13.5Z";
const HORSESHOE: &str = "M-10.5 11V7.5H-8.5C-15-3-8-12 0-12S15-3 8.5 7.5H10.5V11H3.5V7\
                         C9 0 5.5-7 0-7S-9 0-3.5 7V11Z";
const HELMET: &str = "M-9.5-.5C-9.5-14 9.5-14 9.5-.5L14.5 3Q0 6.5-14.5 3Z";
const RUNNER: &str = "M1.5-4.5L-1.5 3L4 6L3 12M-1.5 3L-4.5 8H-10M-7.5-1L-4-4.8L1.5-4.5L5 0L9.5-1.5";

/// The shapes of a piece, centred on the origin.
pub(super) fn draw(piece: Piece) -> Vec<Shape> {
    let (ground, ink) = colours(piece.player);
    let disc = |radius| circle(0.0, 0.0, radius);
    let (token, emblem): (String, _) = match piece.name {
        "Leader" => (OCTAGON.into(), vec![Shape::solid(CROWN, ink).outlined(ink, 0.8)]),
        "heavy infantry" => (SHIELD.into(), vec![Shape::solid(CROSS, ink)]),
        "light infantry" => (disc(14.5), vec![Shape::solid(SWORD, ink)]),
        "heavy cavalry" => {
            let eye = Shape::solid(circle(-4.5, -5.0, 1.25), ground);
            let mane = Shape::line("M1.5-7.5C7.5-6 9.5 2 9 11", ground, 1.0);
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
                Shape::line("M0 14V-8M-14 0H8M-3 15L0 11L3 15M-15-3L-11 0L-15 3", ink, 1.9),
                Shape::solid("M0-16L4.2-7.5H-4.2ZM16 0L7.5 4.2V-4.2Z", ink),
            ],
        ),
        "soldier" => {
            let strap = Shape::line("M-7 7Q0 16 7 7", ink, 1.8);
            let band = Shape::line("M-9-.5Q0 1.5 9-.5", ground, 1.0);
            (disc(18.5), vec![Shape::solid(HELMET, ink), strap, band])
        }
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
