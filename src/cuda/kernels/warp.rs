//! What the 32 threads of a warp do together. Each function must be reached by all of them.

use core::arch::{asm, global_asm, nvptx};
use core::cell::Cell;

use crate::board::Wide;
use crate::board::cpu::{Cpu, Portable, WARP};
use crate::packed::job::WARPS_PER_BLOCK;
use crate::packed::write::{Stage, Warp};

/// The number of this thread in the whole launch.
#[inline(always)]
pub fn thread() -> usize {
    // SAFETY: it reads two registers.
    unsafe {
        nvptx::_block_idx_x() as usize * (WARPS_PER_BLOCK * WARP) + nvptx::_thread_idx_x() as usize
    }
}

#[inline(always)]
pub fn lane() -> usize {
    thread() % WARP
}

/// A bit for each thread that says yes.
#[inline(always)]
pub fn ballot(yes: bool) -> u32 {
    let bits;
    // SAFETY: it touches no memory.
    unsafe {
        asm!(
            "{{ .reg .pred p; setp.ne.u32 p, {}, 0; vote.sync.ballot.b32 {}, p, 0xffffffff; }}",
            in(reg32) u32::from(yes),
            out(reg32) bits,
            options(nostack),
        );
    }
    bits
}

global_asm!(".shared .align 16 .b8 stages[{}];", const WARPS_PER_BLOCK * size_of::<Stage>());

/// This warp's part of the block's shared memory.
#[inline(always)]
pub fn stage<'a>() -> &'a Stage {
    let stages: *const Stage;
    // SAFETY: there is a stage for each warp of a block, and any bytes are one.
    unsafe {
        asm!("cvta.shared.u64 {}, stages;", out(reg64) stages, options(pure, nomem, nostack));
        &*stages.add(thread() / WARP % WARPS_PER_BLOCK)
    }
}

#[derive(Clone, Copy)]
pub struct WholeWarp;

impl Warp for WholeWarp {
    #[inline(always)]
    fn each(self, count: usize, mut work: impl FnMut(usize)) {
        // A register has 32 bits, and no row is that long.
        let mut at = lane() as u32;
        while at < count as u32 {
            // SAFETY: `count` is no less than its lower half. This spares `work` its bounds checks.
            unsafe { core::hint::assert_unchecked((at as usize) < count) };
            work(at as usize);
            at += WARP as u32;
        }
    }

    #[inline(always)]
    fn sync(self) {
        // SAFETY: it only waits.
        unsafe { asm!("bar.warp.sync 0xffffffff;", options(nostack)) };
    }
}

/// How a thread stands to a search.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Role {
    /// Each thread has a game of its own, and a search would keep the others waiting.
    Apart,
    /// It was apart, and has met a search.
    GaveUp,
    /// All threads have the same game, and share the branches of a search.
    Together,
    /// It is in its own branch.
    Branch,
}

#[derive(Clone, Copy)]
pub struct Thread<'a>(pub &'a Cell<Role>);

impl Cpu for Thread<'_> {
    type Lanes = Wide;

    #[inline(always)]
    fn enter<R>(self, work: impl FnOnce() -> R) -> R {
        work()
    }

    #[inline(always)]
    fn load(self, squares: Wide) -> Wide {
        squares
    }

    #[inline(always)]
    fn nth_bit(self, word: u64, n: u32) -> u32 {
        Portable.nth_bit(word, n)
    }

    #[inline(always)]
    fn gives_up(self) -> bool {
        if self.0.get() == Role::Apart {
            self.0.set(Role::GaveUp);
        }
        self.0.get() == Role::GaveUp
    }

    #[inline(always)]
    fn any<T: Copy>(self, items: &[T], mut test: impl FnMut(T) -> bool) -> bool {
        let role = self.0.replace(Role::Branch);
        let (first, step) = if role == Role::Together { (lane(), WARP) } else { (0, 1) };
        let (mut at, mut found) = (first, false);
        while !found && at < items.len() {
            (at, found) = (at + step, test(items[at]));
        }
        self.0.set(role);
        if role == Role::Together { ballot(found) != 0 } else { found }
    }
}
