//! What a picture of a state shows, and where: the one description behind SVG, pixels and pages.

use super::symbol::{CELL, FRAME, Symbol};
use crate::board::explanation::Explanation;
use crate::board::{Player, Square};
use crate::state::State;

/// A symbol in its place.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Mark {
    pub symbol: Symbol,
    pub x: i32,
    pub y: i32,
}

pub(super) struct Scene {
    pub width: i32,
    pub height: i32,
    /// In the order of painting.
    pub marks: Vec<Mark>,
}

/// Explains each action of [`State::last_turn`] in the position in which it was played.
pub(super) fn explain_last_turn(state: &State) -> Vec<Explanation> {
    let mut earlier = state.clone();
    let undo = |_| earlier.undo().and_then(|id| earlier.explain(id)).ok();
    let mut turn: Vec<_> = state.last_turn().into_iter().filter_map(undo).collect();
    turn.reverse();
    turn
}

/// The squares on which some actions were played, or from which they removed a piece.
pub(super) fn visited(turn: &[Explanation]) -> Vec<Square> {
    let actions = turn.iter().filter_map(|explanation| explanation.action);
    let ends = actions.flat_map(|action| [action.from, action.to]).flatten();
    let mut squares: Vec<_> = ends.chain(removed(turn)).collect();
    squares.sort_unstable();
    squares.dedup();
    squares
}

fn removed(turn: &[Explanation]) -> impl Iterator<Item = Square> {
    turn.iter().flat_map(|explanation| &explanation.removed).map(|&(square, _)| square)
}

/// Whose turn it is, or how the game has ended.
pub(super) fn status(state: &State) -> String {
    match state.explain_outcome() {
        Some(end) if end.rule.is_empty() => format!("Game over: {}. {}", end.outcome, end.message),
        Some(end) => format!("Game over: {}. {}: {}", end.outcome, end.rule, end.message),
        None => format!("{} to act", state.player()),
    }
}

impl Scene {
    pub fn new(state: &State) -> Self {
        Self::after(state, &explain_last_turn(state))
    }

    /// The scene of a state whose last turn is already explained.
    pub fn after(state: &State, turn: &[Explanation]) -> Self {
        let size = state.rules().size();
        let (files, ranks) = (i32::from(size.files), i32::from(size.ranks));
        let (width, height) = (files * CELL + 2 * FRAME, ranks * CELL + 2 * FRAME);
        let mut scene = Self { width, height, marks: Vec::new() };
        scene.put(Symbol::Board { files, ranks }, (0, 0));
        scene.add_frame(state);
        for wire in state.wires() {
            scene.put(Symbol::Wire { files }, (FRAME, height - FRAME - i32::from(wire) * CELL));
        }
        scene.add_turn(state, turn);
        scene.add_pieces(state);
        scene.put_all(Symbol::Engaged, state.engaged());
        for player in Player::BOTH {
            scene.put_all(Symbol::Covered(player), state.covered(player));
        }
        scene.marks.sort_by_key(|mark| mark.symbol.layer());
        scene
    }

    fn add_frame(&mut self, state: &State) {
        let size = state.rules().size();
        for file in 0..size.files {
            let (x, _) = self.centre(Square::new(file, 0));
            self.put(Symbol::Character(char::from(b'a' + file)), (x, self.height - FRAME / 2 - 1));
        }
        for rank in 0..size.ranks {
            self.put_number(rank + 1, (FRAME / 2, self.centre(Square::new(0, rank)).1));
        }
        let sign = match state.outcome() {
            None => Some((Symbol::ToAct, state.player())),
            Some(outcome) => outcome.winner.map(|winner| (Symbol::Flag, winner)),
        };
        if let Some((symbol, player)) = sign {
            let (_, y) = self.centre(player.view(size, Square::new(0, 0)));
            self.put(symbol, (self.width - FRAME / 2, y));
        }
    }

    fn add_turn(&mut self, state: &State, turn: &[Explanation]) {
        self.put_all(Symbol::Visited, visited(turn));
        self.put_all(Symbol::Removed, removed(turn).filter(|&at| state.piece_at(at).is_none()));
        for action in turn.iter().filter_map(|explanation| explanation.action) {
            if let Some((from, to)) = action.from.zip(action.to) {
                let (right, up) = from.toward(to);
                let (kind, right, down) = (action.kind, right.into(), (-up).into());
                self.put(Symbol::Arrow { kind, right, down }, self.centre(from));
            }
        }
    }

    fn add_pieces(&mut self, state: &State) {
        for (square, piece) in state.pieces() {
            let (x, y) = self.centre(square);
            self.put(Symbol::Piece(piece), (x, y));
            match (piece.name, state.clock(piece.player)) {
                ("Leader", _) if !state.threats(piece.player).is_empty() => {
                    self.put(Symbol::Threatened, (x, y));
                }
                ("freed prisoner", Some(clock)) => {
                    let corner = (x + 16, y + 15);
                    self.put(Symbol::Dial, corner);
                    self.put_number(clock, corner);
                }
                _ => {}
            }
        }
    }

    fn centre(&self, square: Square) -> (i32, i32) {
        let from_edge = |index: u8| FRAME + i32::from(index) * CELL + CELL / 2;
        (from_edge(square.file), self.height - from_edge(square.rank))
    }

    fn put(&mut self, symbol: Symbol, (x, y): (i32, i32)) {
        self.marks.push(Mark { symbol, x, y });
    }

    fn put_all(&mut self, symbol: Symbol, squares: impl IntoIterator<Item = Square>) {
        squares.into_iter().for_each(|square| self.put(symbol, self.centre(square)));
    }

    fn put_number(&mut self, number: u8, (x, y): (i32, i32)) {
        let digits = number.to_string();
        let left = x - 4 * (digits.len() as i32 - 1);
        for (digit, index) in digits.chars().zip(0..) {
            self.put(Symbol::Character(digit), (left + 8 * index, y));
        }
    }
}
