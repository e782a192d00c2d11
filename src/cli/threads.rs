//! `--threads`

use clap::Args;

use super::exit::Result;
use super::values;
use crate::base::limits::MAX_THREADS;
use crate::base::threads::{cores, ensure_room};

/// `--threads N`
#[derive(Args)]
pub(super) struct Threads {
    /// The number of threads; 0 is one for each core
    #[arg(long, short, value_name = "N", default_value = "0")]
    #[arg(value_parser = values::whole::<usize, 0, { MAX_THREADS as u64 }>)]
    threads: usize,
}

impl Threads {
    /// As many as were asked for, or as the cores and memory allow; and no more than `tasks`.
    pub fn count(&self, tasks: u64) -> Result<usize> {
        let wanted = if self.threads == 0 { cores() } else { self.threads };
        let mut threads = tasks.min(wanted as u64) as usize;
        while self.threads == 0 && threads > 1 && ensure_room(threads).is_err() {
            threads /= 2;
        }
        ensure_room(threads)?;
        Ok(threads)
    }
}
