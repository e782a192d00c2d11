//! Learns a game's network from nothing, by self-play. The same code gives the same weights anywhere.
//!
//! Each generation plays games with a short search and the latest weights, and then fits the network
//! to a window of the latest positions.

mod model;
mod selfplay;

use std::collections::VecDeque;

use crate::base::rng::Rng;
use crate::games::network::Network;
use crate::games::{Evaluation, GameKind, PerGame, Rules, on_game};
use model::Model;
use selfplay::Lesson;

/// The new positions of a generation.
const GENERATION: usize = 8192;
/// The positions that are learned from.
const WINDOW: usize = 48 * GENERATION;
const BATCH: usize = 256;
/// How often a position is learned from, on average.
const PASSES: usize = 12;
const LEARNING_RATE: f32 = 8e-4;

/// The nodes of a turn's search in the first generation and in the last.
fn nodes(game: GameKind) -> [usize; 2] {
    match game {
        GameKind::Bayonet => [300, 1500],
        GameKind::Manevar => [300, 1000],
    }
}

fn features<G: Evaluation>(_: &G) -> usize {
    G::FEATURES
}

/// Learns for so many generations. `report` gets each one's number, its error and the weights.
pub fn learn(game: GameKind, generations: usize, mut report: impl FnMut(usize, f32, &[u8])) {
    let rng = &mut Rng::new(0, 0);
    let mut model =
        Model::new(on_game!(PerGame::new(&Rules::standard(game)), |game| features(&game)), rng);
    let mut window = VecDeque::new();
    for generation in 0..generations {
        let (weights, [first, last]) = (model.to_bytes(), nodes(game));
        let (nodes, mut fresh) = (first + (last - first) * generation / generations, Vec::new());
        let left = 1.0 - generation as f32 / generations as f32;
        let prompting = libm::powf(0.6, generation as f32).max(0.005 * left);
        let lesson = Lesson { network: &Network::read(&weights), nodes: nodes as u64, prompting };
        while fresh.len() < GENERATION {
            selfplay::play(game, lesson, rng, &mut fresh);
        }
        let error =
            fresh.iter().map(|sample| model.error(sample)).sum::<f32>() / fresh.len() as f32;
        window.extend(fresh);
        window.drain(..window.len().saturating_sub(WINDOW.min((generation / 4 + 2) * GENERATION)));
        let rate = LEARNING_RATE * (left + 0.02);
        for _ in 0..PASSES * GENERATION / BATCH {
            model.fit((0..BATCH).map(|_| &window[rng.below(window.len())]), rate);
        }
        report(generation + 1, error.sqrt(), &model.to_bytes());
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::board::cpu::Portable;
    use crate::engine::score;
    use crate::games::network::Features;

    #[test]
    fn the_integer_network_learns_what_the_model_does() {
        let (game, rng, mut samples) = (GameKind::Bayonet, &mut Rng::new(0, 0), Vec::new());
        let features = on_game!(PerGame::new(&Rules::standard(game)), |game| features(&game));
        let mut model = Model::new(features, rng);
        let weights = model.to_bytes();
        let network = Network::read(&weights);
        while samples.len() < 400 {
            selfplay::play(
                game,
                Lesson { network: &network, nodes: 20, prompting: 1.0 },
                rng,
                &mut samples,
            );
        }
        let error = |model: &Model| {
            let weights = model.to_bytes();
            let network = Network::read(&weights);
            let errors = samples.iter().map(|sample| {
                let [ours, theirs] = sample.sides.each_ref().map(|side| {
                    let mut sum = network.sum();
                    side.0
                        .iter()
                        .for_each(|&[feature, times]| sum.add_times(feature.into(), times.into()));
                    sum
                });
                let error = score::value(network.score(Portable, ours, theirs)) - sample.target;
                assert!((error.abs() - model.error(sample).sqrt()).abs() < 0.03);
                error * error
            });
            errors.sum::<f32>()
        };
        let before = error(&model);
        (0..40).for_each(|_| model.fit(samples.iter(), LEARNING_RATE));
        assert!(error(&model) < before / 4.0, "{} from {before}", error(&model));
    }
}
