//! Address spaces, and the checks on every access.

use std::ops::Range;

use crate::error::{Fault, ILLEGAL_ADDRESS, MISALIGNED_ADDRESS};
use crate::program::Access;

/// What memory and registers hold before they are written.
pub const JUNK: u8 = 0xa5;
pub const JUNK_WORD: u64 = u64::from_ne_bytes([JUNK; 8]);

/// Parameters count as local memory, and constants as global memory.
#[derive(Clone, Copy, Debug)]
pub enum Space {
    Generic,
    Global,
    Local,
    Shared,
}

impl Space {
    pub fn named(name: &str) -> Option<Self> {
        match name {
            "global" | "const" => Some(Self::Global),
            "local" | "param" => Some(Self::Local),
            "shared" => Some(Self::Shared),
            _ => None,
        }
    }

    /// The generic address of the space's address 0. No host address is as high as these.
    pub fn window(self) -> u64 {
        match self {
            Self::Generic | Self::Global => 0,
            Self::Local => 0x10 << 56,
            Self::Shared => 0x20 << 56,
        }
    }
}

/// Each variable has this many addresses to itself, so an overrun does not land in the next one.
const SLOT: u64 = 1 << 20;

/// The variables of local or shared memory.
#[derive(Default)]
pub struct Layout {
    /// Each variable's address, and its place in the bytes that back the space.
    variables: Vec<(u64, Range<usize>)>,
    pub bytes: usize,
}

impl Layout {
    /// Gives a variable an address that has the alignment asked for, and no more.
    pub fn add(&mut self, bytes: usize, align: usize) -> (u64, Range<usize>) {
        let address = self.variables.len() as u64 * SLOT + align as u64;
        let variable = (address, self.bytes..self.bytes + bytes);
        self.bytes += bytes;
        self.variables.push(variable.clone());
        variable
    }

    fn find<'a>(&self, backing: &'a mut [u8], address: u64, bytes: usize) -> Option<&'a mut [u8]> {
        let (start, place) = self.variables.get((address / SLOT) as usize)?;
        backing[place.clone()].get_mut(address.checked_sub(*start)? as usize..)?.get_mut(..bytes)
    }
}

/// What the threads of a block can reach.
pub struct Memory<'a> {
    pub local_layout: &'a Layout,
    pub shared_layout: &'a Layout,
    pub shared: Vec<u8>,
    /// Host memory, which must stay valid during the launch.
    pub global: Vec<Range<usize>>,
}

impl Memory<'_> {
    #[inline(always)]
    pub fn reach<'a>(
        &'a mut self,
        local: &'a mut [u8],
        access: Access,
        address: u64,
    ) -> Result<&'a mut [u8], Fault> {
        let bytes = usize::from(access.bytes * access.count);
        let holds = |space: Space| address >> 56 == space.window() >> 56;
        let (space, address) = match access.space {
            Space::Generic if holds(Space::Local) => {
                (Space::Local, address - Space::Local.window())
            }
            Space::Generic if holds(Space::Shared) => {
                (Space::Shared, address - Space::Shared.window())
            }
            Space::Generic => (Space::Global, address),
            space => (space, address),
        };
        let fault =
            |code, flaw| Fault(code, format!("{bytes} bytes at {space:?} {address:#x} are {flaw}"));
        if address & (bytes as u64 - 1) != 0 {
            return Err(fault(MISALIGNED_ADDRESS, "misaligned"));
        }
        let found = match space {
            Space::Local => self.local_layout.find(local, address, bytes),
            Space::Shared => self.shared_layout.find(&mut self.shared, address, bytes),
            _ => self.host(address as usize, bytes),
        };
        found.ok_or_else(|| fault(ILLEGAL_ADDRESS, "out of bounds"))
    }

    fn host(&mut self, address: usize, bytes: usize) -> Option<&mut [u8]> {
        let holds = |range: &Range<usize>| range.contains(&address) && bytes <= range.end - address;
        let index = self.global.iter().position(holds)?;
        // Busy ranges drift to the front.
        self.global.swap(index, index / 2);
        // SAFETY: the bytes are the module's data, or `simulator_allow` has vouched for them.
        Some(unsafe { std::slice::from_raw_parts_mut(address as *mut u8, bytes) })
    }
}

/// A little-endian number of 1, 2, 4 or 8 bytes.
#[inline(always)]
pub fn read(bytes: &[u8], signed: bool) -> u64 {
    let value = match *bytes {
        [a] => u64::from(a),
        [a, b] => u16::from_le_bytes([a, b]).into(),
        [a, b, c, d] => u32::from_le_bytes([a, b, c, d]).into(),
        _ => u64::from_le_bytes(bytes.try_into().unwrap()),
    };
    let spare = 64 - 8 * bytes.len();
    if signed { ((value << spare) as i64 >> spare) as u64 } else { value }
}

#[inline(always)]
pub fn write(bytes: &mut [u8], value: u64) {
    let value = value.to_le_bytes();
    // Copies of a known length need no call.
    match bytes.len() {
        1 => bytes.copy_from_slice(&value[..1]),
        2 => bytes.copy_from_slice(&value[..2]),
        4 => bytes.copy_from_slice(&value[..4]),
        _ => bytes.copy_from_slice(&value),
    }
}
