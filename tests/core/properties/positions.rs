//! A position that is accepted can be played on, and one that is reached can be read back.

use std::collections::HashMap;

use fastrand::Rng;
use outflank::{ErrorKind, State};

use crate::samples::{crowd, in_each_variant, variants};

/// Asserts that two states are alike in all but their histories.
fn assert_alike(a: &State, b: &State) {
    assert_eq!((a, a.legal_actions(), a.outcome()), (b, b.legal_actions(), b.outcome()));
}

fn assert_reads_back(state: &State) {
    let read = State::from_position(*state.rules(), &state.position());
    assert_alike(&read.unwrap_or_else(|error| panic!("{state:?}: {error}")), state);
    assert_alike(&State::from_packed(*state.rules(), &state.to_packed()).unwrap(), state);
}

/// Plays at random to the end of the game or for some actions, and reads each position back.
fn play_on(state: &mut State, actions: usize, rng: &mut Rng) {
    assert_reads_back(state);
    for _ in 0..actions {
        let Some(&id) = rng.choice(state.legal_actions()) else { break };
        state.apply(id).unwrap();
        assert_reads_back(state);
    }
    assert_eq!(state.explain_outcome().map(|why| why.outcome), state.outcome());
}

#[test]
fn every_position_of_a_game_reads_back() {
    let rng = &mut Rng::with_seed(1);
    for rules in variants(rng) {
        play_on(&mut State::new(rules), 80, rng);
    }
}

#[test]
fn every_attack_and_every_ending_reads_back() {
    in_each_variant(2, |state, _| {
        for &id in state.legal_actions() {
            let effects = state.explain(id).unwrap();
            if !effects.removed.is_empty() || effects.outcome.is_some() {
                let mut next = state.clone();
                next.apply(id).unwrap();
                assert_reads_back(&next);
            }
        }
    });
}

#[test]
fn an_arbitrary_position_can_be_played_on() {
    let rng = &mut Rng::with_seed(3);
    for rules in variants(rng).repeat(6) {
        let mut state = crowd(rules, rng);
        play_on(&mut state, 5, rng);
        let played = state.play_randomly(rng.u64(..), 100);
        assert!(played == 100 || state.outcome().is_some(), "{state:?}");
        assert_reads_back(&state);
    }
}

/// Changes, adds, removes or moves one character.
fn garble(text: &str, rng: &mut Rng) -> String {
    let mut text: Vec<char> = text.chars().collect();
    let (here, there) = (rng.usize(..text.len()), rng.usize(..text.len()));
    let stray = rng.choice("SPFKHNQABspfkhnqabwxm01239/-:, é\0".chars().collect::<Vec<_>>());
    match rng.u8(..4) {
        0 => text[here] = stray.unwrap(),
        1 => text.insert(here, stray.unwrap()),
        2 => _ = text.remove(here),
        _ => text.swap(here, there),
    }
    text.into_iter().collect()
}

#[test]
fn a_garbled_position_is_refused_or_can_be_played_on() {
    let mut accepted = 0;
    in_each_variant(4, |state, rng| {
        let position = state.position();
        for _ in 0..8 {
            match State::from_position(*state.rules(), &garble(&position, rng)) {
                Ok(garbled) if garbled == *state => {}
                Ok(mut garbled) => {
                    play_on(&mut garbled, 3, rng);
                    accepted += 1;
                }
                Err(error) => assert_eq!(error.kind(), ErrorKind::InvalidPosition, "{error}"),
            }
        }
    });
    assert!(accepted > 100, "{accepted}");
}

#[test]
fn a_packed_position_with_any_byte_changed_is_refused() {
    in_each_variant(8, |state, rng| {
        let mut row = state.to_packed();
        row[rng.usize(..state.rules().packed_size())] ^= rng.u8(1..);
        let error = State::from_packed(*state.rules(), &row).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::InvalidPosition, "{error}");
    });
}

#[test]
fn json_restores_the_position_and_the_history() {
    in_each_variant(5, |state, _| {
        let restored = State::from_json(&state.to_json()).unwrap();
        assert_alike(&restored, state);
        assert_eq!(restored.history(), state.history());
        assert_eq!(restored.start_position(), state.start_position());
    });
}

#[test]
fn undo_retraces_every_step() {
    let rng = &mut Rng::with_seed(6);
    for rules in variants(rng) {
        for mut state in [State::new(rules), crowd(rules, rng)] {
            let mut trail = Vec::new();
            while let Some(&id) = rng.choice(state.legal_actions()).filter(|_| trail.len() < 30) {
                trail.push((state.clone(), id));
                state.apply(id).unwrap();
            }
            while let Some((earlier, id)) = trail.pop() {
                assert_eq!(state.undo(), Ok(id));
                assert_alike(&state, &earlier);
            }
            assert!(state.undo().is_err());
        }
    }
}

#[test]
fn different_positions_have_different_keys() {
    let mut seen = HashMap::new();
    in_each_variant(7, |state, rng| {
        let position = state.position();
        let (rest, _turns) = position.rsplit_once(' ').unwrap();
        let later = format!("{rest} {}", rng.u32(..));
        for text in [garble(&position, rng), later, position] {
            let Ok(state) = State::from_position(*state.rules(), &text) else { continue };
            assert_eq!(*seen.entry(state.key()).or_insert_with(|| state.clone()), state);
        }
    });
}
