//! What the network sees of one side in Bayonet. No feature depends on the size of the board, and
//! none on left and right.

#![cfg(not(target_os = "cuda"))]

use super::Bayonet;
use super::position::Position;
use super::rules::EdgeCapture;
use crate::board::{Square, Word};
use crate::games::network::{Features, features};

/// Where the count of a freed prisoner's moves to his home rank gives up.
const FAR: i32 = 9;

// A prisoner's `state` is captive, freed or lost. His `spare` moves are counted from two too few.
features! {
    edge_rule[choice: 3];
    other_rules[extra_move: 2, expendable: 2];
    board[files: 4, ranks: 4];
    clock_rule[spare: 8, camp: 2];
    soldier[];
    armies[home_rule: 2, state: 3, ours: 7, theirs: 7];
    guards[ours: 4, theirs: 3];
    soldier_at[home_rule: 2, zone: 8, side: 4];
    /// Where a soldier stands from his own prisoner, and from the one that he keeps.
    from_ours[freed: 2, files: 5, ranks: 9];
    from_theirs[freed: 2, files: 5, ranks: 9];
    /// Pairs of soldiers: side by side, one behind the other, and corner to corner.
    pairs[way: 3];
    /// The soldiers within so many squares of an enemy.
    near[squares: 3];
    mobility[];
    /// The enemy's fighters that could be caught where they stand, that have one of ours beside them
    /// for it, and that one move would take.
    exposed[ours: 3, count: 7];
    beset[count: 4];
    threatened[count: 3, prisoner: 2];
    prisoner_at[freed: 2, zone: 8, side: 4];
    /// The empty squares between a captive and our nearest soldier.
    rescue[squares: 8, defenders: 7];
    cell[open_sides: 5, contact: 2];
    /// The enemy's fighters beside the prisoner's way home, and those behind him.
    ahead[freed: 2, defenders: 7, behind: 4];
    escort[freed: 2, soldiers: 4, defenders: 4];
    flight[extra_move: 2, moves: 10, spare: 9];
    chase[moves: 10, defenders: 7];
    race[spare: 9, defenders: 7];
    exits[squares: 6, moves: 6];
}

/// The moves that our freed prisoner needs to reach his home rank, if nothing else moves.
#[inline(always)]
pub(super) fn moves_home<W: Word>(game: &Bayonet<W>, position: &Position<W>) -> i32 {
    let (mut reached, mut moves, empty) = (position.ours.prisoner, 0, !position.occupied());
    while moves < FAR && !(reached & game.homes[0]).any() {
        let [north, east, south, west] = game.slide(reached, empty);
        (reached, moves) = (reached | north | east | south | west, moves + 1);
    }
    moves
}

/// The rank of the standard board that a rank is like, and the distance from the nearer side.
#[inline(always)]
fn place<W: Word>(game: &Bayonet<W>, Square { file, rank }: Square) -> (u32, u32) {
    let (ranks, camp) = (game.size.ranks, game.camp);
    let firsts = [1, camp, camp + 1, ranks.div_ceil(2), ranks - camp - 1, ranks - camp, ranks - 1];
    let zone = firsts.iter().fold(0, |zone, &first| zone + u32::from(rank >= first));
    (zone, file.min(game.size.files - 1 - file).into())
}

#[inline(always)]
fn offset(from: Square, to: Square) -> (u32, u32) {
    (from.file.abs_diff(to.file).into(), u32::from(to.rank + 4).saturating_sub(from.rank.into()))
}

/// The features of the side to act.
#[inline(always)]
pub(super) fn describe<W: Word>(
    game: &Bayonet<W>,
    position: &Position<W>,
    out: &mut impl Features,
) {
    let Position { ours, theirs, .. } = position;
    let (soldiers, home_rule) =
        (ours.soldiers(), u32::from(game.edge_capture == EdgeCapture::Home));
    let (files, ranks) = (u32::from(game.size.files), u32::from(game.size.ranks));
    out.add(edge_rule(game.edge_capture as u32));
    out.add(other_rules(game.extra_move.into(), game.expendable.into()));
    out.add(board((files - 3) / 2, ranks - 6));
    out.add(clock_rule(u32::from(game.escape_turns).saturating_sub(3) / 2, (game.camp > 2).into()));

    let state = if ours.prisoner.any() { ours.freed().any().into() } else { 2 };
    out.add_times(soldier(), soldiers.count());
    out.add(armies(home_rule, state, soldiers.count(), theirs.soldiers().count()));
    out.add(guards(
        (soldiers & game.camps[0]).count(),
        (theirs.soldiers() & game.camps[1]).count(),
    ));
    let (our_man, their_man) =
        (W::square(ours.prisoner.lowest()), W::square(theirs.prisoner.lowest()));
    for bit in soldiers.bits() {
        let square = W::square(bit);
        let (zone, side) = place(game, square);
        out.add(soldier_at(home_rule, zone, side));
        if ours.prisoner.any() {
            let (files, ranks) = offset(our_man, square);
            out.add(from_ours(state, files, ranks));
        }
        if theirs.prisoner.any() {
            let (files, ranks) = offset(their_man, square);
            out.add(from_theirs(theirs.freed().any().into(), files, ranks));
        }
    }
    let forward = game.step(soldiers, 0);
    let neighbours =
        [game.step(soldiers, 1), forward, game.step(forward, 1) | game.step(forward, 3)];
    let mut around = theirs.fighters;
    for (index, neighbours) in (0..).zip(neighbours) {
        around = around | game.adjacent(around);
        out.add_times(pairs(index), (neighbours & soldiers).count());
        out.add_times(near(index), (around & soldiers).count());
    }
    describe_attack(game, position, out);
    if ours.prisoner.any() {
        describe_prisoner(game, position, out);
    }
}

#[inline(always)]
fn describe_attack<W: Word>(game: &Bayonet<W>, position: &Position<W>, out: &mut impl Features) {
    let Position { ours, theirs, .. } = position;
    let empty = game.board & !position.occupied();
    let [north, east, south, west] = game.slide(ours.fighters, empty);
    let reach = north | east | south | west;
    out.add_times(mobility(), reach.count() / 4);

    // The pieces that B8 would take with one fighter on a square of each set.
    let prey = theirs.all() & !(theirs.captive() & game.camps[0]);
    let caught = |one: W, other: W| {
        let sides =
            |set| [game.step(set, 0), game.step(set, 1), game.step(set, 2), game.step(set, 3)];
        let ([a, b, c, d], [e, f, g, h]) = (sides(one), sides(other));
        let between = (a & g) | (b & h) | (c & e) | (d & f);
        let cornered = ((a | c) & (f | h)) | ((b | d) & (e | g));
        prey & (between | (cornered & game.edge))
    };
    let (open, taken) = (empty | ours.fighters, caught(ours.fighters, reach));
    out.add(exposed(ours.fighters.count() / 2, caught(open, open).count()));
    out.add(beset(caught(ours.fighters, empty).count()));
    out.add(threatened(taken.count(), (taken & theirs.prisoner).any().into()));
}

#[inline(always)]
fn describe_prisoner<W: Word>(game: &Bayonet<W>, position: &Position<W>, out: &mut impl Features) {
    let Position { ours, theirs, .. } = position;
    let (square, empty) = (W::square(ours.prisoner.lowest()), game.board & !position.occupied());
    let (freed, defenders) = (ours.freed().any().into(), theirs.fighters.count());
    let ((zone, side), beside) = (place(game, square), game.adjacent(ours.prisoner));
    out.add(prisoner_at(freed, zone, side));
    let before = (theirs.fighters & W::below(square.rank * W::STRIDE)).count();
    out.add(ahead(freed, before, defenders - before));
    let close = beside | game.adjacent(beside);
    out.add(escort(freed, (close & ours.soldiers()).count(), (close & theirs.fighters).count()));

    if let Some(clock) = ours.clock.running() {
        let moves = moves_home(game, position) as u32;
        let spare = (u32::from(clock) + 2).saturating_sub(moves);
        out.add(flight(game.extra_move.into(), moves, spare));
        out.add(chase(moves, defenders));
        out.add(race(spare, defenders));
        let [_, east, south, west] = game.slide(ours.prisoner, empty);
        out.add(exits(
            (game.step(east | west, 2) & empty).count().div_ceil(2) + u32::from(south.any()),
            moves,
        ));
        return;
    }
    out.add(cell((beside & empty).count(), (beside & ours.soldiers()).any().into()));
    let (mut front, mut squares) = (beside, 0);
    for _ in 0..7 {
        squares += u32::from(!(front & ours.soldiers()).any());
        front = front | game.adjacent(front & empty);
    }
    out.add(rescue(squares, defenders));
}
