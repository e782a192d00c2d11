//! Everything that a picture can show, and how each thing looks.

use super::lettering;
use super::pieces::{self, IVORY};
use super::shape::{Colour, Shape, circle, polyline};
use crate::board::{ActionKind, Piece, Player};

/// The side of a square.
pub(super) const CELL: i32 = 48;
/// The width of the frame. With it a picture's sides are multiples of 16, as video codecs ask.
pub(super) const FRAME: i32 = CELL / 2;

const FRAME_COLOUR: Colour = Colour(0x46503fff);
const LIGHT_SQUARE: Colour = Colour(0xe2dcbeff);
const DARK_SQUARE: Colour = Colour(0xcbc9a3ff);
const GOLD: Colour = Colour(0xf5c542ff);
const VISITED: Colour = Colour(0xf5c54290);
const BLUE: Colour = Colour(0x1d5fa8ff);
const RED: Colour = Colour(0xc2301fff);
const RUST: Colour = Colour(0x5b3a26ff);

const CROSSED_SWORDS: &str =
    "M10.5-19.5l8.7 8.7M19.5-19.5l-8.7 8.7M10.8-14.2l3.4 3.4M19.2-14.2l-3.4 3.4";

/// A thing to draw. Its origin is the centre of a square unless another is given.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum Symbol {
    /// The frame and the squares, from the picture's top left corner.
    Board {
        files: i32,
        ranks: i32,
    },
    /// A square on which the last turn acted.
    Visited,
    /// A square in range of a player's archers.
    Covered(Player),
    /// From its left end.
    Wire {
        files: i32,
    },
    /// Lies under a threatened Leader.
    Threatened,
    Piece(Piece),
    Engaged,
    /// A square that the last turn emptied by removing its piece.
    Removed,
    /// To a square that is so many squares right and down.
    Arrow {
        kind: ActionKind,
        right: i32,
        down: i32,
    },
    /// Lies under a clock's digits.
    Dial,
    Character(char),
    /// Points at the side to act from the frame.
    ToAct,
    /// Stands in the frame on the winner's side.
    Flag,
}

impl Symbol {
    /// Symbols are painted in ascending order of this.
    pub fn layer(self) -> u8 {
        match self {
            Self::Board { .. } => 0,
            Self::Visited => 1,
            Self::Covered(_) => 2,
            Self::Wire { .. } => 3,
            Self::Threatened | Self::Removed => 4,
            Self::Piece(_) => 5,
            Self::Arrow { .. } => 6,
            Self::Engaged | Self::Dial => 7,
            Self::Character(_) | Self::ToAct | Self::Flag => 8,
        }
    }

    pub fn shapes(self) -> Vec<Shape> {
        match self {
            Self::Board { files, ranks } => board(files, ranks),
            Self::Visited => vec![Shape::solid("M-24-24H24V24H-24Z", VISITED)],
            Self::Covered(Player::White) => {
                vec![Shape::solid("M-22 22V13L-13 22Z", IVORY).outlined(Colour(0x22262e90), 0.8)]
            }
            Self::Covered(Player::Black) => {
                vec![Shape::solid("M-22.5-22.5H-13L-22.5-13Z", Colour(0x22262ec0))]
            }
            Self::Wire { files } => wire(files * CELL),
            Self::Threatened => vec![Shape::solid(burst(), RED)],
            Self::Piece(piece) => pieces::draw(piece),
            Self::Engaged => vec![
                Shape::solid(circle(15.0, -15.0, 8.5), RED).outlined(IVORY, 1.0),
                Shape::line(CROSSED_SWORDS, IVORY, 1.3),
            ],
            Self::Removed => vec![Shape::line("M-11-11L11 11M11-11L-11 11", RED, 4.5)],
            Self::Arrow { kind, right, down } => arrow(kind, right * CELL, down * CELL),
            Self::Dial => vec![Shape::solid(circle(0.0, 0.0, 10.0), RED).outlined(IVORY, 1.0)],
            Self::Character(character) => {
                let strokes = lettering::strokes(character);
                strokes.map(|path| Shape::line(path, IVORY, 1.4)).into_iter().collect()
            }
            Self::ToAct => vec![Shape::solid("M-6 0L6-8V8Z", GOLD).outlined(GOLD, 1.5)],
            Self::Flag => {
                vec![
                    Shape::solid("M-6 11V-11Q-2-13 1-10.5T8-10V0Q4 2 1-.5T-6-1Z", GOLD)
                        .outlined(GOLD, 1.8),
                ]
            }
        }
    }
}

fn board(files: i32, ranks: i32) -> Vec<Shape> {
    let (width, height) = (files * CELL, ranks * CELL);
    let rectangle = |x, y, width, height| format!("M{x} {y}h{width}v{height}h-{width}Z");
    let squares = (0..ranks).flat_map(|rank| (0..files).map(move |file| (file, rank)));
    let dark: String = squares
        .filter(|(file, rank)| (file + rank) % 2 == 0)
        .map(|(file, rank)| {
            rectangle(FRAME + file * CELL, FRAME + (ranks - 1 - rank) * CELL, CELL, CELL)
        })
        .collect();
    vec![
        Shape::solid(rectangle(0, 0, width + 2 * FRAME, height + 2 * FRAME), FRAME_COLOUR),
        Shape::solid(rectangle(FRAME, FRAME, width, height), LIGHT_SQUARE),
        Shape::solid(dark, DARK_SQUARE),
    ]
}

/// Two twisted strands, with barbs.
fn wire(length: i32) -> Vec<Shape> {
    let strand =
        |rise: i32| format!("M0 0q6 {rise} 12 0") + &"t12 0".repeat(length as usize / 12 - 1);
    let barbs: String = (12..length)
        .step_by(24)
        .map(|x| format!("M{} -5l7 10m0-10l-7 10", x as f32 - 3.5))
        .collect();
    vec![Shape::line(strand(3) + &strand(-3), RUST, 1.3), Shape::line(barbs, RUST, 1.5)]
}

fn burst() -> String {
    polyline((0..32u8).map(|point| {
        let (sin, cos) = libm::sincosf(f32::from(point) * std::f32::consts::TAU / 32.0);
        let radius = if point % 2 == 0 { 31.0 } else { 21.0 };
        (radius * cos, radius * sin)
    }))
}

/// Solid for a piece that goes there, dotted for a shot. It keeps clear of the pieces at its ends.
fn arrow(kind: ActionKind, right: i32, down: i32) -> Vec<Shape> {
    let length = ((right * right + down * down) as f32).sqrt();
    let (x, y) = (right as f32 / length, down as f32 / length);
    let point = |along: f32, aside: f32| (along * x - aside * y, along * y + aside * x);
    let tip = length - if kind == ActionKind::Shot { 12.0 } else { 15.0 };
    let neck = tip - 13.0;
    let head = [point(neck, -7.5), point(tip, 0.0), point(neck, 7.5)];
    let path = if kind == ActionKind::Shot {
        let dots = (20..neck as u16 - 2).step_by(8).map(|along| {
            let (x, y) = point(along.into(), 0.0);
            circle((x * 2.0).round() / 2.0, (y * 2.0).round() / 2.0, 2.75)
        });
        polyline(head) + "Z" + &dots.collect::<String>()
    } else {
        let side = |aside: f32| [point(0.0, aside * 0.5), point(neck, aside)];
        polyline(side(-2.8).into_iter().chain(head).chain(side(2.8).into_iter().rev())) + "Z"
    };
    let colour = if matches!(kind, ActionKind::Capture | ActionKind::Shot) { RED } else { BLUE };
    vec![Shape::solid(path, colour).outlined(IVORY, 0.8)]
}
