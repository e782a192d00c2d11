//! An agent's analysis, and its thinking in slices.

use outflank::search::{Line, Thought};

use crate::agent::{outflank_agent, outflank_choice, outflank_limits};
use crate::pointers::{exclusive, free, growing_out, handle, out, output, read_growing, shared};
use crate::state::outflank_state;
use crate::status::{guard, outflank_status};
use crate::turns::{outflank_turn, padded};

/// A turn, and what a search makes of it.
#[repr(C)]
pub struct outflank_line {
    /// The actions that finish the turn under way.
    pub actions: outflank_turn,
    /// The prospects of the side to act: from -1, a proven loss, to 1, a proven win.
    pub value: f32,
    /// If a result is proven, the most turns that the winner needs, negative for a loss; otherwise 0.
    pub wins_in: i32,
    /// The number of actions in the whole turns that the search expects to follow.
    pub continuation_len: u32,
    /// Their ids. Each belongs to the position in which it is played: to show them, play them on a copy.
    pub continuation: [u16; 192],
}

impl From<Line> for outflank_line {
    fn from(line: Line) -> Self {
        Self {
            actions: line.actions.into(),
            value: line.value,
            wins_in: line.wins_in.unwrap_or(0),
            continuation_len: line.continuation.len() as u32,
            continuation: padded(line.continuation),
        }
    }
}

/// A choice in the making, for a frame loop without threads.
pub struct outflank_thought(Thought);
handle!(outflank_thought(Thought), "thought");

/// Writes the best turns of the side to act, best first, and their number: num_lines, unless fewer
/// reach different positions. Each gets a search within the limits, which may be NULL, without a
/// level's errors, so N lines can take N times a limit of time. The agent's stoppers end it, and its later choices stay as they were.
///
/// Fails: OUTFLANK_INVALID_ARGUMENT if the game is over or the agent is not alphabeta; OUTFLANK_LIMIT
/// past 256 lines.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_agent_analyse(
    agent: *const outflank_agent,
    state: *const outflank_state,
    limits: *const outflank_limits,
    lines: *mut outflank_line,
    num_lines: usize,
    found: *mut usize,
) -> outflank_status {
    guard(|| unsafe {
        out(found)?;
        let (buffer, limits) = (output(lines, num_lines, found)?, read_growing(limits)?.into());
        buffer.convert(shared(agent)?.analyse_until(
            shared(state)?,
            num_lines,
            limits,
            &mut || false,
        )?)
    })
}

/// Begins outflank_agent_choose(), for the caller to carry on in slices. However it is sliced, the
/// choice is the same. A limit of time counts only the time inside outflank_thought_think().
/// The agent's stoppers do not reach a thought: to end it early, take its best action.
///
/// Fails: OUTFLANK_INVALID_ARGUMENT if the game is over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_agent_begin(
    agent: *mut outflank_agent,
    state: *const outflank_state,
    limits: *const outflank_limits,
    thought: *mut *mut outflank_thought,
) -> outflank_status {
    guard(|| unsafe {
        let (out, limits) = (out(thought)?, read_growing(limits)?.into());
        out.create(exclusive(agent)?.begin(shared(state)?, limits)?)
    })
}

/// Looks at so many more positions, or simulations for mcts, and sets *done to 1 if the choice is made.
/// 0 nodes do no work. A search on several threads rounds them up to about a thousand a thread.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_thought_think(
    thought: *mut outflank_thought,
    nodes: u64,
    done: *mut i32,
) -> outflank_status {
    guard(|| unsafe { out(done)?.set(exclusive(thought)?.think(nodes)) })
}

/// The best action so far. There is one from the start.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_thought_best(
    thought: *const outflank_thought,
    choice: *mut outflank_choice,
) -> outflank_status {
    guard(|| unsafe { growing_out(choice)?.set(shared(thought)?.best().into()) })
}

/// Releases a thought. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_thought_free(thought: *mut outflank_thought) {
    unsafe { free(thought) }
}
