//! Starting and ending threads in a way that lets the host unload the library.
//!
//! Rust gives a thread that spawns another a thread-local with a destructor, and glibc keeps a
//! library loaded for as long as such a destructor is due. So a handle's threads are started from a
//! short-lived thread that `pthread_create` makes, and the host's own threads are left unmarked.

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

#[cfg(not(all(target_os = "linux", target_env = "gnu")))]
mod system {
    pub fn aside<T>(job: impl FnOnce() -> T) -> T {
        job()
    }
}

#[cfg(all(target_os = "linux", target_env = "gnu"))]
mod system {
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
