//! Mirroring the board, and swapping the colours, commute with play.

use outflank::{GameKind, Player, Square, State};

use super::observations::planes;
use crate::samples::{board_text, in_each_variant};

/// The position with each square and each letter changed, and the other fields as they were.
fn transformed(
    state: &State,
    square: impl Fn(Square) -> Square,
    letter: impl Fn(char) -> char,
) -> Vec<String> {
    let mut fields: Vec<_> = state.position().split(' ').map(String::from).collect();
    let pieces = state.pieces().into_iter().map(|(at, piece)| (square(at), letter(piece.letter)));
    fields[0] = board_text(state.rules(), &pieces.collect::<Vec<_>>());
    if let Some((label, names)) = fields[2].split_once(':') {
        let names = names.split(',').map(|name| square(name.parse().unwrap()).to_string());
        fields[2] = format!("{label}:{}", names.collect::<Vec<_>>().join(","));
    }
    fields
}

fn mirrored(state: &State) -> State {
    let last = state.rules().files() as u8 - 1;
    let fields = transformed(state, |at| Square::new(last - at.file, at.rank), |letter| letter);
    State::from_position(*state.rules(), &fields.join(" ")).unwrap()
}

fn swapped(state: &State) -> State {
    let last = state.rules().ranks() as u8 - 1;
    let other_case =
        |c: char| if c.is_uppercase() { c.to_ascii_lowercase() } else { c.to_ascii_uppercase() };
    let mut fields = transformed(state, |at| Square::new(at.file, last - at.rank), other_case);
    fields[1] = state.player().opponent().name()[..1].into();
    if state.rules().game() == GameKind::Bayonet {
        fields.swap(3, 4);
    }
    State::from_position(*state.rules(), &fields.join(" ")).unwrap()
}

fn after(state: &State, id: u16) -> State {
    let mut next = state.clone();
    next.apply(id).unwrap();
    next
}

#[test]
fn the_mirror_commutes_with_play() {
    let mut table = Vec::new();
    in_each_variant(1, |state, rng| {
        if state.history().is_empty() {
            table = state.rules().mirrored_actions();
        }
        // `State::mirrored` replays the mirrored actions from the mirrored start.
        let mirror = state.mirrored();
        assert_eq!((&mirror, mirror.outcome()), (&mirrored(state), state.outcome()));
        let mut ids: Vec<_> =
            state.legal_actions().iter().map(|&id| table[usize::from(id)]).collect();
        ids.sort_unstable();
        assert_eq!(mirror.legal_actions(), ids);
        let mut observation = state.observation();
        observation.chunks_mut(state.rules().files()).for_each(<[u8]>::reverse);
        assert_eq!(mirror.observation(), observation);
        if let Some(&id) = rng.choice(state.legal_actions()) {
            assert_eq!(after(&mirror, table[usize::from(id)]), mirrored(&after(state, id)));
        }
    });
}

#[test]
fn swapping_the_colours_commutes_with_play() {
    in_each_variant(2, |state, rng| {
        // White places first (B4), so a placement has no counterpart.
        if state.position().contains("place") {
            return;
        }
        let twin = swapped(state);
        assert_eq!(twin.legal_actions(), state.legal_actions());
        let ending = |state: &State| state.outcome().map(|end| (end.winner, end.reason));
        let reversed = ending(state).map(|(winner, why)| (winner.map(Player::opponent), why));
        assert_eq!(ending(&twin), reversed);
        for viewer in Player::BOTH {
            let pairs = planes(state, viewer).into_iter().zip(planes(&twin, viewer.opponent()));
            for ((plane, ours), (_, theirs)) in pairs {
                assert_eq!(ours == theirs, plane.name != "black", "{}", plane.name);
            }
        }
        if let Some(&id) = rng.choice(state.legal_actions()) {
            assert_eq!(after(&twin, id), swapped(&after(state, id)));
        }
    });
}
