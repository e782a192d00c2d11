//! Drawing a legal action in every game of a batch.

use super::shard::SHARD;
use super::{Batch, Draw};
use crate::base::error::{Error, Result};
use crate::base::out::Out;
use crate::base::rng::Rng;
use crate::games::on_game;
use crate::packed::sampling::{check_temperature, draw};

impl Batch {
    /// Draws a uniformly random legal action for each game.
    ///
    /// # Errors
    ///
    /// [`InvalidArgument`](crate::ErrorKind::InvalidArgument) for a slice of the wrong length.
    pub fn sample_actions(&mut self, actions: &mut [i32]) -> Result<()> {
        Error::check_len("actions", actions.len(), self.len)?;
        let (key, tick) = Draw::Sample.key(self.options.seed, self.tick);
        on_game!(&mut self.games, |games| {
            let grain = self.pool.grain(games.shards.len());
            let tasks = games.shards.chunks_mut(grain).zip(actions.chunks_mut(grain * SHARD));
            self.pool.run(self.len * 5, tasks, |(shards, actions)| {
                for (shard, actions) in shards.iter_mut().zip(actions.chunks_mut(SHARD)) {
                    let mut drawn = [0; SHARD];
                    for ((id, ids), index) in drawn.iter_mut().zip(shard.lists()).zip(shard.first..)
                    {
                        *id = Rng::new(key, index as u64).pick(ids);
                    }
                    actions.iter_mut().zip(drawn).for_each(|(action, id)| *action = id.into());
                    shard.drawn = Some(drawn);
                }
            });
        });
        self.tick = tick;
        Ok(())
    }

    /// Draws each game's action from the softmax of `logits / temperature` over its legal actions,
    /// and gives the log-probability that it had. A temperature of 0 takes the first of the best.
    ///
    /// `logits` has a row for each game: of [`Rules::num_actions`](crate::Rules::num_actions) by id,
    /// or of [`Rules::max_legal_actions`](crate::Rules::max_legal_actions) in the order of the legal
    /// actions. Only the legal actions' entries are read, and negative infinity rules one out.
    ///
    /// # Errors
    ///
    /// [`InvalidArgument`](crate::ErrorKind::InvalidArgument) for a slice of the wrong length, a
    /// temperature that is negative or not finite, or, with the game in [`Error::index`], a legal
    /// action's logit that is NaN or positive infinity, or a row that rules out every action.
    pub fn sample_logits(
        &mut self,
        logits: &[f32],
        temperature: f32,
        actions: &mut [i32],
        log_probs: &mut [f32],
    ) -> Result<()> {
        self.sample_logits_into(logits, temperature, actions.into(), log_probs.into())
    }

    /// For the C ABI: [`Batch::sample_logits`] into arrays that may be uninitialised.
    #[doc(hidden)]
    pub fn sample_logits_into(
        &mut self,
        logits: &[f32],
        temperature: f32,
        actions: Out<'_, i32>,
        log_probs: Out<'_, f32>,
    ) -> Result<()> {
        let listed = logits.len() == self.len.saturating_mul(self.rules.max_legal_actions());
        let width = if listed { self.rules.max_legal_actions() } else { self.rules.num_actions() };
        Error::check_len("logits", logits.len(), self.len.saturating_mul(width))?;
        Error::check_len("actions", actions.len(), self.len)?;
        Error::check_len("log_probs", log_probs.len(), self.len)?;
        check_temperature(temperature)?;
        let ((key, tick), mut drawn) = (Draw::Sample.key(self.options.seed, self.tick), Vec::new());
        drawn.try_reserve_exact(self.len)?;
        drawn.resize(self.len, (0, 0.0));
        on_game!(&self.games, |games| {
            let tasks = games.shards.iter().zip(drawn.chunks_mut(SHARD));
            self.pool.try_run(self.len * 400, tasks, |(shard, drawn)| {
                let mut weights = [0.0; 256];
                for ((drawn, ids), index) in drawn.iter_mut().zip(shard.lists()).zip(shard.first..)
                {
                    let (row, rng) =
                        (&logits[index * width..][..width], Rng::new(key, index as u64));
                    let logits = ids
                        .iter()
                        .enumerate()
                        .map(|(at, &id)| (id, row[if listed { at } else { id.into() }]));
                    *drawn = draw(logits, temperature, rng, &mut weights)
                        .map_err(|error| Error::from(error).in_game(index))?;
                }
                Ok::<_, Error>(())
            })
        })?;
        let (actions, log_probs) = (actions.into_slice(), log_probs.into_slice());
        for ((action, log_prob), drawn) in actions.iter_mut().zip(log_probs).zip(drawn) {
            (*action, *log_prob) = (drawn.0.into(), drawn.1);
        }
        self.tick = tick;
        Ok(())
    }
}
