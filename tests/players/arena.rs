use serde_json::{Value, json};

use crate::{Ended, OUTFLANK, Running, assert_says, records, run, scratch};

fn summary(ended: &Ended) -> Value {
    serde_json::from_str(&ended.stdout).unwrap_or_else(|_| panic!("{}", ended.stderr))
}

/// An engine that does `on_go` when it is asked to search, as an argument of the command.
fn mock(name: &str, on_go: &str) -> String {
    let path = scratch(&format!("{name}.sh"));
    let script = format!(
        "while read -r word rest; do case $word in\n\
         ugi) echo ugiok;; isready) echo readyok;; go) {on_go};;\nesac; done"
    );
    std::fs::write(&path, script).unwrap();
    format!("\"ugi:sh '{path}'\"")
}

#[test]
fn a_match_is_summed_up_and_recorded() {
    let path = scratch("match.jsonl");
    let command = format!("arena bayonet alphabeta:nodes=300 random -n 12 -r files=6 -o '{path}'");
    let ended = run(&format!("{command} --json"), "");
    let (report, games) = (summary(&ended), records(&path));
    assert_eq!((ended.status, games.len(), &report["rules"]), (0, 12, &json!({"files": 6})));
    let winners = games.iter().filter_map(|game| Some(&game.tags[game.outcome?.winner?.name()]));
    assert_eq!(report["wins"], winners.filter(|&name| name == "alphabeta:nodes=300").count());
    assert!(report["score"]["low"].as_f64().unwrap() > 0.0 && report["wins"].as_u64() > Some(8));

    assert_says(&run(&command, "").stderr, "exists already");
    assert_says(&run(&format!("{command} --force --threads 1"), "").stdout, "Elo:   +");
    assert_eq!(records(&path), games);
}

#[test]
fn an_outside_engine_gets_the_rules_the_start_and_a_seed() {
    let path = scratch("outside.jsonl");
    let command = format!(
        "arena bayonet \"ugi:'{OUTFLANK}' engine bayonet\" random -n 4 --nodes 300 --json --force \
         -r ranks=6 -p 'ssPsss1s/8/8/8/8/SSpSSS1S b move - - 1' -o '{path}' \
         --first-option agent=alphabeta:level=2"
    );
    let report = summary(&run(&command, ""));
    assert_eq!((&report["games"], &report["forfeits"]), (&json!(4), &json!([0, 0])));
    let games = records(&path);
    run(&format!("{command} --threads 1"), "");
    assert_eq!(records(&path), games);
}

#[test]
fn a_faulty_engine_forfeits_each_game_with_the_reason() {
    for (name, on_go, more, reason) in [
        ("hangs", "sleep 600", "--timeout 1.5", "\"go movetime 100\" the engine hung"),
        ("babbles", "yes info", "--timeout 1.5", "the engine hung"),
        (
            "dies",
            "echo out of cheese >&2; exit 3",
            "",
            "exit status: 3; its stderr ends:\n    out of cheese",
        ),
        ("cheats", "echo bestmove g1-g3", "", "g1-g3 is illegal (M"),
        ("mumbles", "echo bestmove banana", "", "\"banana\" is not an action"),
        ("floods", "cat /dev/zero", "", "printed nonsense"),
        ("plain", "true", "-r mate=off", "the engine has no option \"mate\""),
    ] {
        let (engine, path) = (mock(name, on_go), scratch(&format!("{name}.jsonl")));
        let command = "arena manevar random";
        let ended = run(
            &format!("{command} {engine} -n 2 --opening-turns 0 --json -o '{path}' {more}"),
            "",
        );
        let report = summary(&ended);
        assert_eq!((ended.status, &report["forfeits"]), (1, &json!([0, 2])), "{name}");
        for (record, index) in records(&path).iter().zip(0..) {
            assert_says(record.tags["forfeit"].as_str().unwrap(), reason);
            assert_eq!(report["forfeit_reasons"][index]["reason"], record.tags["forfeit"]);
        }
        assert_says(&ended.stderr, reason);
    }
}

#[test]
fn ctrl_c_keeps_the_whole_pairs() {
    let path = scratch("interrupted.jsonl");
    let arena =
        Running::start(&format!("arena bayonet greedy greedy -n 1000000000 --json -o '{path}'"));
    let written = |_| {
        std::thread::sleep(std::time::Duration::from_millis(10));
        std::fs::metadata(&path).is_ok_and(|file| file.len() > 0)
    };
    assert!((0..6000).any(written));
    arena.interrupt();
    let ended = arena.wait();
    let (report, games) = (summary(&ended), records(&path).len());
    assert_eq!((ended.status, games % 2), (130, 0));
    assert_eq!((&report["games"], &report["interrupted"]), (&json!(games), &json!(true)));
}

#[test]
fn bad_usage_is_refused_before_a_file_is_touched() {
    let path = scratch("kept.jsonl");
    std::fs::write(&path, "kept").unwrap();
    for (arguments, complaint) in [
        ("random gredy", "did you mean \"greedy\""),
        ("random ./engine", "ugi:COMMAND"),
        ("random ugi:./no-such-engine", "cannot start the engine"),
        ("random random -n 3", "even number"),
        ("random random --movetime 5", "for outside engines"),
        ("random random --first-option a=b", "in its spec"),
        ("random random --opening-turns 1001", "1000"),
        ("random random -r turn_limit=1", "all ended the game"),
    ] {
        let ended = run(&format!("arena bayonet {arguments} --force -o '{path}'"), "");
        assert_eq!(ended.status, 2, "{arguments}");
        assert_says(&ended.stderr, complaint);
        assert_eq!(std::fs::read_to_string(&path).unwrap(), "kept", "{arguments}");
    }
}
