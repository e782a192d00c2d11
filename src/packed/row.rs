//! The stored format of a packed position, which `docs/encodings.md` describes.

use core::fmt::Arguments;

use crate::base::rng;
use crate::board::cpu::Cpu;
use crate::games::{Faults, Game, Words};

const VERSION: u8 = 1;

/// A position's words and then the trailer, each little-endian. Only [`len`] of them are used.
pub(crate) type Row = [u64; size_of::<Words>() / 8 + 1];

pub(crate) const fn len<G: Game>() -> usize {
    G::WORDS + 1
}

/// The version, the game's letter and the size of the board.
#[inline(always)]
fn label<G: Game>(game: &G) -> [u8; 4] {
    [VERSION, G::PROFILE.rule_book.0 as u8, game.size().files, game.size().ranks]
}

#[inline(always)]
pub(crate) fn write<G: Game>(game: &G, position: &G::Position) -> Row {
    let (words, label) = (G::pack(position), u64::from(u32::from_le_bytes(label(game))));
    let mut row = Row::default();
    for index in 0..G::WORDS {
        row[index] = words[index].to_le();
    }
    let checksum = rng::hash([label].into_iter().chain(words[..G::WORDS].iter().copied()));
    row[G::WORDS] = (checksum << 32 | label).to_le();
    row
}

/// The position of a row that is known to be sound.
#[inline(always)]
pub(crate) fn read_sound<G: Game>(game: &G, row: &Row) -> G::Position {
    let mut words = Words::default();
    for index in 0..G::WORDS {
        words[index] = u64::from_le(row[index]);
    }
    game.unpack(&words)
}

/// The position of any row, unless it has a fault.
#[inline(always)]
pub(crate) fn read<G: Game>(
    game: &G,
    cpu: impl Cpu,
    row: &Row,
    scratch: &mut G::Legal,
    fault: &mut impl Faults,
) -> Option<G::Position> {
    let position = read_sound(game, row);
    let (expected, mut difference) = (write(game, &position), 0);
    for index in 0..len::<G>() {
        difference |= expected[index] ^ row[index];
    }
    let mut sound = difference == 0;
    if sound {
        game.check(cpu, &position, scratch, &mut |why: Arguments<'_>| {
            sound = false;
            fault(why);
        });
    } else {
        explain_damage(game, (u64::from_le(row[G::WORDS]) as u32).to_le_bytes(), fault);
    }
    sound.then_some(position)
}

#[inline(always)]
fn explain_damage<G: Game>(game: &G, found: [u8; 4], fault: &mut impl Faults) {
    let ([version, letter, files, ranks], [_, own_letter, own_files, own_ranks]) =
        (found, label(game));
    if letter != own_letter {
        fault(format_args!("the row is no packed position of {}", G::PROFILE.name));
    } else if version != VERSION {
        fault(format_args!(
            "the row has format version {version}, and this release reads {VERSION}"
        ));
    } else if (files, ranks) != (own_files, own_ranks) {
        fault(format_args!(
            "the row has {files} files and {ranks} ranks, and the rules {own_files} and {own_ranks}"
        ));
    } else {
        fault(format_args!("the row is damaged: its bytes do not match its checksum"));
    }
}

#[cfg(not(target_os = "cuda"))]
pub(crate) use bytes::{from_bytes, to_bytes};

#[cfg(not(target_os = "cuda"))]
mod bytes {
    use super::{Game, Row, len};
    use crate::base::error::{Error, Result};
    use crate::board::cpu::with_cpu;
    use crate::games::{PerGame, Rules, on_game, refuse_faults};

    impl Rules {
        /// The bytes of a packed position. See [`State::to_packed`](crate::State::to_packed).
        pub fn packed_size(&self) -> usize {
            fn size<G: Game>(_: G) -> usize {
                8 * len::<G>()
            }
            on_game!(PerGame::new(self), |game| size(game))
        }
    }

    /// Fills `bytes`, which has the size of a row.
    pub(crate) fn to_bytes<G: Game>(game: &G, position: &G::Position, bytes: &mut [u8]) {
        bytes.copy_from_slice(bytemuck::cast_slice(&super::write(game, position)[..len::<G>()]));
    }

    pub(crate) fn from_bytes<G: Game>(
        game: &G,
        bytes: &[u8],
        scratch: &mut G::Legal,
    ) -> Result<G::Position> {
        Error::check_len("a packed position", bytes.len(), 8 * len::<G>())?;
        let (mut row, mut position) = (Row::default(), None);
        bytemuck::cast_slice_mut(&mut row[..len::<G>()]).copy_from_slice(bytes);
        refuse_faults(|mut fault| {
            position = with_cpu!(|cpu| super::read(game, cpu, &row, scratch, &mut fault));
        })?;
        Ok(position.expect("a row without a fault has a position"))
    }
}
