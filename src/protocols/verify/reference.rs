//! The answering side of the protocol: what a correct engine says.

use std::io::Read;

use crate::base::text;
use crate::protocols::Reply;
use crate::protocols::input::first_word;
use crate::protocols::process::MAX_LINE_BYTES;
use crate::record::lines::Lines;
use crate::{Error, Outcome, Player, Rules, State};

const REQUESTS: [&str; 7] = ["game", "start", "load", "play", "legal", "outcome", "quit"];

pub(crate) fn serve<E: From<Error>>(
    state: &mut State,
    requests: impl Read,
    send: Reply<E>,
) -> Result<(), E> {
    for line in Lines::new(requests, MAX_LINE_BYTES) {
        let line = line?;
        let (word, rest) = first_word(&line);
        let answer = match text::find("request", &word, &REQUESTS).map(|index| REQUESTS[index]) {
            _ if word.is_empty() => continue,
            Ok("quit") => break,
            Ok(request) => answer(state, request, rest),
            Err(unknown) => Err(Error::argument(unknown)),
        };
        send(&answer.unwrap_or_else(|error| format!("error {error}")))?;
    }
    Ok(())
}

fn answer(state: &mut State, request: &str, rest: &str) -> crate::Result<String> {
    match request {
        "game" => {
            let mut words = rest.split_whitespace();
            let game = words.next().unwrap_or_default().parse()?;
            let settings = words.map(|word| word.split_once('=').unwrap_or((word, "")));
            *state = State::new(Rules::new(game, settings)?);
            return Ok("ok".into());
        }
        "legal" => {
            let actions = state.legal_moves().into_iter().map(|action| format!(" {action}"));
            return Ok(format!("legal{}", actions.collect::<String>()));
        }
        "outcome" => {
            let words = |Outcome { winner, reason }| {
                format!("{} {reason}", winner.map_or("none", Player::name))
            };
            return Ok(format!("outcome {}", state.outcome().map_or("unfinished".into(), words)));
        }
        "start" => *state = State::new(*state.rules()),
        "load" => *state = State::from_position(*state.rules(), rest)?,
        _ => state.apply(rest)?,
    }
    Ok(format!("position {}", state.position()))
}
