//! What the driver remembers: contexts, modules, allowed memory and counts.

use std::collections::{BTreeMap, HashSet};
use std::ops::Range;
use std::sync::{Mutex, MutexGuard, PoisonError};

use crate::error::{Code, Fault, INVALID_PTX, UNSUPPORTED_PTX_VERSION};
use crate::execute::Thread;
use crate::link::Linker;
use crate::parse::{Data, Outline};
use crate::program::Program;
use crate::schedule::Launch;
use crate::tokens::{self, Refusal};

pub struct State {
    /// How often each device's context is retained.
    pub retained: BTreeMap<i32, usize>,
    /// A module's handle is its index plus one. Handles are never used again.
    pub modules: Vec<Option<Module>>,
    pub allowed: Vec<Range<usize>>,
    pub counts: BTreeMap<String, [u64; 3]>,
}

/// A launch holds this lock, so kernels never overlap and atomics need no care.
pub fn state() -> MutexGuard<'static, State> {
    static STATE: Mutex<State> = Mutex::new(State {
        retained: BTreeMap::new(),
        modules: Vec::new(),
        allowed: Vec::new(),
        counts: BTreeMap::new(),
    });
    STATE.lock().unwrap_or_else(PoisonError::into_inner)
}

fn setting(name: &str, default: i32) -> i32 {
    match std::env::var(name) {
        Ok(text) if !text.is_empty() => {
            text.parse().unwrap_or_else(|_| panic!("{name} is no number"))
        }
        _ => default,
    }
}

pub fn driver_version() -> i32 {
    setting("SIMULATOR_DRIVER_VERSION", 12040)
}

pub fn capability() -> i32 {
    setting("SIMULATOR_CAPABILITY", 80)
}

pub fn devices() -> i32 {
    setting("SIMULATOR_DEVICES", 2)
}

pub struct Kernel {
    pub name: String,
    pub program: Program,
    /// Kept between launches, since their registers are slow to set up.
    threads: Vec<Thread>,
}

pub struct Module {
    pub device: i32,
    pub kernels: Vec<Kernel>,
    data: Vec<Data>,
    source: String,
}

fn print_line(source: &str, line: u32) {
    let text = source.lines().nth(line as usize - 1).unwrap_or("");
    eprintln!("    line {line}: {}", text.trim());
}

impl Module {
    pub fn load(source: &str, device: i32) -> Result<Self, Code> {
        let report = |Refusal { line, reason }| {
            eprintln!("simulator: {reason}");
            print_line(source, line);
            INVALID_PTX
        };
        let tokens = tokens::split(source);
        let outline = Outline::read(&tokens).map_err(report)?;
        // PTX 7 came with CUDA 11, and the code for PTX that is too new with CUDA 11.1.
        if outline.version > driver_version() / 1000 - 4 {
            return Err(if driver_version() < 11010 {
                INVALID_PTX
            } else {
                UNSUPPORTED_PTX_VERSION
            });
        } else if outline.target > capability() {
            return Err(INVALID_PTX);
        }
        let (mut kernels, mut reached) = (Vec::new(), HashSet::new());
        for (&name, _) in outline.functions.iter().filter(|(_, function)| function.is_kernel) {
            let Linker { program, routines, .. } = Linker::link(&outline, name).map_err(report)?;
            reached.extend(routines.into_keys());
            kernels.push(Kernel { name: name.into(), program, threads: Vec::new() });
        }
        // Functions that no kernel calls must be valid too.
        for name in outline.functions.keys().filter(|name| !reached.contains(*name)) {
            Linker::link(&outline, name).map_err(report)?;
        }
        Ok(Self {
            device,
            kernels,
            data: outline.data.into_values().collect(),
            source: source.into(),
        })
    }

    /// Runs a kernel, and returns the counts of [`Launch::run`].
    pub fn launch(
        &mut self,
        kernel: usize,
        [blocks, size]: [u32; 2],
        arguments: &[Vec<u8>],
        mut global: Vec<Range<usize>>,
    ) -> Result<[u64; 2], Code> {
        let Kernel { name, program, threads } = &mut self.kernels[kernel];
        threads.resize_with(size as usize, || Thread::new(program));
        global.extend(self.data.iter().map(|data| data.range.clone()));
        let reverse = setting("SIMULATOR_REVERSE", 0) != 0;
        let result = Launch { program, blocks, arguments, reverse }.run(threads, global);
        result.map_err(|(block, (thread, Fault(code, reason)))| {
            eprintln!("simulator: kernel {name}, block {block}, thread {thread}: {reason}");
            for line in threads[thread].lines(program) {
                print_line(&self.source, line);
            }
            code
        })
    }
}
