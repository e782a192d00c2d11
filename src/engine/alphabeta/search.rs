//! One thread's search: principal variations, deepened step by step.
//!
//! Depth counts turns, and a score changes sign only when the player does. Where the same player acts
//! again no cut-off follows, so an action loses depth by its place in the order, and one that would
//! lose more than there is left is not tried. A turn of three obvious actions is thus followed as far
//! as one of a single unlikely action. The search keeps a stack of its own, and so can pause at any
//! node.

use super::order::{Candidate, FIRST, FORCING, PASS, PASSING, Record};
use super::plan::Plan;
use super::table::{Bound, Entry, Table};
use crate::base::rng;
use crate::board::Intent;
use crate::board::cpu::{Cpu, compiled_for, with_cpu};
use crate::engine::score::{self, DOUBT, INFINITE, Judge, LIKELY, PROVEN, WIN};
use crate::games::{Evaluation, ID_BUFFER, IdBuffer, TURN};

/// How many turns quiescence may go past the horizon.
const MAX_OVERTIME: i32 = 6;
/// What it costs to end the first turn in a position, for each time that the game has been there.
const REPETITION: i32 = 24;
/// By how much the choices in a set-up vary.
const SET_UP_NOISE: i32 = 24;

/// How a player departs from the best action that it finds.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) struct Style {
    /// The most by which it misjudges an action, unless it is pressed.
    pub noise: i32,
    /// The least score at which it starts its own clock.
    pub caution: i32,
}

impl Style {
    pub const BEST: Self = Self { noise: 0, caution: -WIN };
}

/// The action that is being searched.
#[derive(Clone, Copy, Default)]
struct Attempt {
    id: u16,
    quiet: bool,
    reduction: i32,
    /// Whether it only has to tell if it beats the best so far.
    narrow: bool,
    /// What is added to its score, unless that is a win or a loss.
    bias: i32,
    /// Whether it is to be searched again.
    again: bool,
}

/// A position on the line that is being searched, for the side to act there.
struct Frame<P> {
    position: P,
    key: u64,
    alpha: i32,
    beta: i32,
    first_alpha: i32,
    depth: i32,
    /// The turns that have ended since the root.
    turn: i32,
    /// For a position past the horizon, how many turns past; it tries forcing actions alone.
    overtime: Option<i32>,
    standing: i32,
    best: i32,
    best_id: u16,
    /// Where its candidates begin.
    base: usize,
    wants_glance: bool,
    /// The next candidate to glance at, once that has begun, and the score of doing nothing.
    glance: Option<(usize, i32)>,
    tried: i32,
    quiet_tried: u32,
    attempt: Attempt,
}

pub(super) struct Search<'n, G: Evaluation> {
    pub judge: Judge<'n, G>,
    pub root: G::Position,
    pub table: Table,
    /// The keys of the positions in which the player has lately ended a turn.
    pub visited: Vec<u64>,
    /// The keys of the positions in which the first turn may not end.
    pub excluded: Vec<u64>,
    /// The entries that other threads have yet to get, if there are any threads.
    pub news: Option<Vec<Entry>>,
    /// The number of its thread. All but the first leave out some iterations, and so run ahead.
    pub helper: usize,
    pub nodes: u64,
    /// The iterations that are complete, and the most to do.
    pub depth: u32,
    pub max_depth: u32,
    pub done: bool,
    /// Whether it is done as soon as it finds that there is no choice.
    pub hurries: bool,
    /// The best line so far, and its score.
    pub line: Vec<u16>,
    pub score: i32,
    /// The plan that it is making, and then that plan's first action and what is added to its score.
    pub plan: Option<Plan>,
    // Not an `Option`: the compiler would compare an unset id, and Valgrind reports that to hosts.
    planned: (u16, i32),
    /// The best action at a glance. It stands in while `line` is a plan that has not been checked.
    glanced: Option<u16>,
    style: Style,
    salt: u64,
    end: Option<u16>,
    free: Option<u16>,
    /// By id, White's and Black's in turn.
    records: Vec<Record>,
    frames: Vec<Frame<G::Position>>,
    /// Those that each frame has yet to try, end to end.
    candidates: Vec<Candidate>,
    /// The best line from each frame that has a window.
    lines: Vec<Vec<u16>>,
    /// Those of the position that was reached last.
    legal: G::Legal,
    buffer: IdBuffer,
}

#[inline(always)]
fn biased(score: i32, bias: i32) -> i32 {
    if score.abs() < LIKELY { score + bias } else { score }
}

/// The score of a position of which only some actions have been tried: a loss is not proven.
fn unless_others_hold(score: i32) -> i32 {
    if (1 - INFINITE..=-PROVEN).contains(&score) { score + DOUBT } else { score }
}

#[inline(always)]
fn record_of<G: Evaluation>(position: &G::Position, id: u16) -> usize {
    2 * usize::from(id) + G::player(position) as usize
}

impl<'n, G: Evaluation> Search<'n, G> {
    pub fn new(
        judge: Judge<'n, G>,
        root: G::Position,
        style: Style,
        salt: u64,
        entries: usize,
    ) -> Self {
        let (end, free) = (judge.game.id(Intent::End), judge.game.id(Intent::Free));
        let ids = usize::from(end.max(free).unwrap_or(u16::MAX)) + 1;
        let noise = match () {
            () if G::is_setting_up(&root) => style.noise.max(SET_UP_NOISE),
            () if G::is_pressed(&root) || (G::TUNING.end_bonus > 0 && !G::is_settled(&root)) => 0,
            () => style.noise,
        };
        let mut search = Self {
            judge,
            root,
            visited: Vec::new(),
            excluded: Vec::new(),
            news: None,
            helper: 0,
            nodes: 0,
            depth: 0,
            max_depth: 0,
            done: false,
            hurries: false,
            line: Vec::new(),
            score: 0,
            plan: None,
            planned: (PASS, 0),
            glanced: None,
            style: Style { noise, ..style },
            salt,
            end,
            free,
            records: vec![Record::default(); 2 * ids],
            frames: Vec::with_capacity(64),
            candidates: Vec::with_capacity(1 << 12),
            lines: Vec::new(),
            legal: G::Legal::default(),
            buffer: ID_BUFFER,
            // It comes last, since it takes what memory there is.
            table: Table::new(entries),
        };
        search.restart();
        search
    }

    /// Begins again at the root, with a glance at each of its actions. The table stays.
    pub fn restart(&mut self) {
        (self.depth, self.done, self.score) = (0, false, 0);
        self.frames.clear();
        self.candidates.clear();
        with_cpu!(|cpu| self.open_root(cpu, 0));
        self.line =
            vec![if self.planned.0 == PASS { self.candidates[0].id() } else { self.planned.0 }];
    }

    /// The best action so far.
    pub fn action(&self) -> u16 {
        self.glanced.unwrap_or(self.line[0])
    }

    /// Goes on until it is done or has seen `until` nodes in all.
    pub fn run(&mut self, until: u64) {
        if let Some((nodes, plan_bonus)) =
            self.plan.as_ref().map(|plan| (plan.nodes, plan.plan_bonus::<G>()))
        {
            self.steps(until.min(nodes));
            // Nothing that it finds is proven.
            self.score = 0;
            if self.nodes < nodes && !self.done {
                return;
            }
            (self.plan, self.planned) = (None, (self.line[0], plan_bonus));
            self.restart();
        }
        self.steps(until);
    }

    #[inline(never)]
    fn steps(&mut self, until: u64) {
        with_cpu!(|cpu| {
            while self.nodes < until && !self.done {
                self.step(cpu);
            }
        });
    }

    #[inline(always)]
    fn top(&mut self) -> &mut Frame<G::Position> {
        self.frames.last_mut().expect("a search that goes on has its root")
    }

    #[inline(always)]
    fn step(&mut self, cpu: impl Cpu) {
        let (len, is_first_look) = (self.candidates.len(), self.is_first_look());
        let frame = self.top();
        let mut score = if frame.attempt.again {
            self.attempt(cpu)
        } else if is_first_look {
            return self.look_at_root(cpu);
        } else if let Some((next, idle)) = frame.glance.filter(|glance| glance.0 < len) {
            return self.glance(cpu, next, idle);
        } else {
            match self.pick(cpu) {
                Some(true) => self.attempt(cpu),
                Some(false) => return,
                None => self.close(cpu),
            }
        };
        while let Some(result) = score {
            score = if self.take(result) { self.close(cpu) } else { None };
        }
    }

    #[inline(always)]
    fn is_first_look(&self) -> bool {
        self.frames[0].depth == 0
    }

    #[inline(never)]
    fn open_root(&mut self, cpu: impl Cpu, depth: i32) {
        let mut frame = self.frame(self.root, (-INFINITE, INFINITE), depth, 0);
        compiled_for!(cpu, {
            self.judge.game.generate(cpu, &self.root, &mut self.legal);
            self.list(cpu, &frame, self.line.first().copied().filter(|_| depth > 0));
        });
        frame.wants_glance = depth >= G::TUNING.glance;
        if depth == 0 {
            frame.standing = self.idle_score(cpu, &frame.position);
        }
        self.frames.push(frame);
    }

    #[inline(always)]
    fn frame(
        &self,
        position: G::Position,
        (alpha, beta): (i32, i32),
        depth: i32,
        turn: i32,
    ) -> Frame<G::Position> {
        Frame {
            position,
            key: 0,
            alpha,
            beta,
            first_alpha: alpha,
            depth,
            turn,
            overtime: None,
            standing: 0,
            best: -INFINITE,
            best_id: PASS,
            base: self.candidates.len(),
            wants_glance: false,
            glance: None,
            tried: 0,
            quiet_tried: 0,
            attempt: Attempt::default(),
        }
    }

    /// The score of leaving the board as it is.
    #[inline(always)]
    fn idle_score(&self, cpu: impl Cpu, position: &G::Position) -> i32 {
        if G::is_setting_up(position) {
            0
        } else {
            -self.judge.evaluate(cpu, &self.judge.game.pass(position))
        }
    }

    /// What the player's style adds to an action of the root.
    fn root_bias(&self, id: u16) -> i32 {
        let error = rng::hash([self.salt, id.into()]) % (self.style.noise as u64 + 1);
        let plan_bonus = if self.planned.0 == id { self.planned.1 } else { 0 };
        error as i32
            + plan_bonus
            + if [self.end, self.free].contains(&Some(id)) { G::TUNING.end_bonus } else { 0 }
    }

    /// Glances at one more of the root's actions. Even the shortest search then has a fair choice.
    #[inline(never)]
    fn look_at_root(&mut self, cpu: impl Cpu) {
        let Some(id) = self.candidates.pop().map(Candidate::id) else {
            self.glanced = self.plan.as_ref().map(|_| self.line[0]);
            self.done = G::is_setting_up(&self.root);
            self.frames.clear();
            return self.open_root(cpu, G::TUNING.step);
        };
        let (game, mut child) = (&self.judge.game, self.root);
        let score = match compiled_for!(
            cpu,
            game.play(cpu, &mut child, game.decode(id), &mut self.legal)
        ) {
            Some(outcome) => score::of_outcome::<G>(outcome, &self.root, 1),
            None => self.judge.glance(cpu, &self.root, id, 1, &mut self.legal),
        };
        self.nodes += 1;
        self.records[record_of::<G>(&self.root, id)].note_gain(score - self.frames[0].standing);
        let (liking, rash) = (
            biased(score, self.root_bias(id)),
            Some(id) == self.free && score < self.style.caution,
        );
        if liking > self.frames[0].best && !rash {
            (self.frames[0].best, self.line[0], self.score) =
                (liking, id, unless_others_hold(score));
        }
    }

    /// Adds the candidates of a frame, whose legal actions are in `legal`.
    #[inline(always)]
    fn list(&mut self, cpu: impl Cpu, frame: &Frame<G::Position>, first: Option<u16>) {
        let (game, position, candidates) =
            (&self.judge.game, &frame.position, &mut self.candidates);
        let ids = game.list(cpu, position, &self.legal, &mut self.buffer);
        let priority = |id| self.records[record_of::<G>(position, id)].priority(G::TUNING.history);
        candidates.extend(ids.iter().map(|&id| Candidate::new(priority(id), id)));
        let mut promote = |id, priority| {
            if let Ok(index) = ids.binary_search(&id) {
                candidates[frame.base + index] = Candidate::new(priority, id);
            }
        };
        game.forcing(position, &self.legal, |action, gain| {
            promote(game.encode(action), FORCING + gain)
        });
        first.into_iter().for_each(|id| promote(id, FIRST));
        if let Some(plan) = &self.plan {
            let mut listed = self.candidates.split_off(frame.base);
            plan.narrow::<G>(position, frame.turn % 2 == 0, [self.end, self.free], &mut listed);
            self.candidates.extend(listed);
        }
    }

    #[inline(always)]
    fn glance(&mut self, cpu: impl Cpu, index: usize, idle: i32) {
        let (id, frame) =
            (self.candidates[index].id(), self.frames.last_mut().expect("it is glancing"));
        frame.glance = Some((index + 1, idle));
        let score = self.judge.glance(cpu, &frame.position, id, frame.turn + 1, &mut self.legal);
        let record = &mut self.records[record_of::<G>(&frame.position, id)];
        let mut here = *record;
        here.note_gain(score - idle);
        if score.abs() < LIKELY {
            *record = here;
        }
        self.candidates[index] = Candidate::new(here.priority(G::TUNING.history), id);
        self.nodes += 1;
    }

    /// Makes the next candidate the attempt, or first begins to glance; `None` if none is worth it.
    #[inline(always)]
    fn pick(&mut self, cpu: impl Cpu) -> Option<bool> {
        let (tuning, frame) = (G::TUNING, self.frames.last()?);
        let (index, next) = Candidate::best(&self.candidates[frame.base..])?;
        let (id, settled, base) = (next.id(), G::is_settled(&frame.position), frame.base);
        let mut attempt = Attempt { id, narrow: frame.tried > 0, ..Attempt::default() };
        if let Some(overtime) = frame.overtime {
            let hopeless =
                frame.standing + 4 * (next.priority() - FORCING) + tuning.margin <= frame.alpha;
            if settled && (hopeless || frame.tried > (4 - overtime).max(0)) {
                return None;
            }
            attempt.narrow = false;
        } else if id == PASS {
            attempt.reduction = 2 * TURN + frame.depth / 4;
        } else if next.is_quiet() {
            let losing = frame.tried > 0 && frame.best <= -LIKELY;
            let doublings = (u64::from(frame.quiet_tried + 1).pow(4)).ilog2() as i32;
            let reduction = tuning.late_move_reduction * doublings / 4
                + if settled { 0 } else { tuning.later_action_reduction };
            let slack = if settled { tuning.slack } else { 0 }
                + if losing { tuning.losing_slack } else { 0 };
            if reduction > frame.depth.max(0) + slack && frame.best > -INFINITE {
                return None;
            } else if frame.glance.is_none() && (frame.wants_glance || losing) {
                let idle = self.idle_score(cpu, &frame.position);
                self.top().glance = Some((base, idle));
                return Some(false);
            }
            (attempt.quiet, attempt.reduction) =
                (true, if frame.tried > 0 { reduction } else { 0 });
        } else if Some(id) == self.end && next.priority() != FIRST {
            attempt.reduction = tuning.end;
        }
        self.candidates.swap_remove(base + index);
        let frame = self.top();
        frame.quiet_tried += u32::from(attempt.quiet);
        frame.attempt = attempt;
        Some(true)
    }

    /// Plays the attempt. Gives its score, or else opens a frame for the position that it reaches.
    #[inline(never)]
    fn attempt(&mut self, cpu: impl Cpu) -> Option<i32> {
        compiled_for!(cpu, {
            self.nodes += 1;
            let (ply, game) = (self.frames.len(), &self.judge.game);
            let parent = self.frames.last()?;
            let (Attempt { id, reduction, narrow, .. }, mut child) =
                (parent.attempt, parent.position);
            let outcome = if id == PASS {
                child = game.pass(&child);
                game.generate(cpu, &child, &mut self.legal)
            } else {
                game.play(cpu, &mut child, game.decode(id), &mut self.legal)
            };
            let (ends, mut key) =
                (G::player(&child) != G::player(&parent.position), score::key(game, &child));
            let (turn, depth) =
                (parent.turn + i32::from(ends), parent.depth - if ends { TURN } else { 0 });
            let ending =
                outcome.map(|outcome| score::of_outcome::<G>(outcome, &parent.position, turn));
            let overtime = match parent.overtime {
                Some(turns) => Some(turns + i32::from(ends)),
                None => (ends && depth <= reduction).then_some(0),
            };
            let (mut alpha, mut bias) = (parent.alpha, 0);
            if ply == 1 {
                bias = self.root_bias(id);
                if Some(id) == self.free {
                    alpha = alpha.max(self.style.caution + bias - 1);
                }
            }
            let is_excluded = parent.turn == 0 && ends && self.excluded.contains(&key);
            if parent.turn == 0 && ends {
                bias -=
                    REPETITION * self.visited.iter().filter(|&&seen| seen == key).count() as i32;
            } else if turn == 0 {
                key ^= self.excluded.len() as u64;
            }
            if self.plan.is_some() {
                // A gain counts for each turn that it lasts, or else a plan could put it off for ever.
                bias -=
                    if ends && turn % 2 == 1 { self.judge.urge.bonus(game, &child) / 2 } else { 0 };
                key = !key;
            }
            let beta = if narrow { alpha + 1 } else { parent.beta };
            let (alpha, beta) = (biased(alpha, -bias), biased(beta, -bias));
            // A reduction that changes nothing needs no second search.
            let reduction = if depth > 0 && ending.is_none() { reduction } else { 0 };
            let parent = self.top();
            parent.attempt = Attempt { reduction, bias, again: false, ..parent.attempt };
            if let Some(line) = self.lines.get_mut(ply) {
                line.clear();
            }
            if is_excluded || ending.is_some() {
                return ending.filter(|_| !is_excluded).or(Some(-INFINITE));
            }
            let window = if ends { (-beta, -alpha) } else { (alpha, beta) };
            let frame =
                Frame { key, overtime, ..self.frame(child, window, depth - reduction, turn) };
            self.open(cpu, frame, id == PASS).map(|score| if ends { -score } else { score })
        })
    }

    /// Gives a position's score if it needs no search, and otherwise puts it on the stack.
    #[inline(always)]
    fn open(
        &mut self,
        cpu: impl Cpu,
        mut frame: Frame<G::Position>,
        has_passed: bool,
    ) -> Option<i32> {
        let Frame { alpha, beta, depth, turn, ref position, .. } = frame;
        let (tuning, is_principal, settled) =
            (G::TUNING, beta > alpha + 1, G::is_settled(position));
        let known = self.table.find(frame.key);
        let wanted = if frame.overtime.is_some() { 0 } else { depth.max(1) };
        if let Some(score) =
            known.filter(|_| !is_principal).and_then(|it| it.settles(alpha, beta, wanted, turn))
        {
            return Some(score);
        }
        if settled {
            frame.standing =
                known.map_or_else(|| self.judge.evaluate(cpu, position), |it| it.standing.into());
        }
        let (game, standing) = (&self.judge.game, frame.standing);
        if let Some(overtime) = frame.overtime {
            if settled {
                (frame.best, frame.alpha) = (standing, alpha.max(standing));
            }
            if !settled || (standing < beta && overtime < MAX_OVERTIME && self.plan.is_none()) {
                let add = |action, gain| {
                    self.candidates.push(Candidate::new(FORCING + gain, game.encode(action)))
                };
                game.forcing(position, &self.legal, add);
            }
            if self.candidates.len() == frame.base {
                return Some(standing);
            }
        } else {
            let is_ahead = settled
                && !is_principal
                && standing >= beta
                && beta > -LIKELY
                && !G::is_pressed(position);
            if is_ahead && depth <= 3 * TURN && standing - tuning.margin * depth / TURN >= beta {
                return Some(standing);
            }
            self.list(cpu, &frame, known.map(|entry| entry.action));
            if is_ahead && depth >= 2 * TURN && !has_passed && self.plan.is_none() {
                self.candidates.push(Candidate::new(PASSING, PASS));
            }
            frame.wants_glance = depth >= tuning.glance || (is_principal && known.is_none());
        }
        self.frames.push(frame);
        None
    }

    /// Takes the attempt's score, and tells whether that settles its frame.
    #[inline(always)]
    fn take(&mut self, result: i32) -> bool {
        let ply = self.frames.len() - 1;
        let frame = &mut self.frames[ply];
        let Attempt { id, quiet, reduction, narrow, bias, .. } = frame.attempt;
        let rash = ply == 0 && Some(id) == self.free && result < self.style.caution;
        let score = if rash { result.min(1 - LIKELY) } else { biased(result, bias) };
        if id == PASS {
            frame.best = if score >= frame.beta { score.min(frame.standing) } else { frame.best };
            return score >= frame.beta;
        } else if score > frame.alpha && (reduction > 0 || (narrow && score < frame.beta)) {
            frame.attempt = Attempt {
                reduction: 0,
                narrow: narrow && reduction > 0,
                again: true,
                ..frame.attempt
            };
            return false;
        }
        frame.tried += 1;
        frame.best = frame.best.max(score);
        if quiet {
            self.records[record_of::<G>(&frame.position, id)]
                .note_result(score > frame.alpha, frame.depth);
        }
        if score > frame.alpha {
            (frame.alpha, frame.best_id) = (score, id);
            if frame.beta > frame.first_alpha + 1 {
                self.lines.resize_with(self.lines.len().max(ply + 2), Vec::new);
                let [.., line, rest] = &mut self.lines[..ply + 2] else { return true };
                line.clear();
                line.extend([id].iter().chain(&*rest));
            }
            if ply == 0 {
                self.line.clone_from(&self.lines[0]);
                self.score = unless_others_hold(result);
            }
        }
        score >= frame.beta
    }

    /// Takes the top frame off the stack, and gives its score for the frame below.
    #[inline(always)]
    fn close(&mut self, cpu: impl Cpu) -> Option<i32> {
        let frame = self.frames.pop()?;
        let Frame { mut best, turn, .. } = frame;
        if self.candidates.len() > frame.base && best < frame.beta {
            best = unless_others_hold(best);
        }
        let is_forced = frame.tried == 1 && self.candidates.is_empty();
        self.candidates.truncate(frame.base);
        let Some(parent) = self.frames.last() else {
            self.deepen(cpu, best, frame.depth, is_forced);
            return None;
        };
        let bound = match () {
            () if best >= frame.beta => Bound::Lower,
            () if best > frame.first_alpha => Bound::Exact,
            () => Bound::Upper,
        };
        let depth = if frame.overtime.is_some() { 0 } else { frame.depth.max(1) };
        let entry =
            Entry::new(frame.key, (best, bound), frame.standing, frame.best_id, depth, turn);
        self.table.store(entry);
        if let Some(news) = self.news.as_mut().filter(|_| depth >= TURN) {
            news.push(entry);
        }
        Some(if parent.turn == turn { best } else { -best })
    }

    /// Ends an iteration of this depth.
    #[inline(never)]
    fn deepen(&mut self, cpu: impl Cpu, best: i32, depth: i32, is_forced: bool) {
        self.depth = (depth / G::TUNING.step) as u32;
        if best.abs() >= LIKELY {
            self.score = best;
        }
        // A shallow search may find a long win, and miss a shorter one.
        let is_decided = best.abs() >= PROVEN && depth >= 2 * TURN * (WIN - best.abs() - 1);
        self.done = is_decided || (is_forced && self.hurries) || self.depth >= self.max_depth;
        let skips = self.helper > 0
            && (self.depth as usize + self.helper).is_multiple_of(2)
            && self.depth + 1 < self.max_depth;
        self.open_root(cpu, (self.depth as i32 + 1 + i32::from(skips)) * G::TUNING.step);
    }
}
