//! The types of the numbers in observations and logits.

#[derive(Clone, Copy, Default, PartialEq, Eq)]
#[cfg_attr(not(target_os = "cuda"), derive(serde::Deserialize), serde(rename_all = "lowercase"))]
#[repr(u8)]
pub(crate) enum Element {
    #[default]
    Uint8,
    Float16,
    Bfloat16,
    Float32,
}

impl Element {
    #[inline(always)]
    pub const fn bytes(self) -> usize {
        // A `match` becomes a table, and a GPU would wait for its memory.
        1 << (self as usize).div_ceil(2)
    }

    /// The bits of a byte's value, which each type holds exactly.
    #[inline(always)]
    pub fn encode(self, byte: u8) -> u32 {
        let single = f32::from(byte).to_bits();
        match self {
            Self::Uint8 => byte.into(),
            Self::Float16 => (single >> 13).saturating_sub((127 - 15) << 10),
            Self::Bfloat16 => single >> 16,
            Self::Float32 => single,
        }
    }

    /// The value of some bits, which `f32` holds exactly.
    #[inline(always)]
    pub fn decode(self, bits: u32) -> f32 {
        match self {
            Self::Uint8 => bits as f32,
            Self::Float16 => {
                let (sign, size) = (bits >> 15 << 31, (bits & 0x7fff) << 13);
                // The product moves the exponent, and makes a subnormal half a normal single.
                let finite = f32::from_bits(size) * f32::from_bits((2 * 127 - 15) << 23);
                let size = if size >> 23 == 31 { size | 0xff << 23 } else { finite.to_bits() };
                f32::from_bits(sign | size)
            }
            Self::Bfloat16 => f32::from_bits(bits << 16),
            Self::Float32 => f32::from_bits(bits),
        }
    }
}
