//! What the lanes of a warp tell each other.

use crate::memory::JUNK_WORD;
use crate::program::Inputs;

pub const LANES: usize = 32;

#[derive(Clone, Copy, PartialEq)]
pub enum Exchange {
    Nothing,
    Ballot,
    Any,
    All,
    Uniform,
    Up,
    Down,
    Butterfly,
    Index,
}

impl Exchange {
    /// The operation `name.sync.mode`, and the number of its inputs.
    pub fn named(name: &str, mode: &str) -> Option<(Self, usize)> {
        Some(match (name, mode) {
            ("vote", "ballot") => (Self::Ballot, 2),
            ("vote", "any") => (Self::Any, 2),
            ("vote", "all") => (Self::All, 2),
            ("vote", "uni") => (Self::Uniform, 2),
            ("shfl", "up") => (Self::Up, 4),
            ("shfl", "down") => (Self::Down, 4),
            ("shfl", "bfly") => (Self::Butterfly, 4),
            ("shfl", "idx") => (Self::Index, 4),
            _ => return None,
        })
    }

    /// Each lane's value and predicate, from the inputs of the lanes in `members`.
    pub fn results(self, members: u32, inputs: &[Inputs; LANES]) -> [[u64; 2]; LANES] {
        let ballot = members & inputs.iter().rfold(0, |bits, it| bits << 1 | it[1] as u32 & 1);
        let vote = match self {
            Self::Nothing | Self::Ballot => ballot.into(),
            Self::Any => (ballot != 0).into(),
            Self::All => (ballot == members).into(),
            Self::Uniform => (ballot == 0 || ballot == members).into(),
            _ => return std::array::from_fn(|lane| self.shuffle(lane as i32, members, inputs)),
        };
        [[vote, 0]; LANES]
    }

    fn shuffle(self, lane: i32, members: u32, inputs: &[Inputs; LANES]) -> [u64; 2] {
        let [_, _, b, c] = inputs[lane as usize].map(|input| input as i32);
        let (b, segment) = (b & 31, c >> 8 & 31);
        let bound = lane & segment | c & 31 & !segment;
        let wanted = match self {
            Self::Up => lane - b,
            Self::Down => lane + b,
            Self::Butterfly => lane ^ b,
            _ => lane & segment | b & !segment,
        };
        let valid = if self == Self::Up { wanted >= bound } else { wanted <= bound };
        let source = if valid { wanted } else { lane } as usize;
        // PTX leaves open what comes from a lane that takes no part.
        [if members >> source & 1 == 1 { inputs[source][1] } else { JUNK_WORD }, valid.into()]
    }
}
