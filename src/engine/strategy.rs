//! What an agent's spec means.

use std::time::Duration;

use serde::Serialize;

use super::budget::Limits;
use super::{alphabeta, mcts};
use crate::base::error::{Error, Result};
use crate::base::limits::MAX_TEXT_BYTES;
use crate::base::rng::Rng;
use crate::base::text;
use crate::board::cpu::with_cpu;
use crate::games::Evaluation;
use crate::games::house_rule::HouseRule;

/// The strongest level of `alphabeta`; 1 is a beginner.
const MAX_LEVEL: u32 = LEVELS.len() as u32;

/// Each level's nodes, and the most by which it misjudges an action, in hundredths of a soldier.
const LEVELS: [(u64, i32); 8] = [
    (200, 900),
    (500, 300),
    (1_500, 120),
    (5_000, 40),
    (20_000, 0),
    (80_000, 0),
    (300_000, 0),
    (1_500_000, 0),
];

const MILLIS: HouseRule = HouseRule::number("millis", 0, 1, 86_400_000);
const MCTS_OPTIONS: [HouseRule; 2] = [HouseRule::number("simulations", 0, 1, u32::MAX), MILLIS];
const ALPHABETA_OPTIONS: [HouseRule; 4] = [
    HouseRule::number("nodes", 0, 1, u32::MAX),
    MILLIS,
    HouseRule::number("depth", 0, 1, alphabeta::MAX_DEPTH),
    HouseRule::number("level", 0, 1, MAX_LEVEL),
];

/// An agent's answer.
#[derive(Clone, Copy, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Choice {
    /// The id of a legal action.
    pub action: u16,
    /// How the agent rates its prospects: from -1, a certain loss, to 1, a certain win.
    pub value: f32,
    /// The positions that it looked at; for `mcts`, the simulations.
    pub nodes: u64,
    /// The last depth that it searched in full, in actions; for `mcts`, the tree's greatest.
    pub depth: u32,
    /// Whether it was told to stop.
    pub stopped: bool,
}

/// A way to choose actions. It keeps nothing from one choice to the next.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum Strategy {
    Random,
    Greedy,
    Mcts(Limits),
    /// `most_nodes` is the bound of a level that was asked for, which only other nodes replace.
    AlphaBeta {
        limits: Limits,
        noise: i32,
        most_nodes: Option<u64>,
    },
}

impl Strategy {
    pub fn read(spec: &str) -> Result<Self> {
        text::check_length("the agent's spec", spec, MAX_TEXT_BYTES)?;
        let (name, options) = spec.split_once(':').unwrap_or((spec, ""));
        let names = ["random", "greedy", "mcts", "alphabeta"];
        let index = text::find("agent", name, &names).map_err(Error::argument)?;
        let known: &[HouseRule] = [&[][..], &[], &MCTS_OPTIONS, &ALPHABETA_OPTIONS][index];
        let [nodes, millis, depth, level] =
            read_options(names[index], options, known).map_err(Error::argument)?;
        let time = millis.map(|millis| Duration::from_millis(millis.into()));
        let (level_nodes, noise) = LEVELS[level.unwrap_or(MAX_LEVEL) as usize - 1];
        let usual = |nodes| Limits { nodes: Some(nodes), ..Limits::default() };
        let strategies = [
            Self::Random,
            Self::Greedy,
            Self::Mcts(usual(1000)),
            Self::AlphaBeta {
                limits: usual(level_nodes),
                noise,
                most_nodes: level.map(|_| level_nodes),
            },
        ];
        Ok(strategies[index].within(Limits { nodes: nodes.map(u64::from), depth, time }))
    }

    /// The same strategy with other limits, if any that bears on it is set.
    pub fn within(self, limits: Limits) -> Self {
        match self {
            Self::Mcts(_) if limits.nodes.is_some() || limits.time.is_some() => Self::Mcts(limits),
            Self::AlphaBeta { noise, most_nodes, .. } if limits != Limits::default() => {
                let limits = Limits { nodes: limits.nodes.or(most_nodes), ..limits };
                Self::AlphaBeta { limits, noise, most_nodes }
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

    /// Chooses in a position whose game is not over.
    #[inline(never)]
    pub fn choose<G: Evaluation>(
        self,
        game: &G,
        position: &G::Position,
        rng: &mut Rng,
        stop: &mut dyn FnMut() -> bool,
    ) -> Choice {
        match self {
            Self::Random => {
                let mut legal = G::Legal::default();
                let action = game.encode(with_cpu!(|cpu| {
                    game.generate(cpu, position, &mut legal);
                    game.choose(cpu, position, &legal, |count| rng.below(count))
                }));
                Choice { action, value: 0.0, nodes: 0, depth: 0, stopped: false }
            }
            Self::Greedy => alphabeta::greedy(game, position, rng),
            Self::Mcts(limits) => mcts::search(game, position, limits, rng, stop),
            Self::AlphaBeta { limits, noise, .. } => {
                alphabeta::search(game, position, limits, noise, rng, stop)
            }
        }
    }
}

/// The values of `name=value,name=value`, in the order of `known`.
fn read_options(agent: &str, text: &str, known: &[HouseRule]) -> Result<[Option<u32>; 4], String> {
    let names: Vec<_> = known.iter().map(|option| option.name).collect();
    let mut values = [None; 4];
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
