//! The few calls of NVIDIA's driver that the kernels need, and its failures as errors.

use std::ffi::{CStr, c_char, c_void};

use libloading::Library;

use crate::base::error::{Error, ErrorKind, Result};

const LIBRARY: &str = if cfg!(windows) { "nvcuda.dll" } else { "libcuda.so.1" };

/// The CUDA version that the kernels are compiled for, as the driver writes it.
const OLDEST_DRIVER: i32 = 11_000;

const OUT_OF_MEMORY: u32 = 2;
const NOT_INITIALIZED: u32 = 3;

pub(super) const FORKED: &str = "CUDA cannot be used in a process that was forked after its parent \
                                 had used it; start processes with \"spawn\" or \"forkserver\"";

/// A context, a module, a function or a stream.
pub(super) type Handle = usize;

/// The driver's library, loaded and initialised.
pub(super) struct Driver {
    calls: Calls,
    _library: Library,
}

/// Declares the calls. Each becomes a method that gives an error where the driver gives a code.
macro_rules! calls {
    ($($name:ident = $symbol:literal ($($argument:ident: $type:ty),*);)*) => {
        struct Calls {
            error_text: unsafe extern "C" fn(u32, *mut *const c_char) -> u32,
            $($name: unsafe extern "C" fn($($type),*) -> u32,)*
        }

        impl Calls {
            fn find(library: &Library) -> Result<Self, libloading::Error> {
                // SAFETY: these are the signatures of `cuda.h`, and `Driver` keeps the library.
                unsafe {
                    Ok(Self {
                        error_text: *library.get("cuGetErrorString")?,
                        $($name: *library.get($symbol)?,)*
                    })
                }
            }
        }

        impl Driver {
            $(#[allow(clippy::too_many_arguments, reason = "they are the driver's")]
            pub(super) unsafe fn $name(&self, $($argument: $type),*) -> Result<()> {
                // SAFETY: the caller follows the driver's manual.
                self.check($symbol, unsafe { (self.calls.$name)($($argument),*) })
            })*
        }
    };
}

calls! {
    init = "cuInit"(flags: u32);
    version = "cuDriverGetVersion"(version: &mut i32);
    count_devices = "cuDeviceGetCount"(count: &mut i32);
    get_device = "cuDeviceGet"(device: &mut i32, ordinal: i32);
    get_attribute = "cuDeviceGetAttribute"(value: &mut i32, attribute: i32, device: i32);
    retain_context = "cuDevicePrimaryCtxRetain"(context: &mut Handle, device: i32);
    push_context = "cuCtxPushCurrent_v2"(context: Handle);
    pop_context = "cuCtxPopCurrent_v2"(context: &mut Handle);
    current_device = "cuCtxGetDevice"(device: &mut i32);
    load_module = "cuModuleLoadData"(module: &mut Handle, image: *const c_char);
    get_function = "cuModuleGetFunction"(function: &mut Handle, module: Handle, name: *const c_char);
    launch = "cuLaunchKernel"(
        function: Handle, blocks_x: u32, blocks_y: u32, blocks_z: u32,
        threads_x: u32, threads_y: u32, threads_z: u32, shared_bytes: u32,
        stream: Handle, parameters: *mut *mut c_void, extra: *mut *mut c_void
    );
}

impl Driver {
    pub fn load() -> Result<Self> {
        // SAFETY: loading it runs NVIDIA's code alone.
        let library = unsafe { Library::new(LIBRARY) }.map_err(|_| {
            unusable(format!("NVIDIA's driver is not installed: {LIBRARY} could not be loaded"))
        })?;
        let too_old = |which| {
            unusable(format!("NVIDIA's driver is too old: {which}, and CUDA 11.0 is needed"))
        };
        let calls = Calls::find(&library).map_err(|_| too_old("it lacks a call".into()))?;
        let (driver, mut version) = (Self { calls, _library: library }, 0);
        // SAFETY: either may be the first call.
        unsafe {
            driver.version(&mut version)?;
            if version < OLDEST_DRIVER {
                return Err(too_old(format!(
                    "it has CUDA {}.{}",
                    version / 1000,
                    version % 1000 / 10
                )));
            }
            driver.init(0)?;
        }
        Ok(driver)
    }

    /// Does `work` in a context that has been retained, and leaves the thread's own as it was.
    pub fn within<T>(&self, context: Handle, work: impl FnOnce() -> Result<T>) -> Result<T> {
        // SAFETY: no context is ever released.
        unsafe { self.push_context(context)? };
        let result = work();
        // SAFETY: it has just been pushed.
        let popped = unsafe { self.pop_context(&mut 0) };
        result.and_then(|value| popped.map(|()| value))
    }

    fn check(&self, call: &str, code: u32) -> Result<()> {
        match code {
            0 => Ok(()),
            OUT_OF_MEMORY => Err(Error::new(
                ErrorKind::OutOfResources,
                format!("the GPU is out of memory, in {call}"),
            )),
            // We have initialised it, or are doing so. Only a fork undoes that.
            NOT_INITIALIZED => Err(unusable(FORKED)),
            _ => {
                let mut text = c"an unknown error".as_ptr();
                // SAFETY: the driver gives a static string, or null for a code that it does not know.
                let text = unsafe {
                    (self.calls.error_text)(code, &mut text);
                    if text.is_null() { c"an unknown error" } else { CStr::from_ptr(text) }
                };
                Err(unusable(format!(
                    "{call} failed: {} (CUDA error {code})",
                    text.to_string_lossy()
                )))
            }
        }
    }
}

pub(super) fn unusable(message: impl Into<String>) -> Error {
    Error::new(ErrorKind::Device, message)
}
