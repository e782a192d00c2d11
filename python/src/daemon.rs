//! Daemon threads that are still in a call when Python exits.
//!
//! Up to 3.13, Python ends such a thread with `pthread_exit` as it asks for the GIL. With glibc that
//! unwinds the stack, and the process aborts on reaching a frame of Rust. Like Python 3.14, we let
//! the thread sleep instead.

use pyo3::prelude::*;

fn sleep_for_ever() -> ! {
    loop {
        std::thread::sleep(std::time::Duration::MAX);
    }
}

/// Takes the GIL, or never returns if Python is exiting.
pub fn attach<T>(work: impl FnOnce(Python<'_>) -> T) -> T {
    let guarded = |py: Python<'_>| {
        guard();
        work(py)
    };
    Python::try_attach(guarded).unwrap_or_else(|| sleep_for_ever())
}

/// To be called before Python code is: any of it may let go of the GIL.
#[inline]
pub fn guard() {
    #[cfg(all(target_os = "linux", target_env = "gnu"))]
    {
        _ = glibc::CLEANUP.try_with(|_| ());
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod glibc {
    use std::ffi::{c_int, c_void};

    /// Room for a `struct _pthread_cleanup_buffer`.
    type Buffer = [usize; 4];

    unsafe extern "C" {
        fn _pthread_cleanup_push(at: *mut Buffer, run: extern "C" fn(*mut c_void), on: *mut c_void);
        fn _pthread_cleanup_pop(at: *mut Buffer, execute: c_int);
    }

    thread_local! {
        pub static CLEANUP: Cleanup = Cleanup::push();
    }

    /// A handler for `pthread_exit`. One that is not on the stack runs before any frame is unwound.
    pub struct Cleanup(*mut Buffer);

    impl Cleanup {
        fn push() -> Self {
            let buffer = Box::into_raw(Box::default());
            // SAFETY: the buffer stays where it is until it is popped.
            unsafe { _pthread_cleanup_push(buffer, sleep_if_exiting, std::ptr::null_mut()) };
            Self(buffer)
        }
    }

    impl Drop for Cleanup {
        fn drop(&mut self) {
            // SAFETY: the thread is ending, so nothing that was pushed later is left.
            unsafe {
                _pthread_cleanup_pop(self.0, 0);
                drop(Box::from_raw(self.0));
            }
        }
    }

    extern "C" fn sleep_if_exiting(_: *mut c_void) {
        // SAFETY: this may be asked at any time, from any thread.
        if unsafe { pyo3::ffi::Py_IsInitialized() } == 0 {
            super::sleep_for_ever();
        }
    }
}
