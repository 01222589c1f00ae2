//! Moves a warp's values to and from a window: a page, or a shared variable.

use lanelab_ir::Address;

use super::affine::Affine;
use super::registers::{ALL_LANES, Registers, Row, first_lane, join, lane_mask, or_of_lanes, row_of};
use crate::code::{Reg, Width};

type Word = [u8; 4];

impl Registers {
    /// The lowest and the highest address of the active lanes, if they name one allocation.
    pub fn extent(&mut self, at: Reg, active: u32) -> Option<(Address, Address)> {
        if let Some((lowest, highest)) = self.affine(at).filter(|_| active == ALL_LANES).map(Affine::bounds) {
            return Some((Address(lowest), Address(highest)));
        }
        let high = self.common_high(at, active)?;
        self.spread(at, Width::Narrow);
        let (low, mut lowest, mut highest) = (self.low(at), u32::MAX, 0);
        for (lane, word) in low.iter().enumerate() {
            lowest = lowest.min(word | !lane_mask(active, lane));
            highest = highest.max(word & lane_mask(active, lane));
        }
        Some((Address(join(lowest, high)), Address(join(highest, high))))
    }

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

/// Calls a function that is compiled for each width of a row.
macro_rules! by_row_width {
    ($pattern:expr, $function:ident $arguments:tt) => {
        match $pattern.row_bits {
            Affine::ONE_ROW => $function::<32> $arguments,
            4 => $function::<16> $arguments,
            3 => $function::<8> $arguments,
            _ => $function::<4> $arguments,
        }
    };
}

#[inline(always)]
fn row_start(pattern: &Affine, y: usize) -> usize {
    (pattern.base as usize).wrapping_add_signed(y as isize * pattern.pitch as isize)
}

#[inline(always)]
pub fn read_pattern(words: &[Word], pattern: &Affine, lanes: &mut Row) {
    #[inline(never)]
    fn read<const WIDTH: usize>(words: &[Word], pattern: &Affine, lanes: &mut Row) {
        for (y, row) in lanes.as_chunks_mut::<WIDTH>().0.iter_mut().enumerate() {
            let start = row_start(pattern, y);
            match pattern.stride as isize {
                0 => row.fill(u32::from_le_bytes(words[start])),
                1 => {
                    for (place, word) in row.iter_mut().zip(&words[start..][..WIDTH]) {
                        *place = u32::from_le_bytes(*word);
                    }
                }
                stride => {
                    for (x, place) in row.iter_mut().enumerate() {
                        *place = u32::from_le_bytes(words[start.wrapping_add_signed(x as isize * stride)]);
                    }
                }
            }
        }
    }
    by_row_width!(pattern, read(words, pattern, lanes));
}

/// For a pattern whose stride is one. Says whether any word changed.
#[inline(always)]
pub fn write_rows(words: &mut [Word], pattern: &Affine, lanes: &Row) -> bool {
    #[inline(never)]
    fn write<const WIDTH: usize>(words: &mut [Word], pattern: &Affine, lanes: &Row) -> bool {
        let mut changes = 0;
        for (y, row) in lanes.as_chunks::<WIDTH>().0.iter().enumerate() {
            for (word, new) in words[row_start(pattern, y)..][..WIDTH].iter_mut().zip(row) {
                changes |= u32::from_le_bytes(std::mem::replace(word, new.to_le_bytes())) ^ new;
            }
        }
        changes != 0
    }
    by_row_width!(pattern, write(words, pattern, lanes))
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
