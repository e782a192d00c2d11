//! Which rules a run has put to the test.

use std::collections::{BTreeMap, BTreeSet};

use serde::Serialize;

use crate::base::rng::Rng;
use crate::{Explanation, GameKind, Player, Square, State};

/// The near misses that are tried in a position.
const PROBES: usize = 24;

/// For each rule, the number of agreed positions in which it decided an action or the outcome.
/// Refusals are sampled, so these are lower bounds.
#[derive(Serialize)]
pub(crate) struct Coverage {
    pub positions: u64,
    pub exercised: BTreeMap<String, u64>,
    #[serde(skip)]
    game: GameKind,
    #[serde(skip)]
    rng: Rng,
}

impl Coverage {
    pub fn new(game: GameKind, seed: u64) -> Self {
        let exercised = game.rule_numbers().map(|rule| (rule, 0)).collect();
        Self { positions: 0, exercised, game, rng: Rng::new(seed, u64::MAX) }
    }

    pub fn add(&mut self, state: &State) {
        let mut rules: BTreeSet<_> = verdicts(state, &mut self.rng).map(|why| why.rule).collect();
        rules.extend(state.explain_outcome().map(|why| why.rule));
        let hints = &self.game.hints();
        let clock_runs = Player::BOTH.into_iter().any(|player| state.clock(player).is_some());
        rules.extend(hints.clock.iter().filter(|_| clock_runs).map(|clock| clock.rule));
        rules.extend(hints.constant_rules);
        for (cited, implied) in hints.implied_rules {
            rules.extend(rules.contains(cited).then_some(implied));
        }
        rules.into_iter().for_each(|rule| *self.exercised.entry(rule.into()).or_default() += 1);
        self.positions += 1;
    }
}

/// The verdict on every legal action, and on some near misses: a piece that acts on another, or
/// on a square close by.
pub(crate) fn verdicts(state: &State, rng: &mut Rng) -> impl Iterator<Item = Explanation> {
    let (pieces, size) = (state.pieces(), state.rules().size());
    let own = pieces.iter().filter(|(_, piece)| piece.player == state.player()).map(|own| own.0);
    let actors: BTreeSet<_> =
        own.chain(state.legal_moves().iter().filter_map(|action| action.from)).collect();
    let actors = Vec::from_iter(actors);
    let mut probe = |index| {
        let from = rng.pick(&actors);
        let reach = 1 + index % 3;
        let mut offset = || rng.below(2 * reach + 1) as i8 - reach as i8;
        let near: Option<Square> = size.shift(from, (offset(), offset()));
        state
            .explain((from, near.filter(|_| index % 2 == 0).unwrap_or_else(|| rng.pick(&pieces).0)))
    };
    let has_actions = state.outcome().is_none() && !actors.is_empty();
    let probes: Vec<_> = (0..PROBES).filter(|_| has_actions).map(&mut probe).collect();
    state.legal_actions().iter().map(|&id| state.explain(id)).chain(probes).flatten()
}
