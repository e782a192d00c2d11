//! Examples of what a state answers, and of what it refuses.

use std::collections::HashSet;

use outflank::{ErrorKind, GameKind, Player, Rules, Square, State};

fn manevar(position: &str) -> State {
    State::from_position(GameKind::Manevar, position).unwrap()
}

fn names(squares: Vec<Square>) -> String {
    squares.iter().map(Square::to_string).collect::<Vec<_>>().join(" ")
}

#[test]
fn actions_are_read_as_people_type_them() {
    let state = State::new(GameKind::Manevar);
    let id = state.action_id("f4-f6").unwrap();
    for text in [
        "F4-F6",
        " f4 - f6\r\n",
        "f4f6",
        "f4–f6",
        "f4—f6",
        "f4−f6",
        "f4xf6",
        "f4×f6",
        "f4:f6",
        "\u{feff}f4 f6",
    ] {
        assert_eq!(state.action_id(text), Ok(id), "{text:?}");
    }
    for text in ["", "f4", "f4-", "f4--f6", "f0-f6", "f4-f6-f7", "@c1", "free", "é4-f6", "f4-f600"]
    {
        assert_eq!(state.action_id(text).unwrap_err().kind(), ErrorKind::InvalidAction, "{text:?}");
    }
    assert_eq!(state.action_id("f4-z9").unwrap_err().rule(), Some("M1"));
    assert_eq!(state.action_id(-1).unwrap_err().kind(), ErrorKind::InvalidAction);
    assert_eq!(state.action_id(&"a".repeat(5000)).unwrap_err().kind(), ErrorKind::Limit);
}

#[test]
fn positions_are_read_as_people_type_them() {
    let clean = "6k6/13/13/13/13/13/13/PNA10/13/13/13/6K6 w moved:a5,b5 0";
    let typed = "\u{feff} 6k6/13/13/13/13/13/13/PNA10/13/13/13/6K6  W\tMoved:B5, A5 0\r\n";
    assert_eq!(manevar(typed).position(), clean);
}

#[test]
fn a_refused_position_names_each_cause() {
    let error =
        State::from_position(GameKind::Bayonet, "1ssPsss1/3s4/8/8/8/3S4/3S4/1SSpSSS1 w move - 3 0");
    assert_eq!(
        error.unwrap_err().to_string(),
        "invalid position: White has 7 soldiers, and B3 gives 6; \
         Black's clock cannot run without its freed prisoner on the board"
    );
    let error =
        State::from_position(GameKind::Manevar, "kk11/13/13/13/13/13/13/13/13/13/13/K12 w - 0");
    assert!(error.unwrap_err().to_string().contains("Black has 2 of the Leader"));
}

#[test]
fn unknown_names_get_the_nearest() {
    let hint = |error: outflank::Error| error.to_string().split('"').nth(3).unwrap().to_string();
    assert_eq!(hint("maneuver".parse::<GameKind>().unwrap_err()), "manevar");
    assert_eq!(hint(Rules::new(GameKind::Manevar, [("arows", "over")]).unwrap_err()), "arrows");
    assert_eq!(hint(Rules::new(GameKind::Manevar, [("mate", "of")]).unwrap_err()), "off");
    assert_eq!(hint("mate".parse::<outflank::Reason>().unwrap_err()), "checkmate");
    let far = Rules::new(GameKind::Manevar, [("mate", "False")]).unwrap_err();
    assert_eq!(far.to_string(), r#"unknown value of mate "False" (known: full, leader, off)"#);
    let typed = Rules::new(" Manevar ".parse().unwrap(), [("Cavalry-Path", " FIRST")]).unwrap();
    assert_eq!(typed.to_string(), "manevar cavalry_path=first");
}

#[test]
fn house_rules_out_of_range_are_refused() {
    for json in [
        r#"{"files": 3}"#,
        r#"{"files": 12}"#,
        r#"{"camp": 5}"#,
        r#"{"files": 6.5}"#,
        r#"{"files": true}"#,
        r#"{"files": 6, "files": 6}"#,
        r#"{"turn_limit": -1}"#,
    ] {
        assert_eq!(
            Rules::from_json(GameKind::Bayonet, json).unwrap_err().kind(),
            ErrorKind::InvalidRules,
            "{json}"
        );
    }
}

#[test]
fn a_whole_number_may_be_stored_as_a_float() {
    let rules = Rules::from_json(GameKind::Bayonet, r#"{"files": 6.0, "turn_limit": 1e3}"#);
    assert_eq!(rules.unwrap().to_string(), "bayonet files=6 turn_limit=1000");
}

#[test]
fn each_house_rule_changes_the_key() {
    let key = |json| State::new(Rules::from_json(GameKind::Manevar, json).unwrap()).key();
    let changed = [r#"{"mate": "leader"}"#, r#"{"charge": "engaged"}"#, r#"{"turn_limit": 0}"#];
    let keys: HashSet<_> = changed.into_iter().chain(["{}"]).map(key).collect();
    assert_eq!(keys.len(), 4);
    assert_eq!(key(r#"{"mate": "full"}"#), key("{}"));
}

#[test]
fn rules_go_through_serde() {
    let rules = Rules::new(GameKind::Bayonet, [("captive", "expendable"), ("files", "6")]).unwrap();
    let json = serde_json::to_string(&rules).unwrap();
    assert_eq!(json, r#"{"game":"bayonet","rules":{"files":6,"captive":"expendable"}}"#);
    assert_eq!(serde_json::from_str::<Rules>(&json).unwrap(), rules);
}

#[test]
fn a_refusal_names_the_pieces_and_squares() {
    let state = manevar("6k6/13/13/4a8/13/13/13/4H8/13/13/13/6K6 w - 0");
    let explanation = state.explain("e5-e6").unwrap();
    assert_eq!(explanation.rule, "M12");
    assert_eq!(
        explanation.message,
        "the heavy infantry on e5 may not enter e6, which the archer on e9 covers"
    );
    assert_eq!(names(state.targets("e5".parse().unwrap())), "d5 f5");
    assert_eq!(names(state.covered(Player::Black)), "e5 e6 e7 a9 b9 c9 g9 h9 i9 e11 e12");
}

#[test]
fn a_checkmate_names_the_attackers() {
    let state = manevar("6k6/13/13/13/13/13/13/n12/13/13/13/Kh11 w - 0");
    assert_eq!(names(state.engaged()), "a1 b1");
    assert_eq!([Player::White, Player::Black].map(|to| names(state.threats(to))), ["a5", ""]);
    let why = state.explain_outcome().unwrap();
    assert_eq!(
        why.message,
        "White's Leader on a1 is threatened by the heavy cavalry on a5, and no turn saves him"
    );
    assert_eq!(state.explain("a1-a2").unwrap().rule, "M21");
}

#[test]
fn the_last_turn_is_one_players_actions() {
    let mut state = State::new(GameKind::Manevar);
    let mut play = |action| {
        state.apply(action).unwrap();
        state.last_turn().iter().map(ToString::to_string).collect::<Vec<_>>().join(" ")
    };
    assert_eq!([play("f4-f6"), play("end"), play("f9-f8")], ["f4-f6", "f4-f6 end", "f9-f8"]);
}

#[test]
fn a_playout_is_the_game_that_random_play_records() {
    for &game in GameKind::ALL {
        let mut state = State::new(game);
        let playout = state.playout(5, u64::MAX);
        assert_eq!(state.play_randomly(5, u64::MAX), playout.actions);
        assert_eq!(
            (state.history().len() as u64, state.outcome()),
            (playout.actions, playout.outcome)
        );
        assert!(playout.outcome.is_some() && State::new(game).playout(5, 3).outcome.is_none());
    }
}

#[test]
fn perft_can_be_stopped_and_has_a_limit() {
    let state = State::new(GameKind::Manevar);
    assert_eq!(state.perft_until(outflank::limits::MAX_PERFT_DEPTH, &mut || true), Ok(None));
    assert_eq!(
        state.perft(outflank::limits::MAX_PERFT_DEPTH + 1).unwrap_err().kind(),
        ErrorKind::Limit
    );
    assert_eq!(state.perft(0), Ok(1));
}

#[test]
fn a_later_format_is_refused_by_name() {
    let error = State::from_json(r#"{"version": 2, "game": "bayonet"}"#).unwrap_err();
    assert_eq!(error.to_string(), "the state has format version 2; this release reads up to 1");
}

#[test]
fn a_version_may_be_written_with_a_point() {
    let state = State::new(GameKind::Bayonet);
    let with = |version| {
        let json = state.to_json().replace(r#""version":1"#, &format!(r#""version":{version}"#));
        State::from_json(&json).map(|state| state.to_json()).map_err(|error| error.to_string())
    };
    assert_eq!(with("1.0"), Ok(state.to_json()));
    assert!(with("2.0").unwrap_err().contains("has format version 2"));
    for version in ["1.5", "-1", "4294967297", "1e10", "null", r#""1""#] {
        assert!(with(version).unwrap_err().contains("a whole number for the version"), "{version}");
    }
}
