//! Alpha-beta search, on one thread or several.
//!
//! Each thread searches the whole tree with a table of its own. They work in rounds of a fixed number
//! of nodes, and hand each other their entries in between, so the result never depends on timing.

mod order;
mod plan;
mod search;
mod table;

pub(crate) use search::Style;
pub(crate) use table::Entry;

use super::progress::{Opening, Progress};
use super::score::{self, INFINITE, Judge};
use super::{Choice, Line};
use crate::base::pool::Pool;
use crate::board::cpu::with_cpu;
use crate::games::{Evaluation, ID_BUFFER};
use plan::Plan;
use search::Search;

pub(super) const MAX_DEPTH: u32 = 48;
/// The most entries that are kept for the next action of a turn.
pub(crate) const MAX_KEPT: usize = 4096;
/// Each thread's nodes in a round, and about how many nanoseconds one takes.
const ROUND: u64 = 1024;
const NODE_COST: usize = 400;

/// What a search starts from.
pub(crate) struct Task<'a, G: Evaluation> {
    pub root: G::Position,
    /// The game's last turns, with the one under way.
    pub turns: &'a [Opening<G>],
    /// What the search for the turn's last action has left.
    pub kept: &'a [Entry],
    pub style: Style,
    pub salt: u64,
    pub threads: usize,
    pub max_depth: u32,
    /// About how many nodes it will get on a slow machine, and on a fast one.
    pub nodes: [u64; 2],
}

pub(crate) struct AlphaBeta<'n, G: Evaluation> {
    searches: Vec<Search<'n, G>>,
    pool: Option<Pool>,
}

impl<'n, G: Evaluation> AlphaBeta<'n, G> {
    pub fn new(judge: &Judge<'n, G>, task: &Task<'_, G>) -> Self {
        let [least, most] = task.nodes;
        let room = table::MAX_ENTRIES / task.threads.next_power_of_two();
        let entries = (most / 4 + task.kept.len() as u64).min(room as u64) as usize;
        let (Progress { urge, visited, habits }, mut judge) =
            (Progress::new(judge, &task.root, task.turns), judge.clone());
        judge.urge = urge;
        let search = |index: usize| {
            let mut search = Search::new(judge.clone(), task.root, task.style, task.salt, entries);
            task.kept.iter().for_each(|&entry| search.table.store(entry));
            (search.visited, search.max_depth) = (visited.clone(), task.max_depth);
            search.news = (task.threads > 1).then(Vec::new);
            search.helper = index;
            search.plan = Plan::new(&habits, least / task.threads as u64);
            search.hurries = task.max_depth == MAX_DEPTH;
            search
        };
        let pool =
            (task.threads > 1).then(|| Pool::new(task.threads).expect("a spec has few threads"));
        Self { searches: (0..task.threads).map(search).collect(), pool }
    }

    pub fn nodes(&self) -> u64 {
        self.searches.iter().map(|search| search.nodes).sum()
    }

    pub fn is_done(&self) -> bool {
        self.searches.iter().any(|search| search.done)
    }

    /// Goes on to `until` nodes in all; on several threads to the end of that round, or to `limit`.
    pub fn run(&mut self, until: u64, limit: u64) {
        while self.nodes() < until && !self.is_done() {
            let (threads, left) = (self.searches.len() as u64, limit - self.nodes());
            let Some(pool) = &mut self.pool else { return self.searches[0].run(until) };
            let taken = self.searches.iter_mut().map(|search| search.news.replace(Vec::new()));
            let news: Vec<_> = taken.flatten().collect();
            let cost = threads as usize * ROUND as usize * NODE_COST;
            pool.run(cost, self.searches.iter_mut().enumerate(), |(index, search)| {
                let others = news.iter().enumerate().filter(|&(other, _)| other != index);
                others
                    .flat_map(|(_, entries)| entries)
                    .for_each(|&entry| search.table.store(entry));
                search.run(
                    search.nodes
                        + ROUND.min(left.saturating_add(threads - 1 - index as u64) / threads),
                );
            });
        }
    }

    /// The search that has come furthest.
    fn leader(&self) -> &Search<'n, G> {
        let searches = self.searches.iter().rev();
        searches.max_by_key(|search| (search.done, search.depth)).expect("there is a thread")
    }

    pub fn choice(&self) -> Choice {
        let search @ Search { score, depth, .. } = self.leader();
        Choice {
            action: search.action(),
            value: score::value(*score),
            nodes: self.nodes(),
            depth: *depth,
            stopped: false,
        }
    }

    /// The position that the best action leads to and the deepest entries, if the turn then goes on.
    pub fn kept(&self) -> Option<(G::Position, Vec<Entry>)> {
        let search @ Search { judge, root, table, .. } = self.leader();
        let next = play(&judge.game, root, search.action())
            .filter(|next| G::player(next) == G::player(root))?;
        Some((next, table.deepest(MAX_KEPT)))
    }

    /// The best line, and the key of the position in which its first turn ends. There is none if every
    /// turn is excluded.
    pub fn line(&self) -> Option<(Line, u64)> {
        let Search { judge, root, line, score, .. } = self.leader();
        let (mut actions, mut legal) = (Vec::new(), G::Legal::default());
        let (mut position, mut score) = (self.finish_turn(root, line, &mut actions)?, *score);
        let key = score::key(&judge.game, &position);
        let rest = line.strip_prefix(&actions[..]).unwrap_or_default();
        if rest.is_empty() {
            let outcome = with_cpu!(|cpu| judge.game.generate(cpu, &position, &mut legal));
            // A board on which the other side has yet to set up says nothing.
            let glance = || match G::is_setting_up(&position) {
                true => 0,
                false => with_cpu!(|cpu| -judge.evaluate(cpu, &position)),
            };
            let is_searched = actions == *line && score > -INFINITE;
            score = outcome.map_or_else(
                || if is_searched { score } else { glance() },
                |it| score::of_outcome::<G>(it, root, 1),
            );
        }
        let mut whole = 0;
        for (&id, count) in rest.iter().zip(1..) {
            let player = G::player(&position);
            position = judge.game.after(position, id).0;
            whole = if G::player(&position) == player { whole } else { count };
        }
        let (value, wins_in) = (score::value(score), score::wins_in(score));
        Some((Line { actions, continuation: rest[..whole].to_vec(), value, wins_in }, key))
    }

    /// Adds the actions that end the first turn where it may end: those of `line` as far as they do,
    /// since a search that was cut short may not have got so far, and then those that look best.
    fn finish_turn(
        &self,
        position: &G::Position,
        line: &[u16],
        actions: &mut Vec<u16>,
    ) -> Option<G::Position> {
        let (Search { judge, root, excluded, .. }, mut legal) =
            (self.leader(), G::Legal::default());
        if G::player(position) != G::player(root) {
            return (!excluded.contains(&score::key(&judge.game, position))).then_some(*position);
        }
        let mut attempt = |id, line| {
            let (next, _) = judge.game.after(*position, id);
            actions.push(id);
            let end = self.finish_turn(&next, line, actions);
            actions.truncate(actions.len() - usize::from(end.is_none()));
            end
        };
        line.split_first().and_then(|(&id, rest)| attempt(id, rest)).or_else(|| {
            let mut ids = judge.game.legal_ids(position, &mut { ID_BUFFER }).to_vec();
            ids.sort_by_cached_key(|&id| {
                -with_cpu!(|cpu| judge.glance(cpu, position, id, 1, &mut legal))
            });
            ids.into_iter().find_map(|id| attempt(id, &[]))
        })
    }

    /// Makes it search on where there is no choice, for the sake of the value.
    pub fn be_thorough(&mut self) {
        self.searches.iter_mut().for_each(|search| search.hurries = false);
    }

    /// Begins again, for the best turn that does not end in the position of this key.
    pub fn exclude(&mut self, key: u64) {
        for search in &mut self.searches {
            search.excluded.push(key);
            search.nodes = 0;
            search.restart();
        }
    }
}

/// The position after a legal action, unless that ends the game.
fn play<G: Evaluation>(game: &G, position: &G::Position, id: u16) -> Option<G::Position> {
    let (next, outcome) = game.after(*position, id);
    outcome.is_none().then_some(next)
}
