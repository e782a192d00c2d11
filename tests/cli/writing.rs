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
        let line = format!("ulimit -f 20; outflank {endless} -n 1000000000 -o games.jsonl");
        shell.fails(&format!("rm -f games.jsonl; {line}"), 2, "games.jsonl: File too large");
        assert!(!records(&shell).is_empty());
    }
}

#[test]
fn a_file_is_replaced_whole_or_not_at_all() {
    let shell = Shell::new();
    shell.write("old/games", "precious");
    for failing in [
        "selfplay bayonet -n 99 -o".into(),
        "arena bayonet random random -n 98 -o".into(),
        "play bayonet -o".into(),
        format!("replay {RECORDS} --html"),
    ] {
        shell.fails(&format!("ulimit -f 0; outflank {failing} old/games --force"), 2, "too large");
        assert_eq!(shell.ok("ls -A old; cat old/games"), "games\nprecious", "{failing}");
    }
    let killed = Running::start(&shell, "selfplay bayonet -n 1000000000 -o old/games --force");
    eventually(|| !shell.ok("find old -name '*.part' -size +0").is_empty());
    drop(killed);
    assert_eq!(shell.read("old/games"), "precious");
    shell.ok("ln -s old/games games.jsonl; outflank selfplay bayonet -n 2 -o games.jsonl --force");
    assert_eq!((records(&shell).len(), shell.read("old/games").lines().count()), (2, 2));
}

#[test]
fn a_torn_last_line_costs_that_game_alone() {
    let ran = Shell::new().run(&format!("head -c -9 {RECORDS} > torn; outflank replay torn"));
    assert_says(&ran.stdout, "6 valid games");
    assert_says(&(ran.stdout + &ran.stderr), "the last game is cut off");
}

#[test]
fn ctrl_c_ends_the_wait_for_a_pipe() {
    let shell = Shell::new();
    shell.ok("mkfifo pipe.jsonl");
    let _unread = std::fs::File::options().read(true).write(true).open(shell.0.join("pipe.jsonl"));
    for arguments in
        ["selfplay bayonet -n 1000000000 -o pipe.jsonl", "check pipe.jsonl --junit report.xml"]
    {
        let command = Running::start(&shell, arguments);
        std::thread::sleep(std::time::Duration::from_millis(500));
        command.interrupt();
        assert_eq!(command.wait().0, 130, "{arguments}");
    }
}

#[test]
fn no_signal_leaves_an_engine_running() {
    let shell = Shell::new();
    // The launcher's child holds the pipe open for as long as it lives.
    shell.write("engine", "trap '' HUP INT TERM; (echo > started; exec sleep 999) 3> alive & wait");
    shell.ok("mkfifo alive");
    for signal in ["HUP", "INT", "TERM", "KILL"] {
        shell.run(&format!(
            "rm -f started; set -m; outflank arena bayonet 'ugi:sh engine' random -t 1 & exec 4< alive
            until [ -e started ]; do sleep 0.01; done; kill -s {signal} $!; timeout 60 cat <&4 && touch {signal}"
        ));
        assert!(shell.0.join(signal).exists(), "{signal}");
    }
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
