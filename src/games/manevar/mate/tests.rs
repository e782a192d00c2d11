//! The pruned search against one that tries every turn.

use std::collections::BTreeMap;

use super::super::position::KINDS;
use super::*;
use crate::base::rng::Rng;
use crate::board::cpu::{Portable, with_cpu};
use crate::board::{Player, Square};
use crate::games::{Game, Notation};

/// Whether the enemy could take our Leader, from the generator alone.
fn is_threatened(game: &Manevar, position: &Position, scratch: &mut Legal) -> bool {
    with_cpu!(|cpu| captures_of_leader(game, cpu, position, scratch).next().is_some())
}

/// The first sequence of at most `depth` actions found that saves the Leader, last action first.
fn rescue(
    game: &Manevar,
    position: &Position,
    depth: u32,
    scratch: &mut Legal,
) -> Option<Vec<Action>> {
    let mut legal = Legal::default();
    with_cpu!(|cpu| game.actions(cpu, position, &mut legal));
    legal.onto(Wide::BOARD).find_map(|action| {
        let mut after = *position;
        let goes_on = after.perform(game, action);
        let may_end = !(goes_on && matches!(after.progress, Progress::Owes(_)));
        let won = after.sides().theirs.leader.is_empty();
        let mut line = if won || (may_end && !is_threatened(game, &after, scratch)) {
            Vec::new()
        } else if goes_on && depth > 1 {
            rescue(game, &after, depth - 1, scratch)?
        } else {
            return None;
        };
        line.push(action);
        Some(line)
    })
}

type Men = Vec<(Square, Player, Kind)>;

fn build(game: &Manevar, men: &Men) -> Option<Position> {
    let mut position = Position::empty(Player::White, 0);
    for &(square, player, kind) in men {
        position.at(square).is_none().then(|| position.put(square, player, kind))?;
    }
    game.read(&game.write(&position)).ok()
}

/// Moves, adds or removes one piece near the white Leader, who is the first of `men`.
fn vary(men: &mut Men, rng: &mut Rng) {
    let near = (rng.below(9) as i8 - 4, rng.below(9) as i8 - 4);
    let near = if rng.below(4) == 0 { rng.pick(&STRAIGHT) } else { near };
    let Some(square) = SIZE.shift(men[0].0, near) else { return };
    let index = rng.below(men.len());
    let whites = men.iter().filter(|man| man.1 == Player::White).count();
    match rng.below(3) {
        0 => men[index].0 = square,
        1 if index >= 2 => drop(men.swap_remove(index)),
        _ if whites < 5 && rng.below(2) == 0 => {
            men.push((square, Player::White, rng.pick(&KINDS[1..])))
        }
        _ => men.push((square, Player::Black, rng.pick(&KINDS[1..]))),
    }
}

/// What a rescue relies on, which tells the pruning that it puts to the test.
fn features(game: &Manevar, position: &Position, line: &[Action]) -> Vec<&'static str> {
    let (last, first) = (line[0], line[line.len() - 1]);
    if position.theirs.contains(first.to) {
        let sacrifice = line.iter().any(|action| action.plane == encoding::SACRIFICE);
        return vec![["one attack", "capture and more", "sacrifice and shot"][line.len() - 1]]
            .into_iter()
            .chain(sacrifice.then_some("sacrifice"))
            .collect();
    }
    let mut found = vec![["one move", "two moves", "three moves"][line.len() - 1]];
    let mut legal = Legal::default();
    game.actions(Portable, position, &mut legal);
    if !legal.onto(Wide::only(last.to)).any(|action| action.plane == last.plane) {
        let sides = position.sides();
        let heavy = sides.ours.heavy().contains(last.from());
        let covered = game.range(&sides.theirs, &sides).contains(last.to);
        found.push(if heavy && covered { "shielding" } else { "vacating" });
    }
    found
}

/// Wanders toward the kinds of rescue that it has seen least: a wrong pruning shows where there is
/// one narrow escape.
#[test]
fn m21_pruned_search_agrees_with_trying_every_turn() {
    let (mut seen, mut scratch) = (BTreeMap::new(), Legal::default());
    for seed in 0..48 {
        let game = Manevar::new(&[
            0,
            seed & 1,
            seed >> 1 & 1,
            u32::from(seed % 3 != 0),
            0,
            u32::from(seed % 5 == 2),
        ]);
        let rng = &mut Rng::new(seed.into(), 0);
        let leader = SIZE.square(rng.below(SIZE.cells() - 13));
        let mut men = vec![
            (leader, Player::White, Kind::Leader),
            (Square::new(0, 11), Player::Black, Kind::Leader),
        ];
        if seed % 12 == 1 {
            // A sacrifice helps only by opening a line for a shot, which chance does not find.
            men[0].0 = Square::new(0, 0);
            men.extend([
                (Square::new(1, 0), Player::Black, Kind::HeavyInfantry),
                (Square::new(0, 4), Player::Black, Kind::HeavyCavalry),
                (Square::new(2, 3), Player::Black, Kind::HeavyInfantry),
                (Square::new(2, 4), Player::White, Kind::HeavyInfantry),
                (Square::new(3, 4), Player::White, Kind::Archer),
                (Square::new(4, 3), Player::White, Kind::LightInfantry),
            ]);
        }
        let mut current = Vec::new();
        for _ in 0..900 {
            let mut varied = men.clone();
            vary(&mut varied, rng);
            let Some(position) = build(&game, &varied) else { continue };
            let threatened = is_threatened(&game, &position, &mut scratch);
            assert_eq!(threatened, !threats(&game, Portable, &position, &mut scratch).is_empty());
            let line = (1..=3)
                .filter(|_| threatened)
                .find_map(|depth| rescue(&game, &position, depth, &mut scratch));
            let mated = threatened && line.is_none();
            let pruned = with_cpu!(|cpu| is_checkmate(&game, cpu, &position, &mut scratch));
            assert_eq!(pruned, mated, "{game:?} {}", game.write(&position));

            let found = match line {
                Some(line) => features(&game, &position, &line),
                None => vec![if mated { "mate" } else { "no threat" }],
            };
            found.iter().for_each(|&feature| *seen.entry(feature).or_insert(0) += 1);
            let commonness = |features: &[&str]| features.iter().map(|&name| seen[name]).min();
            if current.is_empty() || commonness(&found) <= commonness(&current) {
                (men, current) = (varied, found);
            }
        }
    }
    assert_eq!(seen.len(), 11, "{seen:?}");
    assert!(seen.values().all(|&count| count >= 200), "{seen:?}");
}
