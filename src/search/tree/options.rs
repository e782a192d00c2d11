//! The settings of a tree search.

use serde::{Deserialize, Serialize};

use crate::base::error::{Error, Result};
use crate::base::json::{self, Named};
use crate::base::limits::MAX_TEXT_BYTES;
use crate::base::text;

/// How a tree search spends its simulations.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Serialize)]
#[serde(rename_all = "snake_case")]
#[non_exhaustive]
pub enum Algorithm {
    /// Gumbel AlphaZero (Danihelka, Guez, Schrittwieser and Silver, 2022): sequential halving at
    /// the root, and a policy from completed Q-values. It learns from few simulations.
    #[default]
    Gumbel,
    /// AlphaZero's PUCT, with Dirichlet noise at the root, and a policy from visit counts.
    Puct,
}

text::read_by_name!(
    Algorithm,
    "algorithm",
    InvalidArgument,
    [("gumbel", Self::Gumbel), ("puct", Self::Puct)]
);

/// The settings of a [`TreeSearch`](super::TreeSearch). Through serde, each may be left out.
///
/// Those of the algorithm that is not in use must keep their defaults.
#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(default, deny_unknown_fields)]
#[non_exhaustive]
pub struct TreeOptions {
    /// Gumbel by default.
    pub algorithm: Algorithm,
    /// The simulations that each search adds to each tree; 32.
    pub simulations: u32,
    /// The seed of the noise.
    pub seed: u64,
    /// The most threads to use, the caller's included; 0, the default, is one for each core.
    pub threads: usize,
    /// Whether a tree keeps what it knows of its new root; it does by default.
    pub reuse: bool,
    /// Gumbel: the root's actions that sequential halving starts with; 16.
    pub max_considered: u32,
    /// Gumbel: the scale of the noise; 1. Use 0 for the strongest play.
    pub gumbel_scale: f32,
    /// Gumbel: Q-values are weighed by `(c_visit + most visits) * c_scale`; 50.
    pub c_visit: f32,
    /// Gumbel: see `c_visit`; 0.1.
    pub c_scale: f32,
    /// PUCT: the weight of the prior; 1.25.
    pub c_puct: f32,
    /// PUCT: the concentration of the noise; 0.3.
    pub dirichlet_alpha: f32,
    /// PUCT: the noise's share of the root's prior; 0.25. Use 0 for the strongest play.
    pub dirichlet_fraction: f32,
    /// PUCT: the action is drawn by `visits ^ (1 / temperature)`; 1. Use 0 for the most visited.
    pub temperature: f32,
}

impl Default for TreeOptions {
    fn default() -> Self {
        Self {
            algorithm: Algorithm::Gumbel,
            simulations: 32,
            seed: 0,
            threads: 0,
            reuse: true,
            max_considered: 16,
            gumbel_scale: 1.0,
            c_visit: 50.0,
            c_scale: 0.1,
            c_puct: 1.25,
            dirichlet_alpha: 0.3,
            dirichlet_fraction: 0.25,
            temperature: 1.0,
        }
    }
}

impl TreeOptions {
    /// The options of a JSON object, such as `{"algorithm": "puct", "simulations": 200}`.
    ///
    /// # Errors
    ///
    /// [`InvalidData`](crate::ErrorKind::InvalidData) for other JSON or an unknown name, and
    /// [`Limit`](crate::ErrorKind::Limit) past [`MAX_TEXT_BYTES`].
    pub fn from_json(json: &str) -> Result<Self> {
        json::read("the options' JSON", json, MAX_TEXT_BYTES).map(|Named(options)| options)
    }

    pub(super) fn check(&self) -> Result<()> {
        let ranges = [
            ("simulations", self.simulations as f32, 1.0..=1e6),
            ("max_considered", self.max_considered as f32, 1.0..=1e6),
            ("gumbel_scale", self.gumbel_scale, 0.0..=1e6),
            ("c_visit", self.c_visit, 0.0..=1e6),
            ("c_scale", self.c_scale, 0.0..=1e6),
            ("c_puct", self.c_puct, 0.0..=1e6),
            ("dirichlet_alpha", self.dirichlet_alpha, 1e-3..=1e6),
            ("dirichlet_fraction", self.dirichlet_fraction, 0.0..=1.0),
            ("temperature", self.temperature, 0.0..=1e6),
        ];
        match ranges.into_iter().find(|(_, value, range)| !range.contains(value)) {
            Some((name, value, range)) => {
                let (min, max) = range.into_inner();
                Err(Error::argument(format!("{name} must be from {min} to {max}, not {value}")))
            }
            None => self.check_algorithm(),
        }
    }

    /// Refuses a change to an option that the algorithm would ignore.
    fn check_algorithm(&self) -> Result<()> {
        macro_rules! changed {
            ($($option:ident),*) => {
                [$((self.$option != Self::default().$option).then_some(stringify!($option))),*]
            };
        }
        let (others, other) = match self.algorithm {
            Algorithm::Gumbel => {
                (changed!(c_puct, dirichlet_alpha, dirichlet_fraction, temperature), "puct")
            }
            Algorithm::Puct => (changed!(max_considered, gumbel_scale, c_visit, c_scale), "gumbel"),
        };
        others.into_iter().flatten().next().map_or(Ok(()), |name| {
            Err(Error::argument(format!("{name} has no effect unless the algorithm is {other}")))
        })
    }
}
