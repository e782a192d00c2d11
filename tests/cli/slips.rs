//! Checks that pass by accident, and the options of `outflank check`.

use serde_json::{Value, json};

use crate::shell::Shell;

const MANEVAR: &str = "game = 'manevar'\npieces = 'Ka1 km12 Pg6 pg8 Ac6 pc8 hk7 Pf6'";
const BAYONET: &str = "game = 'bayonet'\npieces = 'Sb4 sc4 Se4 sh8 pa1 Pa8 Sh1'";
const START: &str = "game = 'manevar'";
const OVER: &str = "game = 'manevar'\npieces = 'Ka1 Pg6 pg8'";
const MATE: &str = "game = 'manevar'\npieces = 'Ka1 Ng4 kg8 pm12'\nplay = 'g4xg8'";

/// The slips of a check that passes, and that a strict run fails if it has any.
fn slips(shell: &Shell, set_up: &str, fields: &str) -> Vec<String> {
    shell.write("a.toml", format!("{set_up}\n{fields}\n"));
    let report = shell.json("outflank check a.toml", 0);
    let warnings = report["checks"][0]["warnings"].as_array().unwrap();
    let strict = shell.json("outflank check a.toml --strict", (!warnings.is_empty()).into());
    assert_eq!(strict["checks"][0]["failures"].as_array().unwrap().len(), warnings.len());
    warnings.iter().map(|warning| warning["slip"].as_str().unwrap().into()).collect()
}

#[test]
fn each_slip_is_named() {
    let shell = Shell::new();
    for (set_up, fields, slip) in [
        (MANEVAR, "allowed = 'g6xg7'", "separator"),
        (MANEVAR, "allowed = 'G6 × G7'", "separator"),
        (MANEVAR, "allowed = { 'g6:g7' = 'M6' }", "separator"),
        (MANEVAR, "allowed = 'g6-g8'", "separator"),
        (MANEVAR, "allowed = 'g6:g8'", "separator"),
        (MANEVAR, "allowed = 'c6xc8'", "separator"),
        (MANEVAR, "illegal = { g6xg9 = 'M6' }", "separator"),
        (MANEVAR, "illegal = 'g6xf6'", "separator"),
        (MANEVAR, "play = 'g6xg7'\nnext_player = 'white'", "separator"),
        (MANEVAR, "turns = ['g6-g7 f6xf7']\nnext_player = 'black'", "separator"),
        (BAYONET, "allowed = 'e4xe5'", "separator"),
        (BAYONET, "allowed = 'e4:d4'", "separator"),
        (MANEVAR, "illegal = 'k7-k6'", "wrong_side"),
        (BAYONET, "illegal = 'h8-g7'", "wrong_side"),
        (START, "play = 'f4-f6 h4-h6'\nillegal = 'f6-f9'", "wrong_side"),
        (MANEVAR, "targets = { k7 = '' }", "wrong_side"),
        (MANEVAR, "targets = { c3 = '' }", "empty_square"),
        (BAYONET, "illegal = 'a1-a3'", "too_early"),
        ("game = 'bayonet'", "play = '@a1'\nillegal = 'a1-a2'", "too_early"),
        (MANEVAR, "illegal = 'sac@c3'", "empty_square"),
        (MANEVAR, "cites = 'M12'\nallowed = 'a1-a2'", "idle_rule"),
        (START, "cites = 'M15'\nallowed = 'f4-f6'\nno_win_in = 1", "idle_rule"),
        (BAYONET, "illegal = 'free'", "too_early"),
        (BAYONET, "targets = { a1 = [] }", "too_early"),
        (OVER, "legal = []", "finished_game"),
        (OVER, "targets = { g6 = '' }\nengaged = []", "finished_game"),
        (OVER, "threats = { white = '' }", "finished_game"),
        (MATE, "illegal = 'm12-m9'", "finished_game"),
        (MATE, "perft = [0]", "finished_game"),
        (START, "cites = 'M15'\nallowed = 'f4-f6'", "idle_rule"),
        (START, "cites = 'M6 M21'\nallowed = 'f4-f6'\noutcome = 'unfinished'", "idle_rule"),
        (MANEVAR, "cites = 'M14'\nallowed = 'g6xg8'", "idle_rule"),
        (MATE, "cites = 'M21'\noutcome = { winner = 'white' }", "idle_rule"),
        (BAYONET, "cites = 'B8'\nallowed = 'e4-f4'", "idle_rule"),
        (START, "play = '1. f4-f6 2. h4-h6'\nnext_player = 'black'", "turn_number"),
        (START, "play = '1. f4-f6 end 3. f9-f7 end'\nnext_player = 'white'", "turn_number"),
        (START, "turns = ['5. f4-f6']\nnext_player = 'black'", "turn_number"),
        (START, "turns = '1. f4-f5 2. f9-f8 2. h4-h5'\nnext_player = 'black'", "turn_number"),
        (BAYONET, "action = 'e4-d4'\nsquares = 'sc4'", "order"),
        (START, "illegal = []\nperft = [102]", "empty_claim"),
        (START, "perft = { 0 = 1 }", "empty_claim"),
        (START, "clocks = { white = '-' }", "empty_claim"),
        (BAYONET, "engaged = []", "empty_claim"),
        (START, "illegal = 'f4-f4'", "empty_claim"),
        ("game = 'manevar'\npieces = 'Pa1'", "refused = true", "missing_piece"),
    ] {
        assert_eq!(slips(&shell, set_up, fields), [slip], "{fields}");
    }
}

#[test]
fn what_is_meant_has_no_warning() {
    let shell = Shell::new();
    for (set_up, fields) in [
        (MANEVAR, "allowed = 'g6-g7 g6xg8 c6:c8 g6g8 c6c8'"),
        (MANEVAR, "illegal = { k7-k6 = 'M16', c3-c4 = 'no_piece', g6xf6 = 'M6' }"),
        (MANEVAR, "cites = 'M16'\nillegal = 'k7-k6'\ntargets = { k7 = '' }"),
        (MANEVAR, "play = 'g6-g7'\nillegal = 'g7-h7'"),
        (BAYONET, "allowed = 'e4xd4 e4-d4'"),
        (
            BAYONET,
            "cites = 'B8'\nturns = ['e4-e5', 'h8-g8', 'b4-b5', 'g8-h8', 'e5-c5']\nsquares = 'sc4'",
        ),
        (BAYONET, "squares = 'sc4'\naction = 'e4-d4'\nnext_player = 'white'"),
        (OVER, "legal = []\noutcome = { winner = 'white' }"),
        (MATE, "cites = 'M19'\nlegal = []"),
        (MATE, "squares = 'Ng8'"),
        (START, "turns = '1. f4-f5 2. f9-f8 3. h4-h5'\nnext_player = 'black'"),
        (START, "play = '1. f4-f5 end 1... f9-f8 end 2. h4-h5'\nnext_player = 'white'"),
        (MANEVAR, "turns = 6\nplay = '7. g6-g7 end 8. k7-k6'\nnext_player = 'black'"),
    ] {
        assert_eq!(slips(&shell, set_up, fields), [""; 0], "{fields}");
    }
}

fn failure(shell: &Shell, set_up: &str, fields: &str) -> Value {
    shell.write("a.toml", format!("{set_up}\n{fields}\n"));
    shell.json("outflank check a.toml", 1)["checks"][0]["failures"][0].take()
}

#[test]
fn turns_codes_winners_and_forced_wins_can_fail() {
    let (shell, charge) = (Shell::new(), "game = 'manevar'\npieces = 'Ka1 Ng4 kg8 pm12'");
    for (set_up, fields, expected, actual) in [
        (
            START,
            "turns = ['f4-f6 h4-h6 f9-f7']\nlegal = []",
            "f4-f6 h4-h6 f9-f7 is a",
            "the turn is",
        ),
        (START, "illegal = { f9-f7 = 'no_piece' }", "f9-f7 is illegal (no_piece)", "f9-f7 is"),
        (MATE, "outcome = { winner = 'black' }", "Black wins", "White wins (leader_captured)"),
        (START, "outcome = { winner = 'none' }", "no winner", "unfinished"),
        (START, "wins_in = 1", "White wins in 1", "White has no win in 1"),
        (charge, "no_win_in = 2", "White has no win in 2", "White wins in 2"),
        (MATE, "no_win_in = 1", "Black has no win in 1", "the game is over"),
        ("game = 'bayonet'", "no_win_in = 1", "White has no win in 1", "the set-up is not over"),
    ] {
        let found = failure(&shell, set_up, fields);
        assert!(found["expected"].as_str().unwrap().starts_with(expected), "{found}");
        assert!(found["actual"].as_str().unwrap().starts_with(actual), "{found}");
    }
}

#[test]
fn a_misspelt_piece_and_foreign_json_are_explained() {
    let shell = Shell::new();
    for (game, name, meant) in [
        ("bayonet", "Black prisoner", r#""black captive" or "black freed prisoner"?"#),
        ("manevar", "white king", r#""white leader"?"#),
        ("manevar", "blak horse-archer", r#""black horse archer"?"#),
        ("manevar", "black cavalry", r#""black heavy cavalry" or "black light cavalry"?"#),
        ("manevar", "archer", r#""white archer" or "black archer"?"#),
    ] {
        shell.write("a.json", json!({"game": game, "squares": {"a1": name}}).to_string());
        shell.fails("outflank check a.json", 2, &format!("did you mean {meant}"));
    }
    for (json, cause) in [
        ("{\n\"game\": \"manevar\", // ours\n\"perft\": [102]}", "2: invalid JSON: a comment"),
        ("/* ours */ {}", "1: invalid JSON: a comment"),
        ("{\"perft\": [102, ]}", "1: invalid JSON: a trailing comma"),
        ("{\"perft\": [102],\n}", "2: invalid JSON: a trailing comma"),
        ("{'perft': []}", "1: invalid JSON: a single quote"),
    ] {
        shell.write("a.json", json);
        shell.fails("outflank check a.json", 2, &format!("a.json:{cause}"));
    }
    shell.write("a.jsonl", r#"{"game": "manevar", "actions": [],}"#);
    shell.fails("outflank replay a.jsonl", 2, "a trailing comma");
}

#[test]
fn a_diagram_may_be_seen_from_blacks_side() {
    let shell = Shell::new();
    let whole = ["S . . p", ". . . .", ". . . .", ". . . .", ". . . .", "P . s .", "D C B A"];
    let bayonet = json!({"game": "bayonet", "rules": {"files": 4, "ranks": 6}, "diagram": whole,
        "next": "1s1P/4/4/4/4/p2S w move - - 0"});
    let part = json!({"game": "manevar", "diagram": ["c b a", "1 . P K", "2 k . ."],
        "squares": "Ka1 Pb1 kc2"});
    shell.write("a.json", json!([bayonet, part]).to_string());
    assert_eq!(shell.ok("outflank check a.json"), "2 passed, 0 failed\n");
}

const SUITE: &str = "[[check]]\nname = 'An Archer'\ncites = 'M11'\ngame = 'manevar'
pieces = 'Ka1 km12 Ac3 Pc4 pc6'\nallowed = 'c3:c6'
[[check]]\nname = 'off the board'\ncites = 'M1'\ngame = 'manevar'\nillegal = { a3-a13 = 'M1' }
[[check]]\nname = 'a corner'\ngame = 'bayonet'\nallowed = '@h1'\nrules = { files = 8 }";

#[test]
fn keywords_select_by_name_and_by_rule() {
    let shell = Shell::new();
    shell.write("a.toml", SUITE);
    for (flags, count) in [("-k archer", 1), ("-k m1", 1), ("-k M1 -k corner", 2), ("-k a.toml", 3)]
    {
        assert_eq!(shell.json(&format!("outflank check a.toml {flags}"), 0)["passed"], count);
    }
    shell.fails("outflank check a.toml -k bishop", 2, "no check in a.toml matches \"bishop\"");
    shell.fails("outflank check a.toml -k a.toml -k bishop", 2, "matches \"bishop\"");
    shell.fails("outflank check a.toml -k ''", 2, "a keyword is empty");
}

#[test]
fn another_house_rule_names_the_checks_that_change() {
    let shell = Shell::new();
    shell.write("a.toml", SUITE);
    for (rule, status, changed) in [
        ("arrows=blocked", 1, [true, false, false]),
        ("files=6", 1, [false, false, true]),
        ("camp=5", 1, [false, false, true]),
        ("mate=off,camp=3", 0, [false; 3]),
    ] {
        let report = shell.json(&format!("outflank check a.toml --rule {rule}"), status);
        assert_eq!([0, 1, 2].map(|index| &report["checks"][index]["changed"]), changed, "{rule}");
        assert_eq!(report["changed"], status);
    }
    shell.fails("outflank check a.toml --rule arows=over", 2, "did you mean \"arrows\"");
    shell.fails("outflank check a.toml --rule mate=maybe", 2, "unknown value of mate");
    shell.fails("outflank check a.toml -k corner --rule mate=off", 2, "no check is of a game");
}

#[test]
fn coverage_counts_what_passing_checks_reach_and_ours_reach_all() {
    let shell = Shell::new();
    shell.write("a.toml", SUITE);
    let has = |flags: &str, status, list: &str, name: &str| {
        let report = shell.json(&format!("outflank check a.toml --coverage {flags}"), status);
        report["coverage"][0][list].as_array().unwrap().contains(&json!(name))
    };
    assert!(has("", 0, "unreached_rules", "M15") && !has("", 0, "unreached_rules", "M11"));
    assert!(
        has("", 0, "unreached_codes", "engaged") && !has("", 0, "unreached_codes", "off_board")
    );
    assert!(has("--rule arrows=blocked", 1, "unreached_rules", "M11"));
    let ours = shell.json("outflank check tests/scenarios --strict --coverage", 0);
    let whole = |game| json!({"game": game, "unreached_rules": [], "unreached_codes": []});
    assert_eq!(ours["coverage"], json!([whole("bayonet"), whole("manevar")]));
}
