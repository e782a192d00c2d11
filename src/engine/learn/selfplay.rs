//! The games that are learned from, and the value that each of their positions should have.

use super::model::{Listed, Sample};
use crate::base::rng::Rng;
use crate::board::Outcome;
use crate::board::cpu::{Portable, with_cpu};
use crate::engine::Opening;
use crate::engine::alphabeta::{AlphaBeta, MAX_DEPTH, Style, Task};
use crate::engine::score::Judge;
use crate::games::network::Network;
use crate::games::{Evaluation, Game as _, GameKind, ID_BUFFER, PerGame, Rules, on_game};

/// What is left of a value after a turn. It makes a near win better than a far one.
const DISCOUNT: f32 = 0.996;
/// The part of a target that comes from the later turns, and not from the position's own search.
const LAMBDA: f32 = 0.9;
/// The rule of thumb's score that stands for an output of 1.
const THUMB_SCALE: f32 = 1200.0;
const MAX_TURNS: usize = 200;
/// One turn in so many has a random action.
const EXPLORATION: usize = 16;

/// House rules, and the percentage of games that have them.
fn variants(game: GameKind) -> &'static [(&'static str, &'static [&'static str], usize)] {
    match game {
        GameKind::Bayonet => &[
            ("edge_capture", &["home", "home", "home", "home", "home", "home", "corner"], 40),
            ("files", &["4", "5", "6", "7", "9", "10", "11"], 15),
            ("ranks", &["6", "7", "9", "10", "11"], 15),
            ("camp", &["3"], 5),
            ("escape_turns", &["3", "5", "7", "13", "20"], 10),
            ("captive", &["expendable"], 5),
            ("freed_move", &["extra"], 8),
        ],
        GameKind::Manevar => &[
            ("mate", &["leader", "off"], 8),
            ("charge", &["engaged"], 5),
            ("cavalry_path", &["first"], 5),
            ("arrows", &["blocked"], 5),
            ("sacrifice", &["cavalry"], 5),
        ],
    }
}

/// How a generation plays and learns.
#[derive(Clone, Copy)]
pub(super) struct Lesson<'a> {
    pub network: &'a Network<'a>,
    /// The nodes of a turn's search.
    pub nodes: u64,
    /// The part of a target that comes from the rule of thumb. It gives the first generations
    /// something to learn, since their games are too long and aimless to.
    pub prompting: f32,
}

/// Plays a game, and adds the positions in which its turns started.
pub(super) fn play(game: GameKind, lesson: Lesson<'_>, rng: &mut Rng, samples: &mut Vec<Sample>) {
    let mut draw = |&(name, values, percent): &(_, &[_], _)| {
        (rng.below(100) < percent).then(|| (name, rng.pick(values)))
    };
    let settings = variants(game).iter().filter_map(&mut draw).chain([("turn_limit", "0")]);
    let rules = Rules::new(game, settings).expect("any of the variants go together");
    on_game!(PerGame::new(&rules), |game| {
        let (position, judge) = (game.start(), Judge::new(&game, lesson.network));
        Game { judge, position, outcome: None, turns: Vec::new(), lesson, rng }.play(samples);
    });
}

struct Game<'a, G: Evaluation> {
    judge: Judge<'a, G>,
    position: G::Position,
    outcome: Option<Outcome>,
    turns: Vec<Opening<G>>,
    lesson: Lesson<'a>,
    rng: &'a mut Rng,
}

impl<G: Evaluation> Game<'_, G> {
    fn legal(&self) -> Vec<u16> {
        self.judge.game.legal_ids(&self.position, &mut { ID_BUFFER }).to_vec()
    }

    fn apply(&mut self, id: u16) {
        let (game, mut legal) = (&self.judge.game, G::Legal::default());
        self.turns.extend(G::is_settled(&self.position).then_some((self.position, id)));
        self.outcome =
            with_cpu!(|cpu| game.play(cpu, &mut self.position, game.decode(id), &mut legal));
    }

    /// Random turns with a taste for captures. Half of the games have many, and so start at an ending.
    fn open(&mut self) {
        let most = if self.rng.below(2) == 0 { 4 } else { 160 };
        let (turns, game, mut legal) =
            (self.rng.below(most) as u32, self.judge.game.clone(), G::Legal::default());
        while self.outcome.is_none()
            && (G::turns(&self.position) < turns || !G::is_settled(&self.position))
        {
            let (before, mut forcing) = (self.position, Vec::new());
            game.generate(Portable, &before, &mut legal);
            game.forcing(&before, &legal, |action, _| forcing.push(game.encode(action)));
            let ids =
                if forcing.is_empty() || self.rng.below(8) == 0 { self.legal() } else { forcing };
            let id = self.rng.pick(&ids);
            self.apply(id);
        }
    }

    /// The rest of the turn, and its value.
    fn search(&mut self, nodes: u64) -> (Vec<u16>, f32) {
        let turns = &self.turns;
        let (style, salt) = (Style::BEST, self.rng.next());
        let task = Task {
            root: self.position,
            turns,
            kept: &[],
            style,
            salt,
            threads: 1,
            max_depth: MAX_DEPTH,
            nodes: [nodes; 2],
        };
        let mut search = AlphaBeta::new(&self.judge, &task);
        search.run(nodes, nodes);
        let (line, _) = search.line().expect("no turn is excluded");
        (line.actions, line.value)
    }

    fn play(mut self, samples: &mut Vec<Sample>) {
        self.open();
        let (first, mut followed) = (samples.len(), Vec::new());
        while self.outcome.is_none() && followed.len() < MAX_TURNS {
            let (player, [mut ours, mut theirs]) =
                (G::player(&self.position), <[Listed; 2]>::default());
            self.judge.game.describe(Portable, &self.position, &mut ours, &mut theirs);
            let (mut ids, target) = self.search(self.lesson.nodes);
            samples.push(Sample { sides: [ours, theirs], target });
            let explores = self.rng.below(EXPLORATION) == 0;
            let thumb =
                libm::tanhf(self.judge.game.rule_of_thumb(&self.position) as f32 / THUMB_SCALE);
            followed.push((!explores, thumb));
            if explores {
                ids.truncate(self.rng.below(ids.len()));
                ids.into_iter().for_each(|id| self.apply(id));
                let legal = self.legal();
                let id = self.rng.pick(&legal);
                self.apply(id);
                if G::player(&self.position) == player {
                    self.search(self.lesson.nodes / 4).0.into_iter().for_each(|id| self.apply(id));
                }
            } else {
                ids.into_iter().for_each(|id| self.apply(id));
            }
        }
        // Only a turn that the search chose says something about the position before it.
        let mut next =
            self.outcome.map(|outcome| outcome.rewards()[G::player(&self.position) as usize]);
        for (sample, (followed, thumb)) in samples[first..].iter_mut().zip(followed).rev() {
            let later = next.filter(|_| followed).map_or(sample.target, |next| -next);
            let found = DISCOUNT * (LAMBDA * later + (1.0 - LAMBDA) * sample.target);
            sample.target = found + self.lesson.prompting * (thumb - found);
            next = Some(sample.target);
        }
    }
}
