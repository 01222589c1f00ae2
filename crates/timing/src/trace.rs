//! What some blocks of a launch did.

#[derive(Clone, Debug, Default, PartialEq)]
pub struct Trace {
    /// In the whole grid.
    pub blocks: u64,
    /// What the occupancy limits allow.
    pub blocks_per_sm: u32,
    /// All have the same number of warps.
    pub samples: Vec<BlockTrace>,
    /// How many times longer the warps really ran than what is kept of them.
    pub stretch: f64,
    /// The bytes of global memory that the launch's loads range over; then its stores, and its atomics.
    pub read_bytes: u64,
    pub written_bytes: u64,
    pub atomic_bytes: u64,
}

#[derive(Clone, Debug, Default, PartialEq)]
pub struct BlockTrace {
    pub block: u64,
    /// None is empty.
    pub warps: Vec<Vec<Step>>,
}

/// One instruction of a warp.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Step {
    pub work: Work,
    /// The earlier steps whose results it needs.
    pub needs: [Option<u32>; 3],
    pub line: u32,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Work {
    /// As many dependent instructions as it compiles to; as for the next.
    Arithmetic(u8),
    Double(u8),
    /// The next instruction waits for it.
    Branch,
    /// Shared memory, or a shuffle.
    Banks {
        wavefronts: u8,
    },
    /// `missed` of its sectors are new to the block, and so not in L1.
    Load {
        request: Request,
        missed: u8,
    },
    Store(Request),
    Atomic(Request),
    Barrier,
}

/// What one warp's access to global memory touches.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Request {
    /// Of 128 bytes.
    pub lines: u8,
    /// Of 32 bytes.
    pub sectors: u8,
}

impl Trace {
    pub(crate) fn steps(&self) -> impl Iterator<Item = &Step> {
        self.samples.iter().flat_map(|sample| &sample.warps).flatten()
    }

    pub(crate) fn nearest(&self, block: u64) -> &BlockTrace {
        self.samples.iter().min_by_key(|sample| sample.block.abs_diff(block)).unwrap_or(&self.samples[0])
    }

    pub(crate) fn in_turn(&self, number: u64) -> &BlockTrace {
        &self.samples[(number % self.samples.len() as u64) as usize]
    }
}
