//! Talking to other programs in lines: UGI, the protocol of `verify`, and child processes.

mod group;
pub(crate) mod input;
pub(crate) mod process;
pub(crate) mod ugi;
pub(crate) mod verify;

use std::time::Duration;

/// Whether the user wants the work to end.
pub(crate) type Interrupted = fn() -> bool;

/// How often a wait asks that.
pub(crate) const TICK: Duration = Duration::from_millis(50);

/// Sends a reply of one line or more.
pub(crate) type Reply<'a, E> = &'a mut dyn FnMut(&str) -> Result<(), E>;
