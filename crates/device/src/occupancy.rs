//! How many blocks of a kernel an SM holds at once.

use lanelab_message::{Message, message};
use serde::{Deserialize, Serialize};

use crate::launch::check_block;
use crate::{KernelNeeds, LaunchError, Limits, WARP_SIZE};

/// Something that an SM can run out of.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Resource {
    Threads,
    Warps,
    Registers,
    SharedMemory,
    Blocks,
}

impl Resource {
    pub fn label(self) -> Message {
        match self {
            Self::Threads => message!("occupancy-threads"),
            Self::Warps => message!("occupancy-warps"),
            Self::Registers => message!("occupancy-registers"),
            Self::SharedMemory => message!("occupancy-shared-memory"),
            Self::Blocks => message!("occupancy-blocks"),
        }
    }
}

/// What one resource allows.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Bound {
    pub resource: Resource,
    /// What a block takes, after the hardware's rounding.
    pub per_block: u64,
    pub per_sm: u32,
    /// `None` if the kernel uses none of it.
    pub blocks: Option<u32>,
}

#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub struct Occupancy {
    /// The least of the bounds.
    pub blocks_per_sm: u32,
    pub warps_per_sm: u32,
    pub max_warps_per_sm: u32,
    pub bounds: [Bound; 5],
    /// Why not even one block fits.
    pub rejection: Option<LaunchError>,
}

impl Occupancy {
    /// Resident warps as a share of the most that an SM holds, from 0 to 1.
    pub fn fraction(&self) -> f64 {
        f64::from(self.warps_per_sm) / f64::from(self.max_warps_per_sm)
    }

    /// The result in one sentence.
    pub fn summary(&self) -> Message {
        let (blocks, warps, most) = (self.blocks_per_sm, self.warps_per_sm, self.max_warps_per_sm);
        let percent = (self.fraction() * 100.0).round() as u32;
        match self.rejection {
            Some(error) => message!("occupancy-none", reason = error.message()),
            None => message!("occupancy-summary", blocks = blocks, warps = warps, most = most, percent = percent),
        }
    }

    /// The resources that have no room for one more block.
    pub fn limited_by(&self) -> impl Iterator<Item = Resource> {
        self.bounds.iter().filter(|bound| bound.blocks == Some(self.blocks_per_sm)).map(|bound| bound.resource)
    }
}

impl Limits {
    /// The occupancy of a kernel in blocks of `threads`.
    pub fn occupancy(&self, threads: u32, needs: &KernelNeeds) -> Occupancy {
        let warps = threads.div_ceil(WARP_SIZE);
        let shape_error = check_block(threads.into()).err();
        let shared_error = self.check_shared_memory(needs).err();
        let register_error = self.check_registers(threads, needs).err();

        let bound = |resource, per_block: u64, per_sm: u32, error: Option<LaunchError>| {
            let blocks = u64::from(per_sm).checked_div(per_block).map(|blocks| blocks as u32);
            Bound { resource, per_block, per_sm, blocks: if error.is_some() { Some(0) } else { blocks } }
        };
        let per_warp = self.registers_per_warp(needs);
        let mut registers =
            bound(Resource::Registers, per_warp.saturating_mul(warps.into()), self.registers_per_sm, register_error);
        if register_error.is_none() && registers.per_block > 0 {
            // A warp's registers all come from one scheduler's share, so each share wastes its own remainder.
            registers.blocks =
                Some(self.registers_per_sm / self.schedulers / per_warp as u32 * self.schedulers / warps);
        }
        let bounds = [
            bound(Resource::Threads, threads.into(), self.threads_per_sm(), shape_error),
            bound(Resource::Warps, warps.into(), self.warps_per_sm, None),
            registers,
            bound(Resource::SharedMemory, self.shared_per_block(needs), self.shared_per_sm, shared_error),
            bound(Resource::Blocks, 1, self.blocks_per_sm, None),
        ];
        let blocks_per_sm = bounds.iter().filter_map(|bound| bound.blocks).min().unwrap_or(0);
        Occupancy {
            blocks_per_sm,
            warps_per_sm: blocks_per_sm * warps,
            max_warps_per_sm: self.warps_per_sm,
            bounds,
            rejection: shape_error.or(shared_error).or(register_error),
        }
    }

    pub(crate) fn registers_per_warp(&self, needs: &KernelNeeds) -> u64 {
        (u64::from(needs.registers) * u64::from(WARP_SIZE)).next_multiple_of(self.register_unit.into())
    }

    fn shared_per_block(&self, needs: &KernelNeeds) -> u64 {
        let bytes = needs.shared_bytes.saturating_add(self.shared_reserved.into());
        bytes.checked_next_multiple_of(self.shared_unit.into()).unwrap_or(bytes)
    }
}
