//! Compares what a launch left in memory on each machine.

use std::cell::LazyCell;
use std::collections::BTreeMap;

use lanelab_ir::{Address, Scalar, eval};
use lanelab_protocol::gpu::{BufferComparison, Sides, ValueComparison, Verdict};

use super::judge::Evidence;
use super::layout::{Cell, Layout};
use super::tolerance::Tolerance;
use super::witness::Witness;

/// How many values a report shows from where a buffer first changed, and of those that differ in each way.
const LEADING_VALUES: usize = 512;
const DIFFERING_VALUES: usize = 64;
const NEARBY_BYTES: u64 = 256;
const PICTURE_PARTS: u64 = 1024;
const PART_OF_LARGEST: f64 = 0.01;
/// Programs write values such as `FLT_MAX` to mean "none yet". Those set no scale.
const STANDS_FOR_INFINITY: f64 = 1e20;

/// One comparison for each allocation that either machine changed.
pub fn compare_buffers(evidence: &Evidence<'_>, witness: &Witness, tolerance: &mut Tolerance) -> Vec<BufferComparison> {
    let allocations = evidence.attempt.before.iter().zip(&evidence.attempt.outcome.memory);
    let compare = |(before, after): (&lanelab_gpu::Allocation, &lanelab_gpu::Allocation)| {
        let (base, size) = (before.base, before.bytes.len() as u64);
        let simulated = evidence.end.memory().read_bytes(base, size).ok()?;
        let changes = [&simulated, &after.bytes].map(|bytes| mismatch(&before.bytes, bytes, 0));
        let first_change = changes.into_iter().flatten().min()?;
        let layout = Layout::new(evidence.start, evidence.launch, base, size);
        let buffer = Buffer {
            base,
            layout,
            before: &before.bytes,
            bytes: Sides { simulator: &simulated, gpu: &after.bytes },
            witness,
        };
        Some(buffer.compare(first_change, tolerance))
    };
    allocations.filter_map(compare).collect()
}

/// The first place at or after `from` where two equally long slices differ.
fn mismatch(a: &[u8], b: &[u8], from: u64) -> Option<u64> {
    const STRIDE: usize = 256;
    let (a, b) = (a.get(from as usize..)?, &b[from as usize..]);
    let start = a.chunks(STRIDE).zip(b.chunks(STRIDE)).position(|(a, b)| a != b)? * STRIDE;
    (start..a.len()).find(|&at| a[at] != b[at]).map(|at| from + at as u64)
}

struct Buffer<'a> {
    base: Address,
    layout: Layout<'a>,
    before: &'a [u8],
    bytes: Sides<&'a [u8]>,
    witness: &'a Witness,
}

impl Buffer<'_> {
    fn compare(&self, first_change: u64, tolerance: &mut Tolerance) -> BufferComparison {
        // Equal values are shown to give context, so they start near a difference that is far in.
        let far_in = mismatch(self.bytes.simulator, self.bytes.gpu, 0).filter(|&at| at > first_change + NEARBY_BYTES);
        let leading = self.layout.cells(self.layout.element_start(far_in.unwrap_or(first_change))).take(LEADING_VALUES);
        let mut shown: BTreeMap<_, _> = leading.map(|cell| (cell.offset, (cell, Verdict::Identical))).collect();
        let (size, length) = (self.bytes.gpu.len() as u64, self.layout.scalar_count());
        let mut picture = vec![Verdict::Identical; length.clamp(1, PICTURE_PARTS) as usize];
        let (mut counts, typical) = (BTreeMap::<Verdict, usize>::new(), LazyCell::new(|| self.typical_magnitude()));
        for cell in self.cells_unlike(self.bytes.gpu) {
            let Sides { simulator, gpu } = self.bits(cell);
            let number = |bits| eval::float(cell.ty, bits);
            let close = cell.ty.is_float() && tolerance.admits(number(simulator), number(gpu), *typical);
            let verdict = if close { Verdict::Close } else { Verdict::Different };
            let part = (cell.offset * picture.len() as u64 / size) as usize;
            picture[part] = picture[part].max(verdict);
            let count = counts.entry(verdict).or_default();
            *count += 1;
            if *count <= DIFFERING_VALUES || shown.contains_key(&cell.offset) {
                shown.insert(cell.offset, (cell, verdict));
            }
        }
        BufferComparison {
            name: self.layout.name.clone(),
            length,
            differing: counts.values().sum::<usize>() as u64,
            values: shown.into_values().map(|(cell, verdict)| self.describe(cell, verdict)).collect(),
            picture,
        }
    }

    fn cell(&self, offset: u64) -> Option<Cell> {
        self.layout.cell(offset, self.witness.stored_cell(self.base.plus(offset as i64)))
    }

    /// Where the simulator's bytes are not `other`. Padding holds whatever a copy brought along, so it does not count.
    fn cells_unlike(&self, other: &[u8]) -> impl Iterator<Item = Cell> {
        let mut next = 0;
        let cell_or_padding = move || {
            let offset = mismatch(self.bytes.simulator, other, next)?;
            let cell = self.cell(offset);
            next = cell.map_or(offset + 1, |cell| cell.offset + u64::from(cell.ty.size()));
            Some(cell)
        };
        std::iter::from_fn(cell_or_padding).flatten()
    }

    /// The median size of the floats that the launch wrote, or a small part of the largest if that is more:
    /// the rounding of a few peaks is all that the values between them are.
    fn typical_magnitude(&self) -> f64 {
        let floats = self.cells_unlike(self.before).filter(|cell| cell.ty.is_float());
        let values = floats.map(|cell| eval::float(cell.ty, self.bits(cell).simulator).abs());
        let mut sizes: Vec<_> = values.filter(|&size| size > 0.0 && size < STANDS_FOR_INFINITY).collect();
        let Some(largest) = sizes.iter().copied().reduce(f64::max) else { return 0.0 };
        let middle = (sizes.len() - 1) / 2;
        sizes.select_nth_unstable_by(middle, f64::total_cmp).1.max(largest * PART_OF_LARGEST)
    }

    fn bits(&self, cell: Cell) -> Sides<u64> {
        let read = |bytes: &[u8]| {
            let bytes = &bytes[cell.offset as usize..][..cell.ty.size() as usize];
            bytes.iter().rev().fold(0, |bits, &byte| bits << 8 | u64::from(byte))
        };
        Sides { simulator: read(self.bytes.simulator), gpu: read(self.bytes.gpu) }
    }

    fn describe(&self, cell: Cell, verdict: Verdict) -> ValueComparison {
        let Sides { simulator, gpu } = self.bits(cell);
        let text = |bits: u64| match cell.ty {
            Scalar::F32 => format!("{:?}", f32::from_bits(bits as u32)),
            Scalar::F64 => format!("{:?}", f64::from_bits(bits)),
            Scalar::Ptr => format!("{bits:#x}"),
            ty => ty.integer(bits).to_string(),
        };
        let writer = self.witness.writer(self.base.plus(cell.offset as i64));
        ValueComparison {
            place: self.layout.place(cell.offset),
            value: Sides { simulator: text(simulator), gpu: text(gpu) },
            bits: (cell.ty == Scalar::U32).then_some(Sides { simulator: simulator as u32, gpu: gpu as u32 }),
            verdict,
            writer: writer.filter(|_| verdict != Verdict::Identical),
        }
    }
}
