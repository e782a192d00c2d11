//! What holds in every position, under all house rules.

use std::collections::{BTreeSet, HashMap};

use outflank::{ActionKind, GameKind, Layout, Observations, Player, Square, State};

use crate::samples::each_state;

fn squares(state: &State) -> Vec<Square> {
    let (files, ranks) = (state.rules().files() as u8, state.rules().ranks() as u8);
    (0..ranks).flat_map(|rank| (0..files).map(move |file| Square::new(file, rank))).collect()
}

fn observation(state: &State, viewer: Player) -> Vec<u8> {
    let mut bytes = vec![99; state.rules().observation_len()];
    state.write_observation(viewer, Observations::U8(&mut bytes, Layout::ChannelsFirst)).unwrap();
    bytes
}

#[test]
fn explain_agrees_with_the_generator_on_all_pairs_of_squares() {
    let mut cited = BTreeSet::new();
    each_state(1, 160, |state, rng| {
        // Every action from an empty square fails alike, so most positions leave those out.
        let (all, everywhere) = (squares(state), rng.u8(..64) == 0);
        let sources = all.iter().filter(|&&from| everywhere || state.piece_at(from).is_some());
        let pairs =
            sources.flat_map(|&from| all.iter().map(move |&to| state.explain((from, to)).unwrap()));
        let words = all.iter().flat_map(|square| [format!("@{square}"), format!("sac@{square}")]);
        let words =
            words.chain(["free".into(), "end".into()]).filter_map(|text| state.explain(&text).ok());
        let mut allowed = BTreeSet::new();
        for explanation in pairs.chain(words) {
            cited.insert(explanation.rule);
            if explanation.legal {
                allowed.insert(explanation.action.unwrap().to_string());
            }
        }
        let generated: BTreeSet<_> = state.legal_moves().iter().map(ToString::to_string).collect();
        assert_eq!(allowed, generated, "{state:?}");
    });
    let numbers = GameKind::ALL.iter().flat_map(|game| game.rule_numbers());
    let unseen: Vec<_> = numbers.filter(|rule| !cited.contains(rule.as_str())).collect();
    // These define terms, or end games too rarely; the scenarios cover them.
    let excused = ["B1", "B2", "B3", "B12", "B17", "M1", "M2", "M20", "M22"];
    assert!(unseen.iter().all(|rule| excused.contains(&rule.as_str())), "{unseen:?}");
}

#[test]
fn explained_effects_are_what_playing_does() {
    each_state(2, 60, |state, _| {
        let before = state.pieces();
        for (&id, action) in state.legal_actions().iter().zip(state.legal_moves()) {
            let (explanation, mut next) = (state.explain(id).unwrap(), state.clone());
            next.apply(id).unwrap();
            let gone = |&(square, piece): &(Square, _)| {
                let left = action.from == Some(square) && action.kind != ActionKind::Shot;
                next.piece_at(square) != Some(piece) && !left && action.kind != ActionKind::Free
            };
            let mut removed = explanation.removed.clone();
            removed.sort_by_key(|&(square, _)| square);
            assert_eq!(
                removed,
                before.iter().copied().filter(gone).collect::<Vec<_>>(),
                "{state:?} {action}"
            );
            assert_eq!(
                explanation.owes_sacrifice,
                next.position().contains("owes"),
                "{state:?} {action}"
            );
            assert_eq!(explanation.ends_turn, next.turns() > state.turns(), "{state:?} {action}");
            assert_eq!(explanation.outcome, next.outcome());
        }
    });
}

#[test]
fn ids_texts_and_masks_agree() {
    each_state(3, 40, |state, rng| {
        let (ids, mask) = (state.legal_actions(), state.action_mask());
        assert!(ids.is_sorted_by(|a, b| a < b) && ids.len() <= state.rules().max_legal_actions());
        assert_eq!(ids.is_empty(), state.outcome().is_some());
        assert_eq!(state.perft(1), Ok(ids.len() as u64));
        assert_eq!(
            ids,
            (0..mask.len() as u16).filter(|&id| mask[usize::from(id)] == 1).collect::<Vec<_>>()
        );
        for (&id, action) in ids.iter().zip(state.legal_moves()) {
            assert_eq!(state.action_id(&action.to_string()), Ok(id));
        }
        for id in (0..50).map(|_| rng.u16(..mask.len() as u16)).filter(|id| !ids.contains(id)) {
            let (explanation, mut copy) = (state.explain(id).unwrap(), state.clone());
            let error = copy.apply(id).unwrap_err();
            assert!(!explanation.legal && error.to_string().ends_with(&explanation.message));
            assert_eq!((error.rule(), copy.to_json()), (Some(explanation.rule), state.to_json()));
        }
    });
}

#[test]
fn text_and_json_read_back() {
    each_state(4, 120, |state, _| {
        let read = State::from_position(*state.rules(), &state.position()).unwrap();
        assert_eq!((&read, read.key()), (state, state.key()));
        assert_eq!(
            (read.legal_actions(), read.outcome()),
            (state.legal_actions(), state.outcome())
        );
        let restored = State::from_json(&state.to_json()).unwrap();
        assert_eq!((&restored, restored.history()), (state, state.history()));
    });
}

#[test]
fn undo_retraces_every_step() {
    for (&game, seed) in GameKind::ALL.iter().zip(0..) {
        let (mut state, mut trail) = (State::new(game), Vec::new());
        while state.outcome().is_none() {
            trail.push(state.clone());
            state.play_randomly(seed + trail.len() as u64, 1);
        }
        while let Some(earlier) = trail.pop() {
            let last = *state.history().last().unwrap();
            assert_eq!(state.undo(), Ok(last));
            assert_eq!((&state, state.legal_actions()), (&earlier, earlier.legal_actions()));
        }
        assert!(state.undo().is_err());
    }
}

#[test]
fn the_mirror_commutes_with_play() {
    each_state(5, 60, |state, _| {
        // `mirrored` replays the mirrored actions from the mirrored start.
        let (mirror, files) = (state.mirrored(), state.rules().files());
        let table = state.rules().mirrored_actions();
        let mut ids: Vec<_> =
            state.legal_actions().iter().map(|&id| table[usize::from(id)]).collect();
        ids.sort_unstable();
        assert_eq!((mirror.legal_actions(), mirror.outcome()), (&ids[..], state.outcome()));
        let mut planes = state.observation();
        planes.chunks_mut(files).for_each(<[u8]>::reverse);
        assert_eq!(mirror.observation(), planes);
        assert_eq!(&mirror.mirrored(), state);
    });
}

#[test]
fn one_network_plays_both_colours() {
    each_state(6, 60, |state, _| {
        let position = state.position();
        let mut fields: Vec<String> = position.split(' ').map(String::from).collect();
        let swap_case = |c: char| {
            if c.is_uppercase() { c.to_ascii_lowercase() } else { c.to_ascii_uppercase() }
        };
        fields[0] =
            fields[0].rsplit('/').collect::<Vec<_>>().join("/").chars().map(swap_case).collect();
        fields[1] = if fields[1] == "w" { "b" } else { "w" }.into();
        if fields[2] == "place" {
            return;
        } else if fields.len() == 6 {
            fields.swap(3, 4);
        } else if let Some((label, names)) = fields[2].split_once(':') {
            let flip = |name: &str| {
                name.parse().map(|s: Square| Square::new(s.file, 11 - s.rank).to_string())
            };
            fields[2] = format!(
                "{label}:{}",
                names.split(',').flat_map(flip).collect::<Vec<_>>().join(",")
            );
        }
        let swapped = State::from_position(*state.rules(), &fields.join(" ")).unwrap();
        assert_eq!(swapped.legal_actions(), state.legal_actions());
        let winner = |state: &State| {
            state.outcome().map(|end| (end.winner.map(|p| p == state.player()), end.reason))
        };
        assert_eq!(winner(&swapped), winner(state));
        let cells = state.rules().files() * state.rules().ranks();
        for viewer in Player::BOTH {
            let (ours, theirs) =
                (observation(state, viewer), observation(&swapped, viewer.opponent()));
            let planes =
                ours.chunks(cells).zip(theirs.chunks(cells)).zip(state.rules().game().planes());
            planes.for_each(|((a, b), plane)| {
                assert_eq!(a == b, plane.name != "black", "{}", plane.name)
            });
        }
    });
}

#[test]
fn different_positions_never_look_alike() {
    let mut seen = HashMap::new();
    each_state(7, 60, |state, _| {
        let mut next = state.clone();
        for &id in state.legal_actions().iter().step_by(5) {
            next.apply(id).unwrap();
            let bytes = next.observation();
            let planes = bytes.chunks(next.rules().files() * next.rules().ranks());
            assert!(
                planes
                    .zip(next.rules().game().planes())
                    .all(|(values, p)| values.iter().all(|&v| v <= p.max))
            );
            let position = next.position();
            assert_eq!(
                seen.entry((*next.rules(), bytes)).or_insert_with(|| position.clone()),
                &position
            );
            next.undo().unwrap();
        }
    });
}

#[test]
fn planes_show_what_the_queries_say() {
    each_state(8, 30, |state, _| {
        let (rules, all) = (state.rules(), squares(state));
        for viewer in Player::BOTH {
            let bytes = observation(state, viewer);
            let shown = |values: &[u8]| {
                let rank = |s: &Square| {
                    if viewer == Player::White {
                        s.rank.into()
                    } else {
                        rules.ranks() - 1 - usize::from(s.rank)
                    }
                };
                all.iter()
                    .copied()
                    .filter(|s| values[rank(s) * rules.files() + usize::from(s.file)] != 0)
                    .collect::<Vec<_>>()
            };
            let planes: Vec<_> = bytes.chunks(all.len()).collect();
            let mut pieces: Vec<_> = rules.game().pieces().collect();
            pieces.sort_by_key(|piece| piece.player != viewer);
            for (plane, piece) in planes.iter().zip(pieces) {
                assert_eq!(
                    shown(plane),
                    all.iter()
                        .copied()
                        .filter(|&s| state.piece_at(s) == Some(piece))
                        .collect::<Vec<_>>()
                );
            }
            for (values, plane) in planes.iter().zip(rules.game().planes()) {
                match plane.name {
                    "own_range" => assert_eq!(shown(values), state.covered(viewer)),
                    "opponent_range" => assert_eq!(shown(values), state.covered(viewer.opponent())),
                    "engaged" => assert_eq!(shown(values), state.engaged()),
                    "own_clock" => assert_eq!(values[5], state.clock(viewer).unwrap_or(0)),
                    "to_act" => assert_eq!(values[5] == 1, viewer == state.player()),
                    "turns" => {
                        assert_eq!(u32::from(values[0] + 10 * values[rules.files()]), state.turns())
                    }
                    _ => {}
                }
            }
        }
    });
}
