//! Sparse sets of squares as a list of numbers, with AVX2.
//!
//! Most 32-bit words of such sets are empty and the rest have a bit or two, so any branch on one is a
//! coin toss. Instead the words that have a bit are packed together, and eight of them at a time give
//! up their four lowest bits.
//!
//! SAFETY, for the instructions in every block here: each function takes an `Avx2`.

use std::arch::x86_64::*;
use std::mem::{MaybeUninit, transmute};

use super::Avx2;

const MOST_SETS: usize = 96;

/// For each choice of the empty words of a set, the places of the others.
static PACKINGS: [[u32; 8]; 256] = {
    let (mut table, mut empty) = ([[0; 8]; 256], 0);
    while empty < 256 {
        let (mut word, mut kept) = (0, 0);
        while word < 8 {
            table[empty][kept] = word;
            kept += !empty >> word & 1;
            word += 1;
        }
        empty += 1;
    }
    table
};

/// [`Cpu::list_cells`](crate::board::cpu::Cpu::list_cells).
#[inline(always)]
pub(super) fn list_cells<const FILES: u16>(
    cpu: Avx2,
    sets: impl Iterator<Item = (u16, [u64; 4])>,
    ids: &mut [u16],
) -> usize {
    assert!(sets.size_hint().1.is_some_and(|most| most <= MOST_SETS));
    // The words that have a bit, and for each a note: its place in its set, then the set's number.
    let mut room = MaybeUninit::<[[u32; 8 * MOST_SETS + 8]; 2]>::uninit();
    let words = room.as_mut_ptr().cast::<u32>();
    let notes = words.wrapping_add(8 * MOST_SETS + 8);
    let (mut count, mut len) = (0, 0);
    // SAFETY: a set adds at most 8 to `count`, and all below `count + 8` is written before it is read.
    unsafe {
        let zero = _mm256_setzero_si256();
        for (base, set) in sets.take(MOST_SETS) {
            let set = transmute::<[u64; 4], __m256i>(set);
            let empty =
                _mm256_movemask_ps(_mm256_castsi256_ps(_mm256_cmpeq_epi32(set, zero))) as u8;
            let places = transmute::<[u32; 8], __m256i>(PACKINGS[usize::from(empty)]);
            let noted = _mm256_blend_epi16::<0xaa>(places, _mm256_set1_epi16(base as i16));
            _mm256_storeu_si256(words.add(count).cast(), _mm256_permutevar8x32_epi32(set, places));
            _mm256_storeu_si256(notes.add(count).cast(), noted);
            count += empty.count_zeros() as usize;
        }
        _mm256_storeu_si256(words.add(count).cast(), zero);
        _mm256_storeu_si256(notes.add(count).cast(), zero);
        for at in (0..count).step_by(8) {
            let (words, notes) = (&*words.add(at).cast(), &*notes.add(at).cast());
            let room = ids[len..].first_chunk_mut().expect("there is room for the ids");
            len += list_eight::<FILES>(cpu, words, notes, room);
        }
    }
    len
}

#[inline(always)]
fn list_eight<const FILES: u16>(
    cpu: Avx2,
    words: &[u32; 8],
    notes: &[u32; 8],
    ids: &mut [u16; 9 * 32],
) -> usize {
    let (mut rest, bases) = unsafe {
        let vector = transmute::<[u32; 8], __m256i>;
        let bases =
            _mm256_madd_epi16(vector(*notes), _mm256_set1_epi32((1 << 16) + 2 * i32::from(FILES)));
        // A word's second rank moves down to the end of its first, so that its bits count cells.
        let cells = match FILES {
            16 => vector(*words),
            _ => _mm256_madd_epi16(vector(*words), _mm256_set1_epi32(1 << (16 + FILES) | 1)),
        };
        (cells, _mm256_blend_epi16::<0xaa>(bases, _mm256_slli_epi32::<16>(bases)))
    };
    // A word's ids overshoot into those of the next, which are written after them.
    macro_rules! write_rounds {
        ($rounds:expr) => {{
            let mut len = 0;
            for (word, place) in words.iter().zip([0, 1, 4, 5, 2, 3, 6, 7]) {
                for (to, round) in ids[len..].as_chunks_mut().0.iter_mut().zip($rounds) {
                    *to = round[place];
                }
                len += word.count_ones() as usize;
            }
            len
        }};
    }
    let is_empty = |rest| unsafe { transmute::<__m256i, [u64; 4]>(rest) } == [0; 4];
    let first = take_four(cpu, &mut rest, bases);
    if is_empty(rest) {
        return write_rounds!([&first]);
    }
    let second = take_four(cpu, &mut rest, bases);
    if is_empty(rest) {
        return write_rounds!([&first, &second]);
    }
    let (mut rounds, mut count) = ([second; 8], 2);
    rounds[0] = first;
    while !is_empty(rest) {
        (rounds[count], count) = (take_four(cpu, &mut rest, bases), count + 1);
    }
    write_rounds!(&rounds[..count])
}

/// Takes the four lowest bits out of each word, and gives their ids, for the words in the order 0, 1,
/// 4, 5, 2, 3, 6, 7. `bases` has each word's first id twice.
#[inline(always)]
fn take_four(_: Avx2, rest: &mut __m256i, bases: __m256i) -> [[u16; 4]; 8] {
    unsafe {
        // As a float, a power of two has 127 more than its exponent in its bits from the 23rd.
        let (zero, bases) =
            (_mm256_setzero_si256(), _mm256_sub_epi16(bases, _mm256_set1_epi16(127)));
        let (mut floats, mut pairs) = ([[zero; 2]; 2], [zero; 2]);
        for float in floats.as_flattened_mut() {
            let lowest = _mm256_and_si256(*rest, _mm256_sub_epi32(zero, *rest));
            *rest = _mm256_xor_si256(*rest, lowest);
            *float = _mm256_castps_si256(_mm256_cvtepi32_ps(lowest));
        }
        for (pair, [first, second]) in pairs.iter_mut().zip(floats) {
            let both =
                _mm256_or_si256(_mm256_srli_epi32::<23>(first), _mm256_srli_epi32::<7>(second));
            *pair = _mm256_add_epi16(bases, _mm256_and_si256(both, _mm256_set1_epi16(0xff)));
        }
        let [low, high] = pairs;
        transmute([_mm256_unpacklo_epi32(low, high), _mm256_unpackhi_epi32(low, high)])
    }
}

#[cfg(test)]
mod tests {
    use crate::board::cpu::{Cpu, Portable, with_cpu};

    fn compare<const FILES: u16>(rng: &mut fastrand::Rng) {
        let board = ((1 << FILES) - 1) * 0x0001_0001_0001_0001;
        let (count, most_halvings) = (rng.usize(..=super::MOST_SETS), rng.u32(1..12));
        let mut word = |_| (0..rng.u32(..most_halvings)).fold(board, |bits, _| bits & rng.u64(..));
        let sets: Vec<_> = (0..count as u16)
            .map(|set| (set.wrapping_mul(65_000), [(); 4].map(&mut word)))
            .collect();
        let mut expected = vec![0; 256 * count];
        let len = Portable.list_cells::<FILES>(sets.iter().copied(), &mut expected);
        let mut found = vec![0; len + 288];
        assert_eq!(with_cpu!(|cpu| cpu.list_cells::<FILES>(sets.iter().copied(), &mut found)), len);
        assert_eq!(found[..len], expected[..len]);
    }

    #[test]
    fn sets_from_empty_to_full_are_listed_as_on_any_cpu() {
        let mut rng = fastrand::Rng::with_seed(0);
        for _ in 0..500 {
            compare::<13>(&mut rng);
            compare::<16>(&mut rng);
        }
    }
}
