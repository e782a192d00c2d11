//! Bayonet's legal actions, generated for all pieces at once, and what each does to the board.

use core::hint::select_unpredictable;

use super::Bayonet;
use super::position::{Clock, Phase, Position, SOLDIERS};
use crate::board::Word;
use crate::board::cpu::Cpu;

/// Two bits: a move or a step if they differ, and a placement if they are the same.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Action {
    pub(super) from: u8,
    pub(super) to: u8,
}

impl Action {
    pub(super) const END: Self = Self { from: 255, to: 0 };
    pub(super) const FREE: Self = Self { from: 255, to: 1 };

    /// The action of the first piece behind a target. `upward` is north or east.
    #[inline(always)]
    pub(super) fn onto<W: Word>(
        position: &Position<W>,
        to: u8,
        upward: bool,
        vertical: bool,
    ) -> Self {
        let line = select_unpredictable(vertical, W::FIRST_FILE << (to % W::STRIDE), !W::EMPTY);
        let (pieces, below) = (position.occupied() & line, W::below(to));
        let from =
            select_unpredictable(upward, (pieces & below).highest(), (pieces & !below).lowest());
        Self { from, to }
    }
}

/// A position's legal actions.
#[derive(Default)]
pub(crate) struct Legal<W> {
    /// For north, east, south and west, the squares that a piece can reach going that way. The
    /// piece is the first one behind the square. During the placement, the first set holds the
    /// squares to place on.
    pub(super) targets: [W; 4],
    /// 0 for neither; 1 for `end`; 2 for `end` and `free`.
    pub(super) declarations: u32,
}

impl<W: Word> Legal<W> {
    #[inline(always)]
    pub(super) fn has_targets(&self) -> bool {
        let [north, east, south, west] = self.targets;
        (north | east | south | west).any()
    }

    #[inline(always)]
    pub(super) fn count(&self) -> usize {
        let [north, east, south, west] = self.targets;
        (north.count() + east.count() + south.count() + west.count() + self.declarations) as usize
    }

    /// The actions go by direction, then by destination; `end` and `free` come last.
    #[inline(always)]
    pub(super) fn nth(&self, cpu: impl Cpu, position: &Position<W>, n: u32) -> Action {
        let [north, east, south, west] = self.targets;
        let (first, second) = (north.count(), north.count() + east.count());
        let third = second + south.count();
        if let Some(declaration) = n.checked_sub(third + west.count()) {
            return Action { to: declaration as u8, ..Action::END };
        }
        let upward = n < second;
        let (along_file, along_rank, start, split) =
            select_unpredictable(upward, (north, east, 0, first), (south, west, second, third));
        let vertical = n < split;
        let (targets, start) =
            select_unpredictable(vertical, (along_file, start), (along_rank, split));
        let (n, [low, high]) = (n - start, targets.halves());
        let to = match n.checked_sub(low.count_ones()) {
            Some(n) if W::STRIDE > 8 => 64 + cpu.nth_bit(high, n),
            _ => cpu.nth_bit(low, n),
        } as u8;
        if position.phase == Phase::Place {
            return Action { from: to, to };
        }
        Action::onto(position, to, upward, vertical)
    }
}

/// Moves a set `distance` squares north, east, south or west, with no regard for the edge.
#[inline(always)]
pub(super) fn shift<W: Word>(set: W, direction: usize, distance: u8) -> W {
    match direction {
        0 => set << (W::STRIDE * distance),
        1 => set << distance,
        2 => set >> (W::STRIDE * distance),
        _ => set >> distance,
    }
}

/// An array with one value for each direction, written so that each direction is a constant.
macro_rules! by_direction {
    (|$direction:ident| $body:expr) => {
        by_direction!($direction, $body, 0 1 2 3)
    };
    ($direction:ident, $body:expr, $($value:literal)*) => {
        [$({
            let $direction: usize = $value;
            $body
        }),*]
    };
}

pub(super) use by_direction;

impl<W: Word> Bayonet<W> {
    #[inline(always)]
    pub(super) fn step(&self, set: W, direction: usize) -> W {
        shift(set, direction, 1) & self.steps[direction]
    }

    #[inline(always)]
    pub(super) fn adjacent(&self, set: W) -> W {
        self.step(set, 0) | self.step(set, 1) | self.step(set, 2) | self.step(set, 3)
    }

    /// B4
    #[inline(always)]
    pub(super) fn placements(&self, position: &Position<W>) -> Legal<W> {
        let free = self.set_up & !position.occupied();
        Legal { targets: [free, W::EMPTY, W::EMPTY, W::EMPTY], declarations: 0 }
    }

    #[inline(always)]
    pub(super) fn moves(&self, position: &Position<W>) -> Legal<W> {
        let movers = position.ours.fighters & !position.ours.prisoner.when(self.extra_move);
        Legal { targets: self.slide(movers, !position.occupied()), declarations: 0 }
    }

    /// B6, B7: the squares that some fighters can reach in each direction.
    #[inline(always)]
    pub(super) fn slide(&self, fighters: W, empty: W) -> [W; 4] {
        by_direction!(|direction| {
            // Each round doubles the length of the slides that are known.
            let (mut reached, mut open) = (fighters, empty & self.slides[direction]);
            for round in 0..if W::STRIDE > 8 { 4 } else { 3 } {
                reached = reached | (open & shift(reached, direction, 1 << round));
                open = open & shift(open, direction, 1 << round);
            }
            (reached | self.step(fighters, direction)) & empty
        })
    }

    /// B9 to B11: what may follow the fighter's move, with `end`.
    #[inline(always)]
    pub(super) fn sequels(&self, position: &Position<W>) -> Legal<W> {
        let (ours, theirs, empty) = (&position.ours, &position.theirs, !position.occupied());
        let held = theirs.captive().when((ours.soldiers() & self.camps[0]).any());
        let rescued = ours.captive().when(!(theirs.soldiers() & self.camps[1]).any());
        let confined = (held & self.camps[0]).when(!self.expendable);
        let mut targets = by_direction!(|direction| {
            let steps = self.step(held | rescued, direction) & empty;
            if direction == 0 { steps & (self.camps[0] | !shift(confined, 0, 1)) } else { steps }
        });
        if self.extra_move {
            let slides = self.slide(ours.freed(), empty);
            targets = by_direction!(|direction| targets[direction] | slides[direction]);
        }
        let can_free = (self.adjacent(ours.captive()) & ours.soldiers()).any();
        Legal { targets, declarations: 1 + u32::from(can_free) }
    }

    /// B4: places a piece, and tells whether it was this side's last.
    #[inline(always)]
    pub(super) fn place(&self, position: &mut Position<W>, square: u8) -> bool {
        let last = position.ours.fighters.count() == SOLDIERS;
        let set = if last { &mut position.theirs.prisoner } else { &mut position.ours.fighters };
        *set = *set | W::only(square);
        last
    }

    /// B8: a fighter's move.
    #[inline(always)]
    pub(super) fn move_fighter(&self, position: &mut Position<W>, action: Action) {
        let Position { ours, theirs, .. } = position;
        let (from, to) = (W::only(action.from), W::only(action.to));
        let others = ours.fighters ^ from;
        ours.fighters = others | to;
        ours.prisoner = ours.prisoner ^ (from | to).when((ours.prisoner & from).any());

        let near = by_direction!(|direction| self.step(to, direction));
        let helped = by_direction!(|direction| self.step(others, (direction + 2) % 4));
        let between = by_direction!(|direction| near[direction] & helped[direction]);
        let [near, helped, between] = [near, helped, between].map(|[a, b, c, d]| a | b | c | d);
        let exposed = theirs.all() & !(theirs.captive() & self.camps[0]);
        let removed = exposed & (between | (near & helped & self.edge));
        if (removed & theirs.freed()).any() {
            theirs.clock = if self.expendable { Clock::LOST } else { Clock::STOPPED };
        }
        theirs.fighters = theirs.fighters & !removed;
        theirs.prisoner = theirs.prisoner & !removed;
    }

    /// B11, B12
    #[inline(always)]
    pub(super) fn free(&self, position: &mut Position<W>) {
        position.ours.fighters = position.ours.all();
        position.ours.clock = Clock(self.escape_turns);
    }

    /// B9, B10
    #[inline(always)]
    pub(super) fn step_captive(&self, position: &mut Position<W>, action: Action) {
        let (from, to) = (W::only(action.from), W::only(action.to));
        for side in [&mut position.ours, &mut position.theirs] {
            side.prisoner = select_unpredictable(side.prisoner == from, to, side.prisoner);
        }
    }
}
