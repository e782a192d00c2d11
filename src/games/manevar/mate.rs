//! Threats to the Leader, and the exact checkmate of M21.
//!
//! Trying every turn can take millions of boards. These facts cut that to a few thousand, and the
//! tests below hold the result against the plain search.
//!
//! - A manoeuvre changes no enemy piece. So each square on which the Leader can end, a *refuge*,
//!   has a fixed list of *ways* by which he could be taken, and is safe when all are blocked.
//! - Open ways that share no square need a move each, which bounds the moves that are needed.
//! - A move that neither blocks a way, nor shields a heavy piece from arrows, nor carries the
//!   Leader, helps only by vacating its square. If lifting the piece off the board does not help,
//!   no such move of it does.
//! - A turn's last shot helps only if it removes an attacker or a piece adjacent to the Leader.
//!
//! A GPU must know the size of its stack, and sets that much aside for every thread that it could
//! run. So nothing here is recursive, and all levels of the search share one [`Legal`].

use super::encoding::{self, Action, DISPLACEMENTS};
use super::moves::{Legal, Orders};
use super::position::{Group, Kind, Position, Progress};
use super::rules::Mate;
use super::{Manevar, SIZE};
use crate::board::cpu::{Cpu, WARP, compiled_for};
use crate::board::{DIAGONAL, Lanes, NORTH, STRAIGHT, Wide};

/// For each bit, the squares at the distance of a charge (M7).
pub(super) static CHARGERS: [Wide; 192] = {
    let mut table = [Wide::EMPTY; 192];
    let mut index = 0;
    while index < SIZE.cells() * DISPLACEMENTS.len() {
        let (square, plane) = (SIZE.square(index % SIZE.cells()), index / SIZE.cells());
        let (files, ranks) = DISPLACEMENTS[plane];
        if let (Some(other), 4) = (SIZE.shift(square, (files, ranks)), files.abs() + ranks.abs()) {
            let bit = Wide::bit(square) as usize;
            table[bit] = table[bit].with(Wide::bit(other));
        }
        index += 1;
    }
    table
};

/// A cheap test that most boards fail: only a charge takes a Leader with no helper beside him.
#[inline(always)]
pub(super) fn within_reach(position: &Position) -> bool {
    let sides = position.sides();
    sides.ours.leader.first().is_some_and(|leader| {
        let helpers = sides.ours.leader.adjacent() & sides.theirs.helpers();
        !(helpers | (CHARGERS[usize::from(leader)] & sides.theirs.heavy_cavalry)).is_empty()
    })
}

/// Fills `scratch` with the enemy's first actions, and returns those that take our Leader, as the
/// enemy sees them.
#[inline(always)]
fn captures_of_leader(
    game: &Manevar,
    cpu: impl Cpu,
    position: &Position,
    scratch: &mut Legal,
) -> impl Iterator<Item = Action> {
    let enemy = position.turned_over();
    game.actions_under(cpu, &enemy, &Orders::ANY, scratch);
    scratch.onto(enemy.sides().theirs.leader)
}

/// The enemy pieces that threaten our Leader.
#[inline(always)]
pub(super) fn threats(
    game: &Manevar,
    cpu: impl Cpu,
    position: &Position,
    scratch: &mut Legal,
) -> Wide {
    let mut attackers = Wide::EMPTY;
    if within_reach(position) {
        for capture in captures_of_leader(game, cpu, position, scratch) {
            attackers = attackers.with(capture.from());
        }
        attackers = attackers.flip();
    }
    attackers
}

/// M21, at the start of a turn on a board with both Leaders.
#[inline(always)]
pub(super) fn is_checkmate(
    game: &Manevar,
    cpu: impl Cpu,
    position: &Position,
    scratch: &mut Legal,
) -> bool {
    game.mate != Mate::Off
        && within_reach(position)
        && !Defence { game, cpu, scratch }.succeeds(position)
}

/// The search for a turn that saves the Leader.
struct Defence<'a, C> {
    game: &'a Manevar,
    cpu: C,
    scratch: &'a mut Legal,
}

/// A square on which the Leader can end a manoeuvre.
#[derive(Clone, Copy, Default)]
struct Refuge {
    square: u8,
    /// For each enemy that could take him there, the squares on which a piece would stop it.
    /// None is empty, so there are at most 4 light infantry, two squares away, and 8 cavalry.
    ways: [Wide; 12],
    len: usize,
}

/// A manoeuvre under way.
#[derive(Clone, Copy)]
struct Manoeuvre {
    position: Position,
    /// Our pieces that may still move.
    movers: Wide,
    /// The group that moved first.
    first: Option<Group>,
    moves_left: u32,
}

/// What the next move of a manoeuvre must do to be of any use.
#[derive(Default)]
struct Needs {
    /// Squares on which a piece would block a way.
    blocks: Wide,
    /// Squares for the Leader.
    refuges: Wide,
    /// Whether a move can be spared to prepare another.
    slack: bool,
}

impl<C: Cpu> Defence<'_, C> {
    #[inline(never)]
    fn succeeds(&mut self, position: &Position) -> bool {
        if self.threats(position).is_empty() {
            return true;
        }
        let (game, cpu, sides) = (self.game, self.cpu, position.sides());
        if game.mate == Mate::Leader {
            let orders = Orders { movers: sides.ours.leader, captures: true, shots: false };
            let steps = |legal: &mut Legal| game.actions_under(cpu, position, &orders, legal);
            return self.any(Wide::BOARD, steps, |this, action| {
                let mut after = *position;
                after.perform(game, action);
                this.threats(&after).is_empty()
            });
        }
        // An attack is a capture, a sacrifice and a shot at most.
        let shot = |this: &mut Self, now: &Position| this.attack_saves(now, |_, _| false);
        let sacrifice = |this: &mut Self, now: &Position| this.attack_saves(now, shot);
        if self.attack_saves(position, sacrifice) {
            return true;
        }
        let mut refuges = [Refuge::default(); 5];
        let refuges = self.refuges(position, &mut refuges);
        let done = |_: &mut Self, now: &Manoeuvre| now.needs(refuges).is_none();
        let third = |this: &mut Self, now: &Manoeuvre| this.manoeuvre_saves(now, refuges, done);
        let second = |this: &mut Self, now: &Manoeuvre| this.manoeuvre_saves(now, refuges, third);
        let movers = sides.ours.all - sides.engaged();
        (1..=3).any(|moves_left| {
            let start = Manoeuvre { position: *position, movers, first: None, moves_left };
            self.manoeuvre_saves(&start, refuges, second)
        })
    }

    /// Whether `saves` holds for any action that `generate` gives and that lands on `squares`. It
    /// may overwrite `scratch`, so the actions are taken out a few at a time.
    #[inline(always)]
    fn any(
        &mut self,
        squares: Wide,
        generate: impl Fn(&mut Legal),
        mut saves: impl FnMut(&mut Self, Action) -> bool,
    ) -> bool {
        let (mut actions, mut tried) = ([Action { plane: 0, to: 0 }; WARP], 0);
        loop {
            generate(self.scratch);
            let len = self.scratch.copy_onto(squares, tried, &mut actions);
            let cpu = self.cpu;
            if cpu.gives_up()
                || cpu.any(
                    &actions[..len],
                    #[inline(always)]
                    |action| saves(self, action),
                )
            {
                return true;
            } else if len < WARP {
                return false;
            }
            tried += WARP;
        }
    }

    #[inline(never)]
    fn threats(&mut self, position: &Position) -> Wide {
        compiled_for!(self.cpu, threats(self.game, self.cpu, position, self.scratch))
    }

    /// Whether the rest of an attack (M17) saves the Leader; `rest` tells that of its next stage.
    #[inline(never)]
    fn attack_saves(
        &mut self,
        position: &Position,
        rest: impl Fn(&mut Self, &Position) -> bool,
    ) -> bool {
        let (game, cpu, sides) = (self.game, self.cpu, position.sides());
        let victims = match position.progress {
            Progress::Owes(_) => Wide::BOARD,
            Progress::Captured => {
                let attackers = self.threats(position);
                if attackers.is_empty() {
                    return true;
                }
                (attackers | sides.ours.leader.adjacent()) & sides.theirs.all
            }
            _ => sides.theirs.all,
        };
        let attacks = |legal: &mut Legal| game.actions(cpu, position, legal);
        self.any(victims, attacks, |this, action| {
            let mut after = *position;
            if after.perform(game, action) {
                rest(this, &after)
            } else {
                sides.theirs.leader.contains(action.to) || this.threats(&after).is_empty()
            }
        })
    }

    /// The Leader's square and those adjacent to it, less those that no blocking makes safe.
    fn refuges<'r>(&mut self, position: &Position, refuges: &'r mut [Refuge; 5]) -> &'r [Refuge] {
        let ours = position.sides().ours;
        let mut alone = *position;
        alone.remove(ours.all - ours.leader);
        let mut count = 0;
        let Some(leader) = ours.leader.first() else { return &[] };
        'squares: for square in ((ours.leader | ours.leader.adjacent()) - position.theirs).bits() {
            let mut board = alone;
            board.carry(leader, square);
            let refuge = &mut refuges[count];
            (refuge.square, refuge.len) = (square, 0);
            for capture in captures_of_leader(self.game, self.cpu, &board, self.scratch) {
                let way = way(self.game, &board, capture);
                if way.is_empty() {
                    continue 'squares;
                }
                refuge.ways[refuge.len] = way;
                refuge.len += 1;
            }
            count += 1;
        }
        &refuges[..count]
    }

    /// Whether a manoeuvre has saved the Leader, or can; `rest` tells that after one more move.
    #[inline(never)]
    fn manoeuvre_saves(
        &mut self,
        manoeuvre: &Manoeuvre,
        refuges: &[Refuge],
        rest: impl Fn(&mut Self, &Manoeuvre) -> bool,
    ) -> bool {
        compiled_for!(self.cpu, {
            let Some(mut needs) = manoeuvre.needs(refuges) else { return true };
            if (needs.blocks | needs.refuges).is_empty() {
                return false;
            }
            let position = &manoeuvre.position;
            let leader = position.sides().ours.leader;
            if needs.slack && self.game.arrows_blocked {
                needs.blocks = needs.blocks | manoeuvre.shields(&needs);
            }
            let (game, cpu, orders) = (self.game, self.cpu, Orders::moves(manoeuvre.movers));
            let moves = |legal: &mut Legal| game.actions_under(cpu, position, &orders, legal);
            let blocks = self.any(needs.blocks | needs.refuges, moves, |this, action| {
                let (from, to) = (action.from(), action.to);
                let useful = if leader.contains(from) { needs.refuges } else { needs.blocks };
                useful.contains(to) && rest(this, &manoeuvre.after(from, Some(to)))
            });
            if blocks || !needs.slack {
                return blocks;
            }
            let (mut lifted, mut hopeless) = (leader, leader);
            self.any(Wide::BOARD - needs.blocks, moves, |this, action| {
                let (from, to) = (action.from(), action.to);
                if !lifted.contains(from) {
                    lifted = lifted.with(from);
                    if !rest(this, &manoeuvre.after(from, None)) {
                        hopeless = hopeless.with(from);
                    }
                }
                !hopeless.contains(from) && rest(this, &manoeuvre.after(from, Some(to)))
            })
        })
    }
}

/// M3, M7: the squares that must be empty for an enemy's capture, given as the enemy sees it.
fn way(game: &Manevar, position: &Position, capture: Action) -> Wide {
    let from = Wide::square(capture.from());
    let (direction, mut length, _) = encoding::run(capture.plane);
    if game.cavalry_jumps && position.kind(Wide::bit(SIZE.flip(from))) == Some(Kind::HeavyCavalry) {
        length = 1;
    }
    let run = SIZE.ray(from, direction, length).fold(Wide::EMPTY, |way, s| way.with(Wide::bit(s)));
    (run - Wide::only(capture.to)).flip()
}

impl Manoeuvre {
    /// The manoeuvre after one more move, or after lifting a piece off the board in its place.
    #[inline(always)]
    fn after(&self, from: u8, to: Option<u8>) -> Self {
        let group = self.position.group(from);
        let (movers, moves_left) = (self.movers - Wide::only(from), self.moves_left - 1);
        let mut next = Self { position: self.position, movers, first: Some(group), moves_left };
        if let Some(first) = self.first {
            match first.third(group) {
                Some(third) => next.movers = next.movers & self.position.sides().ours.group(third),
                None => next.moves_left = 0,
            }
        }
        match to {
            Some(to) => next.position.carry(from, to),
            None => next.position.remove(Wide::only(from)),
        }
        next
    }

    /// `None` if the Leader is safe as he stands.
    #[inline(always)]
    fn needs(&self, refuges: &[Refuge]) -> Option<Needs> {
        let ours = self.position.sides().ours;
        let (blockers, leader_may_move) = (ours.all - ours.leader, ours.leader.meets(self.movers));
        let mut needs = Needs::default();
        for refuge in refuges {
            let travel = u32::from(!ours.leader.contains(refuge.square));
            if travel == 1 && !leader_may_move {
                continue;
            }
            // `apart` gathers open ways that share no square: each takes a move of its own.
            let (mut all, mut apart, mut moves) = (Wide::EMPTY, Wide::EMPTY, travel);
            for &way in &refuge.ways[..refuge.len] {
                all = all | way;
                if !way.meets(blockers | apart) {
                    (apart, moves) = (apart | way, moves + 1);
                }
            }
            if moves == 0 {
                return None;
            } else if moves <= self.moves_left {
                let slack = moves < self.moves_left;
                needs.slack |= slack;
                needs.blocks = needs.blocks | if slack { all } else { apart };
                needs.refuges = needs.refuges | (Wide::only(refuge.square) - ours.leader);
            }
        }
        Some(needs)
    }

    /// With `arrows=blocked`: the squares on which a piece would cut a range short of a square
    /// that one of our heavy pieces might enter later in the turn (M12).
    fn shields(&self, needs: &Needs) -> Wide {
        let sides = self.position.sides();
        let (leader, infantry) = (sides.ours.leader, sides.ours.heavy_infantry & self.movers);
        let passed = infantry.step(NORTH);
        let mut entered = (infantry.adjacent() - sides.theirs.all) | passed.step(NORTH);
        if self.moves_left == 2 {
            // The one later move must itself block a way.
            entered = entered & needs.blocks;
            entered = entered | (passed & entered.step((0, -1)));
        }
        entered = entered | ((leader & self.movers).adjacent() & needs.refuges);
        let lines =
            [(sides.theirs.archers, STRAIGHT, 4), (sides.theirs.horse_archers, DIAGONAL, 2)];
        let mut shields = Wide::EMPTY;
        for (shooters, directions, reach) in lines {
            for (files, ranks) in directions {
                let mut fronts = [shooters.step((files, ranks)) - sides.theirs.all; 4];
                for distance in 1..reach {
                    fronts[distance] = fronts[distance - 1].step((files, ranks)) - sides.theirs.all;
                }
                let mut before = Wide::EMPTY;
                for front in fronts[1..reach].iter().rev() {
                    before = (before | (*front & entered)).step((-files, -ranks));
                    shields = shields | before;
                }
            }
        }
        shields
    }
}

#[cfg(test)]
mod tests;
