//! An observation shows what `docs/encodings.md` says, and that is the whole position.

use std::collections::HashMap;

use outflank::{Layout, Observations, Plane, Player, Square, State};

use crate::samples::{bayonet, in_each_variant, squares};

/// Each plane of an observation, written over other bytes.
pub fn planes(state: &State, viewer: Player) -> Vec<(Plane, Vec<u8>)> {
    let rules = state.rules();
    let mut bytes = vec![200; rules.observation_len()];
    state.write_observation(viewer, Observations::U8(&mut bytes, Layout::ChannelsFirst)).unwrap();
    let values = bytes.chunks(rules.files() * rules.ranks()).map(Vec::from);
    rules.game().planes().iter().copied().zip(values).collect()
}

/// A plane other than those of the pieces, from the position's text and the queries.
fn expected(state: &State, viewer: Player, name: &str, cells: &[Square]) -> Vec<u8> {
    let position = state.position();
    let fields: Vec<_> = position.split(' ').collect();
    let (rules, stage) = (state.rules(), fields[2]);
    let flat = |value: u8| vec![value; cells.len()];
    let only = |set: Vec<Square>| cells.iter().map(|cell| set.contains(cell).into()).collect();
    let named = |label| {
        let names = stage.strip_prefix(label).into_iter().flat_map(|names| names.split(','));
        only(names.map(|name| name.parse().unwrap()).collect())
    };
    let by_rank = |value: &dyn Fn(usize) -> u8| {
        (0..rules.ranks()).flat_map(|rank| vec![value(rank); rules.files()]).collect()
    };
    let (side, name) = match name.strip_prefix("opponent_") {
        Some(name) => (viewer.opponent(), name),
        None => (viewer, name.trim_start_matches("own_")),
    };
    match name {
        "camp" => {
            let camp = state.wires()[0].into();
            let depth = |rank| if side == viewer { rank } else { rules.ranks() - 1 - rank };
            by_rank(&|rank| (depth(rank) < camp).into())
        }
        "clock_started" => flat((fields[3 + side as usize] != "-").into()),
        "clock" => {
            assert_eq!(state.clock(side), fields[3 + side as usize].parse().ok());
            flat(state.clock(side).unwrap_or(0))
        }
        "range" => only(state.covered(side)),
        "engaged" => only(state.engaged()),
        "placing" => flat((stage == "place").into()),
        "moved" if stage == "after" => flat(1),
        "moved" => named("moved:"),
        "owes" => named("owes:"),
        "captured" => flat((stage == "captured").into()),
        "to_act" => flat((viewer == state.player()).into()),
        "black" => flat((viewer == Player::Black).into()),
        "turns" => by_rank(&|rank| {
            let left = u64::from(state.turns()) / 10u64.pow(rank as u32);
            (if rank + 1 == rules.ranks() { left.min(10) } else { left % 10 }) as u8
        }),
        _ => panic!("the manual has no plane {name}"),
    }
}

#[test]
fn each_plane_shows_what_the_manual_says() {
    in_each_variant(1, |state, rng| {
        let (rules, viewer) = (state.rules(), rng.choice(Player::BOTH).unwrap());
        let mut cells = squares(rules);
        if viewer == Player::Black {
            cells.sort_by_key(|cell| std::cmp::Reverse(cell.rank));
        }
        let board: Vec<_> = cells.iter().map(|&cell| state.piece_at(cell)).collect();
        let mut pieces: Vec<_> = rules.game().pieces().collect();
        pieces.sort_by_key(|piece| piece.player != viewer);
        for (index, (plane, values)) in planes(state, viewer).into_iter().enumerate() {
            let expected = match pieces.get(index) {
                Some(&piece) => board.iter().map(|&found| (found == Some(piece)).into()).collect(),
                None => expected(state, viewer, plane.name, &cells),
            };
            assert_eq!(values, expected, "{} for {viewer} in {state:?}", plane.name);
            assert!(values.iter().all(|&value| value <= plane.max), "{}", plane.name);
        }
    });
}

#[test]
fn each_clock_that_was_lost_has_started_and_shows_no_moves() {
    let state = bayonet("captive=expendable", "Sa1 sh8 ph1", "w move x - 0");
    let planes = planes(&state, Player::White);
    let value = |name| planes.iter().find(|(plane, _)| plane.name == name).unwrap().1[0];
    assert_eq!((value("own_clock_started"), value("own_clock")), (1, 0));
    assert_eq!(state.clock(Player::White), None);
}

#[test]
fn different_positions_never_look_alike() {
    let mut seen = HashMap::new();
    in_each_variant(2, |state, _| {
        // The plane of turns counts as far as the highest turn limit.
        if state.turns() >= 1_000_000 {
            return;
        }
        for &id in state.legal_actions().iter().step_by(8) {
            let mut next = state.clone();
            next.apply(id).unwrap();
            let first = *seen.entry((*next.rules(), next.observation())).or_insert(next.key());
            assert_eq!(first, next.key(), "{next:?}");
        }
    });
}
