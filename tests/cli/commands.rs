//! The commands that ask about one position, and what all commands share.

use outflank::{GameKind, State};
use serde_json::json;

use crate::shell::Shell;

#[test]
fn every_command_has_help() {
    let shell = Shell::new();
    let help = shell.ok("outflank --help");
    let listed = help.lines().skip_while(|line| *line != "Commands:").skip(1);
    let names = listed.take_while(|line| !line.is_empty()).filter(|line| !line.starts_with("   "));
    let names: Vec<_> = names.filter_map(|line| line.split_whitespace().next()).collect();
    assert!(names.len() > 9, "{help}");
    for name in names {
        assert!(shell.ok(&format!("outflank help {name}")).contains("Usage: outflank"));
    }
}

#[test]
fn bad_usage_names_the_cause() {
    let shell = Shell::new();
    for (arguments, words) in [
        ("", "Usage"),
        ("show manvar", r#"did you mean "manevar""#),
        ("show manevar --rule mat=off", r#"did you mean "mate""#),
        ("show manevar --rule mate", "NAME=VALUE"),
        ("show bayonet --rule files=40", "from 4 to 11"),
        ("show bayonet --position 8/8", "expected 6 fields"),
        ("moves manevar --from f44", "the board has no square f44"),
        ("explain manevar castle", "is not an action"),
        ("explain manevar 40000", "is not an action id"),
        ("selfplay bayonet --agent mtcs", r#"did you mean "mcts""#),
        ("bench playuot", r#"did you mean "playout""#),
    ] {
        shell.fails(&format!("outflank {arguments}"), 2, words);
    }
}

#[test]
fn an_illegal_action_has_status_1_and_its_rule() {
    let shell = Shell::new();
    shell.fails(
        "outflank show manevar --after 'f4-f6 f6-f7'",
        1,
        "action 2: f6-f7 is illegal (M16)",
    );
    shell.fails("outflank show manevar --after 'f4-f6 f9-f7'", 1, "is an end missing");
    let verdict = shell.json("outflank explain MANEVAR G1 – G3", 1);
    assert_eq!((&verdict["legal"], &verdict["rule"]), (&json!(false), &json!("M4")));
}

#[test]
fn moves_are_those_of_the_library() {
    let (shell, state) = (Shell::new(), State::new(GameKind::Manevar));
    let listed = shell.json("outflank moves manevar", 0);
    assert_eq!(listed.as_array().unwrap().len(), 102);
    for action in listed.as_array().unwrap() {
        assert_eq!(action["id"], state.action_id(action["text"].as_str().unwrap()).unwrap());
    }
    let id = state.action_id("f4-f6").unwrap();
    assert!(shell.ok("outflank moves manevar --from f4 --ids").contains(&format!("{id}\tf4-f6\n")));
    assert!(shell.ok(&format!("outflank explain manevar {id}")).starts_with("f4-f6 is legal (M6)"));
}

#[test]
fn perft_divides_its_total() {
    let shell = Shell::new();
    assert_eq!(shell.ok("outflank perft manevar 0"), "1\n");
    assert_eq!(shell.ok("outflank perft manevar 3 --threads 3"), "590712\n");
    let counts = shell.json("outflank perft bayonet 3 --divide", 0);
    assert_eq!((&counts["nodes"], &counts["divide"]["@c1"]), (&json!(3360), &json!(210)));
}

#[test]
fn show_has_text_json_and_svg() {
    let shell = Shell::new();
    assert!(!shell.ok("outflank show manevar").contains('\x1b'));
    assert!(shell.ok("outflank show manevar --svg").starts_with("<svg "));
    let facts = shell.json("outflank show bayonet -r camp=3,files=5 -a @c1", 0);
    assert_eq!((&facts["wires"], &facts["pieces"]["c1"]["letter"]), (&json!([3, 5]), &json!("S")));
}

#[test]
fn bench_has_a_row_for_each_game_and_workload() {
    let rows = Shell::new().json("outflank bench --seconds 0.001 --batch 8", 0);
    let names: Vec<_> = rows.as_array().unwrap().iter().map(|row| &row["name"]).collect();
    assert_eq!(names.len(), 8);
    assert!(names.contains(&&json!("outflank/manevar/playout")));
    assert!(rows.as_array().unwrap().iter().all(|row| row["per_second"].as_f64() > Some(0.0)));
}
