//! The arrays that a batch writes.

use super::rows::row_buffers;
use crate::base::out::Out;
use crate::board::Outcome;
use crate::board::cpu::{Cpu, Number, with_cpu};
use crate::board::plane::{self, Layout};
use crate::games::{Game, Observations, ObservationsOut, Rules};

row_buffers! {
    /// The caller's buffers for one call, each with a row for every game. What is `None` is not
    /// computed; the rest is overwritten in full.
    ///
    /// The first five describe the position to act in next. The last four describe the game that the
    /// step ended, and are 0 where it ended none.
    pub struct Outputs<'a> => Rows, Widths, |rules| {
        /// Rows of [`Rules::observation_len`], from the acting player's side.
        observation: Observations<'a> => ObservationsOut<'a> = rules.observation_len(),
        /// Rows of [`Rules::num_actions`]: 1 for a legal action and otherwise 0.
        action_mask: &'a mut [i8] => Out<'a, i8> = rules.num_actions(),
        /// Rows of [`Rules::max_legal_actions`]: the legal ids, ascending, and then -1.
        legal_actions: &'a mut [i16] => Out<'a, i16> = rules.max_legal_actions(),
        /// The number of legal actions.
        legal_counts: &'a mut [i32] => Out<'a, i32> = 1,
        /// The side to act: 0 for White and 1 for Black.
        player: &'a mut [i8] => Out<'a, i8> = 1,
        /// Rows of two: White's reward and Black's.
        rewards: &'a mut [f32] => Out<'a, f32> = 2,
        /// 1 if the game was won, drawn or forfeited.
        terminated: &'a mut [u8] => Out<'a, u8> = 1,
        /// 1 if the game reached the turn limit.
        truncated: &'a mut [u8] => Out<'a, u8> = 1,
        /// The number of the [`Reason`](crate::Reason).
        reason: &'a mut [u8] => Out<'a, u8> = 1,
    }
}

/// From this many values on, observations and masks are written past the cache: they would only
/// push each other out of it, and the games too.
const STREAMED: usize = 8 << 20;

impl Rows<'_> {
    /// For the outputs of a whole call: roughly how many nanoseconds they take, and whether they
    /// are to be streamed past the cache.
    pub(crate) fn plan(&self) -> (usize, bool) {
        let observation = self.observation.as_ref().map_or(0, ObservationsOut::len);
        let mask = self.action_mask.as_ref().map_or(0, Out::len);
        let ids = self.legal_actions.as_ref().map_or(0, Out::len);
        (observation / 32 + mask / 64 + ids / 32, observation + mask >= STREAMED)
    }

    /// Fills a row for each position with its legal ids; `endings` are rows and their outcomes.
    pub(crate) fn write<'a, G: Game>(
        self,
        game: &G,
        rules: &Rules,
        streamed: bool,
        games: impl Iterator<Item = (&'a G::Position, &'a [u16])> + Clone,
        endings: impl Iterator<Item = (usize, Outcome)> + Clone,
    ) {
        let (positions, lists) = (games.clone().map(|game| game.0), games.map(|game| game.1));
        if let Some(rows) = self.observation {
            write_observations(game, rules.observation_len(), positions.clone(), rows, streamed);
        }
        if let Some(rows) = self.action_mask {
            write_masks(rules.num_actions(), lists.clone(), rows, streamed);
        }
        if let Some(rows) = self.legal_actions {
            let rows = rows.fill(-1);
            for (row, ids) in rows.chunks_exact_mut(rules.max_legal_actions()).zip(lists.clone()) {
                row[..ids.len()].copy_from_slice(bytemuck::cast_slice(ids));
            }
        }
        if let Some(counts) = self.legal_counts.map(Out::into_slice) {
            counts.iter_mut().zip(lists).for_each(|(count, ids)| *count = ids.len() as i32);
        }
        if let Some(players) = self.player.map(Out::into_slice) {
            players
                .iter_mut()
                .zip(positions)
                .for_each(|(player, position)| *player = G::player(position) as i8);
        }

        if let Some(rewards) = self.rewards {
            let rewards = rewards.fill(0.0);
            endings
                .clone()
                .for_each(|(row, outcome)| rewards.as_chunks_mut().0[row] = outcome.rewards());
        }
        let flags = |rows: Option<Out<'_, u8>>, value: fn(Outcome) -> u8| {
            if let Some(rows) = rows {
                let rows = rows.fill(0);
                endings.clone().for_each(|(row, outcome)| rows[row] = value(outcome));
            }
        };
        flags(self.terminated, |outcome| u8::from(!outcome.truncated()));
        flags(self.truncated, |outcome| u8::from(outcome.truncated()));
        flags(self.reason, |outcome| outcome.reason as u8);
    }
}

fn write_observations<'a, G: Game>(
    game: &G,
    len: usize,
    mut positions: impl Iterator<Item = &'a G::Position>,
    mut rows: ObservationsOut<'_>,
    streamed: bool,
) {
    if let (ObservationsOut::U8(rows, Layout::ChannelsFirst), false) = (&mut rows, streamed) {
        return with_cpu!(|cpu| for position in &mut positions {
            game.observe(cpu, position, G::player(position), rows.take(len).into_slice());
        });
    }
    let mut next = |row: Observations<'_>| {
        positions.next().map(|position| row.observe(game, position, G::player(position))).is_some()
    };
    match rows {
        ObservationsOut::U8(rows, layout) if streamed => {
            stream(rows, len, &mut |row| _ = next(Observations::U8(row, layout)))
        }
        ObservationsOut::F32(rows, layout) if streamed => {
            stream(rows, len, &mut |row| _ = next(Observations::F32(row, layout)))
        }
        _ => while rows.len() > 0 && next(rows.take(len).into_slice()) {},
    }
}

fn write_masks<'a>(
    len: usize,
    mut lists: impl Iterator<Item = &'a [u16]>,
    mut rows: Out<'_, i8>,
    streamed: bool,
) {
    if !streamed {
        return lists.for_each(|ids| plane::write_mask(ids, rows.take(len)));
    }
    let mut ids: &[u16] = &[];
    stream(rows, len, &mut |row| {
        ids.iter().for_each(|&id| row[usize::from(id)] = 0);
        ids = lists.next().unwrap_or_default();
        ids.iter().for_each(|&id| row[usize::from(id)] = 1);
    });
}

fn stream<T: Number>(rows: Out<'_, T>, len: usize, write: &mut dyn FnMut(&mut [T])) {
    with_cpu!(|cpu| cpu.stream(rows, len, &mut *write));
}
