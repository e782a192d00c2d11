//! `outflank play`

mod session;

use std::hash::{BuildHasher, RandomState};
use std::sync::mpsc::{Receiver, RecvTimeoutError};

use clap::Args;

use super::exit::{Exit, Result};
use super::files::Out;
use super::interrupt;
use super::output::Output;
use super::setup::Setup;
use super::values;
use crate::Player;
use crate::base::limits::MAX_TEXT_BYTES;
use crate::protocols::{TICK, input};
use crate::search::Agent;
use session::{Next, Session};

/// Play against the computer in the terminal
#[derive(Args)]
#[command(mut_arg("out", |out| out.help("Write the game to FILE as a record when you leave")))]
pub(super) struct Play {
    #[command(flatten)]
    setup: Setup,
    /// random, greedy, mcts, or alphabeta:level=N from 1, a beginner, to 8
    #[arg(long, value_name = "SPEC", default_value = "alphabeta:level=3")]
    opponent: String,
    /// Your colour: white or black
    #[arg(long, value_name = "COLOUR", default_value = "white")]
    seat: Player,
    /// The seed of the computer's random choices [default: a new one]
    #[arg(long, short, value_name = "N", value_parser = values::seed)]
    seed: Option<u64>,
    #[command(flatten)]
    out: Out,
}

impl Play {
    pub fn run(self, out: &mut Output) -> Result {
        if out.json {
            return Err(Exit::usage("play takes no --json; --out writes the game as a record"));
        }
        let seed = self.seed.unwrap_or_else(|| RandomState::new().hash_one(0) >> 32);
        let opponent = Agent::new(&self.opponent, seed)?;
        let mut session = Session::new(self.setup.state()?, self.seat, opponent, seed)?;
        interrupt::watch();
        let mut file = self.out.records()?;
        let result = converse(&mut session, out);
        file.write(session.record().to_json())?;
        file.finish()?;
        result
    }
}

fn converse(session: &mut Session, out: &mut Output) -> Result {
    let lines = input::lines(input::stdin(), MAX_TEXT_BYTES)?;
    out.line(session.welcome())?;
    let mut next = Next::Draw;
    loop {
        if next == Next::Draw {
            session.let_opponent_act(out)?;
            out.line(session.picture(out.colour()))?;
        }
        out.write(&session.prompt())?;
        let Some(line) = read(&lines) else {
            return out.line("").and(interrupt::check());
        };
        let reply;
        (reply, next) = match session.obey(&line?) {
            Ok(done) => done,
            Err(refusal) => (refusal.to_string(), Next::Ask),
        };
        if !reply.is_empty() {
            out.line(reply)?;
        }
        if next == Next::Leave {
            return Ok(());
        }
    }
}

/// The next line; `None` at the end of the input or on Ctrl-C.
fn read(lines: &Receiver<crate::Result<String>>) -> Option<crate::Result<String>> {
    while !interrupt::requested() {
        match lines.recv_timeout(TICK) {
            Err(RecvTimeoutError::Timeout) => {}
            line => return line.ok(),
        }
    }
    None
}
