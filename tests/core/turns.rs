//! Whole turns, analysis and the solver, each against trying everything.

use std::collections::{BTreeSet, HashMap};

use outflank::search::{Agent, Solved};
use outflank::{ErrorKind, GameKind, Player, Rules, State};

use crate::samples::each_state;

fn after(state: &State, ids: &[u16]) -> State {
    let mut next = State::from_packed(*state.rules(), &state.to_packed()).unwrap();
    ids.iter().for_each(|&id| next.apply(id).unwrap());
    next
}

fn all_turns(state: &State) -> Vec<Vec<u16>> {
    let with_rest = |&id: &u16| {
        let next = after(state, &[id]);
        let rests = if next.player() == state.player() { all_turns(&next) } else { vec![vec![]] };
        rests.into_iter().map(move |rest| [vec![id], rest].concat())
    };
    state.legal_actions().iter().flat_map(with_rest).collect()
}

#[test]
fn manevar_opens_with_91707_turns() {
    let state = State::new(GameKind::Manevar);
    assert_eq!([false, true].map(|distinct| state.legal_turns(distinct).count()), [91_707, 22_891]);
    assert_eq!(State::new(GameKind::Bayonet).legal_turns(true).count(), 80_080);
}

#[test]
fn the_turns_are_those_of_the_actions() {
    let mut compared = 0;
    each_state(31, 20, |state, rng| {
        if state.legal_turns(false).nth(500).is_some() {
            return;
        }
        let (turns, key) = (all_turns(state), |ids: &Vec<u16>| after(state, ids).key());
        assert_eq!(state.legal_turns(false).collect::<Vec<_>>(), turns);
        let mut seen = BTreeSet::new();
        assert!(
            state.legal_turns(true).eq(turns.iter().filter(|ids| seen.insert(key(ids))).cloned())
        );
        if let Some(turn) = rng.choice(&turns) {
            let mut played = state.clone();
            played.apply_turn(turn.iter().copied()).unwrap();
            assert_eq!(played.history(), [state.history(), turn].concat());
            compared += 1;
        }
    });
    assert!(compared > 30, "{compared}");
}

#[test]
fn a_turn_is_played_whole_or_not_at_all() {
    let played = |text: &str| {
        let mut state = State::new(GameKind::Manevar);
        let result = state.apply_turn_text(text);
        assert_eq!(state.turns(), u32::from(result.is_ok()));
        result
            .map(|()| state.history().len())
            .map_err(|error| (error.kind(), state.history().len()))
    };
    for text in ["f4-f6 h4-h6", "1. F4 - F6, h4h6 end", "f4-f6", "f4-f6\r\nend"] {
        assert_eq!(played(text), Ok(2), "{text}");
    }
    for text in ["f4-f6 h4-h6 f9-f7", "f4-f6 end end"] {
        assert_eq!(played(text), Err((ErrorKind::InvalidArgument, 0)), "{text}");
    }
    for text in ["f4-f6 f6-f7", ""] {
        assert_eq!(played(text), Err((ErrorKind::IllegalAction, 0)), "{text}");
    }
}

/// Whether `attacker` wins before or with so many more of its turns, by trying everything.
fn wins(
    state: &State,
    attacker: Player,
    turns: u32,
    known: &mut HashMap<(u64, u32), bool>,
) -> bool {
    if state.outcome().is_some() || turns == 0 {
        return state.outcome().is_some_and(|outcome| outcome.winner == Some(attacker));
    } else if let Some(&answer) = known.get(&(state.key(), turns)) {
        return answer;
    }
    let attacks = state.player() == attacker;
    let decides = |&id: &u16| {
        let next = after(state, &[id]);
        wins(&next, attacker, turns - u32::from(attacks && next.player() != attacker), known)
            == attacks
    };
    let answer = state.legal_actions().iter().any(decides) == attacks;
    known.insert((state.key(), turns), answer);
    answer
}

/// Holds the solver and the analysis against [`wins`], and tells whether a win is unique.
fn check_solution(state: &State, turns: u32) -> Option<bool> {
    let (solution, player, known) =
        (state.solve(turns).unwrap(), state.player(), &mut HashMap::new());
    let winners =
        state.legal_turns(true).filter(|ids| wins(&after(state, ids), player, turns - 1, known));
    let winners: Vec<_> = winners.take(2).collect();
    let expected = if winners.is_empty() { Solved::NoWin } else { Solved::Win };
    let unique = (!winners.is_empty()).then_some(winners.len() == 1);
    assert_eq!(
        (solution.result, solution.unique),
        (expected, unique),
        "{turns} turns in {state:?}"
    );

    let mut played = state.clone();
    for (turn, index) in solution.line.iter().zip(0..) {
        played.apply_turn(turn.iter().copied()).unwrap();
        assert!(wins(&played, player, turns - 1 - index / 2, known), "{state:?}");
    }
    assert_eq!(played.outcome().is_some(), unique.is_some());
    for line in Agent::new("alphabeta:nodes=1500", 0).unwrap().analyse(state, 2).unwrap() {
        let next = after(state, &line.actions);
        match line.wins_in.filter(|claimed| claimed.unsigned_abs() <= turns) {
            Some(claimed @ 1..) => {
                assert!(wins(&next, player, claimed as u32 - 1, known), "{state:?}")
            }
            Some(claimed) => assert!(
                wins(&next, player.opponent(), -claimed as u32, &mut HashMap::new()),
                "{state:?}"
            ),
            None => {}
        }
    }
    unique
}

#[test]
fn the_solver_agrees_with_trying_everything_on_small_boards() {
    let mut seen = HashMap::new();
    for seed in 0..36u64 {
        let pick = |choices: &[&'static str]| choices[seed as usize % choices.len()];
        let settings = [
            ("files", "4"),
            ("ranks", "6"),
            ("escape_turns", pick(&["2", "4", "10"])),
            ("edge_capture", pick(&["edge", "home"])),
            ("freed_move", pick(&["instead", "instead", "extra", "extra", "instead"])),
            ("turn_limit", pick(&["400", "400", "400", "30"])),
        ];
        let mut state = State::new(Rules::new(GameKind::Bayonet, settings).unwrap());
        state.play_randomly(seed, u64::MAX);
        for back in 0..9 {
            state.undo().unwrap();
            if state.turns() > 0 && back % 2 == seed % 2 {
                *seen.entry(check_solution(&state, 1 + (back as u32 + 3) / 5)).or_insert(0) += 1;
            }
        }
    }
    assert!(seen.len() == 3 && seen.values().all(|&count| count >= 5), "{seen:?}");
}

#[test]
fn the_solver_agrees_with_trying_everything_in_manevar() {
    for (board, turns, expected) in [
        ("13/1k11/13/2Nh9/13/1N11", 1, Some(true)),
        ("k12/2N10/1N11/4p8/13/13", 1, Some(false)),
        ("1k1HN8/13/3h9/13/13/13", 1, None),
        ("1k1HN8/13/3h9/13/13/13", 2, Some(false)),
        ("k1h10/3H9/13/13/13/Q12", 2, None),
    ] {
        let position = format!("{board}/13/13/13/13/13/12K w - 0");
        let state = State::from_position(GameKind::Manevar, &position).unwrap();
        assert_eq!(check_solution(&state, turns), expected, "{board}");
    }
}

#[test]
fn the_solver_says_what_it_cannot_tell() {
    let state = State::new(GameKind::Manevar);
    let solution = state.solve_until(3, 5000, &mut || false).unwrap();
    assert_eq!((solution.result, solution.nodes, solution.line.len()), (Solved::Unknown, 5000, 0));
    assert_eq!(state.solve(1).unwrap().result, Solved::NoWin);
    let kind = |state: &State, turns| state.solve(turns).unwrap_err().kind();
    assert_eq!(
        [0, 33].map(|turns| kind(&state, turns)),
        [ErrorKind::InvalidArgument, ErrorKind::Limit]
    );
    assert_eq!(kind(&State::new(GameKind::Bayonet), 1), ErrorKind::InvalidArgument);
}

#[test]
fn an_analysis_gives_different_whole_turns_best_first() {
    each_state(32, 12, |state, rng| {
        if state.outcome().is_some() {
            return;
        }
        let agent =
            Agent::new(&format!("alphabeta:nodes={}", rng.choice([1, 40, 900]).unwrap()), 0)
                .unwrap();
        let (lines, mut reached) = (agent.analyse(state, 3).unwrap(), BTreeSet::new());
        assert_eq!(lines.len(), state.legal_turns(true).take(3).count(), "{agent} {state:?}");
        assert!(lines.is_sorted_by(|a, b| a.value >= b.value));
        for line in lines {
            let next = after(state, &line.actions);
            assert!(next.player() != state.player() && reached.insert(next.key()));
            let last = after(&next, &line.continuation);
            assert!(
                line.continuation.is_empty() || last.last_turn().len() <= line.continuation.len()
            );
            assert_eq!(line.wins_in.is_some(), line.value.abs() == 1.0);
        }
    });
    let (state, greedy) = (State::new(GameKind::Manevar), Agent::new("greedy", 0).unwrap());
    assert!(greedy.analyse(&state, 1).unwrap_err().to_string().contains("only alphabeta"));
}

#[test]
fn an_analysis_searches_a_turn_that_leaves_no_choice() {
    let position = "HH1HH4kH2/3b1n7/9h3/7hhHh2/7H5/13/2a10/Hh11/1K11/13/13/6h6 w - 436";
    let state = State::from_position(GameKind::Manevar, position).unwrap();
    let lines = Agent::new("alphabeta:level=6", 0).unwrap().analyse(&state, 1).unwrap();
    assert_eq!(lines[0].wins_in, Some(-2));
}

#[test]
fn an_analysis_of_a_set_up_sees_no_lead() {
    let (mut state, agent) =
        (State::new(GameKind::Bayonet), Agent::new("alphabeta:level=3", 0).unwrap());
    while state.position().contains("place") {
        let lines = agent.analyse(&state, 2).unwrap();
        assert!(lines.iter().all(|line| line.value.abs() < 0.3), "{state:?} {lines:?}");
        state.apply(lines[0].actions[0]).unwrap();
    }
}
