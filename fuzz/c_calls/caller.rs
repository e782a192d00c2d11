//! Arguments, drawn from the fuzzer's bytes. A `0`, or no byte, draws one that is right.
//!
//! Every pointer is NULL or good for the length that goes with it, and for no more, so that
//! AddressSanitizer sees a call that oversteps it.

use std::any::Any;
use std::ffi::c_char;
use std::{ptr, slice};

use outflank::{GameKind, Rules, State};

use super::handles::{Handles, describe, value};
use crate::batch::outflank_batch;
use crate::state::outflank_state;
use crate::tree_search::outflank_tree_search;

/// What an output holds before the call.
const UNWRITTEN: u8 = 0xa5;

/// The values in a row of an array.
pub type Width = fn(&Rules) -> usize;

/// Memory that is lent to one call.
struct Block {
    bytes: *mut [u8],
    /// What it must still hold if the call fails.
    kept: Option<Vec<u8>>,
}

impl Drop for Block {
    fn drop(&mut self) {
        drop(unsafe { Box::from_raw(self.bytes) });
    }
}

/// What the call under way has been given.
#[derive(Default)]
struct Call {
    blocks: Vec<Block>,
    handles: Vec<(*mut dyn Any, Option<String>)>,
    /// Reads the handle that it makes.
    made: Option<Box<dyn FnOnce() -> *mut dyn Any>>,
    /// The length that goes with the last pointer.
    len: usize,
    last_array: Option<*mut [u8]>,
    text_out: Option<*mut c_char>,
    len_out: Option<*mut usize>,
}

pub struct Caller<'a> {
    data: slice::Iter<'a, u8>,
    /// Unless this is 0, it makes up the bytes that follow `data`.
    noise: u32,
    pub handles: Handles,
    call: Call,
    /// The last text that a call wrote.
    written: Vec<u8>,
    /// The last length that a call reported.
    needed: usize,
}

impl<'a> Caller<'a> {
    pub fn new(game: GameKind) -> Self {
        let (data, handles) = ([].iter(), Handles::of(game));
        Self { data, noise: 0, handles, call: Call::default(), written: Vec::new(), needed: 0 }
    }

    /// Begins a call whose arguments are drawn from these bytes.
    pub fn begin(&mut self, data: &'a [u8]) {
        self.needed = self.reported().unwrap_or(self.needed);
        (self.data, self.call) = (data.iter(), Call::default());
        // So one odd byte disturbs all the arguments, those far along too.
        let odd = data.iter().filter(|byte| !byte.is_ascii_alphanumeric());
        self.noise = odd.fold(0, |noise, &byte| noise.wrapping_mul(257) ^ u32::from(byte));
    }

    fn reported(&self) -> Option<usize> {
        let len = unsafe { self.call.len_out?.read_unaligned() };
        (len.to_ne_bytes() != [UNWRITTEN; size_of::<usize>()]).then_some(len)
    }

    pub fn succeeded(&mut self) {
        if let Some(made) = self.call.made.take() {
            self.handles.adopt(made());
        }
        if let Some(text) = self.call.text_out {
            let text = unsafe { std::ffi::CStr::from_ptr(text) }.to_str().unwrap();
            assert!(self.reported().is_none_or(|len| len == text.len()));
            self.written = text.into();
        }
    }

    pub fn changed_nothing(&self) -> bool {
        let intact = |Block { bytes, kept }: &Block| {
            kept.as_ref().is_none_or(|kept| kept[..] == *unsafe { &**bytes })
        };
        self.call.blocks.iter().all(intact)
            && self
                .call
                .handles
                .iter()
                .all(|(handle, before)| before.is_none() || describe(*handle) == *before)
    }
}

/// Numbers.
impl Caller<'_> {
    pub fn byte(&mut self) -> u8 {
        if let Some(byte) = self.data.next() {
            return byte ^ b'0';
        }
        self.noise = self.noise.wrapping_mul(0x9e37_79b1);
        let [.., chance, byte] = self.noise.to_le_bytes();
        if chance < 0x60 { byte } else { 0 }
    }

    pub fn pick<T: Copy>(&mut self, values: &[T]) -> T {
        values[usize::from(self.byte()) % values.len()]
    }

    /// Whether to do the unusual thing.
    pub fn rarely(&mut self) -> bool {
        self.byte() >= 0xf0
    }

    /// Mostly a small number, and otherwise any.
    pub fn number<T: TryFrom<i64> + Default>(&mut self) -> T {
        let number = match self.byte() {
            small @ ..0xe0 => i64::from(small % 16),
            0xe0..0xf0 => self.pick(&[-1, 256, 65536, i32::MAX.into(), i32::MIN.into(), i64::MAX]),
            _ => u32::from_le_bytes([(); 4].map(|()| self.byte())).into(),
        };
        number.try_into().unwrap_or_default()
    }

    pub fn float(&mut self) -> f32 {
        let odd = [f32::NAN, f32::INFINITY, f32::NEG_INFINITY, f32::MAX, f32::MIN, 1e-42];
        if self.rarely() { self.pick(&odd) } else { self.pick(&[1.0, 0.0, 0.25, -1.0, 80.0]) }
    }

    /// An id that is legal in the call's state or in that game of its batch, or any number.
    pub fn id(&mut self, game: usize) -> i32 {
        let batch = self
            .given::<outflank_batch>()
            .and_then(|batch| batch.get().ok()?.legal_actions(game).ok());
        match self.state().map(State::legal_actions).or(batch) {
            Some(legal @ [_, ..]) if !self.rarely() => self.pick(legal).into(),
            _ => self.number(),
        }
    }
}

/// Handles.
impl Caller<'_> {
    pub fn handle<H: 'static>(&mut self) -> *mut H {
        let all = self.handles.all::<H>();
        if all.is_empty() || self.rarely() {
            return ptr::null_mut();
        }
        let handle = self.pick(&all);
        self.call.handles.push((handle, describe(handle)));
        handle
    }

    /// A handle for the call to free.
    pub fn given_up<H: 'static>(&mut self) -> *mut H {
        let handle = self.handle();
        self.handles.forget(handle);
        handle
    }

    /// The place for a new handle.
    pub fn made<H: 'static>(&mut self) -> *mut *mut H {
        let place: *mut *mut H = self.out();
        self.call.made = Some(Box::new(move || unsafe { place.read_unaligned() }));
        place
    }

    fn given<'h, H: crate::pointers::Handle + 'static>(&self) -> Option<&'h H::Value> {
        self.call.handles.iter().find_map(|given| value::<H>(given.0))
    }

    pub fn state<'h>(&self) -> Option<&'h State> {
        self.given::<outflank_state>()
    }

    /// The values that an array for the call's handle needs.
    fn extent(&self, width: Width) -> usize {
        let search = self.given::<outflank_tree_search>().map(|search| match search.pending() {
            0 => search.num_roots() * width(search.rules()),
            leaves => leaves * width(search.rules()),
        });
        let batch = self.given::<outflank_batch>().map(|b| b.num_games * width(&b.rules));
        search.or(batch).or(self.state().map(|state| width(state.rules()))).unwrap_or(1)
    }
}

/// Pointers.
impl Caller<'_> {
    pub fn len(&self) -> usize {
        self.call.len
    }

    /// Lends a copy of some bytes, sometimes at an odd address; or gives NULL.
    fn lend<T>(&mut self, bytes: &[u8], is_kept: bool) -> *mut T {
        let skew = match self.byte() {
            0xf8.. => return ptr::null_mut(),
            byte => usize::from(byte >= 0xf0),
        };
        let bytes = [&[0][..skew], bytes].concat();
        let kept = is_kept.then(|| bytes.clone());
        let bytes = Box::into_raw(bytes.into_boxed_slice());
        self.call.blocks.push(Block { bytes, kept });
        unsafe { bytes.cast::<u8>().add(skew).cast() }
    }

    /// Values without padding, to be read.
    pub fn lend_values<T>(&mut self, values: &[T]) -> *mut T {
        self.call.len = values.len();
        self.lend(
            unsafe { slice::from_raw_parts(values.as_ptr().cast(), size_of_val(values)) },
            true,
        )
    }

    pub fn room<T>(&mut self, len: usize) -> *mut T {
        self.lend(&vec![UNWRITTEN; len * size_of::<T>()], true)
    }

    pub fn out<T>(&mut self) -> *mut T {
        self.room(1)
    }

    /// The `len` of a buffer, which a failure may set too.
    pub fn len_out(&mut self) -> *mut usize {
        let place: *mut usize = self.lend(&[UNWRITTEN; size_of::<usize>()], false);
        self.call.len_out = (!place.is_null()).then_some(place);
        place
    }

    fn near(&mut self, len: usize) -> usize {
        if self.rarely() { self.pick(&[len.saturating_sub(1), len + 1, 0]) } else { len }
    }

    pub fn buffer<T>(&mut self) -> *mut T {
        self.call.len = self.pick(&[self.needed + 1, self.needed, 0, 1, 300]);
        self.room(self.call.len)
    }

    pub fn text_buffer(&mut self) -> *mut c_char {
        let buffer = self.buffer();
        self.call.text_out = Some(buffer);
        buffer
    }

    /// An array to be written, which sometimes overlaps the one before it.
    pub fn array<T>(&mut self, width: Width) -> *mut T {
        let len = self.near(self.extent(width));
        let bytes = len * size_of::<T>();
        self.call.len = len;
        let overlapped = self.call.last_array.filter(|last| last.len() >= bytes && self.rarely());
        let array = overlapped.map_or_else(|| self.room::<T>(len), <*mut [u8]>::cast);
        self.call.last_array = Some(ptr::slice_from_raw_parts_mut(array.cast(), bytes));
        array
    }

    /// An array to be read, whose values repeat if it is long.
    pub fn filled<T: Copy>(&mut self, width: Width, draw: fn(&mut Self, usize) -> T) -> *mut T {
        let len = self.near(self.extent(width));
        let values: Vec<_> = (0..len.min(5)).map(|index| draw(self, index)).collect();
        self.lend_values(&values.iter().copied().cycle().take(len).collect::<Vec<_>>())
    }

    /// A struct whose first field is `size`, of this or another version.
    pub fn sized<T>(&mut self, value: T) -> *mut T {
        let own = size_of::<T>();
        let size = if self.rarely() { self.pick(&[0, 4, own - 1, own + 8, 4097]) } else { own };
        let mut bytes = vec![0; own.max(size)];
        unsafe { ptr::copy_nonoverlapping((&raw const value).cast(), bytes.as_mut_ptr(), own) };
        bytes[own..].fill(self.pick(&[0, 1]));
        bytes[..4].copy_from_slice(&(size as u32).to_ne_bytes());
        self.lend(&bytes[..size.max(4)], true)
    }

    pub fn sized_out<T>(&mut self) -> *mut T {
        self.sized(unsafe { std::mem::zeroed() })
    }

    /// One of the samples or the last text that was written, sometimes with one byte changed. That
    /// is too little to make a budget large; other targets fuzz the parsers.
    pub fn text(&mut self, samples: &[&str]) -> *mut c_char {
        let sample = samples.get(usize::from(self.byte()) % (samples.len() + 1));
        let mut text = sample.map_or_else(|| self.written.clone(), |&sample| sample.into());
        if !text.is_empty() && self.rarely() {
            let at = usize::from(u16::from_le_bytes([self.byte(), self.byte()])) % text.len();
            text[at] = self.byte();
        }
        let is_terminated = !text.contains(&0) && self.rarely();
        text.extend(is_terminated.then_some(0));
        let start = self.lend_values(&text).cast();
        self.call.len = if is_terminated { usize::MAX } else { text.len() };
        start
    }
}
