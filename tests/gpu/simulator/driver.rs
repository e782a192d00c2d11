//! The exported functions.
//!
//! Their pointers must be valid as the real driver requires. Handles are plain numbers.

#![allow(non_snake_case)]

use std::cell::RefCell;
use std::ffi::{CStr, c_char, c_void};
use std::sync::atomic::{AtomicU32, Ordering::SeqCst};

use crate::error::{self, *};
use crate::state::{Module, State, capability, devices, driver_version, state};

type Result<T = ()> = std::result::Result<T, Code>;

/// The process that called `cuInit`, or 0.
static OWNER: AtomicU32 = AtomicU32::new(0);

thread_local! {
    /// The devices whose contexts this thread has pushed.
    static STACK: RefCell<Vec<i32>> = const { RefCell::new(Vec::new()) };
}

/// The handle of device 0's context. Those of the other devices follow it.
const FIRST_CONTEXT: usize = 0x1000;
/// A kernel's handle is its module's handle times this, plus its index.
const KERNELS: usize = 1 << 16;

/// Exports functions whose bodies give a [`Result`], and that `SIMULATOR_FAIL` can make fail.
macro_rules! export {
    ($(fn $name:ident($($parameter:ident: $kind:ty),* $(,)?) $body:block)*) => {$(
        #[unsafe(no_mangle)]
        unsafe extern "C" fn $name($($parameter: $kind),*) -> Code {
            let result: Result = injected(stringify!($name)).and_then(|()| $body);
            result.err().unwrap_or(0)
        }
    )*};
}

export! {
    fn cuInit(flags: u32) {
        require(flags == 0, INVALID_VALUE)?;
        require(devices() > 0, NO_DEVICE)?;
        _ = OWNER.compare_exchange(0, std::process::id(), SeqCst, SeqCst);
        initialized()
    }

    fn cuDriverGetVersion(version: Out<i32>) {
        put(version, driver_version())
    }

    fn cuGetErrorName(code: Code, name: Out<*const c_char>) {
        put_text(name, error::describe(code).map(|[name, _]| name))
    }

    fn cuGetErrorString(code: Code, text: Out<*const c_char>) {
        put_text(text, error::describe(code).map(|[_, text]| text))
    }

    fn cuDeviceGetCount(count: Out<i32>) {
        initialized()?;
        put(count, devices())
    }

    fn cuDeviceGet(device: Out<i32>, ordinal: i32) {
        exists(ordinal)?;
        put(device, ordinal)
    }

    fn cuDeviceGetAttribute(value: Out<i32>, attribute: i32, device: i32) {
        const MULTIPROCESSORS: i32 = 16;
        const MAJOR: i32 = 75;
        const MINOR: i32 = 76;
        exists(device)?;
        match attribute {
            MULTIPROCESSORS => put(value, 4),
            MAJOR => put(value, capability() / 10),
            MINOR => put(value, capability() % 10),
            _ => Err(INVALID_VALUE),
        }
    }

    fn cuDevicePrimaryCtxRetain(context: Out<usize>, device: i32) {
        exists(device)?;
        put(context, context_of(device))?;
        *state().retained.entry(device).or_default() += 1;
        Ok(())
    }

    fn cuDevicePrimaryCtxRelease_v2(device: i32) {
        exists(device)?;
        let mut state = state();
        let count = state.retained.get_mut(&device).ok_or(INVALID_CONTEXT)?;
        *count -= 1;
        if *count == 0 {
            state.retained.remove(&device);
            for module in &mut state.modules {
                module.take_if(|module| module.device == device);
            }
        }
        Ok(())
    }

    fn cuCtxPushCurrent_v2(context: usize) {
        initialized()?;
        let device = state().retained.keys().copied().find(|&it| context_of(it) == context);
        let device = device.ok_or(INVALID_CONTEXT)?;
        STACK.with_borrow_mut(|stack| stack.push(device));
        Ok(())
    }

    fn cuCtxPopCurrent_v2(context: Out<usize>) {
        initialized()?;
        let device = STACK.with_borrow_mut(Vec::pop).ok_or(INVALID_CONTEXT)?;
        put(context, context_of(device)).or(Ok(()))
    }

    fn cuCtxGetCurrent(context: Out<usize>) {
        initialized()?;
        put(context, top().map_or(0, context_of))
    }

    fn cuCtxGetDevice(device: Out<i32>) {
        put(device, current()?)
    }

    fn cuModuleLoadData(handle: Out<usize>, image: *const c_char) {
        let device = current()?;
        require(handle.is_some(), INVALID_VALUE)?;
        let module = Module::load(unsafe { text(image) }?, device)?;
        let modules = &mut state().modules;
        modules.push(Some(module));
        put(handle, modules.len())
    }

    fn cuModuleUnload(handle: usize) {
        let (device, state) = (current()?, &mut state());
        module(state, handle, device)?;
        state.modules[handle - 1] = None;
        Ok(())
    }

    fn cuModuleGetFunction(function: Out<usize>, handle: usize, name: *const c_char) {
        let (device, name, state) = (current()?, unsafe { text(name) }?, &mut state());
        let index = module(state, handle, device)?.kernels.iter().position(|it| it.name == name);
        put(function, handle * KERNELS + index.ok_or(NOT_FOUND)?)
    }

    fn cuLaunchKernel(
        function: usize,
        grid_x: u32, grid_y: u32, grid_z: u32,
        block_x: u32, block_y: u32, block_z: u32,
        shared_bytes: u32,
        _stream: *mut c_void,
        parameters: *const *const u8,
        extra: *mut c_void,
    ) {
        let (device, state) = (current()?, &mut state());
        let (allowed, index) = (state.allowed.clone(), function % KERNELS);
        let module = module(state, function / KERNELS, device)?;
        let kernel = module.kernels.get(index).ok_or(INVALID_HANDLE)?;
        let others = [grid_y, grid_z, block_y, block_z];
        let fits = (1..1 << 31).contains(&grid_x) && (1..=1024).contains(&block_x);
        require(fits && !others.contains(&0), INVALID_VALUE)?;
        require(others == [1; 4] && shared_bytes == 0 && extra.is_null(), NOT_SUPPORTED)?;
        let mut arguments = Vec::new();
        for (index, place) in kernel.program.kernel.parameters.iter().enumerate() {
            require(!parameters.is_null(), INVALID_VALUE)?;
            let argument = unsafe { *parameters.add(index) };
            require(!argument.is_null(), INVALID_VALUE)?;
            arguments.push(unsafe { std::slice::from_raw_parts(argument, place.len()) }.to_vec());
        }
        let name = kernel.name.clone();
        let [all, longest] = module.launch(index, [grid_x, block_x], &arguments, allowed)?;
        let counts = state.counts.entry(name).or_default();
        *counts = [counts[0] + 1, counts[1] + all, counts[2] + longest];
        Ok(())
    }
}

/// Lets kernels touch a range of host memory, which must be valid whenever one does.
#[unsafe(no_mangle)]
unsafe extern "C" fn simulator_allow(address: usize, bytes: usize) {
    let (range, allowed) = (address..address.saturating_add(bytes), &mut state().allowed);
    if !allowed.contains(&range) {
        allowed.push(range);
    }
}

/// Withdraws every range.
#[unsafe(no_mangle)]
extern "C" fn simulator_forget() {
    state().allowed.clear();
}

/// Gives and resets a kernel's counts: its launches that succeeded, the instructions of all
/// threads, and the sum over warps of the instructions of the longest lane.
#[unsafe(no_mangle)]
unsafe extern "C" fn simulator_counts(name: *const c_char, out: Out<[u64; 3]>) {
    let counts = unsafe { text(name) }.ok().and_then(|name| state().counts.remove(name));
    _ = put(out, counts.unwrap_or_default());
}

/// A pointer to a result, which may be null.
type Out<'a, T> = Option<&'a mut std::mem::MaybeUninit<T>>;

fn put<T>(out: Out<T>, value: T) -> Result {
    out.ok_or(INVALID_VALUE)?.write(value);
    Ok(())
}

fn put_text(out: Out<*const c_char>, text: Option<&'static CStr>) -> Result {
    put(out, text.map_or(std::ptr::null(), CStr::as_ptr))?;
    require(text.is_some(), INVALID_VALUE)
}

unsafe fn text<'a>(pointer: *const c_char) -> Result<&'a str> {
    require(!pointer.is_null(), INVALID_VALUE)?;
    unsafe { CStr::from_ptr(pointer) }.to_str().or(Err(INVALID_VALUE))
}

fn require(condition: bool, code: Code) -> Result {
    if condition { Ok(()) } else { Err(code) }
}

fn injected(function: &str) -> Result {
    match std::env::var("SIMULATOR_FAIL").unwrap_or_default().split_once(':') {
        Some((name, code)) if name == function => Err(code.parse().unwrap_or(UNKNOWN)),
        _ => Ok(()),
    }
}

/// Comes before any use of the lock, which a forked process may have inherited shut.
fn initialized() -> Result {
    require(OWNER.load(SeqCst) == std::process::id(), NOT_INITIALIZED)
}

fn exists(device: i32) -> Result {
    initialized()?;
    require((0..devices()).contains(&device), INVALID_DEVICE)
}

fn context_of(device: i32) -> usize {
    FIRST_CONTEXT + device as usize
}

fn top() -> Option<i32> {
    STACK.with_borrow(|stack| stack.last().copied())
}

/// The device of the current context.
fn current() -> Result<i32> {
    initialized()?;
    let device = top().ok_or(INVALID_CONTEXT)?;
    require(state().retained.contains_key(&device), CONTEXT_IS_DESTROYED)?;
    Ok(device)
}

/// A module, which must belong to the context of `device`.
fn module(state: &mut State, handle: usize, device: i32) -> Result<&mut Module> {
    let module = state.modules.get_mut(handle.wrapping_sub(1)).and_then(Option::as_mut);
    let module = module.ok_or(INVALID_HANDLE)?;
    require(module.device == device, INVALID_CONTEXT)?;
    Ok(module)
}
