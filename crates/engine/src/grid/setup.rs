//! What is the same for every block of a launch.

use std::ops::Range;

use lanelab_ir::{Address, Extent, FunctionId, Span};

use super::Hardware;
use crate::launch::coordinates;
use crate::warp::{Affine, LANES, Row};
use crate::{AllocationInfo, Fault, FaultKind, LaunchRequest, Memory, Program, WarpId};

/// One coordinate of `threadIdx` across a warp.
pub enum ThreadIndex {
    Affine(Affine),
    Irregular(Box<Row>),
}

pub struct Setup {
    pub request: LaunchRequest,
    pub hardware: Hardware,
    pub kernel: FunctionId,
    /// For each warp of a block.
    pub thread_indices: Vec<[ThreadIndex; 3]>,
    /// Where each global is in a block's shared memory: nowhere, for most.
    shared_ranges: Vec<Range<usize>>,
    pub shared_bytes: usize,
}

impl Setup {
    pub fn new(program: &Program, kernel: FunctionId, request: LaunchRequest, hardware: Hardware) -> Self {
        let dynamic = 0..request.shared_bytes as usize;
        let (mut shared_ranges, mut shared_bytes) = (Vec::new(), dynamic.end);
        for &global in program.shared_variables(kernel) {
            shared_ranges.resize(global.into_raw().into_u32() as usize, 0..0);
            shared_ranges.push(match program.module().globals[global].extent {
                Extent::Dynamic => dynamic.clone(),
                Extent::Bytes(size) => {
                    let start = shared_bytes.next_multiple_of(16);
                    shared_bytes = start + size as usize;
                    start..shared_bytes
                }
            });
        }
        let thread_indices = (0..request.warps_per_block()).map(|warp| thread_index(&request, warp)).collect();
        Self { request, hardware, kernel, thread_indices, shared_ranges, shared_bytes }
    }

    #[inline]
    pub fn shared_range(&self, address: Address) -> Option<Range<usize>> {
        self.shared_ranges.get(address.allocation() as usize).cloned()
    }

    /// A shared variable, with the size that it has in this launch.
    pub fn shared_allocation(&self, memory: &Memory, address: Address) -> Option<AllocationInfo> {
        let size = self.shared_range(address)?.len() as u64;
        Some(AllocationInfo { size, ..memory.allocation(address)? })
    }

    pub fn lane_number(&self) -> Affine {
        let row_bits = row_bits(&self.request);
        Affine { base: 0, stride: 1, pitch: (1 << row_bits) % LANES as i32, row_bits }
    }

    pub fn fault(&self, kind: FaultKind, span: Span, warp: WarpId, lane: usize) -> Box<Fault> {
        Box::new(Fault { kind, span, thread: Some(self.request.thread(warp, lane as u32)) })
    }
}

/// A warp covers several rows of a block that is narrower than it.
fn row_bits(request: &LaunchRequest) -> u8 {
    match request.block[0] {
        width @ (4 | 8 | 16) => width.ilog2() as u8,
        _ => Affine::ONE_ROW,
    }
}

fn thread_index(request: &LaunchRequest, warp: u32) -> [ThreadIndex; 3] {
    let first = warp as usize * LANES;
    let threads: [_; LANES] = std::array::from_fn(|lane| coordinates((first + lane) as u64, request.block));
    let present = LANES.min(request.threads_per_block() as usize - first);
    [0, 1, 2].map(|axis| {
        let row = threads.map(|thread| thread[axis]);
        let shape = |(stride, pitch)| Affine { base: row[0].into(), stride, pitch, row_bits: row_bits(request) };
        let mut candidates = [(0, 0), (1, 0), (0, 1)].map(shape).into_iter();
        let affine = candidates.find(|affine| (0..present).all(|lane| affine.at(lane) == row[lane].into()));
        affine.map_or_else(|| ThreadIndex::Irregular(row.into()), ThreadIndex::Affine)
    })
}
