//! Pictures of a state. Their look may change between releases.

use std::ffi::c_char;

use crate::pointers::{optional_text, output, shared};
use crate::state::outflank_state;
use crate::status::{guard, outflank_status};

/// The board as lines of text for a person to read; with ANSI colours unless `colour` is 0.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_to_text(
    state: *const outflank_state,
    colour: i32,
    buffer: *mut c_char,
    capacity: usize,
    len: *mut usize,
) -> outflank_status {
    guard(|| unsafe { output(buffer, capacity, len)?.text(&shared(state)?.to_text(colour != 0)) })
}

/// The board as an SVG picture.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_to_svg(
    state: *const outflank_state,
    buffer: *mut c_char,
    capacity: usize,
    len: *mut usize,
) -> outflank_status {
    guard(|| unsafe { output(buffer, capacity, len)?.text(&shared(state)?.to_svg()) })
}

/// The game as a self-contained web page that steps through it. title may be NULL or empty.
///
/// Fails: OUTFLANK_OUT_OF_RESOURCES.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn outflank_state_to_html(
    state: *const outflank_state,
    title: *const c_char,
    title_len: usize,
    buffer: *mut c_char,
    capacity: usize,
    len: *mut usize,
) -> outflank_status {
    guard(|| unsafe {
        let title = optional_text("title", title, title_len)?.unwrap_or_default();
        output(buffer, capacity, len)?.text(&shared(state)?.to_html(title)?)
    })
}
