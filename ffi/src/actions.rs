//! Listing, playing and explaining the actions of a state.

use std::ffi::c_char;

use outflank::{ActionRef, Player, State};
use serde_json::json;

use crate::pointers::{exclusive, growing, growing_out, out, output, shared, text};
use crate::state::outflank_state;
use crate::status::{Result, guard, outflank_status};
use crate::values::{
    OUTFLANK_NONE, choice, inline_text, outflank_action, outflank_outcome, outflank_piece,
    outflank_square, reason_of,
};

/// Whether an action is legal, by which rule, and what it would do.
#[repr(C)]
pub struct outflank_explanation {
    /// sizeof(outflank_explanation), set by the caller.
    pub size: u32,
    /// 1 or 0.
    pub legal: i32,
    /// 1 if a sacrifice must follow (M15).
    pub owes_sacrifice: i32,
    /// 1 if the other side is next, as it also is after a side's last placement.
    pub ends_turn: i32,
    /// The action. Its kind is OUTFLANK_NONE for an id that names no squares of the board.
    pub action: outflank_action,
    /// How the game would stand after a legal action.
    pub outcome: outflank_outcome,
    /// The rule that forbids the action, or the most particular one that allows it: "M12".
    pub rule: [c_char; 8],
    /// One sentence that names the pieces and squares.
    pub message: [c_char; 1024],
    /// Which message it is, such as "blocked".
    pub code: [c_char; 32],
    /// What it names, as JSON. See outflank_details() and outflank_catalogue_message().
    pub details: [c_char; 2560],
}

growing!(outflank_explanation up to message);

/// Why a game has ended. While it goes on, the texts are empty.
#[repr(C)]
pub struct outflank_outcome_explanation {
    /// sizeof(outflank_outcome_explanation), set by the caller.
    pub size: u32,
    /// The result.
    pub outcome: outflank_outcome,
    /// The rule that ended the game: "M21". It is empty if the game was concluded.
    pub rule: [c_char; 8],
    /// One sentence that names the pieces and squares.
    pub message: [c_char; 1024],
    /// Which message it is, such as "blocked".
    pub code: [c_char; 32],
    /// What it names, as JSON. See outflank_details() and outflank_catalogue_message().
    pub details: [c_char; 2560],
}

growing!(outflank_outcome_explanation up to message);

fn explain(state: &State, action: ActionRef<'_>) -> Result<outflank_explanation> {
    let explanation = state.explain(action)?;
    let id = explanation.legal.then(|| state.action_id(action)).transpose()?;
    Ok(outflank_explanation {
        size: 0,
        legal: explanation.legal.into(),
        owes_sacrifice: explanation.owes_sacrifice.into(),
        ends_turn: explanation.ends_turn.into(),
        action: outflank_action::new(id, explanation.action),
        outcome: explanation.outcome.into(),
        rule: inline_text(explanation.rule),
        message: inline_text(&explanation.message),
        code: inline_text(explanation.code),
        details: inline_text(&json!(explanation.details).to_string()),
    })
}

fn pair(state: &State, from: outflank_square, to: outflank_square) -> Result<ActionRef<'static>> {
    Ok((from.on(state.rules())?, to.on(state.rules())?).into())
}

/// The ids of the legal actions, ascending: at most max_legal_actions, and none once the game is
/// over. Ids are from the acting player's side of the board.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_legal_actions(
    state: *const outflank_state,
    buffer: *mut u16,
    capacity: usize,
    len: *mut usize,
) -> outflank_status {
    guard(|| unsafe { output(buffer, capacity, len)?.copy(shared(state)?.legal_actions()) })
}

/// The same actions as outflank_state_legal_actions(), as fields and text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_legal_moves(
    state: *const outflank_state,
    buffer: *mut outflank_action,
    capacity: usize,
    len: *mut usize,
) -> outflank_status {
    guard(|| unsafe {
        let state = shared(state)?;
        output(buffer, capacity, len)?
            .convert(state.legal_actions().iter().zip(state.legal_moves()))
    })
}

/// The fields and text of an id, whether or not it is legal.
///
/// Fails: OUTFLANK_INVALID_ACTION.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_action(
    state: *const outflank_state,
    id: i32,
    action: *mut outflank_action,
) -> outflank_status {
    guard(|| unsafe {
        let state = shared(state)?;
        let legal = state.legal_actions().iter().copied().find(|&legal| i32::from(legal) == id);
        out(action)?.set(outflank_action::new(legal, Some(state.action(id)?)))
    })
}

/// The id of a legal action given as text, in any letter case and with any spaces.
///
/// Fails: OUTFLANK_ILLEGAL_ACTION, OUTFLANK_INVALID_ACTION.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_action_id(
    state: *const outflank_state,
    action: *const c_char,
    action_len: usize,
    id: *mut i32,
) -> outflank_status {
    guard(|| unsafe {
        out(id)?.set(shared(state)?.action_id(text("action", action, action_len)?)?)
    })
}

/// The pieces that a legal action takes off the board, a sacrificed one included.
///
/// Fails: OUTFLANK_ILLEGAL_ACTION, OUTFLANK_INVALID_ACTION.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_removed(
    state: *const outflank_state,
    id: i32,
    buffer: *mut outflank_piece,
    capacity: usize,
    len: *mut usize,
) -> outflank_status {
    guard(|| unsafe {
        let state = shared(state)?;
        output(buffer, capacity, len)?.convert(state.explain(state.action_id(id)?)?.removed)
    })
}

/// The squares that a legal move, capture or shot passes between its two, in that order. On a bent
/// move the last of them is the corner.
///
/// Fails: OUTFLANK_ILLEGAL_ACTION, OUTFLANK_INVALID_ACTION.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_path(
    state: *const outflank_state,
    id: i32,
    buffer: *mut outflank_square,
    capacity: usize,
    len: *mut usize,
) -> outflank_status {
    guard(|| unsafe { output(buffer, capacity, len)?.convert(shared(state)?.path(id)?) })
}

/// Plays an action, given as an id.
///
/// Fails: OUTFLANK_ILLEGAL_ACTION, OUTFLANK_INVALID_ACTION; OUTFLANK_LIMIT once the history has
/// 4,194,304 actions, as do the other ways to play one.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_apply(
    state: *mut outflank_state,
    id: i32,
) -> outflank_status {
    guard(|| unsafe { Ok(exclusive(state)?.apply(id)?) })
}

/// Plays an id that was chosen in the position with this outflank_state_key(). An id means another
/// action to the other side, so one that arrives twice must not be played twice.
///
/// Fails: OUTFLANK_INVALID_ARGUMENT in any other position, and as outflank_state_apply().
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_apply_at(
    state: *mut outflank_state,
    key: u64,
    id: i32,
) -> outflank_status {
    guard(|| unsafe { Ok(exclusive(state)?.apply_at(key, id)?) })
}

/// Plays an action, given as text.
///
/// Fails: OUTFLANK_ILLEGAL_ACTION, OUTFLANK_INVALID_ACTION.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_apply_text(
    state: *mut outflank_state,
    action: *const c_char,
    action_len: usize,
) -> outflank_status {
    guard(|| unsafe { Ok(exclusive(state)?.apply(text("action", action, action_len)?)?) })
}

/// Has the piece on one square of the board act on another.
///
/// Fails: OUTFLANK_ILLEGAL_ACTION.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_apply_squares(
    state: *mut outflank_state,
    from: outflank_square,
    to: outflank_square,
) -> outflank_status {
    guard(|| {
        let state = unsafe { exclusive(state) }?;
        Ok(state.apply(pair(state, from, to)?)?)
    })
}

/// Ends the game where it stands, by OUTFLANK_REASON_RESIGNATION, _TIMEOUT, _AGREEMENT or _FORFEIT.
/// By agreement, winner may be OUTFLANK_NONE. JSON and records keep the conclusion; the position, its
/// packed row and its keys do not.
///
/// Fails: OUTFLANK_INVALID_ARGUMENT, also if the game is over.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_conclude(
    state: *mut outflank_state,
    winner: i32,
    reason: i32,
) -> outflank_status {
    guard(|| {
        let state = unsafe { exclusive(state) }?;
        let winner = (winner != OUTFLANK_NONE)
            .then(|| choice("winner", winner, &Player::BOTH))
            .transpose()?;
        Ok(state.conclude(winner, reason_of(reason)?)?)
    })
}

/// The ids of the actions played since outflank_state_start_position().
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_history(
    state: *const outflank_state,
    buffer: *mut u16,
    capacity: usize,
    len: *mut usize,
) -> outflank_status {
    guard(|| unsafe { output(buffer, capacity, len)?.copy(shared(state)?.history()) })
}

/// The same actions as outflank_state_history(), as fields and text.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_history_moves(
    state: *const outflank_state,
    buffer: *mut outflank_action,
    capacity: usize,
    len: *mut usize,
) -> outflank_status {
    guard(|| unsafe {
        let state = shared(state)?;
        output(buffer, capacity, len)?.convert(state.history().iter().zip(state.history_moves()))
    })
}

/// The actions so far of the turn under way, or else those of the turn before it.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_last_turn(
    state: *const outflank_state,
    buffer: *mut outflank_action,
    capacity: usize,
    len: *mut usize,
) -> outflank_status {
    guard(|| unsafe {
        let state = shared(state)?;
        let (ids, turn) = (state.history(), state.last_turn());
        output(buffer, capacity, len)?.convert(ids[ids.len() - turn.len()..].iter().zip(turn))
    })
}

/// Explains an action, given as an id. An illegal action is no failure here.
///
/// Fails: OUTFLANK_INVALID_ACTION.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_explain(
    state: *const outflank_state,
    id: i32,
    explanation: *mut outflank_explanation,
) -> outflank_status {
    guard(|| unsafe { growing_out(explanation)?.set(explain(shared(state)?, id.into())?) })
}

/// Explains an action, given as text. An illegal action is no failure here.
///
/// Fails: OUTFLANK_INVALID_ACTION.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_explain_text(
    state: *const outflank_state,
    action: *const c_char,
    action_len: usize,
    explanation: *mut outflank_explanation,
) -> outflank_status {
    guard(|| unsafe {
        let action = text("action", action, action_len)?;
        growing_out(explanation)?.set(explain(shared(state)?, action.into())?)
    })
}

/// Explains the action of the piece on one square of the board on another, legal or not.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_explain_squares(
    state: *const outflank_state,
    from: outflank_square,
    to: outflank_square,
    explanation: *mut outflank_explanation,
) -> outflank_status {
    guard(|| unsafe {
        let state = shared(state)?;
        growing_out(explanation)?.set(explain(state, pair(state, from, to)?)?)
    })
}

/// Says why the game is over, if it is.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_explain_outcome(
    state: *const outflank_state,
    explanation: *mut outflank_outcome_explanation,
) -> outflank_status {
    guard(|| unsafe {
        let why = shared(state)?.explain_outcome();
        let why = why.as_ref();
        growing_out(explanation)?.set(outflank_outcome_explanation {
            size: 0,
            outcome: why.map(|why| why.outcome).into(),
            rule: inline_text(why.map_or("", |why| why.rule)),
            message: inline_text(why.map_or("", |why| &why.message)),
            code: inline_text(why.map_or("", |why| why.code)),
            details: inline_text(
                &why.map(|why| json!(why.details).to_string()).unwrap_or_default(),
            ),
        })
    })
}
