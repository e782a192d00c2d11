//! `outflank verify`, against the JavaScript port with one rule broken at a time. Needs `node`.

use serde_json::Value;

use crate::shell::{Shell, eventually};

/// The report on a copy of the port in which one piece of `file` has been replaced.
fn verify_changed(shell: &Shell, file: &str, [from, to]: [&str; 2], arguments: &str) -> Value {
    shell.ok("rm -rf port found.toml && cp -r examples/port port");
    let source = shell.read(&format!("port/{file}.js"));
    assert_eq!(source.matches(from).count(), 1, "{from}");
    shell.write(&format!("port/{file}.js"), source.replace(from, to));
    shell.json(&format!("outflank verify {arguments} -e 'node port/engine.js' -o found.toml"), 1)
}

/// Each case is the rule, the most pieces that it takes to show it broken, and the change.
fn finds_broken_rules(game: &str, cases: &[(&str, usize, [&str; 2])]) {
    let shell = Shell::new();
    for &(rule, most, change) in cases {
        let varied = match change[0] {
            text if text.contains("rules.sacrifice") || text.contains("home") => "--vary-all",
            text if text.contains("rules.") => "--vary",
            _ => "",
        };
        let report = verify_changed(&shell, game, change, &format!("{game} {varied}"));
        let problem = &report["problem"];
        assert_eq!(
            (&report["result"], &problem["rule"]),
            (&"differs".into(), &rule.into()),
            "{problem}"
        );
        let board = problem["requests"][1].as_str().unwrap().split(' ').nth(1).unwrap_or_default();
        assert!(board.chars().filter(char::is_ascii_alphabetic).count() <= most, "{problem}");
        assert_eq!(shell.read("found.toml"), problem["check"]);
        assert_eq!(shell.json("outflank check found.toml", 0)["checks"][0]["cites"][0], rule);
    }
}

#[test]
fn finds_each_broken_rule_of_bayonet() {
    finds_broken_rules(
        "bayonet",
        &[
            ("B4", 0, ["depth(p.side, at) < 2", "depth(p.side, at) < 3"]),
            ("B7", 4, ["!crossing || to === from + step", "true"]),
            ("B8", 5, [" || (exposed && STRAIGHT.some((step) => helps(at + step)))", ""]),
            ("B8", 5, [r#"rules.edge_capture === "corner" ? 2 : 1"#, "1"]),
            ("B8", 5, [r#"rules.edge_capture === "home""#, "false"]),
            ("B9", 4, [" || inCamp(us, to)", " || true"]),
            ("B10", 4, ["if (!guarded(p, them)) found", "found"]),
            ("B11", 4, [r#"found.push("free")"#, "null"]),
            ("B12", 4, ["String(p.clocks[p.side] - 1)", "p.clocks[p.side]"]),
            ("B15", 3, [r#"!pieces(p, side, "SF").length"#, r#"!pieces(p, side, "S").length"#]),
            ("B17", 6, [r#"loses(p.side, "no_moves")"#, r#""none no_moves""#]),
            ("B18", 4, ["p.turns >= ", "p.turns > "]),
        ],
    );
}

#[test]
fn finds_each_broken_rule_of_manevar() {
    finds_broken_rules(
        "manevar",
        &[
            ("M5", 4, [r#" || (mover === "H" && path.length === 2)"#, ""]),
            ("M8", 4, [r#"kind(p, to) === "N" && isStraight"#, "false"]),
            ("M14", 5, [r#"rules.sacrifice === "cavalry""#, "false"]),
            ("M11", 5, [r#"rules.arrows === "over""#, "true"]),
            ("M12", 4, ["path.some((at) => barred.includes(at))", "barred.includes(to)"]),
            ("M13", 4, [r#"kind(p, at) + kind(p, at + step) === "HH" && "#, ""]),
            ("M14", 5, [r#" || (mover === "N" && path.length < 4)"#, ""]),
            ("M15", 5, [" === p.side && !shoots(p, at)", " === p.side"]),
            ("M16", 5, ["=== 3);", ">= 2);"]),
            ("M20", 2, [r#"p.board.size === 2"#, "false"]),
            (
                "M21",
                8,
                [
                    r#"leader(p, other(side)) === undefined || "#,
                    "leader(p, other(side)) !== undefined && ",
                ],
            ),
            ("M22", 3, [r#"loses(p.side, "no_moves")"#, r#""none no_moves""#]),
        ],
    );
}

#[test]
fn a_fault_that_needs_a_history_keeps_it() {
    let stale = [
        r#"      position = game.play(position, words[0]);"#,
        "position = game.play(position, words[0]); position.n = (position.n ?? 0) + 1; if (position.n === 3) position.turns += 7;",
    ];
    let shell = Shell::new();
    let report = verify_changed(&shell, "engine", stale, "bayonet");
    assert_eq!(report["problem"]["requests"].as_array().unwrap().len(), 2 + 3);
    shell.ok("outflank check found.toml");
}

#[test]
fn the_port_agrees_under_all_house_rules() {
    let shell = Shell::new();
    for game in ["bayonet", "manevar"] {
        let report = shell.json(
            &format!("outflank verify {game} -n 300 --vary-all -e 'node examples/port/engine.js'"),
            0,
        );
        assert_eq!((&report["result"], &report["games"]), (&"agrees".into(), &300.into()));
        let exercised = report["exercised"].as_object().unwrap();
        assert!(exercised.values().all(|positions| positions != 0), "{report}");
    }
}

#[test]
fn a_run_repeats_and_says_what_it_left_out() {
    let shell = Shell::new();
    let line = "outflank verify manevar -n 3 -a f4-f6 -e 'outflank verify manevar --serve'";
    let report = shell.ok(line);
    assert_eq!(report, shell.ok(line));
    assert!(report.contains("not exercised: ") && report.contains("M23\n"), "{report}");
}

#[test]
fn an_engine_may_comment_and_decline_varied_rules() {
    let shell = Shell::new();
    shell.write(
        "engine",
        r##"outflank verify bayonet --serve < <(
        while read -r line; do [[ $line == game*corner* ]] && echo unsupported || echo "$line"; done
    ) | while read -r line; do printf '# thinking\r\n\r\n%s \r\n' "$line"; done"##,
    );
    let report = shell.json("outflank verify bayonet -n 12 --vary -e 'bash engine'", 0);
    assert!(report["declined"] != 0 && report["games"] != 0, "{report}");
    shell.fails("outflank verify bayonet -r edge_capture=corner -e 'bash engine'", 2, "declines");
}

#[test]
fn an_engine_that_misbehaves_is_reported_as_such() {
    let shell = Shell::new();
    let start = "echo ok; echo position 8/8/8/8/8/8/8/8 w place - - 0";
    for (script, result, words) in [
        ("sleep 60".into(), "hung", "no answer"),
        ("yes '# busy'".into(), "hung", "no answer"),
        (
            "echo 'out of memory' >&2; exit 3".into(),
            "died",
            "exit status: 3; its stderr ends:\n    out of memory",
        ),
        ("echo ok; kill -KILL $$".into(), "died", "signal: 9"),
        ("echo Welcome".into(), "nonsense", "\"Welcome\""),
        ("yes | tr -d '\\n'".into(), "nonsense", "longer than the limit"),
        (format!("{start}; echo outcome soon"), "nonsense", "\"soon\""),
        (
            format!("{start}; echo outcome unfinished; echo legal 42"),
            "nonsense",
            "\"42\" is not an action",
        ),
        (format!("{start}; echo outcome unfinished; echo legal @a1 @A1"), "nonsense", "@a1 twice"),
    ] as [(String, _, _); 9]
    {
        shell.write("engine", &script);
        let timeout = if result == "hung" { 0.2 } else { 60.0 };
        let report =
            shell.json(&format!("outflank verify bayonet --timeout {timeout} -e 'bash engine'"), 1);
        assert_eq!(report["result"], result, "{script}");
        assert!(report["problem"]["message"].as_str().unwrap().contains(words), "{report}");
    }
    shell.fails("outflank verify bayonet -e ./absent", 2, "cannot start the engine");
}

#[test]
fn ctrl_c_ends_the_engine_and_its_children() {
    let shell = Shell::new();
    shell.write("engine", "(while sleep 0.01; do touch alive; done) & wait");
    let mut command = shell.command("exec outflank verify bayonet -e 'bash engine' >/dev/null");
    let mut verify = command.spawn().unwrap();
    let alive = shell.0.join("alive");
    eventually(|| alive.exists());
    shell.ok(&format!("kill -INT {}", verify.id()));
    assert_eq!(verify.wait().unwrap().code(), Some(130));
    shell.ok("sleep 0.1; rm alive; sleep 0.2");
    assert!(!alive.exists());
}
