//! Thinking in slices and on threads, and what an agent keeps within a turn.

use outflank::search::{Agent, Limits, Solved};
use outflank::{GameKind, State};

use crate::samples::each_state;

#[test]
fn a_choice_is_the_same_however_it_is_sliced() {
    let specs =
        ["greedy", "mcts:simulations=9", "alphabeta:level=3", "alphabeta:nodes=5000,threads=3"];
    let mut compared = 0;
    each_state(41, 12, |state, rng| {
        if state.outcome().is_some() {
            return;
        }
        let mut whole = Agent::new(rng.choice(specs).unwrap(), rng.u64(..)).unwrap();
        let (mut sliced, most) = (whole.clone(), rng.choice([2, 50, 3000]).unwrap());
        let mut thought = sliced.begin(state, Limits::default()).unwrap();
        while {
            assert!(state.legal_actions().contains(&thought.best().action));
            !thought.think(rng.u64(..most))
        } {}
        assert_eq!(thought.best(), whole.choose(state).unwrap(), "{whole} {state:?}");
        assert_eq!(sliced.to_json(), whole.to_json());
        compared += 1;
    });
    assert!(compared > 20, "{compared}");
}

#[test]
fn a_slice_has_the_nodes_that_it_was_given() {
    let mut agent = Agent::new("alphabeta:nodes=2500", 0).unwrap();
    let mut thought = agent.begin(&State::new(GameKind::Manevar), Limits::default()).unwrap();
    let slices =
        [0, 1000, 1000, 1000, 1000].map(|nodes| (thought.think(nodes), thought.best().nodes));
    assert_eq!(slices, [(false, 0), (false, 1000), (false, 2000), (true, 2500), (true, 2500)]);
}

#[test]
fn an_agent_that_is_saved_within_a_turn_goes_on_as_it_would_have() {
    let (mut state, mut agent) =
        (State::new(GameKind::Manevar), Agent::new("alphabeta:level=4", 3).unwrap());
    let mut with_table = 0;
    while state.turns() < 4 {
        let json = agent.to_json();
        let choice = agent.choose(&state).unwrap();
        assert_eq!(Agent::from_json(&json).unwrap().choose(&state).unwrap(), choice);
        with_table += u32::from(json.contains("entries"));
        assert_eq!(choice.nodes, if json.contains("entries") { 1250 } else { 5000 });
        state.apply(choice.action).unwrap();
    }
    assert_eq!(with_table as usize, state.history().len() - 4);
}

#[test]
fn what_is_kept_for_one_position_bears_on_no_other() {
    let (mut state, mut agent) =
        (State::new(GameKind::Manevar), Agent::new("alphabeta:level=4", 3).unwrap());
    let action = agent.choose(&state).unwrap().action;
    state.apply(*state.legal_actions().iter().find(|&&id| id != action).unwrap()).unwrap();
    assert_eq!(agent.choose(&state).unwrap().nodes, 5000);
}

#[test]
fn a_plan_against_a_pacer_is_not_played_unchecked() {
    let position = "k12/13/12p/13/13/6n6/13/13/13/13/P1Q1Q8/6K6 w - 0";
    let mut state = State::from_position(GameKind::Manevar, position).unwrap();
    for turn in ["a2-a3", "g7-g5", "a3-a2", "g5-g7"].into_iter().cycle().take(10) {
        state.apply_turn_text(turn).unwrap();
    }
    for nodes in [300, 3000, 10_000] {
        let (mut next, mut agent) = (state.clone(), Agent::new("alphabeta:level=8", 0).unwrap());
        while next.player() == state.player() {
            let mut thought = agent.begin(&next, Limits::default()).unwrap();
            thought.think(nodes);
            next.apply(thought.best().action).unwrap();
        }
        assert_eq!(next.solve(1).unwrap().result, Solved::NoWin, "{next:?}");
    }
}
