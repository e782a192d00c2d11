//! What calls allocate, which unlike their time can be counted exactly.

use allocation_counter::measure;
use outflank::batch::{Batch, Options, Outputs, Seat, Start};
use outflank::record::Record;
use outflank::search::Agent;
use outflank::{GameKind, Rules, State};

#[test]
fn whole_games_allocate_nothing() {
    for &game in GameKind::ALL {
        let state = State::new(game);
        let counted =
            measure(|| (0..20).for_each(|seed| assert!(state.playout(seed, u64::MAX).actions > 0)));
        assert_eq!(counted.count_total, 0);
    }
}

#[test]
fn a_game_in_a_batch_takes_at_most_512_bytes() {
    for &game in GameKind::ALL {
        let (mut options, mut actions) = (Options::default(), vec![0; 256]);
        options.threads = 1;
        let counted = measure(|| {
            let mut batch = Batch::new(game, actions.len(), options).unwrap();
            for _ in 0..1500 {
                batch.sample_actions(&mut actions).unwrap();
                batch.step(&actions, Outputs::default()).unwrap();
            }
        });
        assert!(counted.bytes_max <= 512 * 256, "{game}: {counted:?}");
    }
}

#[test]
fn a_step_copies_no_start_positions() {
    let start = State::new(GameKind::Manevar).position();
    let taken = |opponent: &str, starts: usize| {
        let (mut options, mut actions) = (Options::default(), [0; 4]);
        options.start = Start::positions(vec![start.as_str(); starts]).unwrap();
        (options.threads, options.seat) = (1, Seat::Black);
        options.opponent = Some(opponent.into());
        let mut batch = Batch::new(GameKind::Manevar, actions.len(), options).unwrap();
        let counted = measure(|| {
            for _ in 0..10 {
                batch.sample_actions(&mut actions).unwrap();
                batch.step(&actions, Outputs::default()).unwrap();
            }
        });
        counted.bytes_total
    };
    assert_eq!(taken("greedy", 2000), taken("greedy", 2));
    assert_eq!(taken(" Random", 2), taken("random", 2));
}

#[test]
fn an_agent_copies_no_history() {
    let rules =
        Rules::from_json(GameKind::Bayonet, r#"{"turn_limit":0,"captive":"expendable"}"#).unwrap();
    let [short, long] = [200, 2000].map(|rounds| {
        let mut state = State::from_position(rules, "s7/8/8/8/8/8/8/7S w move - - 0").unwrap();
        let round = ["h1-g1", "a8-b8", "g1-h1", "b8-a8"];
        round.repeat(rounds).into_iter().for_each(|action| state.apply(action).unwrap());
        state
    });
    for spec in ["random", "greedy", "mcts:simulations=2", "alphabeta:nodes=9"] {
        let taken = |state: &State| {
            let mut agent = Agent::new(spec, 0).unwrap();
            measure(|| _ = agent.choose(state).unwrap()).bytes_total
        };
        assert_eq!(taken(&long), taken(&short), "{spec}");
    }
}

#[test]
fn braces_in_a_tag_cost_no_more_than_letters() {
    let taken = |tag: &str| {
        let json = format!(r#"{{"game":"bayonet","actions":[],"tags":{{"a":"{tag}"}}}}"#);
        measure(|| drop(Record::from_json(&json).unwrap())).bytes_max
    };
    assert_eq!(taken(&"{[,:".repeat(1 << 19)), taken(&"abcd".repeat(1 << 19)));
}
