//! A frame's registers, each with a value for all 32 lanes.
//!
//! Most values in a kernel are the same in every lane or grow evenly with the lane. Those are kept as a few numbers,
//! and spread over a row only when an instruction needs one.

use std::array::from_fn;

use super::affine::Affine;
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
    let mut all = 0;
    for lane in 0..LANES {
        all |= word(lane);
    }
    all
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
    pitch: i32,
    row_bits: u8,
    form: Form,
}

impl Shape {
    #[inline(always)]
    fn narrow(high: u32) -> Self {
        Self { form: Form::Narrow, ..Affine::uniform(join(0, high)).into() }
    }

    /// Meaningful only in the first two forms.
    #[inline(always)]
    fn affine(&self) -> Affine {
        Affine { base: self.base, stride: self.stride, pitch: self.pitch, row_bits: self.row_bits }
    }
}

impl From<Affine> for Shape {
    #[inline(always)]
    fn from(Affine { base, stride, pitch, row_bits }: Affine) -> Self {
        Self { base, stride, pitch, row_bits, form: Form::Affine }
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
    #[inline]
    pub fn reset(&mut self, code: &Code) {
        self.undefined.clear();
        self.shapes.clear();
        self.shapes.extend(code.initial.iter().map(|&bits| Shape::from(Affine::uniform(bits))));
        self.shapes.extend([Shape::from(Affine::uniform(0)); 3]);
        if self.low.len() < self.shapes.len() {
            self.low.resize(self.shapes.len(), [0; LANES]);
            self.high.resize(self.shapes.len(), [0; LANES]);
        }
    }

    /// Registers that no instruction names: for an address, for a value that is copied, and for [`Self::build`].
    pub fn scratch(&self) -> [Reg; 3] {
        [1, 2, 3].map(|back| self.shapes.len() as Reg - back)
    }

    #[inline(always)]
    pub fn affine(&self, reg: Reg) -> Option<Affine> {
        let shape = &self.shapes[reg as usize];
        (shape.form <= Form::Spread).then(|| shape.affine())
    }

    #[inline(always)]
    pub fn uniform(&self, reg: Reg) -> Option<u64> {
        self.affine(reg).filter(|affine| affine.is_uniform()).map(|affine| affine.base)
    }

    #[inline(always)]
    pub fn lane(&self, reg: Reg, lane: usize) -> u64 {
        let shape = &self.shapes[reg as usize];
        match shape.form {
            Form::Affine | Form::Spread => shape.affine().at(lane),
            Form::Narrow => shape.base | u64::from(self.low[reg as usize][lane]),
            Form::Wide => join(self.low[reg as usize][lane], self.high[reg as usize][lane]),
        }
    }

    /// The high word, if `lanes` all have the same.
    #[inline(always)]
    pub fn common_high(&self, reg: Reg, lanes: u32) -> Option<u32> {
        let shape = self.shapes[reg as usize];
        if shape.form != Form::Wide {
            return Some((shape.base >> 32) as u32);
        }
        self.common_high_of_rows(reg, lanes)
    }

    #[inline(never)]
    fn common_high_of_rows(&self, reg: Reg, lanes: u32) -> Option<u32> {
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
        self.shapes[reg].affine().write_to(&mut self.low[reg]);
        self.shapes[reg].form = Form::Spread;
    }

    #[inline(never)]
    fn spread_high(&mut self, reg: usize) {
        self.high[reg].fill((self.shapes[reg].base >> 32) as u32);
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
            self.shapes[to.reg as usize] = Shape::narrow(high);
            self.low[to.reg as usize] = *low;
        } else {
            self.blend_narrow(to, high, low);
        }
    }

    /// Builds a row of words where it will stay, which spares a copy.
    #[inline(always)]
    pub fn build(&mut self, to: Destination, write: impl FnOnce(&mut Row)) {
        let [.., spare] = self.scratch();
        let reg = if to.lanes == ALL_LANES { to.reg } else { spare } as usize;
        write(&mut self.low[reg]);
        self.shapes[reg] = Shape::narrow(0);
        if to.lanes != ALL_LANES {
            self.copy(to, spare);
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
            Form::Affine | Form::Spread => self.set_affine(to, shape.affine()),
            Form::Narrow => self.set_narrow(to, (shape.base >> 32) as u32, &self.low(from).clone()),
            Form::Wide => self.set_rows(to, &self.high(from).clone(), &self.low(from).clone()),
        }
    }

    /// Copies a register of another frame.
    pub fn import(&mut self, to: Destination, source: &Self, from: Reg) {
        let shape = source.shapes[from as usize];
        match shape.form {
            Form::Affine | Form::Spread => self.set_affine(to, shape.affine()),
            Form::Narrow => self.set_narrow(to, (shape.base >> 32) as u32, source.low(from)),
            Form::Wide => self.set_rows(to, source.high(from), source.low(from)),
        }
    }

    #[inline(never)]
    fn blend_affine(&mut self, to: Destination, value: Affine) {
        if self.affine(to.reg) != Some(value) {
            let mut row = [0; LANES];
            value.write_to(&mut row);
            self.blend_narrow(to, (value.base >> 32) as u32, &row);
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
        self.shapes[reg] = Shape::narrow(high);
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
