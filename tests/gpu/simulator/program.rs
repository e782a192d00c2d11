//! A kernel and the functions that it calls, decoded.
//!
//! Nothing recurses, so each register and each variable has one fixed place in a thread.

use std::ops::Range;

use crate::memory::{Layout, Space};
use crate::warp::Exchange;

/// An index into a thread's registers. Constants and labels have registers too.
///
/// A register has 64 bits, and an instruction ignores those beyond its type.
pub type Register = u32;

/// Takes the results that nothing reads.
pub const SINK: Register = 0;
pub const CARRY: Register = 1;
/// The names of the registers after [`CARRY`].
pub const SPECIAL: [&str; 5] = ["%tid.x", "%ntid.x", "%ctaid.x", "%nctaid.x", "%laneid"];

pub type Inputs = [u64; 4];

/// The memory at the sum of the first two inputs: `count` items of `bytes` each.
#[derive(Clone, Copy)]
pub struct Access {
    pub space: Space,
    pub bytes: u8,
    pub count: u8,
    pub signed: bool,
}

#[derive(Clone, Copy)]
pub enum Op {
    Compute(fn(Inputs) -> u64),
    /// Has two outputs.
    Carry(fn(Inputs) -> [u64; 2]),
    /// Splits the input into outputs of this many bits.
    Unpack(u32),
    Load(Access),
    /// Stores the registers in `outputs`.
    Store(Access),
    /// Computes the new value from the old one and the last two inputs.
    Atomic(Access, fn(Inputs) -> u64),
    Branch,
    /// Branches through one of [`Program::tables`].
    Switch(usize),
    /// Makes one of [`Program::calls`].
    Call(usize),
    Return,
    Exit,
    Trap,
    Nothing,
    /// Waits for the lanes of the mask, which is the first input.
    Warp(Exchange),
    /// Waits for the block.
    Barrier,
}

pub struct Instruction {
    pub op: Op,
    /// A predicate, and the value at which the instruction runs.
    pub guard: Option<(Register, bool)>,
    pub outputs: [Register; 4],
    pub inputs: [Register; 4],
    pub line: u32,
}

/// Where a function's code starts, and where its variables lie in a thread's local memory.
#[derive(Clone, Default)]
pub struct Routine {
    pub start: usize,
    pub frame: Range<usize>,
    pub parameters: Vec<Range<usize>>,
    pub results: Vec<Range<usize>>,
}

/// A callee, and the caller's variables that match its parameters and its results.
pub struct Call {
    pub callee: Routine,
    pub arguments: Vec<Range<usize>>,
    pub results: Vec<Range<usize>>,
}

#[derive(Default)]
pub struct Program {
    pub kernel: Routine,
    pub code: Vec<Instruction>,
    /// What each register holds at first.
    pub registers: Vec<u64>,
    pub tables: Vec<Vec<Register>>,
    pub calls: Vec<Call>,
    pub local: Layout,
    pub shared: Layout,
}
