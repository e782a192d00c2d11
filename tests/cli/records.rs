//! Records, `selfplay` and `replay`.

use std::process::Stdio;

use outflank::record::{Reader, Record, Writer};
use outflank::{ErrorKind, GameKind, Outcome, Player, Reason, State};
use serde_json::json;

use crate::shell::{Shell, eventually, savings};

/// Version 1, as it is stored. It must be read for ever.
const STORED: &str = r#"{"version":1,"game":"bayonet","rules":{"escape_turns":5},"start":"s7/8/8/8/8/8/2F5/p7 w move 3 - 0","actions":["c2-c1"],"outcome":{"winner":"white","reason":"escaped"},"tags":{"event":"Zürich"}}"#;

#[test]
fn a_stored_record_is_read_and_written_back() {
    let record = Record::from_json(STORED).unwrap();
    assert_eq!(record.to_json(), STORED);
    assert_eq!(record.replay().unwrap().outcome(), record.outcome);
    assert_eq!(Record::from_json(&STORED.replace("\"game\"", "\"Game\"")).unwrap(), record);
}

#[test]
fn a_stored_state_is_a_record_that_states_no_outcome() {
    let state = Record::from_json(STORED).unwrap().replay().unwrap();
    assert_eq!(Record::from_json(&state.to_json()).unwrap().replay().unwrap(), state);
    let mut record = Record::from(&state);
    record.outcome = None;
    assert_eq!(record.replay().unwrap_err().rule(), Some("B13"));
}

#[test]
fn a_forfeit_ends_only_a_game_that_goes_on() {
    let forfeit = Some(Outcome { winner: Some(Player::Black), reason: Reason::Forfeit });
    let mut records =
        [Record::from(&State::new(GameKind::Manevar)), Record::from_json(STORED).unwrap()];
    records.iter_mut().for_each(|record| record.outcome = forfeit);
    assert_eq!(records.map(|record| record.replay().is_ok()), [true, false]);
}

#[test]
fn a_reader_takes_any_saving_and_goes_on_after_a_bad_line() {
    for bytes in savings(&format!("{STORED}\n\n{{\"game\":\n{STORED}\n")) {
        let read: Vec<_> = Reader::new(&bytes[..]).collect();
        let [first, bad, last] = &read[..] else { panic!("{read:?}") };
        assert_eq!([first, last], [&Record::from_json(STORED); 2]);
        assert!(bad.as_ref().unwrap_err().to_string().starts_with("line 3: invalid JSON"));
    }
}

#[test]
fn an_endless_line_is_refused_at_the_limit() {
    let read: Vec<_> =
        Reader::new(std::io::repeat(b'x')).map(|read| read.unwrap_err().kind()).collect();
    assert_eq!(read, [ErrorKind::Limit]);
}

#[test]
fn no_file_is_overwritten_unasked() {
    let shell = Shell::new();
    shell.write("kept", "precious");
    shell.write("one.jsonl", STORED);
    assert_eq!(Writer::create(shell.0.join("kept"), false).unwrap_err().kind(), ErrorKind::Io);
    let commands = ["selfplay bayonet -n 1 --out", "replay one.jsonl --html"];
    for command in commands.into_iter().chain(["verify bayonet -e true --out"]) {
        shell.fails(&format!("outflank {command} kept"), 2, "--force");
        assert_eq!(shell.read("kept"), "precious");
    }
    for (command, first) in commands.into_iter().zip(['{', '<']) {
        shell.ok(&format!("outflank {command} kept --force"));
        assert!(shell.read("kept").starts_with(first));
    }
}

/// Turns that were played before the first position are not counted.
const LATE: &str = "bayonet -p '1ssPsss1/3s4/8/8/8/8/3S4/1SSpSSS1 w move - - 390'";

#[test]
fn one_seed_gives_the_same_games_however_they_are_played() {
    let shell = Shell::new();
    for (setup, games) in
        [("bayonet", 100), ("manevar", 40), ("bayonet --agent greedy", 6), (LATE, 40)]
    {
        let play =
            |more: &str| shell.json(&format!("outflank selfplay {setup} -n {games} {more}"), 0);
        let runs = ["-t 1 -o a --force", "-t 3 -o b --force", "-t 2"].map(play);
        assert_eq!(shell.read("a"), shell.read("b"));
        let replayed = shell.json("outflank replay a", 0);
        for field in ["games", "white_wins", "black_wins", "endings", "turns", "actions"] {
            assert!(runs.iter().all(|run| run[field] == replayed[field]), "{setup}: {field}");
        }
        assert_eq!(replayed["games"], games);
        assert!(setup != LATE || replayed["turns"]["max"] == 10, "{replayed}");
        assert_ne!(play("--seed 1")["actions"], replayed["actions"]);
    }
}

#[test]
fn a_game_is_left_unfinished_at_max_actions() {
    let summary =
        Shell::new().json("outflank selfplay manevar -n 3 -r turn_limit=0 --max-actions 5", 0);
    assert_eq!(summary["endings"], json!([{"outcome": null, "games": 3}]));
    assert_eq!(summary["actions"]["total"], 15);
}

#[test]
fn an_interrupted_run_leaves_whole_games_and_counts_them() {
    let shell = Shell::new();
    let mut command = shell.command("exec outflank selfplay bayonet -n 1000000000 -o games --json");
    let child = command.stdout(Stdio::piped()).spawn().unwrap();
    eventually(|| shell.0.join("games").metadata().is_ok_and(|file| file.len() > 0));
    shell.ok(&format!("kill -INT {}", child.id()));
    let output = child.wait_with_output().unwrap();
    let summary: serde_json::Value = serde_json::from_slice(&output.stdout).unwrap();
    assert_eq!((output.status.code(), &summary["interrupted"]), (Some(130), &json!(true)));
    assert_eq!(shell.json("outflank replay games", 0)["games"], summary["games"]);
}

#[test]
fn replay_names_what_is_wrong_and_its_line() {
    let shell = Shell::new();
    for (from, to, status, words) in [
        ("c2-c1", "c2-c4", 1, "action 1: c2-c4 is illegal (B7)"),
        ("\"white\"", "\"black\"", 1, "the record says \"Black wins (escaped)\""),
        ("c2-c1", "resign", 2, "action 1: \"resign\" is not an action"),
        (
            "\"actions\"",
            "\"acions\"",
            2,
            "invalid JSON: unknown field \"acions\"; did you mean \"actions\"",
        ),
        ("\"version\":1", "\"version\":2,\"new\":1", 2, "the record has format version 2"),
        ("s7/", "", 2, "invalid position"),
        ("}}", "", 2, "invalid JSON"),
        ("{\"version", "[{\"version", 2, "a record is a JSON object on one line"),
    ] {
        shell.write("games", format!("{STORED}\n\n{}\n{STORED}\n", STORED.replace(from, to)));
        shell.fails("outflank replay games", status, &format!("games:3: {words}"));
        assert_eq!(shell.json("outflank replay games", status)["games"], 1);
        assert_eq!(shell.json("outflank replay games --keep-going", status)["games"], 2);
        assert_eq!(shell.json("outflank replay games --only 3", 0)["games"], 1);
    }
    shell.fails("outflank replay games --only 4", 2, "3 games");
    shell.fails("outflank replay games --rule files=5", 2, "for a list of actions");
    shell.fails("outflank replay /dev/null", 2, "0 games");
    shell.fails("outflank replay absent", 2, "absent: No such file");
    shell.fails("printf '{\\0x' | outflank replay -", 2, "stdin:1: invalid JSON");
    shell.fails("head -c 100 /dev/zero | outflank replay -", 2, "not UTF-8 or UTF-16");
}

#[test]
fn a_typed_list_is_read_however_it_is_written() {
    let shell = Shell::new();
    let mut state = State::new(GameKind::Manevar);
    ["f4-f6", "h4-h6", "f9-f7", "end", "f6xf7"]
        .iter()
        .for_each(|&action| state.apply(action).unwrap());
    let mut lists = savings("# A skirmish\n1. f4-f6 h4-h6\n2. f9-f7 end\n\n3. f6xf7\n");
    lists.extend([
        "f4f6 h4h6 f9f7 END f6f7".into(),
        "1.F4 – F6, H4—H6; 2) f9 f7, End | 3: f6 × f7.".into(),
        "1 f4-f6 h4-h6 1... f9-f7 end # Black is careless\n2 f6:f7".into(),
        b"f4\x96f6 h4\x96h6 f9\x96f7 end f6\xd7f7".into(),
    ]);
    for list in lists {
        shell.write("list.txt", list);
        assert_eq!(
            shell.json("outflank replay list.txt --game manevar", 0)["position"],
            state.position()
        );
    }
    shell.fails("outflank replay list.txt", 2, "list.txt:1: \"f4–f6 h4");
    shell.fails("outflank replay list.txt", 2, "--game manevar");
    shell.fails("echo 512 77 | outflank replay - -g manevar", 2, "\"512\" is not an action");
    shell.fails("echo f4-f6 f9-f7 | outflank replay - -g manevar", 1, "is an end missing");
    for list in savings("1. f4-f6 end\n\n2. f9-f7 f7-f6\n") {
        shell.write("list.txt", list);
        shell.fails(
            "outflank replay list.txt -g manevar",
            1,
            "list.txt:3: action 4: f7xf6 is illegal (M16)",
        );
    }
}
