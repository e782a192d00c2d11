//! Alpha-beta search: iterative deepening, a transposition table, and quiescence.
//!
//! Depth counts actions, and a score changes sign only when the player changes. Where the same
//! player acts again no cut-off follows, so late actions are reduced or, near the horizon, left out.

use std::cmp::Reverse;

use super::Choice;
use super::budget::{Budget, Limits};
use crate::base::rng::Rng;
use crate::board::Outcome;
use crate::board::cpu::{Cpu, compiled_for, with_cpu};
use crate::games::{Evaluation, ID_BUFFER, IdBuffer};

pub(super) const MAX_DEPTH: u32 = 48;
/// How far quiescence may go past the horizon.
const MAX_OVERTIME: i32 = 10;

/// A win at the root; one `n` actions away is `WIN - n`. Evaluations stay below [`DECIDED`].
const WIN: i32 = 30_000;
const DECIDED: i32 = 29_000;
/// An action that captures nothing is not expected to gain more than this.
const QUIET_GAIN: i32 = 150;

#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Bound {
    #[default]
    Upper,
    Lower,
    Exact,
}

#[derive(Clone, Copy, Default)]
struct Entry {
    key: u64,
    score: i16,
    action: u16,
    depth: i8,
    bound: Bound,
}

/// A window and a place in the tree, for the side to act there.
#[derive(Clone, Copy)]
struct Frame {
    alpha: i32,
    beta: i32,
    depth: i32,
    ply: i32,
}

struct Search<'a, G: Evaluation, C> {
    game: &'a G,
    cpu: C,
    budget: Budget<'a>,
    table: Vec<Entry>,
    /// For each player and id, how well the action has done.
    history: Vec<i16>,
    /// The actions of each node on the current line, end to end, with their priorities.
    stack: Vec<(i32, u16)>,
    /// Those of the position that was reached last.
    legal: G::Legal,
    buffer: IdBuffer,
}

/// A score as a number from -1 to 1, which only a decided game reaches.
fn value(score: i32) -> f32 {
    if score.abs() >= DECIDED {
        score.signum() as f32
    } else {
        score as f32 / (score.abs() + 400) as f32
    }
}

fn final_score<G: Evaluation>(outcome: Outcome, position: &G::Position, ply: i32) -> i32 {
    outcome.rewards()[G::player(position) as usize] as i32 * (WIN - ply)
}

/// The legal actions, best first by the evaluation after each, with ties in random order.
fn at_a_glance<G: Evaluation>(game: &G, position: &G::Position, rng: &mut Rng) -> Vec<(i32, u16)> {
    let (mut buffer, mut legal) = (ID_BUFFER, G::Legal::default());
    let glance = |&id: &u16| {
        let mut child = *position;
        let score =
            with_cpu!(|cpu| match game.play(cpu, &mut child, game.decode(id), &mut legal) {
                Some(outcome) => final_score::<G>(outcome, position, 1),
                None if G::player(&child) == G::player(position) => game.evaluate(&child),
                None => -game.evaluate(&child),
            });
        (score, id)
    };
    let mut actions: Vec<_> = game.legal_ids(position, &mut buffer).iter().map(glance).collect();
    rng.shuffle(&mut actions);
    actions.sort_by_key(|&(score, _)| Reverse(score));
    actions
}

pub(super) fn greedy<G: Evaluation>(game: &G, position: &G::Position, rng: &mut Rng) -> Choice {
    let actions = at_a_glance(game, position, rng);
    let ((score, action), nodes) = (actions[0], actions.len() as u64);
    Choice { action, value: value(score), nodes, depth: 1, stopped: false }
}

/// Each of the root's actions is misjudged by a random amount up to `noise`.
pub(super) fn search<G: Evaluation>(
    game: &G,
    position: &G::Position,
    limits: Limits,
    noise: i32,
    rng: &mut Rng,
    stop: &mut dyn FnMut() -> bool,
) -> Choice {
    let budget = Budget::new(limits, 1024, stop);
    let by_time = limits.time.map(|time| (4 * time.as_micros()).try_into().unwrap_or(u64::MAX));
    let by_depth = limits.depth.map(|depth| 8u64.saturating_pow(depth).saturating_mul(256));
    let expected =
        [limits.nodes, by_time, by_depth].into_iter().flatten().min().unwrap_or(u64::MAX);
    let mut entries = (expected / 8).clamp(64, 1 << 20).next_power_of_two() as usize;
    // The table comes last and takes what memory there is, so the rest has its room first.
    let (history, stack, mut table) = (vec![0; 2 << 15], Vec::with_capacity(1 << 12), Vec::new());

    let mut actions = at_a_glance(game, position, rng);
    let glance = actions[0].0;
    actions.iter_mut().for_each(|(error, _)| *error = rng.below(noise as usize + 1) as i32);
    while entries > 64 && table.try_reserve_exact(entries).is_err() {
        entries /= 2;
    }
    table.resize(entries, Entry::default());
    with_cpu!(|cpu| {
        let (legal, buffer) = (G::Legal::default(), ID_BUFFER);
        let mut search = Search { game, cpu, budget, table, history, stack, legal, buffer };
        search.deepen(
            position,
            &mut actions,
            glance,
            limits.depth.unwrap_or(MAX_DEPTH).min(MAX_DEPTH),
        )
    })
}

impl<G: Evaluation, C: Cpu> Search<'_, G, C> {
    #[inline(never)]
    fn deepen(
        &mut self,
        root: &G::Position,
        actions: &mut [(i32, u16)],
        mut score: i32,
        max_depth: u32,
    ) -> Choice {
        let mut depth = 0;
        while depth < max_depth && score.abs() < DECIDED && (depth == 0 || actions.len() > 1) {
            if self.root(root, actions, depth as i32 + 1, &mut score).is_none() {
                break;
            }
            depth += 1;
        }
        let Budget { nodes, stopped, .. } = self.budget;
        Choice { action: actions[0].1, value: value(score), nodes, depth, stopped }
    }

    /// Brings the best action to the front as soon as it is found, so a part of a round counts.
    fn root(
        &mut self,
        root: &G::Position,
        actions: &mut [(i32, u16)],
        depth: i32,
        best: &mut i32,
    ) -> Option<()> {
        let mut to_beat = -WIN;
        for index in 0..actions.len() {
            let (error, id) = actions[index];
            let alpha = if to_beat.abs() < DECIDED { to_beat - error } else { to_beat };
            let frame = Frame { alpha, beta: WIN, depth, ply: 0 };
            let reduction = i32::from(index >= 12 && depth >= 3);
            let score = self.scout(root, id, frame, (index > 0).then_some(reduction))?;
            if score > alpha {
                (*best, to_beat) =
                    (score, if score.abs() < DECIDED { score + error } else { score });
                actions[..=index].rotate_right(1);
            }
        }
        Some(())
    }

    /// Scores an action. Given a reduction, it first has to pass a cheap test against `alpha`.
    fn scout(
        &mut self,
        position: &G::Position,
        id: u16,
        frame: Frame,
        reduction: Option<i32>,
    ) -> Option<i32> {
        if let Some(reduction) = reduction {
            let test = Frame { beta: frame.alpha + 1, depth: frame.depth - reduction, ..frame };
            let score = self.action(position, id, test)?;
            if score <= frame.alpha || (reduction == 0 && score >= frame.beta) {
                return Some(score);
            }
        }
        self.action(position, id, frame)
    }

    /// The score of an action for the player who takes it; `None` once the budget is spent.
    #[inline(never)]
    fn action(&mut self, position: &G::Position, id: u16, frame: Frame) -> Option<i32> {
        compiled_for!(self.cpu, {
            self.budget.spend()?;
            let (game, mut child) = (self.game, *position);
            if let Some(outcome) = game.play(self.cpu, &mut child, game.decode(id), &mut self.legal)
            {
                return Some(final_score::<G>(outcome, position, frame.ply + 1));
            }
            let mut next = Frame { depth: frame.depth - 1, ply: frame.ply + 1, ..frame };
            let sign = if G::player(&child) == G::player(position) { 1 } else { -1 };
            if sign < 0 {
                (next.alpha, next.beta) = (-frame.beta, -frame.alpha);
            }
            let standing = game.evaluate(&child);
            let settled = G::is_settled(&child);
            if next.depth <= -MAX_OVERTIME || (next.depth <= 0 && settled && standing >= next.beta)
            {
                return Some(sign * standing);
            }
            let base = self.stack.len();
            game.forcing(&child, &self.legal, |action, gain| {
                self.stack.push((gain, game.encode(action)))
            });
            let score = match next.depth {
                1.. => self.node(&child, standing, base, next),
                _ => self.quiesce(&child, standing, base, next),
            };
            self.stack.truncate(base);
            Some(sign * score?)
        })
    }

    /// Takes the action with the highest priority off the stack, down to `base`.
    fn next_action(&mut self, base: usize) -> Option<(i32, u16)> {
        let best = (base..self.stack.len()).max_by_key(|&index| self.stack[index].0)?;
        Some(self.stack.swap_remove(best))
    }

    /// Past the horizon: tries the forcing actions, which are on the stack from `base`.
    fn quiesce(
        &mut self,
        position: &G::Position,
        standing: i32,
        base: usize,
        mut frame: Frame,
    ) -> Option<i32> {
        let settled = G::is_settled(position);
        let mut best = if settled { standing } else { -WIN };
        while let Some((gain, id)) = self.next_action(base) {
            frame.alpha = frame.alpha.max(best);
            if best >= frame.beta || (settled && standing + 2 * gain + QUIET_GAIN <= frame.alpha) {
                break;
            }
            best = best.max(self.action(position, id, frame)?);
        }
        Some(best)
    }

    /// Before the horizon: tries the forcing actions, which are on the stack from `base`, and then
    /// the rest.
    fn node(
        &mut self,
        position: &G::Position,
        standing: i32,
        base: usize,
        mut frame: Frame,
    ) -> Option<i32> {
        let Frame { alpha, beta, depth, ply } = frame;
        let key = G::hash(position);
        let slot = key as usize & (self.table.len() - 1);
        let known = Some(self.table[slot]).filter(|entry| entry.key == key);
        // The table counts a decided game's distance from its own position, not from the root.
        let offset = |score: i32| if score.abs() >= DECIDED { score.signum() * ply } else { 0 };
        if let Some(entry) = known.filter(|entry| i32::from(entry.depth) >= depth) {
            let score = i32::from(entry.score) - offset(entry.score.into());
            match entry.bound {
                Bound::Upper if score > alpha => {}
                Bound::Lower if score < beta => {}
                _ => return Some(score),
            }
        }

        let side = (G::player(position) as usize) << 15;
        self.stack_actions(position, base, side, known.map(|entry| entry.action));
        let (mut best, mut best_id, mut tried) = (-WIN, 0, 0);
        while let Some((priority, id)) = self.next_action(base) {
            let quiet = priority <= i16::MAX.into();
            let futile = depth <= 2 && standing + QUIET_GAIN * depth <= frame.alpha;
            let late = beta == alpha + 1 && tried >= 4 + 6 * depth * depth;
            if quiet && best > -DECIDED && frame.alpha < DECIDED && (futile || late) {
                break;
            }
            let reduction = if quiet { i32::from(tried >= 3) + i32::from(tried >= 12) } else { 0 };
            let score =
                self.scout(position, id, frame, (tried > 0).then_some(reduction.min(depth - 1)))?;
            tried += 1;
            if score > best {
                (best, best_id) = (score, id);
            }
            // Merits drift toward ±8,192, the faster the deeper the search.
            let (entry, step) = (&mut self.history[side + usize::from(id)], depth.min(8) as i16);
            *entry +=
                if score > frame.alpha { (8192 - *entry) / 32 } else { (-8192 - *entry) / 512 }
                    * step;
            frame.alpha = frame.alpha.max(score);
            if score >= beta {
                break;
            }
        }
        let bound = if best >= beta {
            Bound::Lower
        } else if best > alpha {
            Bound::Exact
        } else {
            Bound::Upper
        };
        let score = (best + offset(best)) as i16;
        self.table[slot] = Entry { key, score, action: best_id, depth: depth as i8, bound };
        Some(best)
    }

    /// Adds the quiet actions to the forcing ones, and puts `first` before all.
    #[inline(never)]
    fn stack_actions(
        &mut self,
        position: &G::Position,
        base: usize,
        side: usize,
        first: Option<u16>,
    ) {
        compiled_for!(self.cpu, {
            let forcing = base..self.stack.len();
            self.stack[forcing.clone()].iter_mut().for_each(|(gain, _)| *gain += 1 << 20);
            for &id in self.game.list(self.cpu, position, &self.legal, &mut self.buffer) {
                if self.stack[forcing.clone()].iter().all(|&(_, known)| known != id) {
                    self.stack.push((self.history[side + usize::from(id)].into(), id));
                }
            }
            if let Some(action) = self.stack[base..].iter_mut().find(|(_, id)| Some(*id) == first) {
                action.0 = i32::MAX;
            }
        });
    }
}
