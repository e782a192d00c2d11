//! The computer players.

use std::time::Duration;

use outflank::search::{Agent, Limits};
use outflank::{GameKind, Player, State};

use crate::samples::each_state;

const SPECS: [&str; 5] =
    ["random", "greedy", "mcts:simulations=3", "alphabeta:level=1", "alphabeta:nodes=2000"];

#[test]
fn every_agent_plays_legally_and_follows_its_seed() {
    each_state(11, 8, |state, rng| {
        let mut agent = Agent::new(rng.choice(SPECS).unwrap(), rng.u64(..)).unwrap();
        let (choice, again) = (agent.clone().choose(state), agent.choose(state));
        assert_eq!(choice, again);
        match choice {
            Ok(choice) => {
                assert!(state.legal_actions().contains(&choice.action) && choice.value.abs() <= 1.0)
            }
            Err(_) => assert!(state.outcome().is_some()),
        }
    });
}

/// The winner when an agent plays out the turn under way.
fn winner_of_turn(spec: &str, game: GameKind, position: &str) -> Option<Player> {
    let (mut state, mut agent) =
        (State::from_position(game, position).unwrap(), Agent::new(spec, 0).unwrap());
    while state.turns() == 0 {
        state.apply(agent.choose(&state).unwrap().action).unwrap();
    }
    state.outcome()?.winner
}

#[test]
fn a_win_that_takes_two_actions_of_one_player_is_found() {
    // The soldier has to reach the captive on his home rank, and then declare him free.
    let position = "7s/4s3/8/8/8/8/p6S/2P4S w move - - 0";
    for spec in ["mcts:simulations=600", "alphabeta:depth=2", "alphabeta:level=4"] {
        assert_eq!(
            winner_of_turn(spec, GameKind::Bayonet, position),
            Some(Player::White),
            "{spec}"
        );
    }
}

#[test]
fn a_leader_in_reach_is_taken() {
    let position = "6k6/13/13/13/6N6/13/13/13/13/13/p12/6K6 w - 0";
    for spec in ["greedy", "mcts:simulations=100", "alphabeta:level=1"] {
        assert_eq!(
            winner_of_turn(spec, GameKind::Manevar, position),
            Some(Player::White),
            "{spec}"
        );
    }
}

#[test]
fn search_beats_chance_in_both_games_and_colours() {
    for (&game, side) in GameKind::ALL.iter().flat_map(|game| Player::BOTH.map(|side| (game, side)))
    {
        let mut agents = ["alphabeta:level=4", "random"].map(|spec| Agent::new(spec, 1).unwrap());
        let mut state = State::new(game);
        while state.outcome().is_none() {
            state
                .apply(agents[usize::from(state.player() != side)].choose(&state).unwrap().action)
                .unwrap();
        }
        assert_eq!(state.outcome().unwrap().winner, Some(side), "{game}");
    }
}

#[test]
fn limits_are_kept() {
    let (state, mut limits) = (State::new(GameKind::Manevar), Limits::default());
    assert_eq!(Agent::new("mcts:simulations=7", 0).unwrap().choose(&state).unwrap().nodes, 7);
    assert_eq!(Agent::new("alphabeta:depth=2", 0).unwrap().choose(&state).unwrap().depth, 2);
    limits.nodes = Some(1234);
    assert_eq!(
        Agent::new("alphabeta", 0)
            .unwrap()
            .choose_until(&state, limits, &mut || false)
            .unwrap()
            .nodes,
        1234
    );
}

#[test]
fn a_level_stays_weak_under_a_time_limit() {
    let (state, mut limits) = (State::new(GameKind::Manevar), Limits::default());
    let mut agent = Agent::new("alphabeta:level=1,millis=86400000", 0).unwrap();
    assert_eq!(agent.choose(&state).unwrap().nodes, 200);
    limits.time = Some(Duration::MAX);
    assert_eq!(agent.choose_until(&state, limits, &mut || false).unwrap().nodes, 200);
    limits.nodes = Some(300);
    assert_eq!(agent.choose_until(&state, limits, &mut || false).unwrap().nodes, 300);
}

#[test]
fn the_largest_limits_bound_nothing() {
    let (state, mut limits) = (State::new(GameKind::Manevar), Limits::default());
    (limits.nodes, limits.depth, limits.time) = (Some(9), Some(u32::MAX), Some(Duration::MAX));
    for spec in ["mcts", "alphabeta"] {
        let choice = Agent::new(spec, 0).unwrap().choose_until(&state, limits, &mut || false);
        assert_eq!(choice.unwrap().nodes, 9);
    }
}

#[test]
fn another_thread_stops_a_search_and_no_later_one() {
    let state = State::new(GameKind::Manevar);
    for spec in ["mcts:millis=86400000", "alphabeta:millis=86400000"] {
        let (mut agent, mut limits) = (Agent::new(spec, 0).unwrap(), Limits::default());
        let stopper = agent.stopper();
        let thread = std::thread::spawn(move || stopper.stop());
        let choice = agent.choose(&state).unwrap();
        thread.join().unwrap();
        assert!(choice.stopped && state.legal_actions().contains(&choice.action));
        limits.nodes = Some(5);
        assert!(!agent.choose_until(&state, limits, &mut || false).unwrap().stopped);
    }
}

#[test]
fn a_bad_spec_names_its_fault() {
    let faults = [
        ("alfabeta", "did you mean \"alphabeta\""),
        ("mcts:sims=4", "did you mean \"simulations\""),
        ("alphabeta:level=9", "from 1 to 8"),
        ("alphabeta:3", "name=value"),
        ("random:level=1", "takes no options"),
        ("mcts:millis=1,millis=2", "given twice"),
    ];
    for (spec, fault) in faults {
        let message = Agent::new(spec, 0).unwrap_err().to_string();
        assert!(message.contains(fault), "{message}");
    }
    assert!(Agent::new(" AlphaBeta: Level = 2, millis=5 ", 0).is_ok());
}

#[test]
fn playouts_prove_nothing() {
    for &game in GameKind::ALL {
        for (seed, spec) in (0..6).zip(["mcts:simulations=1", "mcts:simulations=100"].repeat(3)) {
            let choice = Agent::new(spec, seed).unwrap().choose(&State::new(game)).unwrap();
            assert!(choice.value.abs() < 1.0, "{game} {spec}: {}", choice.value);
        }
    }
}
