//! The whole turns of a position, one after another.

use std::collections::HashSet;

use super::score;
use crate::board::cpu::with_cpu;
use crate::games::{Evaluation, ID_BUFFER};

pub(crate) struct TurnWalk<G: Evaluation> {
    game: G,
    /// The positions of the turn so far, each with its ids that are yet to be played, descending.
    stack: Vec<(G::Position, Vec<u16>)>,
    actions: Vec<u16>,
    /// Two hashes of each position that has been reached, if each is to be reached once.
    reached: Option<HashSet<[u64; 2]>>,
    legal: G::Legal,
}

impl<G: Evaluation> TurnWalk<G> {
    pub fn new(game: G, position: G::Position, ids: &[u16], distinct: bool) -> Self {
        let stack = vec![(position, ids.iter().rev().copied().collect())];
        Self {
            game,
            stack,
            actions: Vec::new(),
            reached: distinct.then(HashSet::new),
            legal: G::Legal::default(),
        }
    }
}

impl<G: Evaluation> Iterator for TurnWalk<G> {
    type Item = Vec<u16>;

    fn next(&mut self) -> Option<Vec<u16>> {
        let Self { game, stack, actions, reached, legal } = self;
        loop {
            actions.truncate(stack.len().checked_sub(1)?);
            let (position, ids) = stack.last_mut()?;
            let (Some(id), mut next) = (ids.pop(), *position) else {
                stack.pop();
                continue;
            };
            with_cpu!(|cpu| game.play(cpu, &mut next, game.decode(id), legal));
            if reached
                .as_mut()
                .is_some_and(|all| !all.insert([G::hash(&next), score::key(game, &next)]))
            {
                continue;
            }
            actions.push(id);
            if G::player(&next) != G::player(position) {
                return Some(actions.clone());
            }
            let mut buffer = ID_BUFFER;
            let ids = with_cpu!(|cpu| game
                .list(cpu, &next, legal, &mut buffer)
                .iter()
                .rev()
                .copied()
                .collect());
            stack.push((next, ids));
        }
    }
}
