//! What the network sees of each side in Manevar. No feature depends on left and right.

#![cfg(not(target_os = "cuda"))]

use super::encoding::sideways;
use super::mate::CHARGERS;
use super::moves::each_direction;
use super::position::{Army, Position, Sides};
use super::rules::Mate;
use super::{Manevar, SIZE};
use crate::board::cpu::Cpu;
use crate::board::{DIAGONAL, Lanes, STRAIGHT, Wide};
use crate::games::network::{Features, features};

features! {
    mate_rule[leader_alone: 2, charge_needs_help: 2, infantry_pays: 2];
    path_rules[cavalry_jumps: 2, arrows_blocked: 2];
    piece[kind: 6];
    strikers[heavy_cavalry: 5, light_pieces: 5];
    armies[ours: 10, theirs: 10];
    piece_at[kind: 7, rank: 12, side: 4];
    /// Where a piece stands from the enemy Leader: see [`BEARINGS`].
    bearing[kind: 7, bearing: 57];
    /// An enemy that could be shot, taken for free, or taken at a loss by infantry or by cavalry.
    victim[kind: 5, how: 4];
    /// Heavy infantry that could be charged for free or at a loss, or be taken as engaged or at a price.
    heavy_victim[how: 4];
    victims[count: 5, shot: 3];
    protected[];
    engaged[];
    /// The squares in range, and those that heavy and light cavalry can go to in safety.
    room[kind: 3];
    /// The enemy Leader: the squares to which he can flee, and what is closing in.
    siege[flights: 5, helpers: 3, engaged: 2];
    assault[threatened: 2, in_reach: 2, charges: 3];
    squares_in_reach[count: 5];
    bodyguard[count: 5];
}

/// A square as one side sees it.
#[derive(Clone, Copy)]
struct Place {
    /// Its number among a kind's [`piece_at`].
    feature: u16,
    /// Its number if a rank had 32 squares, so that a difference tells ranks and files.
    offset: u16,
}

const LAST_OFFSET: usize = 11 * 32 + 12;

/// By bit, for the side to act and for the other.
static PLACES: [[Place; 192]; 2] = {
    let (mut table, mut cell) = ([[Place { feature: 0, offset: 0 }; 192]; 2], 0);
    while cell < SIZE.cells() {
        let square = SIZE.square(cell);
        let (file, rank) = (square.file as u16, square.rank as u16);
        let side = (6 - file.abs_diff(6)).div_ceil(2);
        let place = Place { feature: 4 * rank + side, offset: 32 * rank + file };
        table[0][Wide::bit(square) as usize] = place;
        table[1][Wide::bit(SIZE.flip(square)) as usize] = place;
        cell += 1;
    }
    table
};

/// By the enemy Leader's offset less a piece's, from the least. Within four squares each has a number
/// of its own; further off, each distance, ahead or behind.
static BEARINGS: [u8; 2 * LAST_OFFSET + 1] = {
    let (mut table, mut index) = ([0; 2 * LAST_OFFSET + 1], 0);
    while index < table.len() {
        let (forward, aside) = (index as i32 / 32 - 11, (index as i32 % 32 - 12).abs());
        let distance = forward.abs() + aside;
        table[index] = match distance {
            0..=4 => 32 + (4 - aside) * (4 - aside) + forward + 4 - aside,
            _ => (if distance < 20 { distance } else { 20 }) - 5 + 16 * (forward < 0) as i32,
        } as u8;
        index += 1;
    }
    table
};

/// The squares on which an army could take a light piece. It is a sketch, not the rules.
struct Reach<L> {
    heavy: L,
    light_infantry: L,
    heavy_cavalry: L,
    charges: L,
    light_cavalry: L,
    arrows: L,
}

impl<L: Lanes> Reach<L> {
    #[inline(always)]
    fn of(game: &Manevar, army: &Army<L>, sides: &Sides<L>, engaged: L, forward: i8) -> Self {
        let (empty, none, arrows) = (sides.empty, army.all & sides.empty, game.range(army, sides));
        let way =
            if game.cavalry_jumps { empty | sides.ours.all | sides.theirs.all } else { empty };
        let [mut heavy, mut light_infantry, mut heavy_cavalry, mut charges, mut light_cavalry] =
            [none; 5];
        each_direction!(|index| {
            let (straight, diagonal) = (STRAIGHT[usize::from(index)], DIAGONAL[usize::from(index)]);
            let fighters = if straight.1 == -forward { army.leader } else { army.heavy() };
            heavy = heavy | (fighters - engaged).step(straight);
            let one = army.light_infantry.step(straight);
            light_infantry = light_infantry | one | (one & empty).step(straight);
            if diagonal.1 == forward {
                light_infantry = light_infantry | army.light_infantry.step(diagonal);
            }
            let [left, right] = sideways(straight);
            let two = (army.heavy_cavalry.step(straight) & empty).step(straight);
            let (second, three) = (two & way, (two & way).step(straight));
            let third = three & way;
            heavy_cavalry = heavy_cavalry | two | three | second.step(left) | second.step(right);
            charges = charges | third.step(straight) | third.step(left) | third.step(right);
            let mut front = army.light_cavalry.step(straight);
            for _ in 2..=8 {
                front = (front & empty).step(straight);
                light_cavalry = light_cavalry | front;
            }
            front = army.light_cavalry;
            for _ in 1..=4 {
                light_cavalry = light_cavalry | front.step(diagonal);
                front = front.step(diagonal) & empty;
            }
        });
        Self { heavy, light_infantry, heavy_cavalry, charges, light_cavalry, arrows }
    }

    #[inline(always)]
    fn infantry(&self) -> L {
        self.heavy | self.light_infantry
    }

    #[inline(always)]
    fn cavalry(&self) -> L {
        self.heavy_cavalry | self.charges | self.light_cavalry
    }

    #[inline(always)]
    fn all(&self) -> L {
        self.infantry() | self.cavalry() | self.arrows
    }
}

#[inline(always)]
fn count(squares: impl Lanes) -> u32 {
    squares.wide().count()
}

#[inline(always)]
pub(super) fn describe<C: Cpu, F: Features>(
    game: &Manevar,
    cpu: C,
    position: &Position,
    ours: &mut F,
    theirs: &mut F,
) {
    let sides = position.sides_in(cpu);
    let (locked, empty) = (sides.engaged(), sides.empty);
    let us = (&sides.ours, &Reach::of(game, &sides.ours, &sides, locked, 1));
    let them = (&sides.theirs, &Reach::of(game, &sides.theirs, &sides, locked, -1));
    describe_pieces::<false>(&sides.ours, &sides.theirs, ours);
    describe_battle(game, cpu, (us, them), (locked, empty), ours);
    describe_pieces::<true>(&sides.theirs, &sides.ours, theirs);
    describe_battle(game, cpu, (them, us), (locked, empty), theirs);
}

/// `SOUTHWARD` is for the side that is not to act.
#[inline(always)]
fn describe_pieces<const SOUTHWARD: bool>(
    army: &Army<impl Lanes>,
    foe: &Army<impl Lanes>,
    out: &mut impl Features,
) {
    let leader =
        PLACES[usize::from(SOUTHWARD)][usize::from(foe.leader.wide().first().unwrap_or(0))];
    let bearings = &BEARINGS[usize::from(leader.offset)..][..=LAST_OFFSET];
    let (places, kinds) = (PLACES[usize::from(SOUTHWARD)].as_chunks::<64>().0, army.by_kind());
    for (kind, pieces) in (0..).zip(kinds) {
        let (first_place, first_bearing) = (piece_at(kind, 0, 0), bearing(kind, 0));
        for (places, mut pieces) in places.iter().zip(pieces.wide().0) {
            while pieces != 0 {
                let Place { feature, offset } = places[pieces.trailing_zeros() as usize];
                pieces &= pieces - 1;
                out.add(first_place + usize::from(feature));
                out.add(first_bearing + usize::from(bearings[LAST_OFFSET - usize::from(offset)]));
            }
        }
    }
}

type Force<'a, L> = (&'a Army<L>, &'a Reach<L>);

#[inline(always)]
fn describe_battle<C: Cpu>(
    game: &Manevar,
    cpu: C,
    ((army, reach), (foe, answer)): (Force<'_, C::Lanes>, Force<'_, C::Lanes>),
    (locked, empty): (C::Lanes, C::Lanes),
    out: &mut impl Features,
) {
    out.add(mate_rule(
        (game.mate == Mate::Leader).into(),
        game.charge_needs_help.into(),
        game.infantry_pays.into(),
    ));
    out.add(path_rules(game.cavalry_jumps.into(), game.arrows_blocked.into()));
    let (kinds, mut counts) = (army.by_kind(), [0; 6]);
    for (kind, number) in (0..).zip(&mut counts) {
        *number = count(kinds[kind as usize + 1]);
        out.add_times(piece(kind), *number);
    }
    out.add(strikers(counts[2], (counts[1] + counts[3]).div_ceil(2)));
    out.add(armies((count(army.all) + 1) / 3, (count(foe.all) + 1) / 3));

    let (guarded, light) = (answer.all(), reach.light_infantry | reach.light_cavalry);
    let hows = [
        reach.arrows,
        (reach.infantry() | reach.cavalry()) - guarded,
        reach.infantry() & guarded,
        reach.cavalry() & guarded,
    ];
    let (foes, prey) = (foe.by_kind(), foe.all - foe.heavy());
    for (how, squares) in (0..).zip(hows) {
        if !(squares & prey).is_empty() {
            for kind in 0..5 {
                out.add_times(victim(kind, how), count(squares & foes[kind as usize + 2]));
            }
        }
    }
    let helped = army.helpers().adjacent();
    let heavy_hows = [
        reach.charges - guarded,
        reach.charges & guarded,
        light & locked,
        (light & helped) - locked,
    ];
    if !((reach.charges | light) & foe.heavy_infantry).is_empty() {
        for (how, squares) in (0..).zip(heavy_hows) {
            out.add_times(heavy_victim(how), count(squares & foe.heavy_infantry));
        }
    }
    let dear = prey - foe.light_infantry;
    out.add(victims(count(((hows[0] | hows[1]) & prey) | (hows[2] & dear)), count(hows[0] & prey)));
    out.add_times(protected(), count((army.all - army.heavy()) & reach.all()) / 2);
    out.add_times(engaged(), count(army.all & locked));
    let safe = empty - guarded;
    for (kind, squares) in
        (0..).zip([reach.arrows & empty, reach.heavy_cavalry & safe, reach.light_cavalry & safe])
    {
        out.add_times(room(kind), count(squares) / 4);
    }

    let (leader, beside) = (foe.leader, foe.leader.adjacent());
    let holds = |squares: C::Lanes| u32::from(!(squares & leader).is_empty());
    let stands = cpu.load(CHARGERS[usize::from(leader.wide().first().unwrap_or(0))]);
    out.add(siege(
        count((beside & empty) - reach.arrows),
        count(beside & army.helpers()),
        holds(locked),
    ));
    out.add(assault(
        holds(reach.charges | (light & helped)),
        holds(light),
        count(stands & reach.heavy_cavalry & empty),
    ));
    out.add(squares_in_reach(count(beside & empty & (reach.charges | light))));
    out.add(bodyguard(count(beside & foe.all)));
}
