//! The batched tree search. The Python tests compare its Gumbel policies with those of `mctx`.

use outflank::batch::{Batch, Options, Outputs};
use outflank::search::{Algorithm, Logits, TreeOptions, TreeResults, TreeSearch};
use outflank::{ErrorKind, GameKind, Layout, Observations, Rules, State};

#[derive(Debug, PartialEq)]
struct Found {
    actions: Vec<i32>,
    values: Vec<f32>,
    policy: Vec<f32>,
    visits: Vec<i32>,
}

fn options(algorithm: Algorithm, change: impl FnOnce(&mut TreeOptions)) -> TreeOptions {
    let mut options = TreeOptions::default();
    options.algorithm = algorithm;
    change(&mut options);
    options
}

const BOTH: [Algorithm; 2] = [Algorithm::Gumbel, Algorithm::Puct];

/// Runs a search with uniform priors and the values of `value`, given each leaf's observation.
fn finish(search: &mut TreeSearch, value: impl Fn(&[u8]) -> f32) -> Found {
    let (rules, roots) = (*search.rules(), search.num_roots());
    while let leaves @ 1.. = search.pending() {
        let (mut bytes, mut outputs) =
            (vec![0; leaves * rules.observation_len()], Outputs::default());
        outputs.observation = Some(Observations::U8(&mut bytes, Layout::ChannelsFirst));
        search.leaves(outputs).unwrap();
        let values: Vec<_> = bytes.chunks(rules.observation_len()).map(&value).collect();
        search
            .submit(Logits::Legal(&vec![0.0; leaves * rules.max_legal_actions()]), &values)
            .unwrap();
    }
    let (policy, visits) =
        (vec![9.0; roots * rules.num_actions()], vec![9; roots * rules.max_legal_actions()]);
    let (mut found, mut results) = (
        Found { actions: vec![0; roots], values: vec![0.0; roots], policy, visits },
        TreeResults::default(),
    );
    results.actions = Some(&mut found.actions);
    results.values = Some(&mut found.values);
    results.policy = Some(&mut found.policy);
    results.legal_visits = Some(&mut found.visits);
    search.results(results).unwrap();
    found
}

fn search_one(state: &State, options: TreeOptions, value: impl Fn(&[u8]) -> f32) -> Found {
    let mut search = TreeSearch::new(*state.rules(), 1, options).unwrap();
    search.begin_states(&[state]).unwrap();
    finish(&mut search, value)
}

#[test]
fn a_value_changes_sign_only_with_the_player() {
    // A network for which White is always ahead by a half.
    let black = GameKind::Manevar.planes().iter().position(|plane| plane.name == "black").unwrap();
    let value = |bytes: &[u8]| if bytes[black * 156] == 1 { -0.5 } else { 0.5 };
    let mut state = State::new(GameKind::Manevar);
    for (action, expected) in [("f4-f6", 0.5), ("end", -0.5), ("f9-f8", -0.5)] {
        state.apply(action).unwrap();
        for algorithm in BOTH {
            assert_eq!(
                search_one(&state, options(algorithm, |o| o.simulations = 300), value).values,
                [expected]
            );
        }
    }
}

#[test]
fn a_win_in_two_actions_of_one_player_is_found() {
    let state =
        State::from_position(GameKind::Bayonet, "7s/4s3/8/8/8/8/p6S/2P4S w move - - 0").unwrap();
    for algorithm in BOTH {
        let found = search_one(
            &state,
            options(algorithm, |o| {
                o.simulations = 400;
                o.temperature = if algorithm == Algorithm::Puct { 0.0 } else { o.temperature };
            }),
            |_| 0.0,
        );
        let target = state.action(found.actions[0]).unwrap().to.unwrap().to_string();
        assert!(
            ["c2", "d1"].contains(&target.as_str()) && found.values[0] > 0.3,
            "{algorithm:?}: {target}"
        );
        assert!((found.policy.iter().sum::<f32>() - 1.0).abs() < 1e-5);
        assert!(
            found
                .policy
                .iter()
                .zip(state.action_mask())
                .all(|(&share, legal)| legal == 1 || share == 0.0)
        );
    }
}

#[test]
fn the_turn_limit_is_a_draw() {
    let rules = Rules::new(GameKind::Bayonet, [("turn_limit", 1)]).unwrap();
    let state = State::from_position(rules, "3P3s/8/8/8/4S3/8/8/p7 w move - - 0").unwrap();
    for algorithm in BOTH {
        // Only the root is shown to the network: every other node is a finished game.
        assert_eq!(
            search_one(&state, options(algorithm, |o| o.simulations = 9), |_| 1.0).values,
            [0.1]
        );
    }
}

#[test]
fn one_seed_gives_one_search_on_any_number_of_threads() {
    let value = |bytes: &[u8]| {
        (bytes.iter().take(400).zip(0..).map(|(&b, i)| u32::from(b) * i).sum::<u32>() % 19) as f32
            / 19.0
    };
    for algorithm in BOTH {
        let play = |seed, threads| {
            let mut batch = Batch::new(GameKind::Bayonet, 150, Options::default()).unwrap();
            let options =
                options(algorithm, |o| (o.seed, o.threads, o.simulations) = (seed, threads, 8));
            let mut search = TreeSearch::new(GameKind::Bayonet, 150, options).unwrap();
            let step = |_| {
                search.begin(&batch).unwrap();
                let found = finish(&mut search, value);
                batch.step(&found.actions, Outputs::default()).unwrap();
                found
            };
            (0..4).map(step).collect::<Vec<_>>()
        };
        let alone = play(1, 1);
        assert!(play(1, 3) == alone && play(2, 1) != alone);
    }
}

#[test]
fn trees_are_reused_within_their_memory_bound() {
    for (algorithm, reuse) in
        BOTH.into_iter().flat_map(|algorithm| [(algorithm, true), (algorithm, false)])
    {
        let (mut state, mut most, mut bound) = (State::new(GameKind::Bayonet), 0, 0);
        let counted = allocation_counter::measure(|| {
            let options =
                options(algorithm, |o| (o.reuse, o.simulations, o.threads) = (reuse, 200, 1));
            let mut search = TreeSearch::new(GameKind::Bayonet, 1, options).unwrap();
            bound = search.memory_bound();
            while state.outcome().is_none() && state.history().len() < 60 {
                search.begin_states(&[&state]).unwrap();
                let found = finish(&mut search, |_| 0.0);
                most = most.max(found.visits.iter().sum());
                state.apply(found.actions[0]).unwrap();
            }
        });
        assert!(if reuse { most > 220 } else { most == 200 }, "{most}");
        assert!(counted.bytes_max <= bound, "{counted:?} {bound}");
    }
}

#[test]
fn a_bad_answer_is_refused_and_can_be_mended() {
    let (state, rules) = (State::new(GameKind::Bayonet), Rules::standard(GameKind::Bayonet));
    let mut search = TreeSearch::new(rules, 2, TreeOptions::default()).unwrap();
    assert!(search.results(TreeResults::default()).is_err());
    search.begin_states(&[&state, &state]).unwrap();
    let mut logits = vec![0.0; 2 * rules.num_actions()];
    let mut refusal = |logits: &[f32], values: &[f32]| {
        search.submit(Logits::Dense(logits), values).unwrap_err().to_string()
    };
    assert_eq!(refusal(&logits, &[0.0]), "values must have 2 values, not 1");
    assert_eq!(
        refusal(&logits, &[0.0, f32::NAN]),
        "leaf 1: the value must be from -1 to 1, not NaN"
    );
    let id = state.legal_actions()[2];
    logits[usize::from(id)] = f32::NAN;
    assert_eq!(
        refusal(&logits, &[0.0; 2]),
        format!("leaf 0: the logit of the legal action {id} is NaN")
    );
    assert!(search.results(TreeResults::default()).is_err());
    let mended = finish(&mut search, |_| 0.0);
    search.reset(Some(0));
    search.begin_states(&[&state, &state]).unwrap();
    assert_eq!(finish(&mut search, |_| 0.0), mended);
}

#[test]
fn other_rules_and_huge_sizes_are_refused() {
    let mut search = TreeSearch::new(GameKind::Bayonet, 1, TreeOptions::default()).unwrap();
    assert!(
        search.begin_states(&[&State::new(GameKind::Manevar)]).is_err()
            && search.begin_states(&[]).is_err()
    );
    assert!(search.begin(&Batch::new(GameKind::Bayonet, 2, Options::default()).unwrap()).is_err());
    let error = TreeSearch::new(GameKind::Manevar, usize::MAX, TreeOptions::default()).unwrap_err();
    assert_eq!(error.kind(), ErrorKind::Limit);
    assert!(
        TreeSearch::new(GameKind::Bayonet, 1, options(Algorithm::Puct, |o| o.c_puct = f32::NAN))
            .is_err()
    );
}
