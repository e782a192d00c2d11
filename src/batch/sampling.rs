//! Drawing a legal action in every game of a batch.

use std::sync::{Mutex, PoisonError};

use super::shard::SHARD;
use super::{Batch, Draw};
use crate::base::error::{Error, Result};
use crate::base::rng::Rng;
use crate::games::on_game;

impl Batch {
    /// Draws a uniformly random legal action for each game.
    ///
    /// # Errors
    ///
    /// [`InvalidArgument`](crate::ErrorKind::InvalidArgument) for a slice of the wrong length.
    pub fn sample_actions(&mut self, actions: &mut [i32]) -> Result<()> {
        Error::check_len("actions", actions.len(), self.len)?;
        let (key, tick) = self.key(Draw::Sample);
        on_game!(&self.games, |games| {
            let tasks = games.shards.iter().zip(actions.chunks_mut(SHARD));
            self.pool.run(self.len * 5, tasks, |(shard, actions)| {
                for ((action, ids), index) in
                    actions.iter_mut().zip(shard.lists()).zip(shard.first..)
                {
                    *action = Rng::new(key, index as u64).pick(ids).into();
                }
            });
        });
        self.tick = tick;
        Ok(())
    }

    /// Draws each game's action from the softmax of `logits / temperature` over its legal actions,
    /// and gives the log-probability that it had. A temperature of 0 takes the first of the best.
    ///
    /// `logits` has a row of [`Rules::num_actions`](crate::Rules::num_actions) for each game. The
    /// entries of illegal actions are not read, and negative infinity rules an action out.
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
        let width = self.rules.num_actions();
        Error::check_len("logits", logits.len(), self.len.saturating_mul(width))?;
        Error::check_len("actions", actions.len(), self.len)?;
        Error::check_len("log_probs", log_probs.len(), self.len)?;
        if !(temperature.is_finite() && temperature >= 0.0) {
            let message =
                format!("the temperature must be finite and at least 0, not {temperature}");
            return Err(Error::argument(message));
        }
        let ((key, tick), mut drawn, errors) =
            (self.key(Draw::Sample), Vec::new(), Mutex::new(Vec::new()));
        drawn.try_reserve_exact(self.len)?;
        drawn.resize(self.len, (0, 0.0));
        on_game!(&self.games, |games| {
            let tasks = games.shards.iter().zip(drawn.chunks_mut(SHARD));
            self.pool.run(self.len * 400, tasks, |(shard, drawn)| {
                let mut weights = Vec::new();
                for ((drawn, ids), index) in drawn.iter_mut().zip(shard.lists()).zip(shard.first..)
                {
                    let (row, rng) =
                        (&logits[index * width..][..width], Rng::new(key, index as u64));
                    match draw(ids, row, temperature, rng, &mut weights) {
                        Ok(choice) => *drawn = choice,
                        Err(error) => {
                            let mut errors = errors.lock().unwrap_or_else(PoisonError::into_inner);
                            return errors.push(error.in_game(index));
                        }
                    }
                }
            });
        });
        let errors = errors.into_inner().unwrap_or_else(PoisonError::into_inner);
        errors.into_iter().min_by_key(Error::index).map_or(Ok(()), Err)?;
        for ((action, log_prob), drawn) in actions.iter_mut().zip(log_probs).zip(drawn) {
            (*action, *log_prob) = (drawn.0.into(), drawn.1);
        }
        self.tick = tick;
        Ok(())
    }
}

/// One game's action and its log-probability. `libm` gives the same bits on every platform.
fn draw(
    ids: &[u16],
    logits: &[f32],
    temperature: f32,
    mut rng: Rng,
    cumulative: &mut Vec<f64>,
) -> Result<(u16, f32)> {
    let (best, highest) = check_logits(ids, |_, id| logits[usize::from(id)])?;
    if temperature == 0.0 {
        return Ok((best, 0.0));
    }
    let scaled = |id: u16| (logits[usize::from(id)] - highest) / temperature;
    let mut total = 0.0;
    cumulative.clear();
    cumulative.extend(ids.iter().map(|&id| {
        total += f64::from(libm::expf(scaled(id)));
        total
    }));
    let point = rng.unit() * total;
    let id = ids.get(cumulative.partition_point(|&sum| sum <= point)).copied().unwrap_or(best);
    Ok((id, scaled(id) - libm::log(total) as f32))
}

/// Refuses logits that make no distribution, and returns the first best action with its logit.
/// `logit(k, id)` is that of the `k`th legal action.
pub(crate) fn check_logits(ids: &[u16], logit: impl Fn(usize, u16) -> f32) -> Result<(u16, f32)> {
    let (mut best, mut highest) = (0, f32::NEG_INFINITY);
    for (at, &id) in ids.iter().enumerate() {
        let logit = logit(at, id);
        if logit.is_nan() || logit == f32::INFINITY {
            return Err(Error::argument(format!("the logit of the legal action {id} is {logit}")));
        } else if logit > highest {
            (best, highest) = (id, logit);
        }
    }
    if highest == f32::NEG_INFINITY {
        return Err(Error::argument("the logit of every legal action is -inf"));
    }
    Ok((best, highest))
}
