//! Batches.

use outflank::batch::{Batch, OnIllegal, Options, Outputs, Seat, Start};
use outflank::limits::MAX_GAMES;
use outflank::{ErrorKind, GameKind, Layout, Observations, Player, Reason, Rules, State};

use crate::samples;

/// Every output of one call.
#[derive(Clone, Debug, PartialEq)]
struct Arrays {
    observation: Vec<u8>,
    mask: Vec<i8>,
    ids: Vec<i16>,
    counts: Vec<i32>,
    player: Vec<i8>,
    rewards: Vec<f32>,
    flags: [Vec<u8>; 3],
}

impl Arrays {
    fn new(batch: &Batch) -> Self {
        let (n, rules) = (batch.num_games(), batch.rules());
        Self {
            observation: vec![9; n * rules.observation_len()],
            mask: vec![9; n * rules.num_actions()],
            ids: vec![9; n * rules.max_legal_actions()],
            counts: vec![9; n],
            player: vec![9; n],
            rewards: vec![9.0; 2 * n],
            flags: [vec![9; n], vec![9; n], vec![9; n]],
        }
    }

    fn outputs(&mut self) -> Outputs<'_> {
        let (mut outputs, [terminated, truncated, reason]) = (Outputs::default(), &mut self.flags);
        outputs.observation = Some(Observations::U8(&mut self.observation, Layout::ChannelsFirst));
        outputs.action_mask = Some(&mut self.mask);
        outputs.legal_actions = Some(&mut self.ids);
        outputs.legal_counts = Some(&mut self.counts);
        outputs.player = Some(&mut self.player);
        outputs.rewards = Some(&mut self.rewards);
        outputs.reason = Some(reason);
        outputs.terminated = Some(terminated);
        outputs.truncated = Some(truncated);
        outputs
    }
}

fn options(change: impl FnOnce(&mut Options)) -> Options {
    let mut options = Options::default();
    change(&mut options);
    options
}

fn sample(batch: &mut Batch) -> Vec<i32> {
    let mut actions = vec![0; batch.num_games()];
    batch.sample_actions(&mut actions).unwrap();
    actions
}

fn run(batch: &mut Batch, steps: usize) -> Arrays {
    let mut arrays = Arrays::new(batch);
    for _ in 0..steps {
        let actions = sample(batch);
        batch.step(&actions, arrays.outputs()).unwrap();
    }
    arrays
}

fn short(game: GameKind) -> Rules {
    Rules::new(game, [("turn_limit", 6)]).unwrap()
}

#[test]
fn a_batch_equals_single_states() {
    let (rng, mut endings) = (&mut fastrand::Rng::with_seed(1), 0);
    for &game in GameKind::ALL.iter().cycle().take(8) {
        let (rules, n) = (samples::rules(game, rng), 37);
        let crowds =
            std::iter::repeat_with(|| samples::crowd(rules, rng)).filter(|s| s.outcome().is_none());
        let starts: Vec<State> = crowds.take(n).collect();
        let start = Start::Positions(starts.iter().map(State::position).collect());
        let mut batch = Batch::new(rules, n, options(|o| o.start = start)).unwrap();
        let (mut states, mut arrays) = (starts.clone(), Arrays::new(&batch));
        for _ in 0..40 {
            let (actions, mut last) = (sample(&mut batch), Vec::new());
            batch.step(&actions, arrays.outputs()).unwrap();
            for (i, state) in states.iter_mut().enumerate() {
                state.apply(actions[i]).unwrap();
                let flags = state.outcome().map_or([0; 3], |o| {
                    [!o.truncated() as u8, o.truncated() as u8, o.reason as u8]
                });
                assert_eq!(arrays.flags.each_ref().map(|flag| flag[i]), flags);
                assert_eq!(
                    arrays.rewards[2 * i..][..2],
                    state.outcome().map_or([0.0; 2], |o| o.rewards())
                );
                if state.outcome().is_some() {
                    assert_eq!(&batch.final_state(i).unwrap(), state);
                    last.extend(state.observation());
                    (*state, endings) = (starts[i].clone(), endings + 1);
                }
                assert_eq!(&batch.state(i).unwrap(), state);
                assert_eq!(
                    arrays.observation.chunks(rules.observation_len()).nth(i).unwrap(),
                    state.observation()
                );
                assert_eq!(
                    arrays.mask.chunks(rules.num_actions()).nth(i).unwrap(),
                    state.action_mask()
                );
                let mut ids: Vec<_> = state.legal_actions().iter().map(|&id| id as i16).collect();
                assert_eq!(
                    (arrays.counts[i] as usize, arrays.player[i]),
                    (ids.len(), state.player() as i8)
                );
                ids.resize(rules.max_legal_actions(), -1);
                assert_eq!(arrays.ids.chunks(ids.len()).nth(i).unwrap(), ids);
            }
            let mut finals = vec![9; last.len()];
            batch.final_observations(Observations::U8(&mut finals, Layout::ChannelsFirst)).unwrap();
            assert_eq!(finals, last);
        }
    }
    assert!(endings > 100, "{endings}");
}

#[test]
fn one_seed_gives_one_run_on_any_number_of_threads() {
    for &game in GameKind::ALL {
        let play = |seed, threads| {
            let options = options(|o| (o.seed, o.threads, o.seat) = (seed, threads, Seat::Random));
            run(&mut Batch::new(short(game), 600, options).unwrap(), 20)
        };
        let alone = play(3, 1);
        assert!(play(3, 2) == alone && play(3, 5) == alone && play(4, 1) != alone);
    }
}

#[test]
fn a_saved_batch_resumes_exactly() {
    let start = Start::RandomPlacement;
    let mut batch = Batch::new(short(GameKind::Bayonet), 50, options(|o| o.start = start)).unwrap();
    while batch.endings().is_empty() {
        run(&mut batch, 1);
    }
    let (mut read, mut copy) =
        (Batch::from_json(&batch.to_json().unwrap()).unwrap(), batch.try_clone().unwrap());
    assert_eq!(read.endings(), batch.endings());
    let expected = run(&mut batch, 30);
    assert!(run(&mut read, 30) == expected && run(&mut copy, 30) == expected);
}

#[test]
fn reset_takes_its_seed() {
    let make = |seed| {
        Batch::new(
            GameKind::Bayonet,
            4,
            options(|o| (o.seed, o.start) = (seed, Start::RandomPlacement)),
        )
    };
    let reset = |batch: &mut Batch, seed| {
        batch.reset(seed, Outputs::default()).unwrap();
        run(batch, 3)
    };
    let (mut first, mut second) = (make(1).unwrap(), make(2).unwrap());
    let expected = reset(&mut first, None);
    assert!(run(&mut make(1).unwrap(), 3) == expected);
    assert!(reset(&mut first, None) != expected && reset(&mut second, Some(1)) == expected);
    assert!(make(1).unwrap().state(0).unwrap().position().ends_with("w move - - 0"));
    assert!(
        Batch::new(GameKind::Manevar, 4, options(|o| o.start = Start::RandomPlacement)).is_err()
    );
}

#[test]
fn an_illegal_action_is_named_and_changes_nothing() {
    let mut batch = Batch::new(GameKind::Manevar, 100, Options::default()).unwrap();
    let mut actions = sample(&mut batch);
    let (before, mut arrays) = (batch.to_json().unwrap(), Arrays::new(&batch));
    (actions[70], actions[99]) = (6, -5);
    let error = batch.step(&actions, arrays.outputs()).unwrap_err();
    assert_eq!((error.index(), error.rule()), (Some(70), Some("M4")));
    assert!(error.to_string().starts_with("game 70: g1-g2 is illegal"), "{error}");
    assert!(batch.to_json().unwrap() == before && arrays == Arrays::new(&batch));
}

#[test]
fn sampled_actions_are_refused_once_their_games_have_changed() {
    type Change = fn(&mut Batch, &[i32]) -> outflank::Result<()>;
    let changes: [Change; 3] = [
        |batch, actions| batch.step(actions, Outputs::default()),
        |batch, _| batch.reset(None, Outputs::default()),
        |batch, _| {
            batch.set_positions(&[0], &State::new(*batch.rules()).to_packed(), Outputs::default())
        },
    ];
    for change in changes {
        let mut batch = Batch::new(GameKind::Bayonet, 1, Options::default()).unwrap();
        run(&mut batch, 30);
        let actions = sample(&mut batch);
        change(&mut batch, &actions).unwrap();
        assert!(!batch.state(0).unwrap().legal_actions().contains(&(actions[0] as u16)));
        let error = batch.step(&actions, Outputs::default()).unwrap_err();
        assert_eq!(error.kind(), ErrorKind::IllegalAction);
    }
}

#[test]
fn an_illegal_action_can_forfeit_its_game_alone() {
    let mut batch =
        Batch::new(GameKind::Bayonet, 3, options(|o| o.on_illegal = OnIllegal::Forfeit)).unwrap();
    let (mut actions, mut arrays) = (sample(&mut batch), Arrays::new(&batch));
    actions[1] += 1 << 16;
    batch.step(&actions, arrays.outputs()).unwrap();
    assert_eq!(arrays.rewards, [0.0, 0.0, -1.0, 1.0, 0.0, 0.0]);
    assert_eq!(arrays.flags, [[0, 1, 0], [0, 0, 0], [0, Reason::Forfeit as u8, 0]]);
    assert_eq!(arrays.counts, [15, 16, 15]);
}

#[test]
fn idle_games_stay_as_they_are() {
    let mut batch = Batch::new(GameKind::Bayonet, 2, Options::default()).unwrap();
    let (actions, mut arrays) = ([sample(&mut batch)[0], -1], Arrays::new(&batch));
    batch.step_active(&actions, &[1, 0], arrays.outputs()).unwrap();
    assert_eq!(arrays.counts, [15, 16]);
}

#[test]
fn with_a_seat_the_caller_is_always_to_act() {
    let options = options(|o| (o.seat, o.opponent) = (Seat::Black, Some("greedy".into())));
    let mut batch = Batch::new(short(GameKind::Manevar), 3, options.clone()).unwrap();
    let mut viewers = Vec::new();
    for _ in 0..30 {
        assert_eq!(run(&mut batch, 1).player, [1; 3]);
        viewers.extend(batch.endings().iter().map(|ending| ending.viewer));
    }
    assert!(!viewers.is_empty() && !viewers.contains(&Player::White));
    let never = Rules::new(GameKind::Manevar, [("turn_limit", 1)]).unwrap();
    assert_eq!(Batch::new(never, 1, options).unwrap_err().kind(), ErrorKind::InvalidArgument);
}

#[test]
fn a_stopped_opponent_plays_at_random_instead_of_searching() {
    let endless = Some("alphabeta:millis=86400000".into());
    let stopper = outflank::search::Stopper::default();
    stopper.stop();
    let searching = options(|o| (o.seat, o.opponent) = (Seat::Black, endless));
    let mut hurried = Batch::with_stopper(GameKind::Manevar, 3, searching, stopper).unwrap();
    let mut random = Batch::new(GameKind::Manevar, 3, options(|o| o.seat = Seat::Black)).unwrap();
    hurried.try_clone().unwrap().stopper().clear();
    assert_eq!(run(&mut hurried, 9).observation, run(&mut random, 9).observation);
}

#[test]
fn a_saved_start_that_the_opponent_always_wins_from_does_not_hang_a_reset() {
    // White can take the Leader at once, which a random player mostly overlooks.
    let start = Start::positions(["6k6/13/13/13/6N6/13/13/13/13/13/p12/6K6 w - 0"]).unwrap();
    let lenient = options(|o| (o.seat, o.start) = (Seat::Black, start));
    let saved = Batch::new(GameKind::Manevar, 1, lenient).unwrap().to_json().unwrap();
    let edited = saved.replace(r#""opponent":null"#, r#""opponent":"greedy""#);
    let mut batch = Batch::from_json(&edited).unwrap();
    batch.reset(None, Outputs::default()).unwrap();
    assert_eq!(batch.options().opponent.as_deref(), Some("greedy"));
    assert_eq!(batch.state(0).unwrap().player(), Player::Black);
}

#[test]
fn sampling_follows_the_distribution() {
    let (n, width) = (6000, Rules::standard(GameKind::Bayonet).num_actions());
    let mut batch = Batch::new(GameKind::Bayonet, n, Options::default()).unwrap();
    let legal = batch.legal_actions(0).unwrap().to_vec();
    let share = |actions: &[i32], k: usize| {
        actions.iter().filter(|&&a| a == i32::from(legal[k])).count() as f32 / n as f32
    };
    let uniform = sample(&mut batch);
    assert!((0..16).all(|k| (share(&uniform, k) - 1.0 / 16.0).abs() < 0.012));

    let mut row = vec![f32::NAN; width];
    legal.iter().for_each(|&id| row[usize::from(id)] = f32::NEG_INFINITY);
    (row[usize::from(legal[3])], row[usize::from(legal[9])]) = (500.0, 500.0 + 9f32.ln());
    let (mut logits, mut actions, mut log_probs) = (row.repeat(n), vec![0; n], vec![0.0; n]);
    for (temperature, expected) in [(1.0, 0.9), (2.0, 0.75), (0.0, 1.0)] {
        batch.sample_logits(&logits, temperature, &mut actions, &mut log_probs).unwrap();
        assert!(
            (share(&actions, 9) - expected).abs() < 0.02
                && (share(&actions, 3) + expected - 1.0).abs() < 0.02
        );
        let probability =
            |action| if action == i32::from(legal[9]) { expected } else { 1.0 - expected };
        assert!(
            actions.iter().zip(&log_probs).all(|(&a, p)| (p.exp() - probability(a)).abs() < 1e-4)
        );
    }
    logits[41 * width + usize::from(legal[0])] = f32::NAN;
    assert_eq!(
        batch.sample_logits(&logits, 1.0, &mut actions, &mut log_probs).unwrap_err().index(),
        Some(41)
    );
}

#[test]
fn outputs_too_large_for_the_cache_hold_the_same_values() {
    let mut batch = Batch::new(GameKind::Manevar, 501, Options::default()).unwrap();
    let (arrays, rules) = (run(&mut batch, 5), *batch.rules());
    let rows = arrays
        .observation
        .chunks(rules.observation_len())
        .zip(arrays.mask.chunks(rules.num_actions()));
    for (index, (observation, mask)) in rows.enumerate() {
        let state = batch.state(index).unwrap();
        assert!(observation == state.observation() && mask == state.action_mask(), "{index}");
    }
    let (mut floats, mut mask, mut outputs) =
        (vec![9.0; arrays.observation.len()], arrays.mask, Outputs::default());
    outputs.observation = Some(Observations::F32(&mut floats, Layout::ChannelsFirst));
    outputs.action_mask = Some(&mut mask);
    batch.observe(outputs).unwrap();
    assert!(floats.iter().zip(arrays.observation).all(|(&float, byte)| float == f32::from(byte)));
}

#[test]
fn other_layouts_hold_the_same_values() {
    let mut batch = Batch::new(GameKind::Manevar, 2, Options::default()).unwrap();
    let (bytes, [planes, ranks, files]) =
        (run(&mut batch, 9).observation, batch.rules().observation_shape());
    let (mut floats, mut outputs) = (vec![9.0; bytes.len()], Outputs::default());
    outputs.observation = Some(Observations::F32(&mut floats, Layout::ChannelsLast));
    batch.observe(outputs).unwrap();
    let cells = ranks * files;
    for (index, &byte) in bytes.iter().enumerate() {
        let (game, plane, cell) = (index / (planes * cells), index / cells % planes, index % cells);
        assert_eq!(floats[(game * cells + cell) * planes + plane], f32::from(byte));
    }
}

#[test]
fn sizes_are_checked() {
    let refusal = |len, options| Batch::new(GameKind::Bayonet, len, options).unwrap_err().kind();
    assert_eq!(refusal(0, Options::default()), ErrorKind::InvalidArgument);
    assert_eq!(refusal(MAX_GAMES + 1, Options::default()), ErrorKind::Limit);
    assert_eq!(refusal(1, options(|o| o.threads = 5000)), ErrorKind::Limit);
    let mut batch = Batch::new(GameKind::Bayonet, 2, Options::default()).unwrap();
    let mut arrays = Arrays::new(&batch);
    arrays.rewards.pop();
    assert_eq!(
        batch.observe(arrays.outputs()).unwrap_err().to_string(),
        "rewards must have 4 values, not 3"
    );
}

fn positions(batch: &Batch) -> Vec<State> {
    let (rules, size) = (*batch.rules(), batch.rules().packed_size());
    let mut rows = vec![0; batch.num_games() * size];
    batch.positions(&mut rows).unwrap();
    rows.chunks(size).map(|row| State::from_packed(rules, row).unwrap()).collect()
}

#[test]
fn chosen_games_are_replaced_or_restarted_and_the_others_stay() {
    for &game in GameKind::ALL {
        let mut batch = Batch::new(game, 70, Options::default()).unwrap();
        let mut arrays = Arrays::new(&batch);
        for _ in 0..5 {
            let actions = sample(&mut batch);
            batch.step(&actions, Outputs::default()).unwrap();
        }
        let mut expected = positions(&batch);
        expected.swap(3, 69);
        let rows = [expected[69].to_packed(), expected[3].to_packed()].concat();
        batch.set_positions(&[69, 3], &rows, arrays.outputs()).unwrap();
        assert!(arrays.mask == expected.iter().flat_map(State::action_mask).collect::<Vec<_>>());

        let mut mask = [0; 70];
        (mask[40], expected[40]) = (2, State::new(game));
        batch.reset_masked(&mask, arrays.outputs()).unwrap();
        assert!(arrays.mask == expected.iter().flat_map(State::action_mask).collect::<Vec<_>>());
        assert_eq!(positions(&batch), expected);
        assert_eq!(positions(&Batch::from_json(&batch.to_json().unwrap()).unwrap()), expected);
    }
}

#[test]
fn a_bad_replacement_is_refused_by_its_row_and_changes_nothing() {
    let mut batch = Batch::new(GameKind::Manevar, 3, options(|o| o.seat = Seat::White)).unwrap();
    let row = |text: &str| State::from_position(GameKind::Manevar, text).unwrap().to_packed();
    let good = row("6k6/13/13/13/6N6/13/13/13/13/13/13/K12 w - 0");
    let (before, mut damaged) = (batch.to_json().unwrap(), good.clone());
    damaged[20] ^= 1;
    let black = row("6k6/13/13/13/N12/13/13/13/13/13/13/K12 b - 0");
    let over = row("6k6/13/13/13/13/13/13/13/13/13/13/K12 w - 0");
    for (index, second, kind, cause) in [
        (3, &good, ErrorKind::InvalidArgument, "no game 3"),
        (0, &good, ErrorKind::InvalidArgument, "twice"),
        (1, &damaged, ErrorKind::InvalidPosition, "damaged"),
        (1, &black, ErrorKind::InvalidPosition, "opponent"),
        (1, &over, ErrorKind::InvalidPosition, "over"),
    ] {
        let rows = [&good[..], second].concat();
        let error = batch.set_positions(&[0, index], &rows, Outputs::default()).unwrap_err();
        assert_eq!((error.kind(), error.index()), (kind, Some(1)), "{error}");
        assert!(error.to_string().contains(cause), "{error}");
    }
    assert!(batch.set_positions(&[0, 1], &good, Outputs::default()).is_err());
    assert!(batch.reset_masked(&[1, 1], Outputs::default()).is_err());
    assert!(batch.positions(&mut [0; 112]).is_err());
    assert_eq!(batch.to_json().unwrap(), before);
}
