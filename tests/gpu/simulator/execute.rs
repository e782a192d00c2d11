//! Runs one thread until it must wait for others.

use crate::error::{Fault, INVALID_PC, LAUNCH_FAILED, LAUNCH_TIMEOUT};
use crate::memory::{self, JUNK, Memory};
use crate::program::{CARRY, Inputs, Instruction, Op, Program, SPECIAL};
use crate::warp::Exchange;

/// A thread that has run this many instructions is taken to loop for ever.
const PATIENCE: u64 = 1 << 31;

#[derive(Clone, Copy, PartialEq)]
pub enum Status {
    Ready,
    /// Waits for the lanes of a mask.
    AtWarp(Exchange, u32),
    /// Waits at the barrier with this number.
    AtBarrier(u32),
    Done,
}

pub struct Thread {
    pub status: Status,
    pub instructions: u64,
    registers: Vec<u64>,
    local: Vec<u8>,
    /// The index of the next instruction.
    next: usize,
    /// For each open call, its index and where to go on.
    stack: Vec<(usize, usize)>,
}

impl Thread {
    pub fn new(program: &Program) -> Self {
        let (registers, local) = (program.registers.clone(), vec![JUNK; program.local.bytes]);
        Self { status: Status::Done, instructions: 0, registers, local, next: 0, stack: Vec::new() }
    }

    pub fn start(&mut self, program: &Program, ids: [u32; SPECIAL.len()], arguments: &[Vec<u8>]) {
        (self.status, self.instructions, self.next) = (Status::Ready, 0, program.kernel.start);
        self.stack.clear();
        self.registers[CARRY as usize + 1..][..ids.len()].copy_from_slice(&ids.map(u64::from));
        self.local[program.kernel.frame.clone()].fill(JUNK);
        for (place, argument) in program.kernel.parameters.iter().zip(arguments) {
            self.local[place.clone()].copy_from_slice(argument);
        }
    }

    /// The instruction at which the thread stopped.
    pub fn current<'a>(&self, program: &'a Program) -> &'a Instruction {
        &program.code[self.next - 1]
    }

    /// The lines of the current instruction and of the calls that led to it.
    pub fn lines(&self, program: &Program) -> Vec<u32> {
        let calls = self.stack.iter().rev().map(|&(_, next)| next);
        std::iter::once(self.next).chain(calls).map(|next| program.code[next - 1].line).collect()
    }

    pub fn inputs(&self, program: &Program) -> Inputs {
        self.current(program).inputs.map(|register| self.registers[register as usize])
    }

    /// Ends the wait at a warp operation.
    pub fn resume(&mut self, program: &Program, results: [u64; 2]) {
        for (register, result) in self.current(program).outputs.into_iter().zip(results) {
            self.registers[register as usize] = result;
        }
        self.status = Status::Ready;
    }

    pub fn run(&mut self, program: &Program, memory: &mut Memory) -> Result<(), Fault> {
        let (registers, local) = (&mut self.registers[..], &mut self.local[..]);
        self.status = loop {
            let Instruction { op, guard, outputs, inputs, .. } = &program.code[self.next];
            self.next += 1;
            self.instructions += 1;
            if guard.is_some_and(|(it, wanted)| (registers[it as usize] & 1 == 1) != wanted) {
                continue;
            }
            let input = |index: usize| registers[inputs[index] as usize];
            let [a, b, c, d] = [input(0), input(1), input(2), input(3)];
            let output = |index: usize| outputs[index] as usize;
            // Most instructions compute, and this spares them a second indirect jump.
            if let Op::Compute(function) = op {
                registers[output(0)] = function([a, b, c, d]);
                continue;
            }
            match *op {
                Op::Compute(_) | Op::Nothing => {}
                Op::Carry(function) => {
                    [registers[output(0)], registers[output(1)]] = function([a, b, c, d]);
                }
                Op::Unpack(bits) => {
                    for part in 0..4 {
                        registers[output(part)] = a.unbounded_shr(bits * part as u32);
                    }
                }
                Op::Load(access) => {
                    let (bytes, size) = (
                        memory.reach(local, access, a.wrapping_add(b))?,
                        usize::from(access.bytes),
                    );
                    for item in 0..usize::from(access.count) {
                        registers[output(item)] =
                            memory::read(&bytes[item * size..][..size], access.signed);
                    }
                }
                Op::Store(access) => {
                    let (bytes, size) = (
                        memory.reach(local, access, a.wrapping_add(b))?,
                        usize::from(access.bytes),
                    );
                    for item in 0..usize::from(access.count) {
                        memory::write(&mut bytes[item * size..][..size], registers[output(item)]);
                    }
                }
                Op::Atomic(access, function) => {
                    let bytes = memory.reach(local, access, a.wrapping_add(b))?;
                    let old = memory::read(bytes, access.signed);
                    memory::write(bytes, function([old, c, d, 0]));
                    registers[output(0)] = old;
                }
                Op::Branch | Op::Switch(_) if self.instructions > PATIENCE => {
                    return Err(Fault(LAUNCH_TIMEOUT, "the thread does not end".into()));
                }
                Op::Branch => self.next = a as usize,
                Op::Switch(table) => match program.tables[table].get(a as u32 as usize) {
                    Some(&label) => self.next = registers[label as usize] as usize,
                    None => return Err(Fault(INVALID_PC, "the index is beyond the table".into())),
                },
                Op::Call(index) => {
                    let call = &program.calls[index];
                    local[call.callee.frame.clone()].fill(JUNK);
                    for (from, to) in call.arguments.iter().zip(&call.callee.parameters) {
                        local.copy_within(from.clone(), to.start);
                    }
                    self.stack.push((index, self.next));
                    self.next = call.callee.start;
                }
                Op::Return => {
                    let Some((index, next)) = self.stack.pop() else { break Status::Done };
                    let call = &program.calls[index];
                    for (from, to) in call.callee.results.iter().zip(&call.results) {
                        local.copy_within(from.clone(), to.start);
                    }
                    self.next = next;
                }
                Op::Exit => break Status::Done,
                Op::Trap => return Err(Fault(LAUNCH_FAILED, "trap".into())),
                Op::Warp(exchange) => break Status::AtWarp(exchange, a as u32),
                Op::Barrier => break Status::AtBarrier(a as u32),
            }
        };
        Ok(())
    }
}
