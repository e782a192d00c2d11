//! Positions at the bounds of the counts and the encodings.

use std::collections::BTreeSet;

use outflank::{GameKind, Rules};

use crate::samples::{bayonet, manevar, squares};

#[test]
fn lists_of_ids_are_as_wide_as_the_manual_says() {
    let width = |game| Rules::standard(game).max_legal_actions();
    assert_eq!([width(GameKind::Bayonet), width(GameKind::Manevar)], [98, 578]);
    // Seven fighters, each with the rest of its file and of its rank.
    assert_eq!(bayonet("files=5 ranks=11", "", "w place - - 0").rules().max_legal_actions(), 98);
}

#[test]
fn the_count_of_turns_stops_at_its_highest_value() {
    let last = u32::MAX - 1;
    for mut state in [
        bayonet("turn_limit=0", "Sa4 pe2 sh5 Pa8", &format!("w move - - {last}")),
        manevar("turn_limit=0", "Ka1 Pa2 km12", &format!("w - {last}")),
    ] {
        state.play_randomly(0, 8);
        assert_eq!((state.turns(), state.outcome()), (u32::MAX, None));
    }
}

#[test]
fn actions_in_nearly_every_plane_are_all_listed() {
    let pieces =
        "Kg1 Ba1 Bm1 Ba12 Bm12 Qb4 Qj11 Nh6 pd6 pl6 ph2 ph10 pe5 pe7 pk5 pk7 pg9 pi9 pg3 hi3 kf12";
    let state = manevar("", pieces, "w - 0");
    let all = squares(state.rules());
    let planes: BTreeSet<_> =
        state.legal_actions().iter().map(|&id| usize::from(id) / all.len()).collect();
    assert!(planes.len() >= 88, "{planes:?}");
    let pairs = all.iter().flat_map(|&from| all.iter().map(move |&to| (from, to)));
    let allowed: BTreeSet<_> = pairs.filter(|&pair| state.explain(pair).unwrap().legal).collect();
    let listed = state.legal_moves().into_iter().map(|a| (a.from.unwrap(), a.to.unwrap()));
    assert_eq!(listed.collect::<BTreeSet<_>>(), allowed);
}
