//! Reads the records that `library/print.wgsl` writes.

use lanelab_ir::{Scalar, Span, WARP_SIZE};

use crate::Shader;

/// A call of `printf` in the source.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct PrintStatement {
    pub span: Span,
    /// The format, then the values.
    pub types: Vec<Scalar>,
}

/// One thread's call of `printf`, not yet formatted.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Printed {
    pub span: Span,
    pub block: [u32; 3],
    /// Counted with x fastest.
    pub thread: u32,
    /// The type and bits of the format, then of the values.
    pub values: Vec<(Scalar, u64)>,
}

impl Shader {
    /// Puts the records in the simulator's order: blocks one by one, warps one by one from barrier to barrier, and
    /// the lanes of a warp in step.
    pub fn read_prints(&self, log: &[u8]) -> Vec<Printed> {
        let cells: Vec<u64> = log.as_chunks().0.iter().copied().map(u64::from_le_bytes).collect();
        let mut rest = cells.as_slice();
        let mut records: Vec<_> = std::iter::from_fn(|| self.read_print(&mut rest)).collect();
        records.sort_by_key(|&(barriers, moment, Printed { block: [x, y, z], thread, .. })| {
            (z, y, x, barriers, thread / WARP_SIZE, moment, thread)
        });
        records.into_iter().map(|(.., printed)| printed).collect()
    }

    /// Also gives how many barriers the thread had passed, and where it was in its calls and loops.
    fn read_print<'a>(&self, cells: &mut &'a [u64]) -> Option<(u64, &'a [u64], Printed)> {
        let &[who, block_xy, block_z] = cells.split_off(..3)? else { return None };
        let statement = self.prints.get((who >> 32) as usize)?;
        let moment = cells.split_off(..self.print_levels as usize)?;
        let values = statement.types.iter().zip(cells.split_off(..statement.types.len())?);
        let printed = Printed {
            span: statement.span,
            block: [block_xy as u32, (block_xy >> 32) as u32, block_z as u32],
            thread: who as u32,
            values: values.map(|(&ty, &bits)| (ty, ty.truncate(bits))).collect(),
        };
        Some((block_z >> 32, moment, printed))
    }
}
