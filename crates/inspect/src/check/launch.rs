//! What the checker keeps while one launch runs.

use lanelab_engine::{LaunchRequest, WarpAccess, WarpId};
use lanelab_ir::{Space, Span, WARP_SIZE};
use lanelab_sim::Launch;
use rustc_hash::FxHashMap;

use super::order::{BlockOrder, Thread};
use super::races::Races;
use super::shadow::Shadow;
use super::written::Usages;

/// Enough for 64 MiB that a kernel both reads and writes.
pub const MOST_SHADOW_BYTES: u64 = 768 << 20;

#[derive(Clone, Debug)]
pub struct Block {
    pub order: BlockOrder,
    pub shadow: Shadow,
    pub usages: Usages,
    /// For each warp, the lanes that have not exited.
    pub live: Vec<u32>,
    /// A thread that has run off the kernel's end, and so can reach no barrier.
    pub finished: Option<Thread>,
    /// Where threads wait.
    pub barrier: Option<Span>,
}

#[derive(Clone, Debug)]
pub struct Running {
    pub index: u64,
    pub request: LaunchRequest,
    pub blocks: FxHashMap<u64, Block>,
    pub shadow: Shadow,
    pub races: Races,
    /// Whether some accesses were not checked for races.
    pub is_incomplete: bool,
    /// Whether the kernel uses host memory to signal, which may order its other accesses there.
    pub signals_host: bool,
}

impl Running {
    pub fn new(launch: &Launch) -> Self {
        let request = launch.request();
        let (blocks, shadow, races) = Default::default();
        Self { index: launch.index, request, blocks, shadow, races, is_incomplete: false, signals_host: false }
    }

    pub fn start_block(&mut self, block: u64) {
        let (threads, warps) = (self.request.threads_per_block(), self.request.warps_per_block());
        let present = |warp: u32| u32::MAX >> (WARP_SIZE - WARP_SIZE.min(threads - warp * WARP_SIZE));
        let (order, live) = (BlockOrder::new(warps), (0..warps).map(present).collect());
        let (shadow, usages) = Default::default();
        self.blocks.insert(block, Block { order, shadow, usages, live, finished: None, barrier: None });
    }

    pub fn block(&mut self, warp: WarpId) -> Option<&mut Block> {
        self.blocks.get_mut(&warp.block)
    }

    pub fn find_races(&mut self, space: Space, access: &WarpAccess) {
        let Some(block) = self.blocks.get_mut(&access.warp.block) else { return };
        let shadow = if space == Space::Shared { &mut block.shadow } else { &mut self.shadow };
        if shadow.bytes() < MOST_SHADOW_BYTES && (space == Space::Shared || access.warp.block < Thread::MOST_BLOCKS) {
            self.races.access(shadow, &mut block.order, access);
        } else {
            self.is_incomplete = true;
        }
    }
}
