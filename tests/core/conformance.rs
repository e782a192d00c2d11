//! Every case of `tests/conformance/`, through the Rust API.

use outflank::{ErrorKind, Outcome, Rules, State};
use serde_json::Value;

fn check(case: &Value) {
    let game = case["game"].as_str().unwrap().parse().unwrap();
    let rules = Rules::from_json(game, &case["rules"].to_string()).unwrap();
    let position = case["position"].as_str().unwrap();
    let loaded = State::from_position(rules, position);
    if case["refused"] == true {
        return assert_eq!(loaded.unwrap_err().kind(), ErrorKind::InvalidPosition, "{case}");
    }
    let mut state = loaded.unwrap_or_else(|error| panic!("{error}: {case}"));
    assert_eq!(state.position(), position);
    if let Some(expected) = case.get("legal") {
        let mut expected: Vec<String> = serde_json::from_value(expected.clone()).unwrap();
        let mut legal: Vec<_> = state.legal_moves().iter().map(ToString::to_string).collect();
        expected.sort();
        legal.sort();
        assert_eq!(legal, expected, "{case}");
    }
    if let Some(expected) = case.get("outcome") {
        let expected: Option<Outcome> = serde_json::from_value(expected.clone()).unwrap();
        assert_eq!(state.outcome(), expected, "{case}");
    }
    for (expected, depth) in case["perft"].as_array().into_iter().flatten().zip(1..) {
        assert_eq!(state.perft(depth).ok(), expected.as_u64(), "depth {depth}: {case}");
    }
    if let Some(action) = case["action"].as_str() {
        state.apply(action).unwrap();
        assert_eq!(state.position(), case["next"], "{case}");
    }
}

macro_rules! files {
    ($($test:ident: $file:literal, $count:literal;)*) => {$(
        #[test]
        fn $test() {
            let lines = include_str!(concat!("../conformance/", $file)).lines();
            assert_eq!(lines.map(|line| check(&serde_json::from_str(line).unwrap())).count(), $count);
        }
    )*};
}

files! {
    bayonet: "bayonet.jsonl", 384;
    manevar: "manevar.jsonl", 449;
    more_house_rules: "more-house-rules.jsonl", 124;
    perft: "perft.jsonl", 27;
    refused: "refused.jsonl", 24;
    hard_mates: "hard-mates.jsonl", 3;
}
