//! Versions of the library and of its ABI.

use std::ffi::c_char;

use crate::status::{OUTFLANK_ABI_MISMATCH, fail, guard, outflank_status};

/// The ABI that this header describes. It rises whenever something is added.
pub const OUTFLANK_ABI_VERSION: u32 = 2;
/// The oldest ABI whose programs still run on this version. It is the number in the soname.
pub const OUTFLANK_MIN_COMPATIBLE_ABI_VERSION: u32 = 1;

/// The release of the loaded library, such as "1.1.0". The text is static.
#[unsafe(no_mangle)]
pub extern "C" fn outflank_version() -> *const c_char {
    concat!(env!("CARGO_PKG_VERSION"), "\0").as_ptr().cast()
}

/// The OUTFLANK_ABI_VERSION of the loaded library.
#[unsafe(no_mangle)]
pub extern "C" fn outflank_abi_version() -> u32 {
    OUTFLANK_ABI_VERSION
}

/// Checks that the loaded library serves a program built for `version`: pass OUTFLANK_ABI_VERSION.
///
/// Fails: OUTFLANK_ABI_MISMATCH.
#[unsafe(no_mangle)]
pub extern "C" fn outflank_check_abi(version: u32) -> outflank_status {
    let (oldest, newest) = (OUTFLANK_MIN_COMPATIBLE_ABI_VERSION, OUTFLANK_ABI_VERSION);
    guard(|| {
        if (oldest..=newest).contains(&version) {
            return Ok(());
        }
        fail!(
            OUTFLANK_ABI_MISMATCH,
            "the program needs ABI version {version}; this library has {oldest} to {newest}"
        )
    })
}
