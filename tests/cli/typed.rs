//! Typed games, reviews and puzzles.

use outflank::record::Record;
use outflank::search::Solved;
use outflank::{GameKind, Player, Reason, Rules, State};
use serde_json::{Value, json};

use crate::shell::{Shell, savings};

#[test]
fn any_record_reads_back_from_its_text() {
    let shell = Shell::new();
    let tags =
        json!({"game": 1, "Result": "x]\n\"y\" {z} #", "a b": [{"c": null}], "": 0.1, "é": true});
    let mut lines = vec![r#"{"version":1,"game":"manevar","rules":{},"actions":[]}"#.to_owned(); 2];
    for (seed, rules) in (0..24).zip(["{}", r#"{"turn_limit": 9}"#].iter().cycle()) {
        let game = GameKind::ALL[seed as usize / 2 % 2];
        let mut state = State::new(Rules::from_json(game, rules).unwrap());
        state.play_randomly(seed, [0, 5, 30, 5000][seed as usize / 6]);
        let reason = [Reason::Resignation, Reason::Timeout, Reason::Agreement][seed as usize % 3];
        _ = state.conclude([Some(Player::Black), None][seed as usize % 5 / 3], reason);
        let mut record = Record::from(&state);
        record.set_tags(&tags.to_string()).unwrap();
        assert_eq!(Record::from_text(&record.to_text().unwrap()).unwrap(), record);
        lines.push(record.to_json());
    }
    let records = lines.join("\n") + "\n";
    shell.write("games.jsonl", &records);
    for bytes in savings(&shell.ok("outflank replay games.jsonl --text")) {
        shell.write("games.txt", bytes);
        shell.ok("outflank replay games.txt --out again.jsonl --force");
        assert_eq!(shell.read("again.jsonl"), records);
    }
}

fn outcome_of(shell: &Shell, typed: &str) -> Value {
    shell.write("a.txt", typed);
    shell.ok("outflank replay a.txt --game manevar --out a.jsonl --force");
    let mut record: Value = shell.read("a.jsonl").parse().unwrap();
    assert_eq!(record["actions"], json!(["f4-f6", "end", "f9-f7", "end"]), "{typed}");
    record["outcome"].take()
}

#[test]
fn what_players_of_chess_write_is_read() {
    let shell = Shell::new();
    let ended = |winner: Option<&str>, reason| json!({"winner": winner, "reason": reason});
    let [white, black] = ["white", "black"].map(|winner| ended(Some(winner), "resignation"));
    for (typed, outcome) in [
        ("{So:\n[not a tag]\n# still}1.f4-f6!! {a} end{b}1...Pf9-f7?+ end *", Value::Null),
        ("White: p f4-f6 ! BLACK pF9-F7 end Black resigns.", white.clone()),
        ("[Event Club night] [Result “1–0”]\nf4-f6 end f9-f7 end", white),
        ("{\"A game\", 1851} f4-f6 end f9-f7 end White has resigned", black.clone()),
        ("f4-f6 end f9-f7 end resigns", black.clone()),
        ("f4-f6 end f9-f7 end 3. White resigns 0-1", black),
        ("f4-f6 end f9-f7 end 1/2-1/2", ended(None, "agreement")),
        ("[reason \"Timeout\"]\nf4-f6 end f9-f7 end 1-0", ended(Some("white"), "timeout")),
    ] {
        assert_eq!(outcome_of(&shell, typed), outcome, "{typed}");
    }
}

#[test]
fn what_contradicts_the_game_is_refused_with_its_line() {
    let shell = Shell::new();
    let over = "[Start \"k12/13/13/13/N12/13/13/13/13/13/12p/K12 w - 0\"]\na8xa12";
    for (typed, status, words) in [
        ("\nNf4-f6", 2, "2: action 1: the white light infantry on f4 has the letter P, and not N"),
        ("Black f4-f6", 2, "1: action 1: it is White's turn, and not Black's"),
        ("f4-f6 1-0\nend", 2, "2: \"end\" comes after the result"),
        ("f4-f6 White resigns 1-0", 2, "1: the result is given as 1-0 and as 0-1"),
        ("[Result \"*\"]\n1-0", 2, "2: the result is given as * and as 1-0"),
        ("{a note}", 2, "1: there is a comment in braces, and no game"),
        ("{game: \"manevar\"}", 2, "1: invalid JSON"),
        ("[f4-f6, a1-a9]", 2, "1: \"[f4-f6, a1-a9]\" is no tag"),
        ("f4-f6\n[Result \"1-0\"]", 2, "2: these tags have no game"),
        ("f4-f6 h4-h6 White wins", 2, "1: action 3: \"wins\" is not an action"),
        (&format!("{over}# 0-1 {{so}}"), 1, "2: the record says \"Black wins"),
        ("[Result \"2-0\"]\nf4-f6", 2, "1: the result \"2-0\" is not"),
        ("[Reason \"timeout\"]", 2, "1: a game that ends by timeout needs a result"),
        ("[Reason \"checkmate\"]\n1-0", 1, "2: the record says \"White wins (checkmate)\""),
        (&format!("{over} 0-1"), 1, "2: the record says \"Black wins (leader_captured)\""),
        (&format!("{over} *"), 1, "2: the record says \"unfinished\""),
        ("f4-f6 {and then\nend", 2, "2: the comment \"{and then\" has no closing brace"),
        (
            "f4-f6 {so\n[Game \"manevar\"]\nh4-h6 {ok} end",
            2,
            "3: the comment \"{so\" has no closing",
        ),
        ("[Rule \"mate=off\"]\nf4-f6", 2, "1: Rule is no field; did you mean Rules?"),
        ("[Mate off]\nf4-f6", 2, "1: Mate is no field; did you mean Rules?"),
        ("[Reslt 1-0]\nf4-f6", 2, "1: Reslt is no field; did you mean Result?"),
        ("[Event \"a\"\nf4-f6", 2, "1: \"[Event \\\"a\\\"\" is no tag"),
        ("[A 1]\n[A 2]", 2, "2: the tag \"A\" is given twice"),
        ("[Game \"bayonet\"]", 2, "1: the tag Game is \"bayonet\", and the options say manevar"),
        ("[Rules \"mate=of\"]", 2, "1: unknown value of mate"),
    ] {
        shell.write("a.txt", typed);
        shell.fails("outflank replay a.txt --game manevar", status, &format!("a.txt:{words}"));
    }
    shell.write("a.txt", "[Event \"a\"]\nf4-f6");
    shell.fails("outflank replay a.txt", 2, "or give --game bayonet or --game manevar");
    shell.fails("echo '// x' | outflank replay -", 2, "a comment, which JSON does not allow");
    shell.fails("outflank replay a.txt --out b --html b", 2, "the same file");
    shell.fails("outflank puzzles a.txt -g manevar --out p.JSON", 2, "puzzles are written as TOML");
}

#[test]
fn a_tag_that_looks_like_a_slip_is_kept_in_quotes() {
    let shell = Shell::new();
    shell.write("a.txt", "[Game manevar] [\"rule\" 1] [Season 2]\nf4-f6");
    let text = shell.ok("outflank replay a.txt --text --out a.jsonl");
    assert!(text.contains("[\"rule\" 1]") && text.contains("[Season 2]"), "{text}");
    let ran = shell.run("outflank replay a.jsonl --game manevar --rule mate=off");
    assert!(ran.stderr.contains("a.jsonl holds records, which carry their own"), "{}", ran.stderr);
}

#[test]
fn a_bad_game_costs_no_other_and_no_older_file() {
    let shell = Shell::new();
    shell.write("a.txt", "[N 1]\n@a1\n\n[N 2]\n@a5 {\n[N]}\n@a2\n[N 3]\n@b1\n");
    shell.write("old.jsonl", "precious");
    let replay = "outflank replay a.txt --game bayonet";
    assert_eq!(shell.json(&format!("{replay} --out old.jsonl --force"), 1)["games"], 1);
    assert_eq!(shell.read("old.jsonl"), "precious");
    let ran = shell.run(&format!("{replay} --keep-going --text"));
    assert_eq!((ran.status, ran.stdout.matches("[N ").count()), (1, 2));
    assert!(ran.stderr.starts_with("a.txt:5: action 1: @a5 is illegal (B4)"), "{ran:?}");
    assert!(shell.ok(&format!("{replay} --only 3 --text")).contains("White @b1"));
}

#[test]
fn a_review_marks_the_turn_that_throws_the_game_away() {
    let shell = Shell::new();
    let start = "[Game \"manevar\"] [Start \"12k/13/13/13/13/13/13/1n11/13/13/6QQ5/K5PP5 w - 0\"]";
    shell.write("a.txt", format!("{start}\n1. a1-b1 end 2. b5xb1"));
    let reviews = [1, 2].map(|threads| {
        shell.json(&format!("outflank replay a.txt --review -t {threads}"), 0)["review"].take()
    });
    assert_eq!(reviews[0], reviews[1]);
    let [blunder, capture] = &reviews[0]["turns"].as_array().unwrap()[..] else { panic!() };
    assert_eq!((&blunder["mark"], &blunder["value_after"]), (&json!("??"), &json!(-1.0)));
    assert_eq!(capture["mark"], Value::Null);
    let better: Vec<String> = serde_json::from_value(blunder["better"].clone()).unwrap();
    let mut state = Record::from_text(start).unwrap().replay().unwrap();
    state.apply_turn(&better).unwrap();
    assert_eq!(state.solve(1).unwrap().result, Solved::NoWin);

    let text = shell.ok("outflank replay a.txt --review --text");
    assert!(text.contains(&format!("a1-b1 end?? {{-1.00; better is {}", better.join(" "))));
    assert_eq!(Record::from_text(&text), Record::from_text(&shell.read("a.txt")));
    shell.fails("outflank replay a.txt --review --agent greedy", 2, "only alphabeta");
    shell.fails("outflank replay a.txt --agent alphabeta", 2, "--review");
}

#[test]
fn a_puzzle_has_one_first_turn_by_trying_them_all() {
    let shell = Shell::new();
    shell.ok("outflank selfplay bayonet -r files=5,ranks=6 -n 8 -o games.jsonl");
    let [found, again] =
        [1, 2].map(|t| shell.json(&format!("outflank puzzles games.jsonl -t {t}"), 0));
    assert_eq!(found, again);
    let puzzles = found["puzzles"].as_array().unwrap();
    assert!(puzzles.len() > 3, "{found}");
    let wins = |state: &State, turns| state.solve(turns).unwrap().result == Solved::Win;
    let after = |state: &State, turn: Vec<u16>| {
        let mut state = state.clone();
        state.apply_turn(turn).map(|()| state).unwrap()
    };
    for puzzle in puzzles {
        let rules = Rules::from_json(GameKind::Bayonet, &puzzle["rules"].to_string()).unwrap();
        let state = State::from_position(rules, puzzle["position"].as_str().unwrap()).unwrap();
        let is_won = |it: &State| it.outcome().map(|end| end.winner == Some(state.player()));
        let forces = |first: &State| {
            let mut replies = first.legal_turns(true).map(|turn| after(first, turn));
            is_won(first)
                .unwrap_or_else(|| replies.all(|it| is_won(&it).unwrap_or_else(|| wins(&it, 1))))
        };
        let winning = state.legal_turns(true).map(|turn| after(&state, turn)).filter(forces);
        assert!(winning.count() == 1 && !wins(&state, 1), "{puzzle}");
    }
    let checked =
        shell.ok("outflank puzzles games.jsonl > a.toml && outflank check a.toml --strict");
    assert_eq!(checked, format!("{} passed, 0 failed\n", puzzles.len()));
    assert_eq!(shell.json("outflank puzzles games.jsonl -n 2", 0)["puzzles"], json!(puzzles[..2]));
    shell.fails("outflank puzzles games.jsonl --out a.toml", 2, "--force");
    shell.fails("echo @a5 | outflank puzzles - -g bayonet", 1, "stdin:1: action 1: @a5 is illegal");
}
