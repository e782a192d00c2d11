//! Packed positions.

use super::{play_on, split_rules};
use crate::base::rng;
use crate::{ErrorKind, State};

/// A line of rules, a line with a position or with anything else for the usual start, then pairs of
/// bytes: a place in its row, and the bits to flip there. The checksum is made to match.
pub fn packed(data: &[u8]) {
    let lines = data.split_inclusive(|&byte| byte == b'\n');
    let (head, flips) = data.split_at(lines.take(2).map(<[u8]>::len).sum());
    let Some((rules, position)) = split_rules(head) else { return };
    let state = State::from_position(rules, position).unwrap_or_else(|_| State::new(rules));
    let mut row = state.to_packed();
    for &[place, bits] in flips.as_chunks().0 {
        row[usize::from(place) % rules.packed_size()] ^= bits;
    }
    let (words, trailer) = row.split_at_mut(rules.packed_size() - 8);
    let label = u32::from_le_bytes(trailer.as_chunks().0[0]).into();
    let words = words.as_chunks().0.iter().copied().map(u64::from_le_bytes);
    trailer[4..].copy_from_slice(&rng::hash([label].into_iter().chain(words)).to_le_bytes()[..4]);
    match State::from_packed(rules, &row) {
        Ok(state) => {
            assert_eq!(state.to_packed(), row);
            play_on(state);
        }
        Err(error) => {
            assert_eq!(error.kind(), ErrorKind::InvalidPosition);
            assert_ne!(row, state.to_packed());
        }
    }
}
