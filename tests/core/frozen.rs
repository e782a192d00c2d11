//! What users' networks and files depend on, held against `tests/frozen/`.

#[path = "../frozen/api.rs"]
mod api;

use std::fmt::Display;

use outflank::batch::{Batch, Options, Outputs, Seat, Start};
use outflank::search::{Agent, Algorithm, Logits, TreeOptions, TreeResults, TreeSearch};
use outflank::{GameKind, Layout, Observations, Player, Rules, State};

const VARIANTS: [(GameKind, &str); 6] = [
    (GameKind::Bayonet, "{}"),
    (GameKind::Bayonet, r#"{"files": 4, "ranks": 6, "camp": 3, "escape_turns": 3}"#),
    (GameKind::Bayonet, r#"{"files": 5, "ranks": 9, "captive": "expendable"}"#),
    (GameKind::Bayonet, r#"{"files": 11, "ranks": 11, "edge_capture": "corner"}"#),
    (GameKind::Manevar, "{}"),
    (
        GameKind::Manevar,
        r#"{"mate": "leader", "charge": "engaged", "cavalry_path": "first", "arrows": "blocked"}"#,
    ),
];

/// FNV-1a, which owes nothing to the library.
struct Digest(u64);

impl Digest {
    fn of(write: impl FnOnce(&mut Self)) -> u64 {
        let mut digest = Self(0xcbf2_9ce4_8422_2325);
        write(&mut digest);
        digest.0
    }

    fn bytes(&mut self, bytes: impl IntoIterator<Item = u8>) {
        bytes
            .into_iter()
            .for_each(|byte| self.0 = (self.0 ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    }

    fn items(&mut self, items: impl IntoIterator<Item: Display>) {
        items.into_iter().for_each(|item| self.bytes(format!("{item} ").bytes()));
    }
}

/// The squares or the word of every id, for each colour, and the id of its mirror image.
fn action_ids(rules: Rules, digest: &mut Digest) {
    let mut state = State::new(rules);
    for player in Player::BOTH {
        while state.player() != player {
            state.apply(state.legal_actions()[0]).unwrap();
        }
        let text = |id| state.action(id).map_or("none".into(), |action| action.to_string());
        digest.items((0..rules.num_actions() as u16).map(text));
    }
    digest.items(rules.action_shape().into_iter().chain([rules.max_legal_actions()]));
    digest.items(rules.mirrored_actions());
}

/// Whole games, whose actions are chosen without the library's random numbers.
fn observations(rules: Rules, digest: &mut Digest) {
    digest
        .items(rules.game().planes().iter().map(|plane| format!("{}<={}", plane.name, plane.max)));
    let (mut state, mut planes) = (State::new(rules), vec![0; rules.observation_len()]);
    for step in 0..4000_usize {
        for viewer in Player::BOTH {
            let out = Observations::U8(&mut planes, Layout::ChannelsFirst);
            state.write_observation(viewer, out).unwrap();
            digest.bytes(planes.iter().copied());
        }
        digest.items([state.position(), state.key().to_string()]);
        digest.bytes(state.legal_actions().iter().flat_map(|id| id.to_le_bytes()));
        match state.legal_actions() {
            [] => state = State::new(rules),
            legal => state.apply(legal[step * step % 10_007 % legal.len()]).unwrap(),
        }
    }
}

fn random_play(rules: Rules, digest: &mut Digest) {
    let (mut state, mut agent) = (State::new(rules), Agent::new("random", 5).unwrap());
    digest.items((0..20).map(|_| agent.choose(&state).unwrap().action));
    state.play_randomly(7, u64::MAX);
    digest.items(state.history());
}

/// Logits that differ from action to action, and are exact in any arithmetic.
fn logits(len: usize) -> Vec<f32> {
    (0..len).map(|index| (index * 37 % 101) as f32 / 32.0).collect()
}

/// Steps a batch with both ways of sampling.
fn run(batch: &mut Batch, steps: usize, digest: &mut Digest) {
    let n = batch.num_games();
    let (mut actions, mut log_probs) = (vec![0; n], vec![0.0; n]);
    let logits = logits(n * batch.rules().num_actions());
    for step in 0..steps {
        match step % 2 {
            0 => batch.sample_actions(&mut actions).unwrap(),
            _ => batch.sample_logits(&logits, 0.7, &mut actions, &mut log_probs).unwrap(),
        }
        batch.step(&actions, Outputs::default()).unwrap();
        digest.items(&actions);
        digest
            .items(batch.endings().iter().map(|end| end.outcome.reason as usize + 16 * end.index));
    }
    digest.items(log_probs.iter().map(|value| value.to_bits()));
    digest.items((0..n).map(|index| batch.state(index).unwrap().position()));
}

fn batches(rules: Rules, digest: &mut Digest) {
    let placed =
        if rules.game() == GameKind::Bayonet { Start::RandomPlacement } else { Start::Usual };
    for (seat, start) in [(Seat::Both, Start::Usual), (Seat::Random, placed)] {
        let mut options = Options::default();
        (options.seed, options.seat, options.start) = (11, seat, start);
        run(&mut Batch::new(rules, 5, options).unwrap(), 1500, digest);
    }
}

/// The rows of whole games, of which a few are restarted now and then.
fn packed_rows(rules: Rules, digest: &mut Digest) {
    let mut options = Options::default();
    if rules.game() == GameKind::Bayonet {
        options.start = Start::RandomPlacement;
    }
    let mut batch = Batch::new(rules, 5, options).unwrap();
    let mut rows = vec![0; 5 * rules.packed_size()];
    for round in 1..=300 {
        run(&mut batch, 3, digest);
        if round % 20 == 0 {
            batch.reset_masked(&[0, 1, 0, 0, 1], Outputs::default()).unwrap();
        }
        batch.positions(&mut rows).unwrap();
        digest.bytes(rows.iter().copied());
    }
}

fn searches(rules: Rules, digest: &mut Digest) {
    let (width, mut state) = (rules.max_legal_actions(), State::new(rules));
    state.play_randomly(1, 20);
    for algorithm in [Algorithm::Gumbel, Algorithm::Puct] {
        let mut options = TreeOptions::default();
        (options.seed, options.algorithm) = (13, algorithm);
        let mut search = TreeSearch::new(rules, 1, options).unwrap();
        for _ in 0..3 {
            search.begin_states(&[&state]).unwrap();
            for value in [-0.5, 0.25, 0.125].into_iter().cycle() {
                if search.pending() == 0 {
                    break;
                }
                search.submit(Logits::Legal(&logits(width)), &[value]).unwrap();
            }
            let (mut action, mut visits, mut results) =
                ([0], vec![0; width], TreeResults::default());
            (results.actions, results.legal_visits) =
                (Some(&mut action[..]), Some(&mut visits[..]));
            search.results(results).unwrap();
            digest.items(visits);
            state.apply(action[0]).unwrap();
        }
    }
    digest.items(state.history());
}

/// A saved batch and a saved agent go on as they did when they were saved.
fn resumed(digest: &mut Digest) {
    let mut batch = Batch::from_json(include_str!("../frozen/batch.json")).unwrap();
    let endings = batch.endings();
    digest.items(endings.iter().map(|end| batch.final_state(end.index).unwrap().position()));
    run(&mut batch, 50, digest);
    let mut agent = Agent::from_json(include_str!("../frozen/agent.json")).unwrap();
    digest.items((0..20).map(|_| agent.choose(&State::new(GameKind::Manevar)).unwrap().action));
}

#[test]
fn the_digests_are_those_that_were_released() {
    type Part = (&'static str, fn(Rules, &mut Digest));
    let releases: [&[Part]; 2] = [
        &[
            ("action ids", action_ids),
            ("observations", observations),
            ("random play", random_play),
            ("batches", batches),
            ("tree search", searches),
        ],
        &[("packed rows", packed_rows)],
    ];
    let mut found =
        format!("{:016x}  resumed from batch.json and agent.json\n", Digest::of(resumed));
    for parts in releases {
        for (game, house_rules) in VARIANTS {
            let rules = Rules::from_json(game, house_rules).unwrap();
            for (name, part) in parts {
                let digest = Digest::of(|digest| part(rules, digest));
                found += &format!("{digest:016x}  {name}: {rules}\n");
            }
        }
    }
    assert!(found == include_str!("../frozen/digests.txt"), "the digests are now\n{found}");
}

#[test]
fn an_agent_that_was_stored_within_a_turn_opens_with_its_table() {
    let json = include_str!("../frozen/agent-in-turn.json").trim_end();
    assert!(json.contains("entries"));
    assert_eq!(Agent::from_json(json).unwrap().to_json(), json);
}

#[test]
fn a_stored_state_opens_with_its_rules_and_history() {
    let mut state = State::from_json(include_str!("../frozen/state.json")).unwrap();
    assert_eq!(state.rules().to_string(), "manevar charge=engaged turn_limit=50");
    assert_eq!(state.position(), "11k1/13/13/13/5N7/2Q10/13/13/13/13/13/K12 b - 9");
    let undone = std::iter::from_fn(|| state.undo().ok()).count();
    assert_eq!(undone, 5);
    assert_eq!(state.position(), "12k/13/13/13/5N7/4Ph7/13/5Q7/13/13/13/K12 w - 6");
}
