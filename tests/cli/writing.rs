//! A full disk, a closed pipe and Ctrl-C, for every command that writes.

use crate::running::{Running, assert_says, records};
use crate::shell::{Shell, eventually};

const RECORDS: &str = "tests/frozen/records.jsonl";
/// An engine that differs at once, and at some length.
const WRONG: &str = "sh -c 'echo ok; printf \"error %02000d\\n\" 0'";

/// Commands that print something, with what they read on stdin.
const PRINTING: [(&str, &str); 14] = [
    ("--help", ""),
    ("selfplay bayonet -n 2", ""),
    ("show manevar --svg", ""),
    ("moves manevar", ""),
    ("explain manevar f4-f6", ""),
    ("perft manevar 1", ""),
    ("check tests/frozen/checks.toml", ""),
    ("verify bayonet -e true", ""),
    ("verify bayonet --serve", "start"),
    ("replay -", r#"{"game":"bayonet","actions":[]}"#),
    ("play bayonet", "quit"),
    ("engine bayonet", "isready"),
    ("arena bayonet random random -n 2", ""),
    ("bench bayonet/playout --seconds 0.001", ""),
];

#[test]
fn a_closed_pipe_ends_a_command_quietly() {
    let shell = Shell::new();
    for (arguments, input) in PRINTING {
        let (_, writer) = std::io::pipe().unwrap();
        let mut command = shell.command(&format!("outflank {arguments} <<< '{input}'"));
        let output = command.stdout(writer).output().unwrap();
        assert_eq!((output.status.code(), output.stderr), (Some(141), Vec::new()), "{arguments}");
    }
}

#[test]
#[cfg(target_os = "linux")]
fn a_full_stdout_is_an_error_and_loses_no_file() {
    let shell = Shell::new();
    for (arguments, input) in PRINTING {
        shell.fails(&format!("outflank {arguments} <<< '{input}' >/dev/full"), 2, "No space left");
    }
    for (arguments, games) in
        [("selfplay bayonet -n 3", 3), ("arena bayonet random random -n 2", 2), ("play bayonet", 1)]
    {
        shell.fails(&format!("outflank {arguments} -o games.jsonl --force >/dev/full"), 2, "space");
        assert_eq!(records(&shell).len(), games);
    }
}

#[test]
fn a_file_that_cannot_grow_holds_whole_games() {
    let shell = Shell::new();
    for endless in ["selfplay bayonet", "arena bayonet random random"] {
        let line = format!("ulimit -f 20; outflank {endless} -n 1000000000 -o games.jsonl --force");
        shell.fails(&line, 2, "games.jsonl: File too large");
        assert!(!records(&shell).is_empty());
    }
    shell.fails("ulimit -f 0; outflank play bayonet -o games.jsonl --force", 2, "File too large");
    assert_eq!(shell.read("games.jsonl"), "");
}

#[test]
fn a_file_that_does_not_fit_is_not_left_and_the_result_is_still_printed() {
    let shell = Shell::new();
    shell.write("wrong", WRONG);
    for (arguments, result) in [
        (format!("replay {RECORDS} --html"), "valid games"),
        ("check tests/scenarios --junit".into(), "0 failed"),
        ("verify bayonet -e 'sh wrong' --out".into(), "the engine refuses"),
    ] {
        let ran = shell.run(&format!("ulimit -f 1; outflank {arguments} new/file"));
        assert_says(&ran.stdout, result);
        assert_says(&ran.stderr, "new/file: File too large");
        assert!(ran.status == 2 && !shell.0.join("new/file").exists(), "{arguments}");
    }
}

#[test]
fn ctrl_c_leaves_no_earlier_report_standing() {
    let shell = Shell::new();
    shell.write("report.xml", "passed");
    shell.ok("mkfifo slow.toml");
    let check = Running::start(&shell, "check slow.toml --junit report.xml");
    shell.write("slow.toml", "game = 'manevar'\nperft = { 20 = 1 }");
    check.interrupt();
    assert_eq!(check.wait().0, 130);
    assert_says(&shell.read("report.xml"), "the run was interrupted");
}

#[test]
fn ctrl_c_ends_a_search_that_would_take_a_day() {
    let shell = Shell::new();
    let agent = "alphabeta:millis=86400000";
    for (arguments, games) in [
        (format!("selfplay manevar --agent {agent}"), 0),
        (format!("play manevar --seat black --opponent {agent}"), 1),
    ] {
        shell.ok("rm -f games.jsonl");
        let command = Running::start(&shell, &format!("{arguments} -o games.jsonl"));
        eventually(|| shell.0.join("games.jsonl").exists());
        command.interrupt();
        assert_eq!((command.wait().0, records(&shell).len()), (130, games));
    }
}
