//! Uniformly random play.

use crate::base::rng::Rng;
use crate::board::Outcome;
use crate::board::cpu::with_cpu;
use crate::games::Game;

/// How a run of random actions went.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct Playout {
    /// The number of actions played.
    pub actions: u64,
    /// The turns played, in the last position.
    pub turns: u32,
    /// The result, unless the actions ran out first.
    pub outcome: Option<Outcome>,
}

/// Plays to the end or for `max_actions`, and shows each action to `watch`.
pub(crate) fn playout<G: Game>(
    game: &G,
    from: &mut G::Position,
    rng: &mut Rng,
    max_actions: u64,
    mut watch: impl FnMut(G::Action),
) -> Playout {
    with_cpu!(|cpu| {
        let (mut position, mut legal, mut actions) = (*from, G::Legal::default(), 0);
        let mut outcome = game.generate(cpu, &position, &mut legal);
        while outcome.is_none() && actions < max_actions {
            let action = game.choose(cpu, &position, &legal, |count| rng.below(count));
            watch(action);
            outcome = game.play(cpu, &mut position, action, &mut legal);
            actions += 1;
        }
        *from = position;
        Playout { actions, turns: G::turns(&position), outcome }
    })
}
