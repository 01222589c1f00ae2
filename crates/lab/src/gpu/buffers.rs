//! Compares what a launch left in memory on each machine.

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
const PICTURE_PARTS: u64 = 1024;
/// How many places are sampled for a buffer's typical magnitude.
const SAMPLES: u64 = 4096;

/// One comparison for each allocation that either machine changed.
pub fn compare_buffers(evidence: &Evidence<'_>, witness: &Witness, tolerance: &mut Tolerance) -> Vec<BufferComparison> {
    let allocations = evidence.attempt.before.iter().zip(&evidence.attempt.outcome.memory);
    let compare = |(before, after): (&lanelab_gpu::Allocation, &lanelab_gpu::Allocation)| {
        let (base, size) = (before.base, before.bytes.len() as u64);
        let simulated = evidence.end.memory().read_bytes(base, size).ok()?;
        let changes = [&simulated, &after.bytes].map(|bytes| mismatch(&before.bytes, bytes, 0));
        let first_change = changes.into_iter().flatten().min()?;
        let layout = Layout::new(evidence.start, evidence.launch, base, size);
        let buffer = Buffer { base, layout, bytes: Sides { simulator: &simulated, gpu: &after.bytes }, witness };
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
    bytes: Sides<&'a [u8]>,
    witness: &'a Witness,
}

impl Buffer<'_> {
    fn compare(&self, first_change: u64, tolerance: &mut Tolerance) -> BufferComparison {
        let leading = self.layout.cells(self.layout.element_start(first_change)).take(LEADING_VALUES);
        let mut shown: BTreeMap<_, _> = leading.map(|cell| (cell.offset, (cell, Verdict::Identical))).collect();
        let (size, length) = (self.bytes.gpu.len() as u64, self.layout.scalar_count());
        let mut picture = vec![Verdict::Identical; length.clamp(1, PICTURE_PARTS) as usize];
        let (mut counts, typical) = (BTreeMap::<Verdict, usize>::new(), self.typical_magnitude());
        for cell in self.differing_cells() {
            let Sides { simulator, gpu } = self.bits(cell);
            let number = |bits| eval::float(cell.ty, bits);
            let close = cell.ty.is_float() && tolerance.admits(number(simulator), number(gpu), typical);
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

    /// Padding holds whatever a copy brought along, so it does not count.
    fn differing_cells(&self) -> impl Iterator<Item = Cell> {
        let mut next = 0;
        let cell_or_padding = move || {
            let offset = mismatch(self.bytes.simulator, self.bytes.gpu, next)?;
            let cell = self.cell(offset);
            next = cell.map_or(offset + 1, |cell| cell.offset + u64::from(cell.ty.size()));
            Some(cell)
        };
        std::iter::from_fn(cell_or_padding).flatten()
    }

    /// The median size of the floats that are not zero.
    fn typical_magnitude(&self) -> f64 {
        let size = self.bytes.gpu.len() as u64;
        let cells = (0..size).step_by((size / SAMPLES) as usize | 1).filter_map(|offset| self.cell(offset));
        let floats =
            cells.filter(|cell| cell.ty.is_float()).map(|cell| eval::float(cell.ty, self.bits(cell).simulator));
        let mut magnitudes: Vec<_> = floats.filter(|value| value.is_normal()).map(f64::abs).collect();
        magnitudes.sort_by(f64::total_cmp);
        magnitudes.get(magnitudes.len().saturating_sub(1) / 2).copied().unwrap_or(0.0)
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
