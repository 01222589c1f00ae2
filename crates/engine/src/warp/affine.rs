//! Values that grow evenly across a warp, as most indices and addresses do.

use super::registers::{LANES, Row};

/// Lanes that one SIMD instruction holds.
const QUAD: usize = 4;

/// `base + x * stride + y * pitch`, where the warp covers rows of a block and a lane is at column x of row y.
/// Every lane has the same high word. All the values of one launch that are not uniform have the same row width.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Affine {
    pub base: u64,
    pub stride: i32,
    pub pitch: i32,
    /// A row has from 4 to 32 lanes.
    pub row_bits: u8,
}

/// The same, before it is known not to wrap round. Its arithmetic wraps at 64 bits.
#[derive(Clone, Copy, Debug)]
pub struct Linear {
    base: u64,
    stride: i64,
    pitch: i64,
    row_bits: u8,
}

impl Affine {
    pub const ONE_ROW: u8 = LANES.ilog2() as u8;

    #[inline(always)]
    pub fn uniform(base: u64) -> Self {
        Self { base, stride: 0, pitch: 0, row_bits: Self::ONE_ROW }
    }

    #[inline(always)]
    pub fn is_uniform(self) -> bool {
        self.stride | self.pitch == 0
    }

    /// A lane's value less the first lane's.
    #[inline(always)]
    pub fn step(self, lane: usize) -> i32 {
        let (x, y) = (lane & ((1 << self.row_bits) - 1), lane >> self.row_bits);
        x as i32 * self.stride + y as i32 * self.pitch
    }

    #[inline(always)]
    pub fn at(self, lane: usize) -> u64 {
        self.base.wrapping_add_signed(self.step(lane).into())
    }

    /// The least and the greatest [`Self::step`].
    #[inline(always)]
    pub fn steps(self) -> (i64, i64) {
        let across = i64::from(self.stride) * ((1 << self.row_bits) - 1);
        let down = i64::from(self.pitch) * ((LANES as i64 >> self.row_bits) - 1);
        (across.min(0) + down.min(0), across.max(0) + down.max(0))
    }

    /// The least and the greatest value.
    #[inline(always)]
    pub fn bounds(self) -> (u64, u64) {
        let (least, greatest) = self.steps();
        (self.base.wrapping_add_signed(least), self.base.wrapping_add_signed(greatest))
    }

    /// Whether the lanes are in the same order as signed words.
    #[inline(always)]
    pub fn keeps_sign(self) -> bool {
        let (least, greatest) = self.bounds();
        (least ^ greatest) >> 31 == 0
    }

    #[inline(always)]
    pub fn linear(self) -> Linear {
        Linear { base: self.base, stride: self.stride.into(), pitch: self.pitch.into(), row_bits: self.row_bits }
    }

    #[inline(always)]
    pub fn sign_extended(self) -> Option<Linear> {
        self.keeps_sign().then(|| Linear { base: i64::from(self.base as i32) as u64, ..self.linear() })
    }

    /// The quotient, if every lane has the same, and then the remainder.
    pub fn divided(self, divisor: u64) -> Option<(u64, Self)> {
        let (least, greatest) = self.bounds();
        let quotient = least / divisor;
        let remainder = Self { base: self.base - quotient * divisor, ..self };
        (greatest - quotient * divisor < divisor).then_some((quotient, remainder))
    }

    #[inline(always)]
    pub fn write_to(self, row: &mut Row) {
        if self.is_uniform() {
            return row.fill(self.base as u32);
        }
        let first: [u32; QUAD] =
            std::array::from_fn(|x| (self.base as u32).wrapping_add_signed(x as i32 * self.stride));
        for (at, quad) in row.as_chunks_mut::<QUAD>().0.iter_mut().enumerate() {
            let step = self.step(at * QUAD);
            *quad = first.map(|word| word.wrapping_add_signed(step));
        }
    }
}

impl Linear {
    /// Keeps the steps across a warp within an `i32`.
    const LONGEST_STEP: u64 = 1 << 24;

    #[inline(always)]
    pub fn plus(self, other: Self) -> Self {
        Self {
            base: self.base.wrapping_add(other.base),
            stride: self.stride.wrapping_add(other.stride),
            pitch: self.pitch.wrapping_add(other.pitch),
            row_bits: self.row_bits.min(other.row_bits),
        }
    }

    #[inline(always)]
    pub fn times(self, factor: u64) -> Self {
        let [stride, pitch] = [self.stride, self.pitch].map(|step| step.wrapping_mul(factor as i64));
        Self { base: self.base.wrapping_mul(factor), stride, pitch, ..self }
    }

    #[inline(always)]
    pub fn minus(self, other: Self) -> Self {
        self.plus(other.times(u64::MAX))
    }

    /// As a 32-bit value.
    #[inline(always)]
    pub fn word(self) -> Option<Affine> {
        let [stride, pitch] = [self.stride, self.pitch].map(|step| i64::from(step as i32));
        Self { base: u64::from(self.base as u32), stride, pitch, ..self }.double_word()
    }

    #[inline(always)]
    pub fn double_word(self) -> Option<Affine> {
        if self.stride.unsigned_abs() | self.pitch.unsigned_abs() >= Self::LONGEST_STEP {
            return None;
        }
        let affine =
            Affine { base: self.base, stride: self.stride as i32, pitch: self.pitch as i32, row_bits: self.row_bits };
        let (least, greatest) = affine.bounds();
        ((least ^ greatest) >> 32 == 0).then_some(affine)
    }
}
