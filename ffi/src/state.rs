//! A state as a whole: making, copying, storing and encoding it.

use std::ffi::{c_char, c_void};

use outflank::State;

use crate::arrays::{Arrays, write_observations};
use crate::pointers::{exclusive, free, handle, out, output, set_optional, shared, text};
use crate::rules::outflank_rules;
use crate::status::{guard, outflank_status};
use crate::values::{outflank_outcome, side};

/// One game, in progress or finished: its rules, its position and the actions that led there.
pub struct outflank_state(State);
handle!(outflank_state(State), "state");

/// Makes a game at its start.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_new(
    rules: *const outflank_rules,
    state: *mut *mut outflank_state,
) -> outflank_status {
    guard(|| unsafe { out(state)?.create(State::new(*shared(rules)?)) })
}

/// Makes a game at a position, given in the game's notation in at most 4096 bytes.
///
/// Fails: OUTFLANK_INVALID_POSITION.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_from_position(
    rules: *const outflank_rules,
    position: *const c_char,
    position_len: usize,
    state: *mut *mut outflank_state,
) -> outflank_status {
    guard(|| unsafe {
        let position = text("position", position, position_len)?;
        out(state)?.create(State::from_position(*shared(rules)?, position)?)
    })
}

/// Makes a game at a position of outflank_state_to_packed().
///
/// Fails: OUTFLANK_INVALID_POSITION, or OUTFLANK_INVALID_ARGUMENT if the row's length is not
/// packed_size.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_from_packed(
    rules: *const outflank_rules,
    row: *const u8,
    row_len: usize,
    state: *mut *mut outflank_state,
) -> outflank_status {
    guard(|| unsafe {
        let row = Arrays::default().input("row", row, row_len)?;
        out(state)?.create(State::from_packed(*shared(rules)?, row)?)
    })
}

/// Makes a game from the JSON of outflank_state_to_json(), of at most 64 MiB.
///
/// Fails: OUTFLANK_INVALID_DATA, and whatever refuses its rules, its position or an action.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_from_json(
    json: *const c_char,
    json_len: usize,
    state: *mut *mut outflank_state,
) -> outflank_status {
    guard(|| unsafe { out(state)?.create(State::from_json(text("json", json, json_len)?)?) })
}

/// Makes a copy, history and all.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_copy(
    state: *const outflank_state,
    copy: *mut *mut outflank_state,
) -> outflank_status {
    guard(|| unsafe { out(copy)?.create(shared(state)?.clone()) })
}

/// Makes a copy, history and all, mirrored left to right.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_mirrored(
    state: *const outflank_state,
    mirrored: *mut *mut outflank_state,
) -> outflank_status {
    guard(|| unsafe { out(mirrored)?.create(shared(state)?.mirrored()) })
}

/// Releases a state. NULL is ignored.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_free(state: *mut outflank_state) {
    unsafe { free(state) }
}

/// Makes a copy of the state's rules.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_rules(
    state: *const outflank_state,
    rules: *mut *mut outflank_rules,
) -> outflank_status {
    guard(|| unsafe { out(rules)?.create(*shared(state)?.rules()) })
}

/// The game, its house rules, its first position and its actions, as JSON that later versions read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_to_json(
    state: *const outflank_state,
    buffer: *mut c_char,
    capacity: usize,
    len: *mut usize,
) -> outflank_status {
    guard(|| unsafe { output(buffer, capacity, len)?.text(&shared(state)?.to_json()) })
}

/// The position, in the game's notation.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_position(
    state: *const outflank_state,
    buffer: *mut c_char,
    capacity: usize,
    len: *mut usize,
) -> outflank_status {
    guard(|| unsafe { output(buffer, capacity, len)?.text(&shared(state)?.position()) })
}

/// The position as a row of packed_size bytes, the same on every platform, that later versions read.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_to_packed(
    state: *const outflank_state,
    buffer: *mut u8,
    capacity: usize,
    len: *mut usize,
) -> outflank_status {
    guard(|| unsafe { output(buffer, capacity, len)?.copy(&shared(state)?.to_packed()) })
}

/// The position at which the history begins.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_start_position(
    state: *const outflank_state,
    buffer: *mut c_char,
    capacity: usize,
    len: *mut usize,
) -> outflank_status {
    guard(|| unsafe { output(buffer, capacity, len)?.text(&shared(state)?.start_position()) })
}

/// The side to act. The same player often acts several times in a row.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_player(
    state: *const outflank_state,
    player: *mut i32,
) -> outflank_status {
    guard(|| unsafe { out(player)?.set(shared(state)?.player() as i32) })
}

/// The turns played, by both sides together.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_turns(
    state: *const outflank_state,
    turns: *mut u32,
) -> outflank_status {
    guard(|| unsafe { out(turns)?.set(shared(state)?.turns()) })
}

/// Whether the game is over, why, and who has won.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_outcome(
    state: *const outflank_state,
    outcome: *mut outflank_outcome,
) -> outflank_status {
    guard(|| unsafe { out(outcome)?.set(shared(state)?.outcome()) })
}

/// A hash of the rules and the position, the same on every platform and in every release.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_key(
    state: *const outflank_state,
    key: *mut u64,
) -> outflank_status {
    guard(|| unsafe { out(key)?.set(shared(state)?.key()) })
}

/// The outflank_state_key() that the position would have with no turns played: it tells a repetition.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_repetition_key(
    state: *const outflank_state,
    key: *mut u64,
) -> outflank_status {
    guard(|| unsafe { out(key)?.set(shared(state)?.repetition_key()) })
}

/// 1 if two states have the same rules, position and outcome, whatever their histories; otherwise 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_equals(
    state: *const outflank_state,
    other: *const outflank_state,
    equal: *mut i32,
) -> outflank_status {
    guard(|| unsafe { out(equal)?.set(shared(state)? == shared(other)?) })
}

/// The observation from a player's side of the board: observation_len values, as `format` says.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_observation(
    state: *const outflank_state,
    player: i32,
    format: u32,
    buffer: *mut c_void,
    capacity: usize,
    len: *mut usize,
) -> outflank_status {
    guard(|| unsafe {
        let (state, viewer) = (shared(state)?, side(player)?);
        let needed = state.rules().observation_len();
        write_observations(format, (buffer, capacity, len), needed, |out| {
            state.write_observation(viewer, out)
        })
    })
}

/// For each of the num_actions ids, 1 if it is legal and otherwise 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_action_mask(
    state: *const outflank_state,
    buffer: *mut i8,
    capacity: usize,
    len: *mut usize,
) -> outflank_status {
    guard(|| unsafe { output(buffer, capacity, len)?.copy(&shared(state)?.action_mask()) })
}

/// The number of sequences of `depth` actions from here. The time grows exponentially with depth.
///
/// Fails: OUTFLANK_LIMIT.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_perft(
    state: *const outflank_state,
    depth: u32,
    nodes: *mut u64,
) -> outflank_status {
    guard(|| unsafe { out(nodes)?.set(shared(state)?.perft(depth)?) })
}

/// Plays uniformly random actions, to the end of the game or for max_actions, and counts them in
/// `played`, which may be NULL. Without a turn limit some games never end, and play stops when the
/// history is full.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_play_randomly(
    state: *mut outflank_state,
    seed: u64,
    max_actions: u64,
    played: *mut u64,
) -> outflank_status {
    guard(|| unsafe {
        set_optional(played, exclusive(state)?.play_randomly(seed, max_actions));
        Ok(())
    })
}
