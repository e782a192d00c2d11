//! Each stated limit: what is at it is taken, and what is past it is refused.

use std::fmt::Debug;

use outflank::batch::{Batch, Options, Start};
use outflank::limits::*;
use outflank::record::Record;
use outflank::search::{Agent, TreeOptions, TreeSearch};
use outflank::{ErrorKind, GameKind, Result, Rules, State};

const GAME: GameKind = GameKind::Bayonet;

#[track_caller]
fn assert_refused<T: Debug>(result: Result<T>) {
    let error = result.unwrap_err();
    assert!(error.kind() == ErrorKind::Limit && error.to_string().contains("limit"), "{error}");
}

/// Holds a reader to a limit, with spaces after a text that it takes.
#[track_caller]
fn assert_reads_up_to<T: Debug>(limit: usize, text: &str, read: impl Fn(&str) -> Result<T>) {
    let padded = text.to_owned() + &" ".repeat(limit + 1 - text.len());
    read(&padded[..limit]).unwrap();
    assert_refused(read(&padded));
}

#[test]
fn text() {
    let (state, limit) = (State::new(GAME), MAX_TEXT_BYTES);
    assert_reads_up_to(limit, &state.position(), |text| State::from_position(GAME, text));
    assert_reads_up_to(limit, "@c1", |text| state.action_id(text));
    assert_reads_up_to(limit, "6", |text| Rules::new(GAME, [("files", text)]));
    assert_reads_up_to(limit, "{}", |text| Rules::from_json(GAME, text));
    assert_reads_up_to(limit, "greedy", |text| Agent::new(text, 0));
    assert_reads_up_to(limit, "{}", TreeOptions::from_json);
    assert_reads_up_to(limit, "A title", |text| state.to_html(text));
    assert_reads_up_to(limit, &state.position(), |text| Start::positions([text]));
}

#[test]
fn stored_games() {
    let long = " ".repeat(MAX_RECORD_BYTES + 1);
    assert_refused(State::from_json(&long));
    assert_refused(Record::from_json(&long));
    assert_refused(Record::from(&State::new(GAME)).set_tags(&long));
    assert!(MAX_ACTIONS * r#""a10-m12","#.len() + MAX_TEXT_BYTES < MAX_RECORD_BYTES);
}

#[test]
fn a_refusal_does_not_repeat_a_long_value() {
    let json = format!(r#"{{"version": "{}"}}"#, "€".repeat(100_000));
    let message = State::from_json(&json).unwrap_err().to_string();
    assert!(message.len() < 4000 && message.ends_with("column 300014"), "{message}");
}

#[test]
fn the_deepest_tags_are_read_back() {
    let tags = |depth| format!(r#"{{"a":{}{}}}"#, "[".repeat(depth - 1), "]".repeat(depth - 1));
    let mut record = Record::from(&State::new(GAME));
    record.set_tags(&tags(MAX_TAG_NESTING)).unwrap();
    assert_eq!(Record::from_json(&record.to_json()).unwrap(), record);
    assert_refused(record.set_tags(&tags(MAX_TAG_NESTING + 1)));
    assert_eq!(record.set_tags(&tags(100_000)).unwrap_err().kind(), ErrorKind::InvalidData);
}

#[test]
fn a_history() {
    // Each side has one soldier, so nothing is ever captured, and no prisoner to free.
    let rules = Rules::new(GAME, [("turn_limit", "0"), ("captive", "expendable")]).unwrap();
    let mut state = State::from_position(rules, "s7/8/8/8/8/8/8/7S w move - - 0").unwrap();
    assert_eq!(state.play_randomly(0, u64::MAX), MAX_ACTIONS as u64);
    assert_refused(state.apply(state.legal_actions()[0]));
    let last = state.undo().unwrap();
    state.apply(last).unwrap();

    let mut record = Record::from(&State::new(GAME));
    record.actions = vec![String::new(); MAX_ACTIONS + 1];
    assert_refused(record.replay());
}

#[test]
fn batches_and_searches() {
    for games in [MAX_GAMES + 1, usize::MAX] {
        assert_refused(Batch::new(GAME, games, Options::default()));
    }
    let (mut batch, mut search) = (Options::default(), TreeOptions::default());
    (batch.threads, search.threads) = (MAX_THREADS, MAX_THREADS);
    assert_eq!(Batch::new(GAME, 1, batch.clone()).unwrap().threads(), MAX_THREADS);
    assert!(TreeSearch::new(GAME, 1, search).is_ok());
    (batch.threads, search.threads) = (MAX_THREADS + 1, MAX_THREADS + 1);
    assert_refused(Batch::new(GAME, 1, batch));
    assert_refused(TreeSearch::new(GAME, 1, search));
    assert_refused(Start::positions(std::iter::repeat("")));
    let nodes = 2 * TreeOptions::default().simulations as usize + 1;
    assert_refused(TreeSearch::new(GAME, MAX_TREE_NODES / nodes + 1, TreeOptions::default()));
}

#[test]
fn the_manual_states_each() {
    let page = include_str!("../../docs/limits.md").replace(',', "");
    let counts = [MAX_TEXT_BYTES, MAX_ACTIONS, MAX_TAG_NESTING, MAX_GAMES, MAX_STARTS, MAX_THREADS];
    let small = [MAX_PERFT_DEPTH as usize, MAX_OPENING_TURNS as usize, MAX_TREE_NODES];
    let small = [&small[..], &[MAX_LINES, MAX_SOLVE_TURNS as usize]].concat();
    let sizes =
        [format!("{} MiB", MAX_RECORD_BYTES >> 20), format!("{} GiB", MAX_BATCH_BYTES >> 30)];
    for limit in counts.iter().chain(&small).map(usize::to_string).chain(sizes) {
        assert!(page.contains(&format!("| {limit} ")), "{limit}");
    }
}
