//! Our own agents as a UGI engine.

use std::time::{Duration, Instant};

use super::inbox::Inbox;
use super::session::{Session, number};
use crate::base::text;
use crate::protocols::Reply;
use crate::search::Limits;
use crate::{Error, Player};

const COMMANDS: [&str; 9] =
    ["ugi", "isready", "setoption", "uginewgame", "position", "query", "go", "stop", "quit"];

/// On a clock, an action gets this part of the time that is left.
const ACTIONS_AHEAD: u64 = 60;
/// It also gets this part of the increment, which may come only once in a turn. No turn has more
/// actions than Bayonet's set-up.
const ACTIONS_A_TURN: u64 = 8;
/// The milliseconds of a clock that are never planned with: pipes and the referee take some.
const RESERVE: u64 = 50;

/// Answers commands until `quit` or the end of the input.
pub(crate) fn serve<E: From<Error>>(
    session: &mut Session,
    mut inbox: Inbox,
    send: Reply<E>,
) -> Result<(), E> {
    while let Some(command) = inbox.next() {
        let (word, rest) = command?;
        let reply = match word.as_str() {
            "quit" => break,
            "go" => go(session, &rest, &mut inbox, send)
                .unwrap_or_else(|error| complaint(&error) + "\nbestmove none"),
            _ => answer(session, &word, &rest),
        };
        if !reply.is_empty() {
            send(&reply)?;
        }
    }
    Ok(())
}

fn complaint(error: &Error) -> String {
    format!("info string error: {error}")
}

/// Carries out any command but `go` and `quit`, and returns the reply if there is one.
fn answer(session: &mut Session, word: &str, rest: &str) -> String {
    let done = match word {
        "ugi" => return session.introduction(),
        "isready" => return "readyok".into(),
        "query" => {
            return session.query(rest).map_or_else(
                |error| {
                    // A referee plays on for as long as it does not hear that the game is over.
                    let over = text::word(rest) == "gameover";
                    format!(
                        "{}\nresponse {}",
                        complaint(&error),
                        if over { "true" } else { "none" }
                    )
                },
                |answer| format!("response {answer}"),
            );
        }
        "setoption" => session.set_option(rest),
        "uginewgame" => session.set_position("startpos"),
        "position" => session.set_position(rest),
        "stop" => Ok(()),
        _ => Err(Error::argument(text::unknown("command", word, &COMMANDS))),
    };
    done.err().as_ref().map(complaint).unwrap_or_default()
}

/// Searches, answering questions meanwhile, and returns the last lines of the reply.
fn go<E>(
    session: &mut Session,
    limits: &str,
    inbox: &mut Inbox,
    send: Reply<E>,
) -> crate::Result<String> {
    let (state, mut agent) = (session.state.clone()?, session.agent.clone());
    let ((limits, infinite), began) = (read_limits(limits, state.player())?, Instant::now());
    let mut attend = |inbox: &mut Inbox| {
        inbox.poll();
        while let Some((word, rest)) = inbox.next_question() {
            if send(&answer(session, &word, &rest)).is_err() {
                return true;
            }
        }
        inbox.ends_search(infinite)
    };
    let mut thought = agent.begin(&state, limits)?;
    let choice = agent.finish(&mut thought, &mut || attend(inbox));
    while infinite && !attend(inbox) {
        inbox.wait();
    }
    session.agent = agent;
    let (action, millis) = (state.action(choice.action)?, began.elapsed().as_millis());
    let (depth, nodes, score) = (choice.depth, choice.nodes, (choice.value * 1000.0) as i32);
    let ids = thought
        .line()
        .map_or(vec![choice.action], |line| [line.actions, line.continuation].concat());
    let pv = state.texts(&ids).join(" ");
    Ok(format!(
        "info depth {depth} score cp {score} time {millis} nodes {nodes} pv {pv}\n\
         bestmove {action}"
    ))
}

/// The limits of a `go` for the side to act, and whether it is `infinite`.
fn read_limits(line: &str, player: Player) -> crate::Result<(Limits, bool)> {
    const NAMES: [&str; 8] =
        ["p1time", "p2time", "p1inc", "p2inc", "movetime", "depth", "nodes", "infinite"];
    let (mut values, mut words) = ([None::<u64>; NAMES.len()], line.split_whitespace());
    while let Some(word) = words.next() {
        let index = text::find("limit", word, &NAMES).map_err(Error::argument)?;
        values[index] = Some(match NAMES[index] {
            "infinite" => u64::MAX,
            name => match words.next().unwrap_or_default() {
                // A clock that has run over is sent as it stands.
                value if index < 2 && value.parse::<i64>().is_ok_and(i64::is_negative) => 0,
                value => number(name, value)?,
            },
        });
    }
    let [.., movetime, depth, nodes, infinite] = values;
    let (left, increment) = (values[player as usize], values[2 + player as usize].unwrap_or(0));
    let share = left
        .map(|left| left.saturating_sub(RESERVE))
        .map(|left| (left / ACTIONS_AHEAD + increment / ACTIONS_A_TURN).min(left / ACTIONS_A_TURN));
    let limits = Limits {
        nodes: nodes.or(infinite),
        depth: depth.map(|depth| depth.try_into().unwrap_or(u32::MAX)),
        time: movetime.into_iter().chain(share).min().map(Duration::from_millis),
    };
    Ok((limits, infinite.is_some()))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_side_spends_its_own_clock() {
        let millis = |line, player| read_limits(line, player).unwrap().0.time.unwrap().as_millis();
        let clocks = "p1time 6000 p2time 60000 p1inc 100 p2inc 0";
        assert_eq!(Player::BOTH.map(|player| millis(clocks, player)), [111, 999]);
        assert_eq!(millis("p1time 90 p1inc 1000", Player::White), 5);
        assert_eq!(millis("p1time -3 p2time 5", Player::White), 0);
        assert_eq!(millis("movetime 7 p1time 6000", Player::White), 7);
    }

    #[test]
    fn an_increment_once_a_turn_keeps_the_clock_running() {
        /// What an action takes beyond its plan.
        const LAG: u64 = 2;
        for (mut left, increment) in [(100, 10), (1000, 100), (200, 1000), (60_000, 600)] {
            for actions in [8].into_iter().chain([3; 1000]) {
                for _ in 0..actions {
                    let go = format!("p1time {left} p1inc {increment}");
                    let plan = read_limits(&go, Player::White).unwrap().0.time.unwrap();
                    left -= plan.as_millis() as u64 + LAG;
                    assert!(left > 20, "{go}");
                }
                left += increment;
            }
        }
    }
}
