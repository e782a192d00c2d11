//! Starting and ending threads in a way that lets the host unload the library.
//!
//! Rust gives a thread that spawns another a thread-local with a destructor, and glibc keeps a
//! library loaded for as long as such a destructor is due. So a handle's threads are started from a
//! short-lived thread that `pthread_create` makes, and the host's own threads are left unmarked.

use crate::pointers::{Handle, free};
use crate::status::guard;

/// Makes a value and starts its threads.
pub(crate) fn with_threads<T: Send>(
    make: impl FnOnce() -> outflank::Result<T> + Send,
    start_threads: fn(&mut T),
) -> outflank::Result<T> {
    system::aside(|| {
        let mut value = make()?;
        start_threads(&mut value);
        Ok(value)
    })
}

/// Frees a handle that may have started more than the caller's thread.
pub(crate) unsafe fn free_with_threads<H: Handle>(handle: *mut H, threaded: fn(&H::Value) -> bool) {
    let threaded = unsafe { handle.as_ref() }.is_some_and(|handle| threaded(handle.value()));
    unsafe { free(handle) };
    if threaded {
        guard(|| {
            system::sweep();
            Ok(())
        });
    }
}

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
mod system {
    pub fn aside<T>(job: impl FnOnce() -> T) -> T {
        job()
    }

    pub fn sweep() {}
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod system {
    /// Frees the records that the thread pool's collector holds of ended threads, which it otherwise
    /// keeps until another pool runs, and which leak checkers report as lost.
    pub fn sweep() {
        // A record is freed two epochs after it is unlinked, and a round frees only some.
        aside(|| (0..16).for_each(|_| crossbeam_epoch::pin().flush()));
    }

    /// Does a job on a new thread and waits for it, or on this one if the system has none to give.
    pub fn aside<T: Send>(job: impl FnOnce() -> T + Send) -> T {
        use std::ffi::c_void;
        use std::panic::{AssertUnwindSafe, catch_unwind, resume_unwind};
        use std::ptr::{null, null_mut};

        extern "C" fn enter(run: *mut c_void) -> *mut c_void {
            unsafe { (*run.cast::<&mut dyn FnMut()>())() };
            null_mut()
        }

        let (mut job, mut result, mut thread) = (Some(job), None, 0);
        let mut run: &mut dyn FnMut() =
            &mut || result = job.take().map(|job| catch_unwind(AssertUnwindSafe(job)));
        // SAFETY: `run` holds only what is `Send`, cannot unwind, and outlives the joined thread.
        unsafe {
            if libc::pthread_create(&mut thread, null(), enter, (&raw mut run).cast()) == 0 {
                libc::pthread_join(thread, null_mut());
            } else {
                run();
            }
        }
        result.expect("the job has run").unwrap_or_else(|panic| resume_unwind(panic))
    }
}
