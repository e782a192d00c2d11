//! How the levels of `alphabeta` play.

use outflank::search::Agent;
use outflank::{GameKind, Player, Reason, Rules, State};

/// Plays a game out, with `other` for the agent's opponent.
fn play(
    rules: Rules,
    spec: &str,
    seed: u64,
    mut other: impl FnMut(&State) -> u16,
) -> (State, bool) {
    let (mut state, mut agent) = (State::new(rules), Agent::new(spec, seed).unwrap());
    let side = Player::BOTH[seed as usize % 2];
    while state.outcome().is_none() {
        let id = if state.player() == side {
            agent.choose(&state).unwrap().action
        } else {
            other(&state)
        };
        state.apply(id).unwrap();
    }
    let won = state.outcome().unwrap().winner == Some(side);
    (state, won)
}

/// Plays the first of these actions that is legal.
fn pacer(actions: &str) -> impl FnMut(&State) -> u16 {
    move |state| {
        let legal = actions.split(' ').find_map(|action| state.action_id(action).ok());
        legal.unwrap_or(state.legal_actions()[0])
    }
}

#[test]
fn level_5_beats_a_pacer_whose_wall_is_open() {
    let walls = [
        "@b7 @c7 @d7 @e7 @f7 @d8 @e8 end d8-c8 c8-d8",
        "@b2 @c2 @d2 @e2 @f2 @d1 @e1 end d1-c1 c1-d1",
    ];
    for seed in 0..4 {
        let rules = Rules::standard(GameKind::Bayonet);
        let (state, won) = play(rules, "alphabeta:level=5", seed, pacer(walls[seed as usize % 2]));
        assert!(won && state.turns() < 150, "{seed}: {state:?}");
    }
}

#[test]
fn level_5_goes_for_the_leader_of_a_pacer() {
    for (seed, steps) in (0..).zip(["end b9-a9 a9-b9 l9-m9 m9-l9", "end b4-a4 a4-b4 l4-m4 m4-l4"]) {
        let (state, won) =
            play(Rules::standard(GameKind::Manevar), "alphabeta:level=5", seed, pacer(steps));
        assert!(won && state.turns() < 100, "{seed}: {state:?}");
    }
}

#[test]
fn a_weak_level_does_not_run_out_its_own_clock() {
    for seed in 0..30 {
        let (spec, mut random) =
            (format!("alphabeta:level={}", 1 + seed / 20), Agent::new("random", seed).unwrap());
        let other = |state: &State| random.choose(state).unwrap().action;
        let (state, won) = play(Rules::standard(GameKind::Bayonet), &spec, seed, other);
        assert!(won || state.outcome().unwrap().reason != Reason::OutOfTime, "{seed}: {state:?}");
    }
}

#[test]
fn every_size_of_board_is_played_sensibly() {
    for (seed, (files, ranks)) in
        (0..).zip([("4", "11"), ("5", "6"), ("11", "6"), ("9", "7"), ("11", "11")])
    {
        let rules = Rules::new(GameKind::Bayonet, [("files", files), ("ranks", ranks)]).unwrap();
        let mut random = Agent::new("random", seed).unwrap();
        let (state, won) =
            play(rules, "alphabeta:level=4", seed, |state| random.choose(state).unwrap().action);
        assert!(won, "{state:?}");
    }
}

#[test]
fn a_level_starts_its_clock_when_all_else_loses() {
    let rules = Rules::new(GameKind::Bayonet, [("files", "4"), ("ranks", "6")]).unwrap();
    let state = State::from_position(rules, "s3/2s1/P3/S3/4/3p w after - - 0").unwrap();
    let choice = Agent::new("alphabeta:level=5", 0).unwrap().choose(&state).unwrap();
    assert_eq!(choice.action, state.action_id("free").unwrap(), "{choice:?}");
}
