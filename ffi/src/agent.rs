//! Computer players.

use std::ffi::c_char;
use std::time::Duration;

use outflank::search::{Agent, Choice, Limits, Stopper};

use crate::arrays::Arrays;
use crate::batch::outflank_batch;
use crate::pointers::{
    exclusive, free, growing, growing_out, handle, out, output, read_growing, shared, text,
};
use crate::state::outflank_state;
use crate::status::{guard, outflank_status};

/// A computer player of any game. It thinks on the caller's thread, unless its spec has `threads`.
pub struct outflank_agent(Agent);
handle!(outflank_agent(Agent), "agent");

/// Stops an agent, or hurries a batch, from any thread: also while another call has that to itself.
pub struct outflank_stopper(Stopper);
handle!(outflank_stopper(Stopper), "stopper");

/// Bounds on one choice, which ends at the first that it meets. 0 sets no bound. If any is set,
/// they replace those of the agent's spec. A level that it names keeps its nodes, unless those are
/// set.
#[repr(C)]
pub struct outflank_limits {
    /// sizeof(outflank_limits), set by the caller.
    pub size: u32,
    /// The iterations of alphabeta, each a turn further in Bayonet and half of one in Manevar.
    pub depth: u32,
    /// The positions to look at; for mcts, the simulations.
    pub nodes: u64,
    /// The time, in milliseconds.
    pub millis: u64,
}

growing!(outflank_limits up to millis);

impl From<outflank_limits> for Limits {
    fn from(outflank_limits { depth, nodes, millis, .. }: outflank_limits) -> Self {
        let mut limits = Self::default();
        limits.depth = (depth > 0).then_some(depth);
        limits.nodes = (nodes > 0).then_some(nodes);
        limits.time = (millis > 0).then_some(Duration::from_millis(millis));
        limits
    }
}

/// An agent's answer.
#[repr(C)]
pub struct outflank_choice {
    /// sizeof(outflank_choice), set by the caller.
    pub size: u32,
    /// The id of a legal action.
    pub action: i32,
    /// How the agent rates its prospects: from -1, a certain loss, to 1, a certain win.
    pub value: f32,
    /// The last depth that it searched in full; for mcts, the tree's greatest.
    pub depth: u32,
    /// The positions that it looked at; for mcts, the simulations.
    pub nodes: u64,
    /// 1 if it was told to stop.
    pub stopped: i32,
}

growing!(outflank_choice up to stopped);

impl From<Choice> for outflank_choice {
    fn from(Choice { action, value, nodes, depth, stopped, .. }: Choice) -> Self {
        Self { size: 0, action: action.into(), value, depth, nodes, stopped: stopped.into() }
    }
}

/// Makes the agent that a spec describes: "random", "greedy", "mcts" or "alphabeta", with options
/// after a colon, as in "mcts:simulations=200", "alphabeta:level=3" or "alphabeta:millis=100".
/// Without a time limit, its choices follow from the seed and the game alone, on every platform.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_agent_new(
    spec: *const c_char,
    spec_len: usize,
    seed: u64,
    agent: *mut *mut outflank_agent,
) -> outflank_status {
    guard(|| unsafe { out(agent)?.create(Agent::new(text("spec", spec, spec_len)?, seed)?) })
}

/// Makes a copy that makes the same choices. The original's stoppers do not stop it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_agent_copy(
    agent: *const outflank_agent,
    copy: *mut *mut outflank_agent,
) -> outflank_status {
    guard(|| unsafe { out(copy)?.create(shared(agent)?.clone()) })
}

/// Releases an agent. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_agent_free(agent: *mut outflank_agent) {
    unsafe { free(agent) }
}

/// The spec that the agent was made from.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_agent_spec(
    agent: *const outflank_agent,
    buffer: *mut c_char,
    capacity: usize,
    len: *mut usize,
) -> outflank_status {
    guard(|| unsafe { output(buffer, capacity, len)?.text(shared(agent)?.spec()) })
}

/// Chooses an action for the side to act, and does not play it. limits may be NULL.
///
/// Fails: OUTFLANK_INVALID_ARGUMENT if the game is over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_agent_choose(
    agent: *mut outflank_agent,
    state: *const outflank_state,
    limits: *const outflank_limits,
    choice: *mut outflank_choice,
) -> outflank_status {
    guard(|| unsafe {
        let (out, limits) = (growing_out(choice)?, read_growing(limits)?.into());
        let choice = exclusive(agent)?.choose_until(shared(state)?, limits, &mut || false)?;
        out.set(choice.into())
    })
}

/// Chooses an action in each game of a batch, on the batch's threads, and plays none. It knows the
/// positions alone. limits are for each choice, and may be NULL. `values` are those of
/// outflank_choice. `capacity` is that of both outputs: num_games or more.
///
/// Fails: OUTFLANK_OUT_OF_RESOURCES.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_agent_choose_batch(
    agent: *mut outflank_agent,
    batch: *mut outflank_batch,
    limits: *const outflank_limits,
    actions: *mut i32,
    values: *mut f32,
    capacity: usize,
) -> outflank_status {
    guard(|| unsafe {
        let (batch, limits, mut arrays) =
            (exclusive(batch)?.get_mut()?, read_growing(limits)?.into(), Arrays::default());
        let actions = arrays.output("actions", (actions, capacity), batch.num_games())?;
        let values = arrays.output("values", (values, capacity), batch.num_games())?;
        let choices = exclusive(agent)?.choose_batch(batch, limits)?;
        for ((action, value), choice) in
            actions.into_slice().iter_mut().zip(values.into_slice()).zip(choices)
        {
            (*action, *value) = (choice.action.into(), choice.value);
        }
        Ok(())
    })
}

/// Makes a stopper for an agent. Make it before the agent starts to choose; it may outlive the agent.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_agent_stopper(
    agent: *const outflank_agent,
    stopper: *mut *mut outflank_stopper,
) -> outflank_status {
    guard(|| unsafe { out(stopper)?.create(shared(agent)?.stopper()) })
}

/// Makes the choice under way end at once, with the best action so far. If none is under way, the
/// next one does: a request is not lost to a thread that was slow to start.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_stopper_stop(
    stopper: *const outflank_stopper,
) -> outflank_status {
    guard(|| unsafe { shared(stopper) }.map(Stopper::stop))
}

/// Withdraws a request to stop that no choice has taken up.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_stopper_clear(
    stopper: *const outflank_stopper,
) -> outflank_status {
    guard(|| unsafe { shared(stopper) }.map(Stopper::clear))
}

/// Releases a stopper. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_stopper_free(stopper: *mut outflank_stopper) {
    unsafe { free(stopper) }
}
