//! Played games as records: the JSON lines that the `outflank` command reads and writes.

use std::ffi::c_char;

use outflank::record::Record;
use serde_json::Value;

use crate::pointers::{optional_text, out, output, shared, text};
use crate::state::outflank_state;
use crate::status::{guard, outflank_status};

/// The game as a record: one line of JSON, without the line's end. tags is a JSON object of
/// whatever else there is to say, such as the players' names; it may be NULL or empty.
///
/// Fails: OUTFLANK_INVALID_DATA.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_to_record(
    state: *const outflank_state,
    tags: *const c_char,
    tags_len: usize,
    buffer: *mut c_char,
    capacity: usize,
    len: *mut usize,
) -> outflank_status {
    guard(|| unsafe {
        let mut record = Record::from(shared(state)?);
        if let Some(tags) = optional_text("tags", tags, tags_len)? {
            record.set_tags(tags)?;
        }
        output(buffer, capacity, len)?.text(&record.to_json())
    })
}

/// Replays one record, of at most 64 MiB, and makes its last state with the whole history.
///
/// Fails: OUTFLANK_INVALID_DATA, also for a wrong outcome, and whatever refuses its rules, its
/// position or an action.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_from_record(
    record: *const c_char,
    record_len: usize,
    state: *mut *mut outflank_state,
) -> outflank_status {
    guard(|| unsafe {
        out(state)?.create(Record::from_json(text("record", record, record_len)?)?.replay()?)
    })
}

/// The tags of a record, as a JSON object.
///
/// Fails: OUTFLANK_INVALID_DATA, OUTFLANK_INVALID_RULES.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_record_tags(
    record: *const c_char,
    record_len: usize,
    buffer: *mut c_char,
    capacity: usize,
    len: *mut usize,
) -> outflank_status {
    guard(|| unsafe {
        let tags = Record::from_json(text("record", record, record_len)?)?.tags;
        output(buffer, capacity, len)?.text(&Value::from(tags).to_string())
    })
}
