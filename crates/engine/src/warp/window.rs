//! Moves a warp's values to and from a window: a page, or a shared variable.

use super::affine::{Affine, QUAD};
use super::registers::{ALL_LANES, Registers, Row, first_lane, lane_mask, or_of_lanes, row_of};
use crate::code::{Reg, Width};

type Word = [u8; 4];

impl Registers {
    /// Where each active lane's access is in a window, if they are all inside it and aligned. `first` is the
    /// position of the first of them. Other lanes get zero.
    #[inline(always)]
    pub fn positions(&mut self, at: Reg, active: u32, size: u32, first: usize, window: usize) -> Option<Row> {
        const SIGN: u32 = 1 << 31;
        self.common_high(at, active)?;
        self.spread(at, Width::Narrow);
        let (low, last) = (self.low(at), (window as u32).checked_sub(size)?);
        let start = low[first_lane(active)].wrapping_sub(first as u32);
        let mut positions = row_of(|lane| low[lane].wrapping_sub(start));
        if active != ALL_LANES {
            positions = row_of(|lane| positions[lane] & lane_mask(active, lane));
        }
        let flaws = or_of_lanes(|lane| positions[lane] | (last.wrapping_sub(positions[lane]) & SIGN));
        (flaws & (SIGN | (size - 1)) == 0).then_some(positions)
    }
}

/// The index of every lane's word in a window, if even the inactive ones are inside it. `lane` is at `position`,
/// which is aligned.
#[inline(always)]
pub fn word_pattern(addresses: Affine, lane: usize, position: usize, size: u32, window: usize) -> Option<Affine> {
    let (start, (least, greatest)) = (position as i64 - i64::from(addresses.step(lane)), addresses.steps());
    let fits = size == 4 && (addresses.stride | addresses.pitch) % 4 == 0 && start + least >= 0;
    let words =
        Affine { base: start as u64 / 4, stride: addresses.stride >> 2, pitch: addresses.pitch >> 2, ..addresses };
    (fits && start + greatest + 4 <= window as i64).then_some(words)
}

#[inline(always)]
pub fn read_pattern(words: &[Word], pattern: Affine, row: &mut Row) {
    let quads = row.as_chunks_mut::<QUAD>().0;
    let word = |at: usize| u32::from_le_bytes(words[at]);
    let start = |quad: usize| pattern.at(quad * QUAD) as usize;
    match (pattern.stride, pattern.row_bits) {
        (1, Affine::ONE_ROW) => {
            for (place, word) in row.iter_mut().zip(&words[pattern.base as usize..][..32]) {
                *place = u32::from_le_bytes(*word);
            }
        }
        (1, _) => {
            for (at, quad) in quads.iter_mut().enumerate() {
                let words = &words[start(at)..][..QUAD];
                *quad = std::array::from_fn(|x| u32::from_le_bytes(words[x]));
            }
        }
        (0, _) => quads.iter_mut().enumerate().for_each(|(at, quad)| *quad = [word(start(at)); QUAD]),
        (stride, _) => {
            for (at, quad) in quads.iter_mut().enumerate() {
                *quad = std::array::from_fn(|x| word(start(at).wrapping_add_signed(x as isize * stride as isize)));
            }
        }
    }
}

/// For a pattern whose stride is one. Says whether any word changed.
#[inline(always)]
pub fn write_rows(words: &mut [Word], pattern: Affine, row: &Row) -> bool {
    let mut changes = [0; QUAD];
    for (at, quad) in row.as_chunks::<QUAD>().0.iter().enumerate() {
        let words = &mut words[pattern.at(at * QUAD) as usize..][..QUAD];
        changes = std::array::from_fn(|x| changes[x] | (u32::from_le_bytes(words[x]) ^ quad[x]));
        words.copy_from_slice(&quad.map(u32::to_le_bytes));
    }
    changes != [0; QUAD]
}

/// Reads `SIZE` bytes at each aligned position.
#[inline(never)]
pub fn gather<const SIZE: usize>(window: &[u8], positions: &Row, row: &mut Row) {
    let values = window.as_chunks::<SIZE>().0;
    for (place, &position) in row.iter_mut().zip(positions) {
        let mut word = [0; 4];
        word[..SIZE].copy_from_slice(&values[position as usize / SIZE]);
        *place = u32::from_le_bytes(word);
    }
}
