//! Counting sequences of actions.

use crate::base::error::{Error, Result};
use crate::base::limits::MAX_PERFT_DEPTH;
use crate::board::cpu::{Cpu, compiled_for, with_cpu};
use crate::games::{Game, ID_BUFFER, IdBuffer};

/// The positions that are played between two questions to `stop`.
const PATIENCE: usize = 4096;

struct Walk<'a, G: Game> {
    game: &'a G,
    legal: G::Legal,
    stop: &'a mut dyn FnMut() -> bool,
    played: usize,
}

pub(crate) fn perft<G: Game>(
    game: &G,
    position: &G::Position,
    depth: u32,
    stop: &mut dyn FnMut() -> bool,
) -> Result<Option<u64>> {
    Error::check_limit("the depth", depth as usize, MAX_PERFT_DEPTH as usize)?;
    let mut walk = Walk { game, legal: G::Legal::default(), stop, played: 0 };
    let mut buffers = vec![ID_BUFFER; (depth as usize).saturating_sub(1)];
    Ok(with_cpu!(|cpu| {
        game.generate(cpu, position, &mut walk.legal);
        match depth {
            0 => Some(1),
            1 => Some(G::count(&walk.legal) as u64),
            _ => walk.below(cpu, position, &mut buffers),
        }
    }))
}

impl<G: Game> Walk<'_, G> {
    /// Counts from the position that `legal` belongs to. Each level but the last takes a buffer.
    #[inline(never)]
    fn below(
        &mut self,
        cpu: impl Cpu,
        position: &G::Position,
        buffers: &mut [IdBuffer],
    ) -> Option<u64> {
        compiled_for!(cpu, {
            let (buffer, deeper) = buffers.split_first_mut()?;
            let ids = self.game.list(cpu, position, &self.legal, buffer);
            self.played += ids.len();
            if self.played >= PATIENCE {
                self.played = 0;
                (!(self.stop)()).then_some(())?;
            }
            let mut nodes = 0;
            for &id in ids {
                let mut child = *position;
                self.game.play(cpu, &mut child, self.game.decode(id), &mut self.legal);
                nodes += match deeper {
                    [] => G::count(&self.legal) as u64,
                    _ => self.below(cpu, &child, deeper)?,
                };
            }
            Some(nodes)
        })
    }
}
