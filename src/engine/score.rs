//! Scores: what a position or an action is worth to a search, for the side to act.

use super::progress::Urge;
use crate::base::rng;
use crate::board::Outcome;
use crate::board::cpu::{Cpu, compiled_for};
use crate::games::network::{Network, SCALE};
use crate::games::{Evaluation, Glimpse};

pub(super) const INFINITE: i32 = 31_000;
/// A win after `n` turns of either side is `WIN - n`.
pub(super) const WIN: i32 = 30_000;
pub(super) const PROVEN: i32 = 29_000;
/// A win against every defence that was tried, when some were not, scores this much less.
pub(super) const DOUBT: i32 = 10_000;
pub(super) const LIKELY: i32 = PROVEN - DOUBT;

/// Over so many last turns, an evaluation fades to the draw of the turn limit.
const FADING: u32 = 32;
/// No search sees a turn limit that is further off.
const HORIZON: u32 = 96;

/// From -1 to 1, which only a proven result reaches.
pub(super) fn value(score: i32) -> f32 {
    if score.abs() >= PROVEN {
        return score.signum() as f32;
    }
    libm::tanhf(score as f32 / SCALE as f32).clamp(-0.999, 0.999)
}

/// The winner's turns to a proven result, the one under way included; negative for a loss.
pub(super) fn wins_in(score: i32) -> Option<i32> {
    let turns = WIN - score.abs();
    (score.abs() >= PROVEN).then(|| if score > 0 { turns / 2 + 1 } else { -((turns + 1) / 2) })
}

/// Of an ending after `turns`, for the side that is to act in `position`.
pub(super) fn of_outcome<G: Evaluation>(
    outcome: Outcome,
    position: &G::Position,
    turns: i32,
) -> i32 {
    outcome.rewards()[G::player(position) as usize] as i32 * (WIN - turns)
}

#[inline(always)]
fn turns_left<G: Evaluation>(game: &G, position: &G::Position) -> u32 {
    match game.turn_limit() {
        0 => HORIZON,
        limit => limit.saturating_sub(G::turns(position)).min(HORIZON),
    }
}

/// A hash of a position, for which the turns played count only near the limit.
#[inline(always)]
pub(super) fn key<G: Evaluation>(game: &G, position: &G::Position) -> u64 {
    let mut words = G::pack(position);
    words[0] = words[0] & u64::from(u32::MAX) | u64::from(turns_left(game, position)) << 32;
    // The words are hashed apart, so that a CPU can do them side by side.
    let hashes = words[..G::WORDS]
        .iter()
        .zip(1..)
        .map(|(&word, index)| rng::hash([word ^ rng::hash([index])]));
    hashes.fold(0, u64::wrapping_add)
}

/// A game, and the network that evaluates it.
#[derive(Clone)]
pub(crate) struct Judge<'n, G> {
    pub game: G,
    network: &'n Network<'n>,
    pub(super) urge: Urge,
}

impl<'n, G: Evaluation> Judge<'n, G> {
    pub fn new(game: &G, network: &'n Network<'n>) -> Self {
        Self { game: game.clone(), network, urge: Urge::NONE }
    }

    /// Of a position in which a turn starts.
    #[inline(never)]
    pub(super) fn evaluate(&self, cpu: impl Cpu, position: &G::Position) -> i32 {
        compiled_for!(cpu, {
            let (mut ours, mut theirs) = (self.network.sum(), self.network.sum());
            self.game.describe(cpu, position, &mut ours, &mut theirs);
            let left = turns_left(&self.game, position).min(FADING);
            (self.network.score(cpu, ours, theirs) + self.urge.bonus(&self.game, position))
                * left as i32
                / FADING as i32
        })
    }

    /// Of a legal action, were the turn to end with it. That turn is the search's `turn`th.
    #[inline(never)]
    pub(super) fn glance(
        &self,
        cpu: impl Cpu,
        position: &G::Position,
        id: u16,
        turn: i32,
        scratch: &mut G::Legal,
    ) -> i32 {
        compiled_for!(
            cpu,
            match self.game.glimpse(cpu, position, self.game.decode(id), scratch) {
                Glimpse::Over(outcome) => of_outcome::<G>(outcome, position, turn),
                Glimpse::Blunder => DOUBT - WIN + turn + 1,
                Glimpse::Board(next) if G::player(&next) == G::player(position) =>
                    self.evaluate(cpu, &next),
                Glimpse::Board(next) => -self.evaluate(cpu, &next),
            }
        )
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::base::rng::Rng;
    use crate::board::cpu::{Portable, with_cpu};
    use crate::games::{GameKind, ID_BUFFER, PerGame, Rules, on_game};

    fn check<G: Evaluation>(game: &G) {
        assert_eq!(G::network().features(), G::FEATURES, "run `make weights`");
        let (judge, mut rng) = (Judge::new(game, G::network()), Rng::new(0, 0));
        let (mut position, mut legal, mut scores) = (game.start(), G::Legal::default(), Vec::new());
        while scores.len() < 500 {
            if G::is_settled(&position) {
                let score = judge.evaluate(Portable, &position);
                assert_eq!(with_cpu!(|cpu| judge.evaluate(cpu, &position)), score);
                assert_eq!(judge.evaluate(Portable, &game.mirror(&position)), score);
                scores.push(score);
            }
            let id = rng.pick(game.legal_ids(&position, &mut { ID_BUFFER }));
            if game.play(Portable, &mut position, game.decode(id), &mut legal).is_some() {
                position = game.start();
            }
        }
        assert!(
            scores.iter().any(|&score| score > 100) && scores.iter().any(|&score| score < -100)
        );
    }

    #[test]
    fn a_score_is_the_same_on_any_cpu_and_in_the_mirror() {
        for &game in GameKind::ALL {
            on_game!(PerGame::new(&Rules::standard(game)), |game| check(&game));
        }
    }
}
