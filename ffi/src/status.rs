//! Statuses, the last error of each thread, and the wall that stops panics.

use std::cell::Cell;
use std::ffi::c_char;
use std::fmt;
use std::panic::{self, AssertUnwindSafe};

use outflank::{Error, ErrorKind};

use crate::values::inline_text;

/// OUTFLANK_OK, or what went wrong. Later versions may add statuses.
pub type outflank_status = i32;

/// Success.
pub const OUTFLANK_OK: outflank_status = 0;
/// The rules forbid the action. outflank_error_rule() names the rule.
pub const OUTFLANK_ILLEGAL_ACTION: outflank_status = 1;
/// Text that is no action in the game's notation, or an id outside the action space.
pub const OUTFLANK_INVALID_ACTION: outflank_status = 2;
/// A position that is malformed or impossible.
pub const OUTFLANK_INVALID_POSITION: outflank_status = 3;
/// An unknown game, an unknown house rule or a value that it does not take.
pub const OUTFLANK_INVALID_RULES: outflank_status = 4;
/// JSON that cannot be read.
pub const OUTFLANK_INVALID_DATA: outflank_status = 5;
/// A number out of range, a struct's wrong size, a misaligned or overlapping array, or a call that
/// makes no sense now.
pub const OUTFLANK_INVALID_ARGUMENT: outflank_status = 6;
/// Input past a stated limit.
pub const OUTFLANK_LIMIT: outflank_status = 7;
/// Memory or a thread could not be had.
pub const OUTFLANK_OUT_OF_RESOURCES: outflank_status = 8;
/// A pointer that is required is NULL.
pub const OUTFLANK_NULL_POINTER: outflank_status = 9;
/// A buffer's capacity is less than the call needs.
pub const OUTFLANK_BUFFER_TOO_SMALL: outflank_status = 10;
/// Text that is not UTF-8.
pub const OUTFLANK_INVALID_UTF8: outflank_status = 11;
/// The loaded library is too old or too new for the program.
pub const OUTFLANK_ABI_MISMATCH: outflank_status = 12;
/// A bug in the library, caught before it reached the host. Outputs may be partly written, and a
/// handle that the call could change is good only for freeing.
pub const OUTFLANK_PANIC: outflank_status = 13;

const MESSAGE_CAPACITY: usize = 1024;

// None of these has a destructor, which would keep the library loaded for as long as the thread runs.
thread_local! {
    static MESSAGE: Cell<[c_char; MESSAGE_CAPACITY]> = const { Cell::new([0; MESSAGE_CAPACITY]) };
    static RULE: Cell<[c_char; 8]> = const { Cell::new([0; 8]) };
    static INDEX: Cell<i64> = const { Cell::new(-1) };
}

/// The status of a failure whose details are already the thread's last error.
pub(crate) struct Failure(outflank_status);

pub(crate) type Result<T = ()> = std::result::Result<T, Failure>;

impl Failure {
    #[cold]
    #[inline(never)]
    pub fn new(status: outflank_status, message: fmt::Arguments<'_>) -> Self {
        MESSAGE.set(inline_text(&message.to_string()));
        RULE.set(inline_text(""));
        INDEX.set(-1);
        Self(status)
    }
}

impl From<Error> for Failure {
    #[cold]
    #[inline(never)]
    fn from(error: Error) -> Self {
        let status = match error.kind() {
            ErrorKind::IllegalAction => OUTFLANK_ILLEGAL_ACTION,
            ErrorKind::InvalidAction => OUTFLANK_INVALID_ACTION,
            ErrorKind::InvalidPosition => OUTFLANK_INVALID_POSITION,
            ErrorKind::InvalidRules => OUTFLANK_INVALID_RULES,
            ErrorKind::InvalidData => OUTFLANK_INVALID_DATA,
            ErrorKind::Limit => OUTFLANK_LIMIT,
            ErrorKind::OutOfResources => OUTFLANK_OUT_OF_RESOURCES,
            _ => OUTFLANK_INVALID_ARGUMENT,
        };
        let failure = Self::new(status, format_args!("{error}"));
        RULE.set(inline_text(error.rule().unwrap_or_default()));
        INDEX.set(error.index().map_or(-1, |index| index as i64));
        failure
    }
}

/// Returns a [`Failure`], from a status and the arguments of `format!`.
macro_rules! fail {
    ($status:expr, $($message:tt)+) => {
        return Err($crate::status::Failure::new($status, format_args!($($message)+)))
    };
}

pub(crate) use fail;

/// Runs the body of an export, and turns its result or its panic into a status.
#[inline(always)]
pub(crate) fn guard(body: impl FnOnce() -> Result) -> outflank_status {
    match panic::catch_unwind(AssertUnwindSafe(body)) {
        Ok(Ok(())) => OUTFLANK_OK,
        Ok(Err(Failure(status))) => status,
        Err(payload) => panicked(payload),
    }
}

#[cold]
#[inline(never)]
fn panicked(payload: Box<dyn std::any::Any + Send>) -> outflank_status {
    let formatted = payload.downcast_ref::<String>().map(String::as_str);
    let cause = formatted.or(payload.downcast_ref::<&str>().copied()).unwrap_or("unknown cause");
    Failure::new(OUTFLANK_PANIC, format_args!("internal error in outflank: {cause}")).0
}

/// Why this thread's last failed call failed, in at most 1023 bytes; "" if none has.
///
/// The library owns the text. It lasts until the thread's next failure, or its end.
#[unsafe(no_mangle)]
pub extern "C" fn outflank_error_message() -> *const c_char {
    MESSAGE.with(Cell::as_ptr).cast()
}

/// The rule behind this thread's last failure, such as "M4"; "" if no rule was.
///
/// The library owns the text. It lasts until the thread's next failure, or its end.
#[unsafe(no_mangle)]
pub extern "C" fn outflank_error_rule() -> *const c_char {
    RULE.with(Cell::as_ptr).cast()
}

/// The index of the game at fault in this thread's last failure, in a batch or a search; or -1.
#[unsafe(no_mangle)]
pub extern "C" fn outflank_error_index() -> i64 {
    INDEX.get()
}

/// Panics on purpose, so that a host can check that its way of linking lets panics be caught.
///
/// Fails: OUTFLANK_PANIC, always. Like any panic, it also prints to standard error.
#[unsafe(no_mangle)]
pub extern "C" fn outflank_test_panic() -> outflank_status {
    guard(|| panic!("outflank_test_panic was called"))
}
