//! Runs a grid: one block at a time, and in it one warp at a time, as far as it can go.

use std::ops::Range;

use crate::error::{Fault, ILLEGAL_INSTRUCTION, LAUNCH_TIMEOUT};
use crate::execute::{Status, Thread};
use crate::memory::{JUNK, Memory};
use crate::program::Program;
use crate::warp::LANES;

pub struct Launch<'a> {
    pub program: &'a Program,
    pub blocks: u32,
    pub arguments: &'a [Vec<u8>],
    pub reverse: bool,
}

/// A fault, and the thread of a block that met it.
type Stop = (usize, Fault);

impl Launch<'_> {
    /// Returns the instructions of all threads, and the sum of those of each warp's longest lane.
    /// A failure comes with its block.
    pub fn run(
        &self,
        threads: &mut [Thread],
        global: Vec<Range<usize>>,
    ) -> Result<[u64; 2], (usize, Stop)> {
        let Program { local: local_layout, shared: shared_layout, .. } = self.program;
        let shared = vec![JUNK; shared_layout.bytes];
        let mut memory = Memory { local_layout, shared_layout, shared, global };
        let (size, mut all, mut longest) = (threads.len() as u32, 0, 0);
        for block in self.order(self.blocks as usize) {
            memory.shared.fill(JUNK);
            for (id, thread) in (0..).zip(threads.iter_mut()) {
                let ids = [id, size, block as u32, self.blocks, id % LANES as u32];
                thread.start(self.program, ids, self.arguments);
            }
            self.block(threads, &mut memory).map_err(|stop| (block, stop))?;
            for warp in threads.chunks(LANES) {
                all += warp.iter().map(|lane| lane.instructions).sum::<u64>();
                longest += warp.iter().map(|lane| lane.instructions).max().unwrap_or(0);
            }
        }
        Ok([all, longest])
    }

    fn order(&self, count: usize) -> impl Iterator<Item = usize> {
        (0..count).map(move |index| if self.reverse { count - 1 - index } else { index })
    }

    fn block(&self, threads: &mut [Thread], memory: &mut Memory) -> Result<(), Stop> {
        loop {
            for first in self.order(threads.len().div_ceil(LANES)).map(|warp| warp * LANES) {
                let end = threads.len().min(first + LANES);
                self.warp(&mut threads[first..end], memory)
                    .map_err(|(lane, fault)| (first + lane, fault))?;
            }
            let Some(first) = threads.iter().position(|it| it.status != Status::Done) else {
                return Ok(());
            };
            let wait = threads[first].status;
            let agree = threads.iter().all(|it| it.status == wait || it.status == Status::Done);
            if !agree || !matches!(wait, Status::AtBarrier(_)) {
                return Err((first, Fault(LAUNCH_TIMEOUT, "deadlock".into())));
            }
            threads
                .iter_mut()
                .filter(|it| it.status == wait)
                .for_each(|it| it.status = Status::Ready);
        }
    }

    fn warp(&self, lanes: &mut [Thread], memory: &mut Memory) -> Result<(), Stop> {
        while lanes.iter().any(|lane| lane.status == Status::Ready) {
            for lane in self.order(lanes.len()) {
                if lanes[lane].status == Status::Ready {
                    lanes[lane].run(self.program, memory).map_err(|fault| (lane, fault))?;
                }
            }
            for lane in 0..lanes.len() {
                self.meet(lanes, lane)?;
            }
        }
        Ok(())
    }

    /// Completes a lane's warp operation, if every lane of its mask has come or has exited.
    fn meet(&self, lanes: &mut [Thread], lane: usize) -> Result<(), Stop> {
        let wait @ Status::AtWarp(exchange, mask) = lanes[lane].status else { return Ok(()) };
        if mask >> lane & 1 == 0 {
            return Err((
                lane,
                Fault(ILLEGAL_INSTRUCTION, "the lane is not in its own mask".into()),
            ));
        }
        let (mut members, mut inputs) = (0, [[0; 4]; LANES]);
        for (index, other) in lanes.iter().enumerate().filter(|(index, _)| mask >> index & 1 == 1) {
            if other.status == wait {
                members |= 1 << index;
                inputs[index] = other.inputs(self.program);
            } else if other.status != Status::Done {
                return Ok(());
            }
        }
        for (index, results) in exchange.results(members, &inputs).into_iter().enumerate() {
            if members >> index & 1 == 1 {
                lanes[index].resume(self.program, results);
            }
        }
        Ok(())
    }
}
