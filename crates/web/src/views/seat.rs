//! Where a thread sits in its launch.

use lanelab_device::{Dim3, WARP_SIZE};
use lanelab_protocol::Launch;

/// A block and a thread of it, each counted with x fastest.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Seat {
    pub block: u64,
    pub thread: u32,
}

impl Seat {
    pub fn of_global(global: u64, launch: &Launch) -> Self {
        let threads = launch.block.count().max(1);
        Self { block: global / threads, thread: (global % threads) as u32 }
    }

    pub fn in_warp(block: u64, warp: u32, lane: u32) -> Self {
        Self { block, thread: warp * WARP_SIZE + lane }
    }

    pub fn global(self, launch: &Launch) -> u64 {
        self.block.saturating_mul(launch.block.count()).saturating_add(self.thread.into())
    }

    pub fn warp(self) -> u32 {
        self.thread / WARP_SIZE
    }

    pub fn lane(self) -> u32 {
        self.thread % WARP_SIZE
    }

    /// Its lane, if it is in that warp.
    pub fn lane_in(self, block: u64, warp: u32) -> Option<u32> {
        (self.block == block && self.warp() == warp).then(|| self.lane())
    }
}

pub fn thread_count(launch: &Launch) -> u64 {
    launch.grid.count().saturating_mul(launch.block.count())
}

/// The SM that ran a block, if the report kept it.
pub fn sm_of(block: u64, launch: &Launch) -> Option<u32> {
    *launch.block_sms.get(usize::try_from(block).ok()?)?
}

/// `37`, or `37 (5, 2)` where the shape has more than one dimension.
pub fn index_label(index: u64, shape: Dim3) -> String {
    let Dim3 { x, y, z } = shape.position(index);
    match shape {
        Dim3 { y: 1, z: 1, .. } => index.to_string(),
        Dim3 { z: 1, .. } => format!("{index} ({x}, {y})"),
        _ => format!("{index} ({x}, {y}, {z})"),
    }
}
