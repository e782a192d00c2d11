//! Wins in so many turns that only one first turn brings about.

use std::cell::Cell;
use std::collections::HashSet;

use serde::Serialize;

use super::writing::Toml;
use crate::base::ordered;
use crate::search::Solved;
use crate::{Result, Rules, State};

#[derive(Serialize)]
pub(crate) struct Puzzle {
    #[serde(flatten)]
    rules: Rules,
    position: String,
    wins_in: u32,
    /// Both sides' turns.
    line: Vec<Vec<String>>,
    /// As a check in TOML.
    pub check: String,
}

#[derive(Clone, Copy)]
pub(crate) struct Wanted {
    /// The winner's turns.
    pub turns: u32,
    /// What the first look at a position may take.
    pub nodes: u64,
    /// The most puzzles.
    pub limit: Option<u64>,
}

/// The puzzles of some games, each position once.
#[derive(Default, Serialize)]
pub(crate) struct Collection {
    pub positions: u64,
    /// The wins that could not be proven to be the shortest and the only ones.
    pub unproven: u64,
    pub puzzles: Vec<Puzzle>,
    #[serde(skip)]
    keys: HashSet<u64>,
}

impl Collection {
    pub fn is_full(&self, wanted: Wanted) -> bool {
        Some(self.puzzles.len() as u64) == wanted.limit
    }

    /// Looks at the start of each turn, and at the end of a game that was given up.
    pub fn mine_game(
        &mut self,
        game: &State,
        source: &str,
        wanted: Wanted,
        threads: usize,
        stop: &dyn Fn() -> bool,
    ) -> Result<()> {
        let starts = game.played_turns().map(|turn| turn.before.to_packed());
        let positions: Vec<_> = starts.chain([game.to_packed()]).collect();
        let work = |(): &mut (), index: u64, stop: ordered::Stop<'_>| {
            let state = State::from_packed(*game.rules(), &positions[index as usize]);
            let mined = state.and_then(|state| {
                if state.outcome().is_some() || state.is_setting_up() {
                    return Ok(None);
                }
                let source = format!("{source}, turn {}", u64::from(state.turns()) + 1);
                Ok(Some((state.repetition_key(), mine(&state, wanted, &source, stop)?)))
            });
            Some(mined).filter(|_| !stop())
        };
        let is_full = Cell::new(false);
        let take = |mined: Result<Option<(u64, Mined)>>| -> Result<()> {
            let Some((key, mined)) = mined?.filter(|_| !is_full.get()) else { return Ok(()) };
            self.positions += 1;
            match mined {
                Mined::Puzzle(puzzle) if self.keys.insert(key) => self.puzzles.push(*puzzle),
                Mined::Unproven => self.unproven += 1,
                _ => {}
            }
            is_full.set(self.is_full(wanted));
            Ok(())
        };
        let stop = &mut || is_full.get() || stop();
        ordered::map(&mut vec![(); threads], positions.len() as u64, work, take, stop)
    }
}

enum Mined {
    Puzzle(Box<Puzzle>),
    /// A win of which the solver could not tell whether it is the shortest, or the only one.
    Unproven,
    Nothing,
}

/// Looks for a win within `nodes`. What it then proves, it proves as a check will.
fn mine(
    state: &State,
    Wanted { turns, nodes, .. }: Wanted,
    source: &str,
    stop: &mut dyn FnMut() -> bool,
) -> Result<Mined> {
    if state.solve_until(turns, nodes, stop)?.result != Solved::Win {
        return Ok(Mined::Nothing);
    }
    let mut solve = |turns| state.solve_until(turns, State::SOLVE_NODES, stop);
    match (turns > 1).then(|| solve(turns - 1)).transpose()?.map(|sooner| sooner.result) {
        Some(Solved::Win) => return Ok(Mined::Nothing),
        Some(Solved::Unknown) => return Ok(Mined::Unproven),
        _ => {}
    }
    let solution = solve(turns)?;
    match solution.unique {
        Some(true) => {}
        Some(false) => return Ok(Mined::Nothing),
        None => return Ok(Mined::Unproven),
    }
    let (mut last, mut line) = (state.without_history(), Vec::new());
    for ids in &solution.line {
        line.push(last.texts(ids));
        ids.iter().for_each(|&id| last.apply_legal(id));
    }
    let rules = *state.rules();
    let mut check = Toml::new(&format!("{} wins in {turns}: {source}", state.player()), rules);
    check.start(state).field("wins_in", turns);
    if turns > 1 {
        check.field("no_win_in", turns - 1);
    }
    let joined: Vec<_> = line.iter().map(|turn| turn.join(" ")).collect();
    let check = check.then().field("turns", joined).outcome(last.outcome()).text();
    let puzzle = Puzzle { rules, position: state.position(), wins_in: turns, line, check };
    Ok(Mined::Puzzle(Box::new(puzzle)))
}
