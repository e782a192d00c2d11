//! `outflank engine`

use outflank::{GameKind, State};

use crate::running::{Running, assert_says, typed};
use crate::shell::{Shell, savings};

#[test]
fn it_introduces_itself_with_the_house_rules_as_options() {
    let said = typed(&Shell::new(), "engine manevar -r mate=off", "ugi\nisready");
    assert!(said.starts_with("id name Outflank") && said.ends_with("ugiok\nreadyok\n"), "{said}");
    assert_says(&said, "option name mate type combo default off var full var leader var off\n");
    assert_says(&said, "option name turn_limit type spin default 1000 min 0 max 1000000\n");
}

#[test]
fn a_referee_that_knows_no_rules_can_run_a_whole_game() {
    let mut engine = Running::start(&Shell::new(), "engine bayonet");
    let (mut state, mut command) =
        (State::new(GameKind::Bayonet), "position startpos moves".to_owned());
    while engine.ask(&format!("{command}\nquery gameover")) == "response false" {
        let white = state.player() == outflank::Player::White;
        assert_eq!(engine.ask("query p1turn"), format!("response {white}"));
        assert_eq!(engine.ask("query result"), "response none");
        assert_says(&engine.ask(if white { "go nodes 3000" } else { "go depth 1" }), "info depth");
        let action = engine.line().unwrap().replace("bestmove", "");
        state.apply(&action).unwrap();
        command += &action;
    }
    let result =
        state.outcome().unwrap().winner.map_or("draw", |side| ["p1win", "p2win"][side as usize]);
    assert_eq!(engine.ask("query result"), format!("response {result}"));
    assert_says(&engine.ask("go"), "info string error");
    assert_eq!(engine.line().unwrap(), "bestmove none");
}

#[test]
fn it_answers_during_a_search_and_stops_when_told() {
    for (agent, go) in
        [("alphabeta", "infinite"), ("mcts", "movetime 9999999"), ("random", "infinite")]
    {
        let mut engine = Running::start(&Shell::new(), &format!("engine manevar --agent {agent}"));
        assert_eq!(engine.ask(&format!("stop\ngo {go}\nisready")), "readyok");
        assert_eq!(engine.ask("query p1turn"), "response true");
        assert_says(&engine.ask("stop"), "info depth");
        State::new(GameKind::Manevar).apply(&engine.line().unwrap()["bestmove".len()..]).unwrap();
        engine.send("go infinite\nquit");
        assert_eq!(engine.wait().0, 0);
    }
}

#[test]
fn the_least_and_the_greatest_limits_still_give_an_action() {
    for agent in ["alphabeta", "mcts"] {
        let script = "go nodes 0\ngo depth 0\ngo movetime 0\ngo p1time 0 p2time 0\n\
                      go depth 2184467440 nodes 9\ngo movetime 18446744073709551615 nodes 9";
        let said = typed(&Shell::new(), &format!("engine bayonet --agent {agent}"), script);
        assert_eq!(said.matches("bestmove @").count(), 6, "{said}");
    }
}

#[test]
fn the_end_of_the_input_ends_only_an_endless_search() {
    assert_says(&typed(&Shell::new(), "engine manevar", "go nodes 20000"), "nodes 20000 ");
    assert_says(&typed(&Shell::new(), "engine manevar", "go infinite"), "bestmove");
}

#[test]
fn house_rules_may_be_set_in_any_order_and_letter_case() {
    let script = "SetOption Name CAMP Value 5\nsetoption  name ranks value 10\n\n\
                  position fen sP6/8/8/8/8/8/8/8/8/6pS b move - - 1\nquery p1turn";
    for saved in savings(script) {
        assert_eq!(typed(&Shell::new(), "engine bayonet", saved), "response false\n");
    }
}

#[test]
fn bad_commands_are_named_and_never_answered_about_another_position() {
    let mut engine = Running::start(&Shell::new(), "engine manevar");
    for (command, complaint) in [
        ("postion startpos", "did you mean \"position\""),
        ("setoption name mat value off", "did you mean \"mate\""),
        ("setoption name turn_limit value -1", "from 0 to 1000000"),
        ("setoption name agent value alfabeta", "did you mean \"alphabeta\""),
        ("position fen 13/13 w - 0", "invalid position"),
        ("position startpos moves f4-f6 f6-f7", "action 2: f6-f7 is illegal (M16)"),
    ] {
        assert_says(&engine.ask(command), complaint);
    }
    assert_says(&engine.ask("go depth 1"), "f6-f7 is illegal");
    assert_eq!(engine.line().unwrap(), "bestmove none");
    assert_says(&engine.ask("query gameover"), "f6-f7 is illegal");
    assert_eq!(engine.line().unwrap(), "response true");
    assert_says(&engine.ask("uginewgame\ngo depth x"), "depth takes a whole number");
}
