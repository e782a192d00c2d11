//! What an agent's spec means.

use std::time::Duration;

use super::alphabeta::{self, AlphaBeta, Entry, Style, Task};
use super::mcts::Mcts;
use super::score::Judge;
use super::thinking::Method;
use super::{Choice, Limits, Opening, Thinking, greedy};
use crate::base::error::{Error, Result};
use crate::base::limits::MAX_TEXT_BYTES;
use crate::base::rng::Rng;
use crate::base::text;
use crate::board::cpu::with_cpu;
use crate::games::Evaluation;
use crate::games::house_rule::HouseRule;

/// The strongest level of `alphabeta`; 1 is a beginner.
const MAX_LEVEL: u32 = LEVELS.len() as u32;

/// Each level's nodes, and its noise and caution as scores.
const LEVELS: [(u64, i32, i32); 8] = [
    (200, 500, 900),
    (500, 250, 900),
    (1_500, 120, 800),
    (5_000, 50, 700),
    (15_000, 0, 300),
    (45_000, 0, 0),
    (135_000, 0, 0),
    (400_000, 0, 0),
];

/// A turn's later actions get this part of a level's nodes: the first has done most of their search.
const LATER_SHARE: u64 = 4;
const MAX_SEARCH_THREADS: u32 = 64;
/// What a node may take on a slow machine, and on a fast one.
const NODE_NANOS: [u128; 2] = [4000, 500];

const MILLIS: HouseRule = HouseRule::number("millis", 0, 1, 86_400_000);
const MCTS_OPTIONS: [HouseRule; 2] = [HouseRule::number("simulations", 0, 1, u32::MAX), MILLIS];
const ALPHABETA_OPTIONS: [HouseRule; 5] = [
    HouseRule::number("nodes", 0, 1, u32::MAX),
    MILLIS,
    HouseRule::number("depth", 0, 1, alphabeta::MAX_DEPTH),
    HouseRule::number("level", 0, 1, MAX_LEVEL),
    HouseRule::number("threads", 0, 1, MAX_SEARCH_THREADS),
];

/// What a search may use of the game so far.
pub(crate) struct Past<'a, G: Evaluation> {
    /// Its last turns, with the one under way.
    pub turns: &'a [Opening<G>],
    /// What the search for the turn's last action has left, if there was one.
    pub kept: Option<&'a [Entry]>,
}

/// A way to choose actions.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strategy {
    Random,
    Greedy,
    Mcts(Limits),
    /// `most_nodes` is the bound of a level that was asked for, which only other nodes replace.
    AlphaBeta {
        limits: Limits,
        style: Style,
        most_nodes: Option<u64>,
        /// Whether the nodes are a level's.
        by_level: bool,
        threads: usize,
    },
}

impl Strategy {
    pub fn read(spec: &str) -> Result<Self> {
        text::check_length("the agent's spec", spec, MAX_TEXT_BYTES)?;
        let (name, options) = spec.split_once(':').unwrap_or((spec, ""));
        let names = ["random", "greedy", "mcts", "alphabeta"];
        let index = text::find("agent", name, &names).map_err(Error::argument)?;
        let known: &[HouseRule] = [&[][..], &[], &MCTS_OPTIONS, &ALPHABETA_OPTIONS][index];
        let [nodes, millis, depth, level, threads] =
            read_options(names[index], options, known).map_err(Error::argument)?;
        let time = millis.map(|millis| Duration::from_millis(millis.into()));
        let (level_nodes, noise, caution) = LEVELS[level.unwrap_or(MAX_LEVEL) as usize - 1];
        let usual = |nodes| Limits { nodes: Some(nodes), ..Limits::default() };
        let strategies = [
            Self::Random,
            Self::Greedy,
            Self::Mcts(usual(1000)),
            Self::AlphaBeta {
                limits: usual(level_nodes),
                style: Style { noise, caution },
                most_nodes: level.map(|_| level_nodes),
                by_level: true,
                threads: threads.unwrap_or(1) as usize,
            },
        ];
        Ok(strategies[index].within(Limits { nodes: nodes.map(u64::from), depth, time }))
    }

    /// The same strategy with other limits, if any that bears on it is set.
    pub fn within(self, limits: Limits) -> Self {
        match self {
            Self::Mcts(_) if limits.nodes.is_some() || limits.time.is_some() => Self::Mcts(limits),
            Self::AlphaBeta { style, most_nodes, threads, .. } if limits != Limits::default() => {
                let by_level = limits.nodes.is_none();
                let limits = Limits { nodes: limits.nodes.or(most_nodes), ..limits };
                Self::AlphaBeta { limits, style, most_nodes, by_level, threads }
            }
            _ => self,
        }
    }

    /// At least how many steps of the game one choice costs.
    pub fn steps(self) -> usize {
        match self {
            Self::Random => 1,
            Self::Greedy => 20,
            Self::Mcts(_) | Self::AlphaBeta { .. } => 200,
        }
    }

    /// The same search with no errors made on purpose, if it is `alphabeta`.
    pub fn for_analysis(mut self) -> Option<Self> {
        let Self::AlphaBeta { style, .. } = &mut self else { return None };
        *style = Style::BEST;
        Some(self)
    }

    /// Begins to choose in a position whose game is not over.
    #[inline(never)]
    pub fn begin<G: Evaluation>(
        self,
        game: &G,
        position: &G::Position,
        past: Past<'_, G>,
        rng: &mut Rng,
    ) -> Thinking<G> {
        let done = |choice| Thinking::new(Method::Done(choice), Limits::default());
        match self {
            Self::Random => {
                let mut legal = G::Legal::default();
                let action = game.encode(with_cpu!(|cpu| {
                    game.generate(cpu, position, &mut legal);
                    game.choose(cpu, position, &legal, |count| rng.below(count))
                }));
                done(Choice { action, value: 0.0, nodes: 0, depth: 0, stopped: false })
            }
            Self::Greedy => done(greedy::choose(game, position, rng)),
            Self::Mcts(limits) => {
                let tree = Mcts::new(game.clone(), *position, Rng::new(rng.next(), 0));
                Thinking::new(Method::Mcts(Box::new(tree)), limits)
            }
            Self::AlphaBeta { mut limits, style, by_level, threads, .. } => {
                if by_level && past.kept.is_some() {
                    limits.nodes = limits.nodes.map(|nodes| (nodes / LATER_SHARE).max(LEVELS[0].0));
                }
                let by_depth =
                    limits.depth.map(|depth| 4u64.saturating_pow(depth).saturating_mul(1024));
                let nodes = NODE_NANOS.map(|nanos| {
                    let by_time = limits.time.map(|time| time.as_nanos() * threads as u128 / nanos);
                    let by_time = by_time.and_then(|nodes| nodes.try_into().ok());
                    [limits.nodes, by_time, by_depth]
                        .into_iter()
                        .flatten()
                        .min()
                        .unwrap_or(u64::MAX)
                });
                let task = Task {
                    root: *position,
                    turns: past.turns,
                    kept: past.kept.unwrap_or_default(),
                    style,
                    salt: rng.next(),
                    threads,
                    max_depth: limits.depth.unwrap_or(u32::MAX).min(alphabeta::MAX_DEPTH),
                    nodes,
                };
                Thinking::new(
                    Method::AlphaBeta(AlphaBeta::new(&Judge::new(game, G::network()), &task)),
                    limits,
                )
            }
        }
    }
}

/// The values of `name=value,name=value`, in the order of `known`.
fn read_options(agent: &str, text: &str, known: &[HouseRule]) -> Result<[Option<u32>; 5], String> {
    let names: Vec<_> = known.iter().map(|option| option.name).collect();
    let mut values = [None; 5];
    for option in text.split(',').filter(|option| !option.trim().is_empty()) {
        if known.is_empty() {
            return Err(format!("{agent} takes no options"));
        }
        let Some((name, value)) = option.split_once('=') else {
            return Err(format!(
                "write an option of {agent} as name=value, not {}",
                text::quote(option)
            ));
        };
        let index = text::find(&format!("option of {agent}"), name, &names)?;
        if values[index].replace(known[index].read(value)?).is_some() {
            return Err(format!("the option {} is given twice", names[index]));
        }
    }
    Ok(values)
}
