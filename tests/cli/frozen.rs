//! The files and results of release 1.0, which every later release must still read and give.

use std::collections::BTreeSet;

use outflank::check;
use outflank::record::Record;
use serde_json::Value;

use crate::shell::{ROOT, Shell};

/// Adds the path and type of each value that is no list or object.
fn describe(path: &str, value: &Value, lines: &mut BTreeSet<String>) {
    let kind = match value {
        Value::Array(items) => {
            return items.iter().for_each(|item| describe(&format!("{path}[]"), item, lines));
        }
        Value::Object(fields) => {
            return fields
                .iter()
                .for_each(|(key, item)| describe(&format!("{path}.{key}"), item, lines));
        }
        Value::Null => "null",
        Value::Bool(_) => "boolean",
        Value::Number(_) => "number",
        Value::String(_) => "string",
    };
    lines.insert(format!("{path} {kind}"));
}

#[test]
fn no_field_of_a_result_has_gone_or_changed_its_type() {
    let (shell, mut commands) = (Shell::new(), BTreeSet::new());
    let frozen = shell.read("tests/frozen/results.txt");
    for block in frozen.split("\n$ outflank ").skip(1) {
        let (arguments, fields) = block.split_once('\n').unwrap();
        let (ran, mut found) =
            (shell.run(&format!("outflank --json {arguments}")), BTreeSet::new());
        describe("", &serde_json::from_str(&ran.stdout).expect(&ran.stderr), &mut found);
        let lost: Vec<_> = fields.lines().filter(|&field| !found.contains(field)).collect();
        assert!(lost.is_empty(), "{arguments}: {lost:?} are not in {found:#?}");
        commands.extend(arguments.split(' ').next());
    }
    assert_eq!(commands.len(), 12);
}

#[test]
fn records_lead_to_the_same_positions_and_are_written_the_same() {
    let shell = Shell::new();
    for line in shell.read("tests/frozen/records.jsonl").lines() {
        let record = Record::from_json(line).unwrap();
        assert_eq!(record.replay().unwrap().position(), record.tags["last_position"]);
        let [old, new] = [line, &record.to_json()].map(|json| json.parse::<Value>().unwrap());
        assert!(old.as_object().unwrap().iter().all(|(field, value)| new[field] == *value));
    }
    let summary = shell.json("outflank replay tests/frozen/records.jsonl", 0);
    assert_eq!(["games", "white_wins", "black_wins"].map(|field| &summary[field]), [7, 2, 2]);
}

#[test]
fn conclusions_are_kept_by_states_and_shown_by_replay() {
    let (shell, file) = (Shell::new(), "tests/frozen/concluded.jsonl");
    for (line, only) in shell.read(file).lines().zip(1..) {
        let record = Record::from_json(line).unwrap();
        let state = record.replay().unwrap();
        assert_eq!(state.outcome(), record.outcome);
        assert_eq!(outflank::State::from_json(line).unwrap().to_json(), state.to_json());
        assert_eq!(Record::from(&state).outcome, record.outcome);
        let said = shell.ok(&format!("outflank replay {file} --only {only} --html {only}.html"));
        assert!(said.contains(record.outcome.unwrap().reason.name()), "{said}");
        let page = shell.read(&format!("{only}.html"));
        assert!(page.contains(&state.explain_outcome().unwrap().message));
    }
}

#[test]
fn checks_pass_in_each_format() {
    let [toml, json, lines] = ["toml", "json", "jsonl"].map(|format| {
        let report = check::run([format!("{ROOT}/tests/frozen/checks.{format}")]).unwrap();
        assert_eq!((report.passed, report.failed), (10, 0), "{report}");
        let checks = report.checks.into_iter();
        checks.map(|check| (check.name, check.cites, check.rules)).collect::<Vec<_>>()
    });
    assert_eq!([&toml, &toml], [&json, &lines]);
}

#[test]
fn typed_games_give_the_same_records_and_later_checks_pass() {
    let shell = Shell::new();
    shell.ok("outflank replay tests/frozen/games.txt --out games.jsonl");
    assert_eq!(shell.read("games.jsonl"), shell.read("tests/frozen/games.jsonl"));
    assert_eq!(shell.ok("outflank check tests/frozen/searching.toml"), "2 passed, 0 failed\n");
}
