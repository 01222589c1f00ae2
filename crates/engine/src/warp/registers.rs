//! A frame's registers, each with a value for all 32 lanes.
//!
//! Most values in a kernel are the same in every lane or grow evenly with the lane. Those are kept as two numbers,
//! and spread over a row only when an instruction needs one.

use std::array::from_fn;

use super::undefined::Undefined;
use crate::code::{Bits, Code, Reg, Width};

pub const LANES: usize = 32;
pub const ALL_LANES: u32 = u32::MAX;

/// One word for each lane.
pub type Row = [u32; LANES];

const LANE_BITS: Row = {
    let (mut bits, mut lane) = ([0; LANES], 0);
    while lane < LANES {
        bits[lane] = 1 << lane;
        lane += 1;
    }
    bits
};

pub fn each_lane(mut lanes: u32) -> impl Iterator<Item = usize> {
    std::iter::from_fn(move || {
        let lane = (lanes != 0).then(|| lanes.trailing_zeros() as usize % LANES);
        lanes &= lanes.wrapping_sub(1);
        lane
    })
}

/// `lanes` is not empty.
pub fn first_lane(lanes: u32) -> usize {
    lanes.trailing_zeros() as usize % LANES
}

/// All ones if the lane is in the set, and otherwise zero. In this form, loops over lanes become SIMD.
#[inline(always)]
pub fn lane_mask(lanes: u32, lane: usize) -> u32 {
    u32::from(lanes & LANE_BITS[lane] != 0).wrapping_neg()
}

#[inline(always)]
pub fn lanes_where(test: impl Fn(usize) -> bool) -> u32 {
    or_of_lanes(|lane| u32::from(test(lane)).wrapping_neg() & LANE_BITS[lane])
}

#[inline(always)]
pub fn or_of_lanes(word: impl Fn(usize) -> u32) -> u32 {
    (0..LANES).fold(0, |all, lane| all | word(lane))
}

#[inline(always)]
pub fn row_of(word: impl Fn(usize) -> u32) -> Row {
    let mut row = [0; LANES];
    for (lane, place) in row.iter_mut().enumerate() {
        *place = word(lane);
    }
    row
}

#[inline(always)]
pub fn blend(lanes: u32, then: &Row, otherwise: &Row) -> Row {
    row_of(|lane| otherwise[lane] ^ ((then[lane] ^ otherwise[lane]) & lane_mask(lanes, lane)))
}

/// `base + lane * stride`, with the same high word in every lane.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Affine {
    pub base: u64,
    pub stride: i32,
}

impl Affine {
    const LONGEST_STRIDE: u64 = 1 << 24;

    pub fn uniform(base: u64) -> Self {
        Self { base, stride: 0 }
    }

    /// From three samples of a function that is linear apart from wrapping round, if it does not wrap here.
    #[inline(always)]
    pub fn sample(value: impl Fn(usize) -> u64) -> Option<Self> {
        let (base, last) = (value(0), value(LANES - 1));
        let stride = value(1).wrapping_sub(base) as i64;
        let affine = Self { base, stride: stride as i32 };
        let fits = stride.unsigned_abs() <= Self::LONGEST_STRIDE && (base ^ last) >> 32 == 0;
        (fits && affine.at(LANES - 1) == last).then_some(affine)
    }

    #[inline(always)]
    pub fn at(self, lane: usize) -> u64 {
        self.base.wrapping_add_signed(lane as i64 * i64::from(self.stride))
    }

    /// Whether the lanes are in order as signed numbers too.
    pub fn keeps_sign(self) -> bool {
        (self.base ^ self.at(LANES - 1)) >> 31 == 0
    }

    fn row(self) -> Row {
        if self.stride == 0 {
            return [self.base as u32; LANES];
        }
        row_of(|lane| (self.base as u32).wrapping_add((self.stride as u32).wrapping_mul(lane as u32)))
    }
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
enum Form {
    /// Only the shape holds the value.
    Affine,
    /// The low row holds it too.
    Spread,
    /// The low row, under the shape's high word.
    Narrow,
    /// Both rows.
    Wide,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
struct Shape {
    base: u64,
    stride: i32,
    form: Form,
}

impl From<Affine> for Shape {
    fn from(Affine { base, stride }: Affine) -> Self {
        Self { base, stride, form: Form::Affine }
    }
}

/// A register, and the lanes of it that a write may change.
#[derive(Clone, Copy, Debug)]
pub struct Destination {
    pub reg: Reg,
    pub lanes: u32,
}

impl Destination {
    pub fn whole(reg: Reg) -> Self {
        Self { reg, lanes: ALL_LANES }
    }
}

#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub struct Registers {
    shapes: Vec<Shape>,
    low: Vec<Row>,
    high: Vec<Row>,
    pub undefined: Undefined,
}

impl Registers {
    pub fn reset(&mut self, code: &Code) {
        self.undefined.clear();
        self.shapes.clear();
        self.shapes.extend(code.initial.iter().map(|&bits| Shape::from(Affine::uniform(bits))));
        self.shapes.extend([Shape::from(Affine::uniform(0)); 2]);
        if self.low.len() < self.shapes.len() {
            self.low.resize(self.shapes.len(), [0; LANES]);
            self.high.resize(self.shapes.len(), [0; LANES]);
        }
    }

    /// Two registers that no instruction names.
    pub fn scratch(&self) -> [Reg; 2] {
        [1, 2].map(|back| self.shapes.len() as Reg - back)
    }

    #[inline(always)]
    pub fn affine(&self, reg: Reg) -> Option<Affine> {
        let Shape { base, stride, form } = self.shapes[reg as usize];
        (form <= Form::Spread).then_some(Affine { base, stride })
    }

    #[inline(always)]
    pub fn uniform(&self, reg: Reg) -> Option<u64> {
        self.affine(reg).filter(|affine| affine.stride == 0).map(|affine| affine.base)
    }

    #[inline]
    pub fn lane(&self, reg: Reg, lane: usize) -> u64 {
        let Shape { base, stride, form } = self.shapes[reg as usize];
        match form {
            Form::Affine | Form::Spread => Affine { base, stride }.at(lane),
            Form::Narrow => base | u64::from(self.low[reg as usize][lane]),
            Form::Wide => join(self.low[reg as usize][lane], self.high[reg as usize][lane]),
        }
    }

    /// The high word, if `lanes` all have the same.
    #[inline]
    pub fn common_high(&self, reg: Reg, lanes: u32) -> Option<u32> {
        let shape = self.shapes[reg as usize];
        if shape.form != Form::Wide {
            return Some((shape.base >> 32) as u32);
        }
        let high = &self.high[reg as usize];
        let first = high[first_lane(lanes)];
        (or_of_lanes(|lane| (high[lane] ^ first) & lane_mask(lanes, lane)) == 0).then_some(first)
    }

    /// Makes the rows that a value of this width has ready to read.
    #[inline(always)]
    pub fn spread(&mut self, reg: Reg, width: Width) {
        let form = self.shapes[reg as usize].form;
        if form == Form::Affine {
            self.spread_low(reg as usize);
        }
        if width == Width::Wide && form != Form::Wide {
            self.spread_high(reg as usize);
        }
    }

    #[inline(never)]
    fn spread_low(&mut self, reg: usize) {
        let Shape { base, stride, form } = &mut self.shapes[reg];
        self.low[reg] = Affine { base: *base, stride: *stride }.row();
        *form = Form::Spread;
    }

    #[inline(never)]
    fn spread_high(&mut self, reg: usize) {
        self.high[reg] = [(self.shapes[reg].base >> 32) as u32; LANES];
    }

    /// Only after [`Self::spread`].
    #[inline(always)]
    pub fn low(&self, reg: Reg) -> &Row {
        &self.low[reg as usize]
    }

    /// Only after [`Self::spread`].
    #[inline(always)]
    pub fn high(&self, reg: Reg) -> &Row {
        &self.high[reg as usize]
    }

    /// Reads lanes as `T`. Only after [`Self::spread`].
    #[inline(always)]
    pub fn view<T: Bits>(&self, reg: Reg) -> impl Fn(usize) -> T {
        let low = self.low(reg);
        let high = if T::WIDTH == Width::Wide { self.high(reg) } else { low };
        move |lane| T::of(if T::WIDTH == Width::Wide { join(low[lane], high[lane]) } else { low[lane].into() })
    }

    pub fn all_lanes(&mut self, reg: Reg) -> [u64; LANES] {
        self.spread(reg, Width::Wide);
        from_fn(self.view(reg))
    }

    #[inline(always)]
    pub fn set_affine(&mut self, to: Destination, value: Affine) {
        if to.lanes == ALL_LANES {
            self.shapes[to.reg as usize] = value.into();
        } else {
            self.blend_affine(to, value);
        }
    }

    #[inline(always)]
    pub fn set_uniform(&mut self, to: Destination, bits: u64) {
        self.set_affine(to, Affine::uniform(bits));
    }

    #[inline(always)]
    pub fn set_narrow(&mut self, to: Destination, high: u32, low: &Row) {
        if to.lanes == ALL_LANES {
            self.shapes[to.reg as usize] = Shape { base: join(0, high), stride: 0, form: Form::Narrow };
            self.low[to.reg as usize] = *low;
        } else {
            self.blend_narrow(to, high, low);
        }
    }

    #[inline(never)]
    pub fn set_rows(&mut self, to: Destination, high: &Row, low: &Row) {
        if or_of_lanes(|lane| high[lane] ^ high[0]) == 0 {
            self.set_narrow(to, high[0], low);
        } else if to.lanes == ALL_LANES {
            let reg = to.reg as usize;
            (self.low[reg], self.high[reg], self.shapes[reg].form) = (*low, *high, Form::Wide);
        } else {
            self.blend_wide(to, high, low);
        }
    }

    #[inline(never)]
    pub fn set_wide(&mut self, to: Destination, values: &[u64; LANES]) {
        self.set_rows(to, &row_of(|lane| (values[lane] >> 32) as u32), &row_of(|lane| values[lane] as u32));
    }

    #[inline]
    pub fn copy(&mut self, to: Destination, from: Reg) {
        let shape = self.shapes[from as usize];
        match shape.form {
            Form::Affine | Form::Spread => self.set_affine(to, Affine { base: shape.base, stride: shape.stride }),
            Form::Narrow => self.set_narrow(to, (shape.base >> 32) as u32, &self.low(from).clone()),
            Form::Wide => self.set_rows(to, &self.high(from).clone(), &self.low(from).clone()),
        }
    }

    /// Copies a register of another frame.
    pub fn import(&mut self, to: Destination, source: &Self, from: Reg) {
        let shape = source.shapes[from as usize];
        match shape.form {
            Form::Affine | Form::Spread => self.set_affine(to, Affine { base: shape.base, stride: shape.stride }),
            Form::Narrow => self.set_narrow(to, (shape.base >> 32) as u32, source.low(from)),
            Form::Wide => self.set_rows(to, source.high(from), source.low(from)),
        }
    }

    #[inline(never)]
    fn blend_affine(&mut self, to: Destination, value: Affine) {
        if self.affine(to.reg) != Some(value) {
            self.blend_narrow(to, (value.base >> 32) as u32, &value.row());
        }
    }

    #[inline(never)]
    fn blend_narrow(&mut self, to: Destination, high: u32, low: &Row) {
        let (reg, shape) = (to.reg as usize, self.shapes[to.reg as usize]);
        if shape.form == Form::Wide || (shape.base >> 32) as u32 != high {
            return self.blend_wide(to, &[high; LANES], low);
        }
        self.spread(to.reg, Width::Narrow);
        self.low[reg] = blend(to.lanes, low, &self.low[reg]);
        self.shapes[reg] = Shape { base: join(0, high), stride: 0, form: Form::Narrow };
    }

    #[inline(never)]
    fn blend_wide(&mut self, to: Destination, high: &Row, low: &Row) {
        let reg = to.reg as usize;
        self.spread(to.reg, Width::Wide);
        self.low[reg] = blend(to.lanes, low, &self.low[reg]);
        self.high[reg] = blend(to.lanes, high, &self.high[reg]);
        self.shapes[reg].form = Form::Wide;
    }
}

#[inline(always)]
pub fn join(low: u32, high: u32) -> u64 {
    u64::from(high) << 32 | u64::from(low)
}
