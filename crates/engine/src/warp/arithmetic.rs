//! Instructions that touch only registers.

use lanelab_ir::Scalar;

use super::affine::Affine;
use super::registers::{
    ALL_LANES, Destination, LANES, Registers, blend, each_lane, lane_mask, lanes_where, or_of_lanes, row_of,
};
use crate::code::{Alu, Apply, Bits, Comparison, Division, Place, Reg, Test, Width};

/// One lane's operands, on a GPU.
struct Scalars(u64, u64);

impl Apply for Scalars {
    type Output = u64;

    #[inline(always)]
    fn apply<A: Bits, R: Bits>(self, operation: impl Fn(A, A) -> R) -> u64 {
        operation(A::of(self.0), A::of(self.1)).canonical().bits()
    }
}

/// Computes every lane, active or not.
struct Lanewise<'a> {
    registers: &'a mut Registers,
    to: Destination,
    a: Reg,
    b: Reg,
}

impl Apply for Lanewise<'_> {
    type Output = ();

    #[inline(never)]
    fn apply<A: Bits, R: Bits>(self, operation: impl Fn(A, A) -> R) {
        let Self { registers, to, a, b } = self;
        registers.spread(a, A::WIDTH);
        registers.spread(b, A::WIDTH);
        let (a, b) = (registers.view(a), registers.view(b));
        let value = move |lane| operation(a(lane), b(lane)).canonical().bits();
        if R::WIDTH == Width::Narrow {
            let row = row_of(move |lane| value(lane) as u32);
            registers.set_narrow(to, 0, &row);
        } else {
            let values = std::array::from_fn(value);
            registers.set_wide(to, &values);
        }
    }
}

/// Finds the lanes that pass a test.
struct Passing<'a>(&'a mut Registers, Reg, Reg);

impl Apply for Passing<'_> {
    type Output = u32;

    #[inline(never)]
    fn apply<A: Bits, R: Bits>(self, test: impl Fn(A, A) -> R) -> u32 {
        let Self(registers, a, b) = self;
        registers.spread(a, A::WIDTH);
        registers.spread(b, A::WIDTH);
        let (a, b) = (registers.view(a), registers.view(b));
        lanes_where(|lane| test(a(lane), b(lane)).bits() != 0)
    }
}

/// The result of an operation on operands that are not both uniform, if it is affine too.
#[inline(always)]
fn affine_result(op: Alu, a: Affine, b: Affine) -> Option<Affine> {
    let product = || match (a.is_uniform(), b.is_uniform()) {
        (true, _) => Some(b.linear().times(a.base)),
        (_, true) => Some(a.linear().times(b.base)),
        _ => None,
    };
    match op {
        Alu::Add32 => a.linear().plus(b.linear()).word(),
        Alu::Subtract32 => a.linear().minus(b.linear()).word(),
        Alu::Multiply32 => product()?.word(),
        Alu::Add64 => a.linear().plus(b.linear()).double_word(),
        Alu::Subtract64 => a.linear().minus(b.linear()).double_word(),
        Alu::Multiply64 => product()?.double_word(),
        Alu::SignExtend32 => a.sign_extended()?.double_word(),
        Alu::LowWord => a.linear().word(),
        _ if !b.is_uniform() => None,
        Alu::ShiftLeft32 if b.base < 32 => a.linear().times(1 << b.base).word(),
        // The rest are divisions by a power of two.
        _ if a.bounds().1 >> 31 != 0 || b.base >> 31 != 0 => None,
        Alu::And32 if (b.base + 1).is_power_of_two() => Some(a.divided(b.base + 1)?.1),
        Alu::ShiftRightU32 | Alu::ShiftRightI32 if b.base < 32 => Some(Affine::uniform(a.divided(1 << b.base)?.0)),
        _ => None,
    }
}

impl Registers {
    #[inline(always)]
    pub fn alu(&mut self, op: Alu, to: Destination, a: Reg, b: Reg) {
        if let (Some(a), Some(b)) = (self.affine(a), self.affine(b)) {
            if a.is_uniform() && b.is_uniform() {
                return self.set_uniform(to, op.on(Scalars(a.base, b.base)));
            }
            if let Some(result) = affine_result(op, a, b) {
                return self.set_affine(to, result);
            }
        }
        if matches!(op, Alu::ShiftLeft32 | Alu::ShiftRightU32 | Alu::ShiftRightI32)
            && let Some(count @ 0..32) = self.uniform(b)
        {
            return self.shift_evenly(op, to, a, count as u32);
        }
        op.on(Lanewise { registers: self, to, a, b });
    }

    /// SIMD shifts take one count for all lanes.
    #[inline(never)]
    fn shift_evenly(&mut self, op: Alu, to: Destination, a: Reg, count: u32) {
        self.spread(a, Width::Narrow);
        let a = self.low(a);
        let row = match op {
            Alu::ShiftLeft32 => row_of(|lane| a[lane] << count),
            Alu::ShiftRightU32 => row_of(|lane| a[lane] >> count),
            _ => row_of(|lane| (a[lane] as i32 >> count) as u32),
        };
        self.set_narrow(to, 0, &row);
    }

    /// The lanes, active or not, for which a comparison holds.
    #[inline(always)]
    pub fn lanes_passing(&mut self, &Comparison { test, negated, a, b }: &Comparison) -> u32 {
        let lanes = match (self.affine(a), self.affine(b)) {
            (Some(a), Some(b)) if a.is_uniform() && b.is_uniform() => (test.on((a.base, b.base)) as u32).wrapping_neg(),
            (Some(a), Some(b)) if let Some(lanes) = decided_by_bounds(test, a, b) => lanes,
            _ => test.on(Passing(self, a, b)),
        };
        if negated { !lanes } else { lanes }
    }

    #[inline(never)]
    pub fn set_bool(&mut self, to: Destination, lanes: u32, active: u32) {
        if lanes & active == 0 || lanes & active == active {
            self.set_uniform(to, (lanes & active != 0).into());
        } else {
            self.set_narrow(to, 0, &row_of(|lane| lane_mask(lanes, lane) & 1));
        }
    }

    pub fn nonzero_lanes(&mut self, reg: Reg) -> u32 {
        if let Some(bits) = self.uniform(reg) {
            return if bits == 0 { 0 } else { ALL_LANES };
        }
        self.spread(reg, Width::Narrow);
        let row = self.low(reg);
        lanes_where(|lane| row[lane] != 0)
    }

    #[inline(never)]
    pub fn select(&mut self, to: Destination, active: u32, condition: Reg, then: Reg, otherwise: Reg) {
        let lanes = self.nonzero_lanes(condition) & active;
        if lanes == active || lanes == 0 {
            return self.copy(to, if lanes == 0 { otherwise } else { then });
        }
        let high = self.common_high(then, active).filter(|&high| self.common_high(otherwise, active) == Some(high));
        let width = if high.is_some() { Width::Narrow } else { Width::Wide };
        self.spread(then, width);
        self.spread(otherwise, width);
        let low = blend(lanes, self.low(then), self.low(otherwise));
        match high {
            Some(high) => self.set_narrow(to, high, &low),
            None => self.set_rows(to, &blend(lanes, self.high(then), self.high(otherwise)), &low),
        }
    }

    /// For operations that are too slow to waste on inactive lanes.
    pub fn map_active<const N: usize>(
        &mut self,
        to: Destination,
        active: u32,
        args: [Reg; N],
        mut operation: impl FnMut([u64; N]) -> u64,
    ) {
        if args.iter().all(|&arg| self.uniform(arg).is_some()) {
            return self.set_uniform(to, operation(args.map(|arg| self.lane(arg, 0))));
        }
        let mut values = [0; LANES];
        for lane in each_lane(active) {
            values[lane] = operation(args.map(|arg| self.lane(arg, lane)));
        }
        self.set_wide(to, &values);
    }

    /// Returns the active lanes that divide by zero, for which a GPU gives all ones.
    #[inline(never)]
    pub fn divide(&mut self, division: Division, to: Destination, active: u32, a: Reg, b: Reg) -> u32 {
        if let Some(bits) = self.uniform(a).zip(self.uniform(b)).and_then(|(a, b)| division.apply(a, b)) {
            self.set_uniform(to, bits);
            return 0;
        }
        if let Some(divisor @ 1..0x8000_0000) = self.uniform(b)
            && self.divide_small(division, to, active, a, divisor as u32)
        {
            return 0;
        }
        let divisors = self.all_lanes(b);
        let ones = division.ty.truncate(u64::MAX);
        self.map_active(to, active, [a, b], |[a, b]| division.apply(a, b).unwrap_or(ones));
        lanes_where(|lane| divisors[lane] == 0) & active
    }

    /// Divides numbers below 2^31, as indices are, for which every integer type gives the same answer.
    fn divide_small(&mut self, division: Division, to: Destination, active: u32, a: Reg, divisor: u32) -> bool {
        let small = self.affine(a).filter(|a| a.bounds().1 >> 31 == 0);
        if let Some((quotient, remainder)) = small.and_then(|a| a.divided(divisor.into())) {
            self.set_affine(to, if division.remainder { remainder } else { Affine::uniform(quotient) });
            return true;
        }
        self.spread(a, Width::Narrow);
        let (high, a) = (self.common_high(a, active), self.low(a));
        if high != Some(0) || or_of_lanes(|lane| a[lane] & lane_mask(active, lane)) >> 31 != 0 {
            return false;
        }
        // Multiplying by the reciprocal, rounded up, is exact for dividends of 31 bits.
        let shift = 31 + divisor.next_power_of_two().trailing_zeros();
        let reciprocal = (1u64 << shift).div_ceil(divisor.into()) as u32;
        let mut row = row_of(|lane| ((u64::from(a[lane]) * u64::from(reciprocal)) >> shift) as u32);
        if division.remainder {
            row = row_of(|lane| a[lane].wrapping_sub(row[lane].wrapping_mul(divisor)));
        }
        self.set_narrow(to, 0, &row);
        true
    }

    #[inline(always)]
    pub fn address(&mut self, to: Destination, active: u32, place: &Place) {
        if let (Some(base), Some(index)) = (self.affine(place.base), self.affine(place.index)) {
            if base.is_uniform() && index.is_uniform() {
                return self.set_uniform(to, place.address(base.base, index.base));
            }
            let index = if place.signed { index.sign_extended() } else { Some(index.linear()) };
            let start = Affine { base: base.base.wrapping_add_signed(place.offset.into()), ..base }.linear();
            if let Some(result) = index.and_then(|index| start.plus(index.times(place.stride as u64)).double_word()) {
                return self.set_affine(to, result);
            }
        }
        self.scattered_address(to, active, place);
    }

    #[inline(never)]
    fn scattered_address(&mut self, to: Destination, active: u32, place: &Place) {
        self.spread(place.base, Width::Narrow);
        self.spread(place.index, Width::Narrow);
        let Some(high) = self.high_word_of(active, place) else {
            let (base, index) = (self.all_lanes(place.base), self.all_lanes(place.index));
            return self.set_wide(to, &std::array::from_fn(|lane| place.address(base[lane], index[lane])));
        };
        let (base, index, stride) = (self.low(place.base), self.low(place.index), place.stride as u32);
        let bytes = match stride {
            1 => *index,
            4 => row_of(|lane| index[lane] << 2),
            _ => row_of(|lane| index[lane].wrapping_mul(stride)),
        };
        let low = row_of(|lane| base[lane].wrapping_add(bytes[lane]).wrapping_add_signed(place.offset));
        self.set_narrow(to, high, &low);
    }

    /// The high word of every active lane's address, if no sum can carry into it.
    #[inline(always)]
    fn high_word_of(&self, active: u32, place: &Place) -> Option<u32> {
        const REACH: u32 = 1 << 30;
        // An OR is at least the maximum, and quicker. Inactive lanes seldom matter, so masking them comes second.
        let bounded = |reg: Reg, start: u32, limit: u32| {
            let row = self.low(reg);
            match self.uniform(reg) {
                Some(bits) => (bits as u32).wrapping_sub(start) < limit,
                None => {
                    or_of_lanes(|lane| row[lane].wrapping_sub(start)) < limit
                        || or_of_lanes(|lane| row[lane].wrapping_sub(start) & lane_mask(active, lane)) < limit
                }
            }
        };
        let index_is_small = place.stride == 0
            || (self.common_high(place.index, active) == Some(0)
                && bounded(place.index, 0, (REACH / 2) >> place.stride.unsigned_abs().ilog2() >> 1));
        let near = place.offset.unsigned_abs() < REACH / 2 && index_is_small && bounded(place.base, REACH, 2 * REACH);
        self.common_high(place.base, active).filter(|_| near)
    }
}

/// Compares integers that are not both uniform, if their ranges do not overlap.
#[inline(always)]
fn decided_by_bounds(test: Test, a: Affine, b: Affine) -> Option<u32> {
    // Flipping the sign bit orders signed numbers as unsigned ones.
    let (sign, is_equality) = match test {
        Test::Equal32 | Test::Equal64 => (0, true),
        Test::LessU32 | Test::LessU64 => (0, false),
        Test::LessI32 => (1 << 31, false),
        Test::LessI64 => (1 << 63, false),
        _ => return None,
    };
    let range =
        |(least, greatest): (u64, u64)| ((least ^ greatest) & sign == 0).then_some((least ^ sign, greatest ^ sign));
    let (a, b) = (range(a.bounds())?, range(b.bounds())?);
    match is_equality {
        true => (a.1 < b.0 || b.1 < a.0).then_some(0),
        false if a.1 < b.0 => Some(ALL_LANES),
        false => (b.1 <= a.0).then_some(0),
    }
}

/// The one NaN that a GPU's `f32` operations make.
pub fn canonical(ty: Scalar, bits: u64) -> u64 {
    if ty == Scalar::F32 { f32::of(bits).canonical().bits() } else { bits }
}
