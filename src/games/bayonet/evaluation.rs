//! How good a Bayonet position looks to the computer players, in hundredths of a soldier.

#![cfg(not(target_os = "cuda"))]

use super::Bayonet;
use super::moves::{Action, Legal};
use super::position::{Phase, Position};
use crate::board::Word;
use crate::games::Evaluation;

const SOLDIER: i32 = 100;
/// The gain of an action that ends the game.
const DECISIVE: i32 = 10_000;
/// Where the count of a freed prisoner's moves to his home rank gives up.
const FAR: i32 = 9;

/// For the side to act.
#[inline(always)]
fn evaluate<W: Word>(game: &Bayonet<W>, position: &Position<W>) -> i32 {
    let mut other = *position;
    other.turn_over(game.size);
    prospects(game, position) - prospects(game, &other)
}

/// What the side to act has in its favour.
#[inline(always)]
fn prospects<W: Word>(game: &Bayonet<W>, position: &Position<W>) -> i32 {
    let (ours, theirs, empty) = (&position.ours, &position.theirs, !position.occupied());
    let count = |set: W| set.count() as i32;
    let soldiers = ours.soldiers();
    if position.phase == Phase::Place {
        // Soldiers at the wire and off the edge; the enemy's man far back, among them.
        let guarded = game.adjacent(theirs.prisoner) & soldiers;
        let placed = count(soldiers & !game.edge) + count(guarded);
        return 4 * placed + 10 * count(theirs.prisoner & game.homes[0]);
    }
    let mut score = SOLDIER * count(soldiers) - 4 * count(soldiers & game.edge);
    score += 3 * count(soldiers & !game.camps[0]) + 2 * count(soldiers & game.camps[1]);
    if theirs.captive().any() && (soldiers & game.camps[0]).any() {
        score += 25;
    }
    // Soldiers near the enemy can capture, and a side with more of them gains by contact.
    let near = game.adjacent(theirs.fighters);
    let nearer = count(soldiers & near) + count(soldiers & (near | game.adjacent(near)));
    score += nearer * (count(soldiers) - count(theirs.soldiers())).clamp(0, 3) * 3;

    if let Some(clock) = ours.clock.running() {
        let (mut reached, mut moves) = (ours.prisoner, 0);
        while moves < FAR && !(reached & game.homes[0]).any() {
            let [north, east, south, west] = game.slide(reached, empty);
            (reached, moves) = (reached | north | east | south | west, moves + 1);
        }
        // Freeing is a gamble against the clock. It pays when few defenders are left.
        let (spare, defenders) = (i32::from(clock) - moves, count(theirs.fighters));
        score += 330 - 50 * moves - 70 * defenders + 25 * spare.min(6);
        score -= if spare < 2 { 300 * (2 - spare).min(4) } else { 0 };
    } else if ours.prisoner.any() {
        let mut near = ours.prisoner;
        for _ in 0..game.size.ranks {
            near = near | game.adjacent(near);
            score += 3 * i32::from((near & soldiers).any());
        }
        score += 4 * i32::from(game.size.ranks - 1 - W::square(ours.prisoner.lowest()).rank);
    } else {
        score -= 2 * SOLDIER;
    }
    score
}

/// Captures, escapes and `end`, each with what it gains.
#[inline(always)]
fn forcing<W: Word>(
    game: &Bayonet<W>,
    position: &Position<W>,
    legal: &Legal<W>,
    mut visit: impl FnMut(Action, i32),
) {
    let (ours, theirs) = (&position.ours, &position.theirs);
    match position.phase {
        Phase::Place => return,
        Phase::After => return visit(Action::END, 0),
        Phase::Move => {}
    }
    let beset = theirs.all() & game.adjacent(ours.fighters);
    let promising = game.adjacent(beset) | game.homes[0].when(ours.freed().any());
    for (direction, targets) in legal.targets.into_iter().enumerate() {
        for to in (targets & promising).bits() {
            let action = Action::onto(position, to, direction < 2, direction % 2 == 0);
            let mut after = *position;
            game.move_fighter(&mut after, action);
            let captured = (theirs.all() ^ after.theirs.all()).count() as i32;
            if after.theirs.prisoner != theirs.prisoner
                || (after.ours.freed() & game.homes[0]).any()
            {
                visit(action, DECISIVE);
            } else if captured > 0 {
                visit(action, SOLDIER * captured);
            }
        }
    }
}

impl<W: Word> Evaluation for Bayonet<W> {
    #[inline(always)]
    fn evaluate(&self, position: &Position<W>) -> i32 {
        evaluate(self, position)
    }

    #[inline(always)]
    fn is_settled(position: &Position<W>) -> bool {
        position.phase != Phase::After
    }

    #[inline(always)]
    fn forcing(&self, position: &Position<W>, legal: &Legal<W>, visit: impl FnMut(Action, i32)) {
        forcing(self, position, legal, visit);
    }
}
