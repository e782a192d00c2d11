//! `outflank play`

use outflank::{GameKind, Player, Reason, State};

use crate::running::{Running, assert_says, records, typed};
use crate::shell::Shell;

const PLAY: &str = "play manevar --opponent greedy --seed 1";

#[test]
fn a_refusal_is_explained_and_changes_nothing() {
    let said = typed(
        &Shell::new(),
        PLAY,
        "g1-g2\nf4-f6 f6-f7\nf4-f6 h4-h6 b4-b6\nhnit\nz9\nundo\nposition",
    );
    assert_says(&said, "g1-g2 is illegal (M");
    assert_says(&said, "f6-f7 is illegal (M16)");
    assert_says(&said, "your turn would be over before \"b4-b6\"");
    assert_says(&said, "did you mean \"hint\"");
    assert_says(&said, "\"z9\" is not an action");
    assert_says(&said, "you have not acted yet");
    assert_says(&said, &State::new(GameKind::Manevar).position());
}

#[test]
fn undo_takes_back_an_action_and_the_answer() {
    let mut state = State::new(GameKind::Manevar);
    state.apply("f4-f6").unwrap();
    let said = typed(&Shell::new(), PLAY, "F4 – F6\nend\nundo\nposition");
    assert_says(&said, "Black plays ");
    assert_says(&said, &format!("White [end]> {}", state.position()));
}

#[test]
fn a_hint_finds_the_win() {
    let position = "--position '6k6/p12/13/13/6N6/13/13/13/13/13/13/6K6 w - 8'";
    let said = typed(
        &Shell::new(),
        &format!("{PLAY} {position}"),
        "hint\nmoves g1\nwhy g8-g9\ng8g12\nhint",
    );
    assert_says(&said, "Try g8xg12");
    assert_says(&said, "Leader g1-f1 g1-h1 g1-g2\n");
    assert_says(&said, "g8-g9 is illegal (M7)");
    assert_says(&said, "White wins (leader_captured)");
}

#[test]
fn the_game_is_recorded_on_resigning_and_on_ctrl_c() {
    let shell = Shell::new();
    let command = "play bayonet --seat Black --opponent random --force -o games.jsonl";
    typed(&shell, command, "auto\nresign");
    let (record, outcome) = (&records(&shell)[0], records(&shell)[0].outcome.unwrap());
    assert_eq!((outcome.winner, outcome.reason), (Some(Player::White), Reason::Resignation));
    assert!(record.actions.len() > 14 && record.tags["black"] == "person");

    let play = Running::start(&shell, command);
    while !play.line().unwrap().contains("a b c") {}
    play.interrupt();
    assert_eq!(play.wait().0, 130);
    assert_eq!(records(&shell)[0].actions.len(), 7);
}
