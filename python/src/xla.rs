//! The kernels as handlers of XLA's foreign function interface.
//!
//! The structs are those of `xla/ffi/api/c_api.h`, each up to the last field that is used here. That
//! much is the same in every minor version of the interface, so a handler claims its caller's.

use std::ffi::{CString, c_char, c_void};
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::ptr::{NonNull, null_mut};

use outflank::ErrorKind;
use outflank::cuda::Stream;
use outflank::packed::Plan;
use pyo3::prelude::*;
use pyo3::types::PyCapsule;

use crate::kernels::GPUS;

const MAJOR_VERSION: i32 = 0;
const METADATA: i32 = 1;
const INVALID_ARGUMENT: i32 = 3;
const RESOURCE_EXHAUSTED: i32 = 8;
const FAILED_PRECONDITION: i32 = 9;
const INTERNAL: i32 = 13;

/// An `XLA_FFI_Error`. Null is success.
type Status = *mut c_void;

/// The size and the extensions with which most structs begin.
#[repr(C)]
struct Headed<T>(usize, *const Extension, T);

impl<T> Headed<T> {
    fn new(fields: T) -> Self {
        Self(size_of::<Self>(), std::ptr::null(), fields)
    }
}

#[repr(C)]
struct Extension {
    size: usize,
    kind: i32,
    next: *const Extension,
    /// If the kind is [`METADATA`].
    metadata: *mut Metadata,
}

#[repr(C)]
struct Metadata {
    size: usize,
    version: Headed<[i32; 2]>,
    traits: u32,
}

#[repr(C)]
struct Api {
    version: Headed<[i32; 2]>,
    internal: *const c_void,
    create_error: unsafe extern "C" fn(&mut Headed<NewError>) -> Status,
    others: [*const c_void; 3],
    /// From a context to its stream.
    get_stream: unsafe extern "C" fn(&mut Headed<[*mut c_void; 2]>) -> Status,
}

#[repr(C)]
struct NewError(*const c_char, i32);

#[repr(C)]
struct Frame {
    api: *const Headed<Api>,
    context: *mut c_void,
    stage: i32,
    arguments: Headed<Buffers>,
    results: Headed<Buffers>,
    attributes: Headed<Attributes>,
}

#[repr(C)]
struct Buffers {
    len: i64,
    kinds: *const i32,
    buffers: *const *const Headed<Buffer>,
}

#[repr(C)]
struct Buffer {
    element: i32,
    data: *mut c_void,
    rank: i64,
    dimensions: *const i64,
}

#[repr(C)]
struct Attributes {
    len: i64,
    kinds: *const i32,
    names: *const *const Text,
    values: *const *const Text,
}

#[repr(C)]
struct Text(*const u8, usize);

/// # Safety
///
/// As [`std::slice::from_raw_parts`], but an empty slice may start anywhere.
unsafe fn slice<'a, T>(first: *const T, len: i64) -> &'a [T] {
    if len == 0 { &[] } else { unsafe { std::slice::from_raw_parts(first, len as usize) } }
}

/// A buffer's address and its number of bytes.
unsafe fn extent(buffer: &Buffer) -> (usize, usize) {
    let bytes = match buffer.element {
        1 | 2 | 6 => 1,
        3 | 7 | 10 | 16 => 2,
        4 | 8 | 11 => 4,
        5 | 9 => 8,
        other => panic!("no kernel takes XLA's type {other}"),
    };
    let len: i64 = unsafe { slice(buffer.dimensions, buffer.rank) }.iter().product();
    (buffer.data.expose_provenance(), len as usize * bytes)
}

/// Runs a call that `outflank.jax` has made. Its attributes, in XLA's order, are the texts `arrays`,
/// with the names of the arguments and the results, and `plan`.
unsafe fn execute(frame: &Frame, stream: Option<Stream>) -> outflank::Result<()> {
    // SAFETY: XLA's pointers are valid during the call. Its buffers are on the handler's device,
    // and its results overlap nothing.
    unsafe {
        let texts = slice(frame.attributes.2.values, frame.attributes.2.len);
        let [names, plan] = [texts[0], texts[1]]
            .map(|text| String::from_utf8_lossy(slice((*text).0, (*text).1 as i64)));
        let lists = [&frame.arguments.2, &frame.results.2];
        let buffers = lists.into_iter().flat_map(|list| slice(list.buffers, list.len));
        let arrays = names.split(' ').zip(buffers).map(|(name, &buffer)| {
            let (address, bytes) = extent(&(*buffer).2);
            (name, address, bytes)
        });
        let plan = Plan::from_json(&plan)?;
        let job = plan.job(arrays, 1.0)?;
        match stream {
            Some(stream) => GPUS.launch(&plan, &job, stream),
            None => plan.run(&job, None),
        }
    }
}

unsafe extern "C" fn handler<const ON_GPU: bool>(
    Headed(_, extension, frame): &Headed<Frame>,
) -> Status {
    // SAFETY: XLA's pointers are valid during the call.
    unsafe {
        if !extension.is_null() && (**extension).kind == METADATA {
            let metadata = (**extension).metadata;
            // An XLA of minor version 1 asks this without giving its interface.
            let minor = frame.api.as_ref().map_or(1, |api| api.2.version.2[1]);
            (*metadata).version = Headed::new([MAJOR_VERSION, minor]);
            (*metadata).traits = 0;
            return null_mut();
        }
        let (api, mut stream) = (&(*frame.api).2, None);
        if ON_GPU {
            let mut request = Headed::new([frame.context, null_mut()]);
            let failure = (api.get_stream)(&mut request);
            if !failure.is_null() {
                return failure;
            }
            // XLA has made the GPU's context current.
            stream = Some(Stream { ordinal: None, handle: request.2[1].expose_provenance() });
        }
        let (code, message) = match catch_unwind(AssertUnwindSafe(|| execute(frame, stream))) {
            Ok(Ok(())) => return null_mut(),
            Ok(Err(error)) => match error.kind() {
                ErrorKind::OutOfResources => (RESOURCE_EXHAUSTED, error.to_string()),
                ErrorKind::Device => (FAILED_PRECONDITION, error.to_string()),
                _ => (INVALID_ARGUMENT, error.to_string()),
            },
            Err(_) => (INTERNAL, "a bug in outflank was caught".into()),
        };
        let message = CString::new(message).unwrap_or_default();
        (api.create_error)(&mut Headed::new(NewError(message.as_ptr(), code)))
    }
}

/// Capsules of the handlers for the CPU and for CUDA.
#[pyfunction]
pub fn xla_handlers(py: Python<'_>) -> PyResult<(Bound<'_, PyCapsule>, Bound<'_, PyCapsule>)> {
    let capsule = |handler: unsafe extern "C" fn(&Headed<Frame>) -> Status| {
        let pointer = NonNull::new(handler as *mut c_void).expect("a function is not null");
        // SAFETY: a function lives as long as the module, which is never unloaded.
        unsafe { PyCapsule::new_with_pointer(py, pointer, c"xla._CUSTOM_CALL_TARGET") }
    };
    Ok((capsule(handler::<false>)?, capsule(handler::<true>)?))
}
