//! The hooks through which tools watch a run.

use lanelab_ir::{Access, Address, BranchOrigin, Scalar, Span, WarpOp};

use crate::{AccessKind, WarpId};

/// One warp's access to memory other than its threads' own. It comes before the access, which may then fault.
#[derive(Clone, Copy, Debug)]
pub struct WarpAccess<'a> {
    pub warp: WarpId,
    pub span: Span,
    pub kind: AccessKind,
    pub access: Access,
    /// `None` for a piece of a struct or an array that is copied or zeroed.
    pub ty: Option<Scalar>,
    /// Bytes for each lane: 1, 2, 4, 8 or 16.
    pub size: u32,
    pub lanes: u32,
    /// Meaningless outside `lanes`.
    pub addresses: &'a [Address; 32],
}

impl WarpAccess<'_> {
    /// Each active lane, with its address.
    pub fn each(&self) -> impl Iterator<Item = (u32, Address)> {
        crate::warp::each_lane(self.lanes).map(|lane| (lane as u32, self.addresses[lane]))
    }
}

/// Watches a [`Grid`](crate::Grid) or a [`HostThread`](crate::HostThread). Lane sets are masks.
#[allow(unused_variables)]
pub trait Observer {
    fn block_started(&mut self, block: u64, sm: u32) {}

    fn block_finished(&mut self, block: u64) {}

    /// `lanes` start a statement. `span` is the part of it that they evaluate first.
    fn statement(&mut self, warp: WarpId, span: Span, lanes: u32) {}

    fn access(&mut self, access: &WarpAccess<'_>) {}

    /// Of `lanes`, the condition held for `taken`.
    fn branch(&mut self, warp: WarpId, span: Span, origin: BranchOrigin, lanes: u32, taken: u32) {}

    /// `lanes` start to wait at a `__syncthreads()`.
    fn barrier_reached(&mut self, warp: WarpId, span: Span, lanes: u32) {}

    fn barrier_released(&mut self, block: u64) {}

    /// `lanes` met in a `_sync` function, or read `__activemask()`. `result` is the first lane's low word.
    fn collective(&mut self, warp: WarpId, span: Span, op: WarpOp, lanes: u32, result: u32) {}

    fn fence(&mut self, warp: WarpId, lanes: u32) {}

    /// The host thread is about to access pinned or managed memory.
    fn host_access(&mut self, span: Span, kind: AccessKind, address: Address, size: u64) {}
}
