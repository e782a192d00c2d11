//! Whole turns, and forced wins.

use std::ffi::c_char;

use outflank::{State, Turns};

use crate::pointers::{
    exclusive, free, growing, growing_out, handle, null, optional, out, shared, text,
};
use crate::state::outflank_state;
use crate::status::{OUTFLANK_INVALID_ARGUMENT, fail, guard, outflank_status};
use crate::values::OUTFLANK_NONE;

/// The solver could not tell within its limit.
pub const OUTFLANK_SOLVED_UNKNOWN: i32 = 0;
/// The side to act wins, whatever the other does.
pub const OUTFLANK_SOLVED_WIN: i32 = 1;
/// The other side can hold out.
pub const OUTFLANK_SOLVED_NO_WIN: i32 = 2;

/// The actions of one turn. A side's whole set-up counts as one here.
#[repr(C)]
pub struct outflank_turn {
    /// Their number.
    pub len: u32,
    /// Their ids.
    pub ids: [u16; 8],
}

/// The turns of a position, made as they are asked for.
pub struct outflank_turns(Turns);
handle!(outflank_turns(Turns), "turns");

/// Whether there is a forced win, and how.
#[repr(C)]
pub struct outflank_solution {
    /// sizeof(outflank_solution), set by the caller.
    pub size: u32,
    /// One of OUTFLANK_SOLVED_.
    pub result: i32,
    /// The positions that were looked at.
    pub nodes: u64,
    /// After a win: 1 if all winning first turns reach one position, and 0 if not. OUTFLANK_NONE if
    /// that is unknown.
    pub unique: i32,
    /// After a win: the turns of both sides in a game to its end, which need not be the shortest.
    pub num_turns: u32,
    /// The number of actions in each of those.
    pub turn_lens: [u8; 64],
    /// Their ids, end to end.
    pub line: [u16; 192],
}

growing!(outflank_solution up to line);

/// As many of the items as fit, and then zeros.
pub(crate) fn padded<T: Default, const N: usize>(items: impl IntoIterator<Item = T>) -> [T; N] {
    let mut items = items.into_iter();
    std::array::from_fn(|_| items.next().unwrap_or_default())
}

impl From<Vec<u16>> for outflank_turn {
    fn from(ids: Vec<u16>) -> Self {
        Self { len: ids.len() as u32, ids: padded(ids) }
    }
}

/// Begins to list every way to finish the turn. Unless distinct is 0, only the first that reaches each
/// position is listed.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_legal_turns(
    state: *const outflank_state,
    distinct: i32,
    turns: *mut *mut outflank_turns,
) -> outflank_status {
    guard(|| unsafe { out(turns)?.create(shared(state)?.legal_turns(distinct != 0)) })
}

/// Gives the next turn, or one whose len is 0 after the last.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_turns_next(
    turns: *mut outflank_turns,
    turn: *mut outflank_turn,
) -> outflank_status {
    guard(|| unsafe { out(turn)?.set(exclusive(turns)?.next().unwrap_or_default()) })
}

/// Releases a list of turns. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_turns_free(turns: *mut outflank_turns) {
    unsafe { free(turns) }
}

/// Plays the rest of a turn, or nothing. A last `end` may be left out, or be given needlessly.
///
/// Fails: as outflank_state_apply(), and OUTFLANK_INVALID_ARGUMENT for actions past the turn's end.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_apply_turn(
    state: *mut outflank_state,
    turn: *const outflank_turn,
) -> outflank_status {
    guard(|| {
        let outflank_turn { len, ids } =
            unsafe { optional(turn) }.map_or_else(|| null("turn"), Ok)?;
        let Some(given) = ids.get(..len as usize) else {
            fail!(OUTFLANK_INVALID_ARGUMENT, "a turn has at most {} actions, not {len}", ids.len())
        };
        Ok(unsafe { exclusive(state) }?.apply_turn(given.iter().copied())?)
    })
}

/// outflank_state_apply_turn() for text, such as "f4-f6 h4-h6".
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_apply_turn_text(
    state: *mut outflank_state,
    actions: *const c_char,
    actions_len: usize,
) -> outflank_status {
    guard(|| unsafe {
        Ok(exclusive(state)?.apply_turn_text(text("actions", actions, actions_len)?)?)
    })
}

/// Finds out whether the side to act wins by force by the end of so many of its turns, the one under
/// way being the first. The answer is exact, or unknown after so many nodes; 0 is some seconds' worth.
/// It cannot be stopped, so a frame loop gives few nodes.
///
/// Fails: OUTFLANK_INVALID_ARGUMENT in a set-up or if the game is over; OUTFLANK_LIMIT past 32 turns.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_solve(
    state: *const outflank_state,
    num_turns: u32,
    nodes: u64,
    solution: *mut outflank_solution,
) -> outflank_status {
    guard(|| unsafe {
        let (out, nodes) =
            (growing_out(solution)?, if nodes == 0 { State::SOLVE_NODES } else { nodes });
        let found = shared(state)?.solve_until(num_turns, nodes, &mut || false)?;
        out.set(outflank_solution {
            size: 0,
            result: found.result as i32,
            nodes: found.nodes,
            unique: found.unique.map_or(OUTFLANK_NONE, i32::from),
            num_turns: found.line.len() as u32,
            turn_lens: padded(found.line.iter().map(|turn| turn.len() as u8)),
            line: padded(found.line.concat()),
        })
    })
}
