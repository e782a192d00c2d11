//! The fuzz target of both ends of UGI.

use std::sync::mpsc;
use std::time::Duration;

use super::{keep, split_rules};
use crate::protocols::input::first_word;
use crate::protocols::process::Process;
use crate::protocols::ugi::client::{self, Client, Terms};
use crate::protocols::ugi::inbox::Inbox;
use crate::protocols::ugi::server;
use crate::protocols::ugi::session::Session;
use crate::search::arena::{Contestant, Fault};
use crate::{Rules, State};

const REPLIES: [&str; 7] = ["id", "option", "ugiok", "readyok", "info", "response", "bestmove"];

/// A line of rules, then lines that are read both as commands and as an engine's replies.
pub fn ugi(data: &[u8]) {
    let Some((rules, text)) = split_rules(data) else { return };
    let lines = text.split(['\r', '\n']).take_while(|line| first_word(line).0 != "quit");
    as_commands(rules, &lines.collect::<Vec<_>>());
    as_replies(rules, text);
}

/// The replies, without those that tell the time. The `quit` at the end cuts every search short.
fn serve(session: &mut Session, commands: &[&str]) -> Vec<String> {
    let ((sender, lines), mut replies) = (mpsc::channel(), String::new());
    commands.iter().chain(&["quit"]).for_each(|&line| sender.send(Ok(line.into())).unwrap());
    server::serve(session, Inbox::new(lines), &mut keep(&mut replies)).unwrap();
    replies.lines().filter(|line| !line.starts_with("info depth")).map(String::from).collect()
}

fn as_commands(rules: Rules, commands: &[&str]) {
    let fresh = || Session::new(rules, "alphabeta", 0).unwrap();
    let (mut session, mut one_by_one) = (fresh(), Vec::new());
    for command in commands {
        let (word, options) = (first_word(command).0, session.introduction());
        let replies = serve(&mut session, &[command]);
        let answer = |word: &str| replies.iter().find_map(|reply| reply.strip_prefix(word));
        assert!(replies.iter().all(|reply| REPLIES.contains(&first_word(reply).0.as_str())));
        assert_eq!(answer("readyok").is_some(), word == "isready");
        assert_eq!(answer("response ").is_some(), word == "query");
        assert_eq!(answer("bestmove ").is_some(), word == "go");
        if answer("info string error").is_some() {
            assert_eq!(session.introduction(), options);
        } else if let Some(action) = answer("bestmove ") {
            session.state.as_ref().unwrap().action_id(action).unwrap();
        } else if word == "position" {
            let state = session.state.clone().unwrap();
            assert!(serve(&mut session, &[&client::position(&state)]).is_empty());
            assert_eq!(session.state, Ok(state));
        }
        one_by_one.extend(replies);
    }
    // Questions may overtake the answer of a search.
    let mut together = serve(&mut fresh(), commands);
    together.sort();
    one_by_one.sort();
    assert_eq!(together, one_by_one);
}

fn as_replies(rules: Rules, replies: &str) {
    let terms = Terms {
        command: String::new(),
        options: Vec::new(),
        limits: "nodes 1".into(),
        timeout: Duration::MAX,
        interrupted: || false,
    };
    let mut client = Client::new(terms, Process::saying(replies.as_bytes()));
    let mut state = State::new(rules);
    let mut result = client.begin(&state, 0);
    while result.is_ok() && state.outcome().is_none() {
        result = client.choose(&state, &mut || false).map(|id| state.apply(id).unwrap());
    }
    if let Err(fault) = result {
        assert!(matches!(fault, Fault::Forfeit(why) if !why.contains(char::is_control)));
    }
}
