//! What the checker does as a run goes by.

use lanelab_engine::{AccessKind, Actor, Observer, ThreadId, WarpAccess, WarpId};
use lanelab_ir::{Access, Address, Space, Span, WarpOp};
use lanelab_protocol::FindingKind;

use super::launch::Block;
use super::order::Thread;
use super::{Checker, Sighting};

impl Checker {
    fn block(&mut self, warp: WarpId) -> Option<&mut Block> {
        self.running.last_mut()?.block(warp)
    }

    fn thread(&self, warp: WarpId, lane: u32) -> Option<(u64, ThreadId)> {
        self.running.last().map(|launch| (launch.index, launch.request.thread(warp, lane)))
    }

    fn find_unwritten(&mut self, space: Space, access: &WarpAccess) -> Option<()> {
        let globals = self.globals;
        let usages = if space == Space::Shared { &mut self.block(access.warp)?.usages } else { &mut self.usages };
        let (lane, address) = usages.access(access)?;
        if space == Space::Shared || address.allocation() >= globals {
            let sighting = Sighting::Uninitialized { span: access.span, address, size: access.size };
            self.sight(FindingKind::Uninitialized, access.span, sighting, self.thread(access.warp, lane));
        }
        Some(())
    }

    fn find_host_overlap(&mut self, access: &WarpAccess) -> Option<()> {
        let launch = self.running.last_mut()?;
        launch.signals_host |= access.access == Access::Volatile && access.kind != AccessKind::Atomic;
        if launch.signals_host || self.host_visits.is_empty() {
            return None;
        }
        access
            .each()
            .for_each(|(_, address)| self.compare_with_host(access.span, access.kind, address, access.size.into()));
        Some(())
    }

    pub(super) fn compare_with_host(&mut self, device: Span, kind: AccessKind, address: Address, size: u64) {
        if let Actor::Device { work, .. } = self.actor
            && let Some(visit) = self.host_visits.overlap(work, kind, address, size)
        {
            let sighting = Sighting::Overlap { host: visit.span, host_kind: visit.kind, device, address };
            self.sight(FindingKind::MissingSync, visit.span, sighting, None);
        }
    }
}

impl Observer for Checker {
    fn turn(&mut self, actor: Actor) {
        self.actor = actor;
        match actor {
            Actor::Host { unfinished: true, .. } => {}
            Actor::Host { .. } => self.host_visits.clear(),
            Actor::Device { launch, .. } => {
                if let Some(position) = self.running.iter().position(|running| Some(running.index) == launch) {
                    self.running[position..].rotate_left(1);
                }
            }
        }
    }

    fn block_started(&mut self, block: u64, _: u32) {
        self.running.last_mut().into_iter().for_each(|launch| launch.start_block(block));
    }

    fn block_finished(&mut self, block: u64) {
        self.running.last_mut().and_then(|launch| launch.blocks.remove(&block));
    }

    fn access(&mut self, access: &WarpAccess<'_>) {
        for (space, part) in access.by_space() {
            match space {
                Space::Global | Space::Shared => self.find_unwritten(space, &part),
                Space::Managed | Space::Pinned | Space::Host => self.find_host_overlap(&part),
                _ => continue,
            };
            self.running.last_mut().into_iter().for_each(|launch| launch.find_races(space, &part));
        }
    }

    fn barrier_reached(&mut self, warp: WarpId, span: Span, _: u32) {
        self.block(warp).into_iter().for_each(|block| block.barrier = Some(span));
    }

    fn barrier_released(&mut self, number: u64) {
        let Some(block) = self.block(WarpId { block: number, warp: 0 }) else { return };
        block.order.pass_barrier();
        block.shadow.start_afresh();
        if let (Some(barrier), Some(finished)) = (block.barrier, block.finished.take()) {
            let thread = self.thread(WarpId { block: number, ..finished.warp() }, finished.lane());
            self.sight(FindingKind::BarrierDivergence, barrier, Sighting::SkippedBarrier { barrier }, thread);
        }
    }

    fn collective(&mut self, warp: WarpId, _: Span, op: WarpOp, lanes: u32, _: u32) {
        if let Some(block) = self.block(warp).filter(|_| op != WarpOp::ActiveMask) {
            block.order.meet(warp.warp, lanes, lanes == block.live[warp.warp as usize]);
        }
    }

    fn undefined_value_used(&mut self, warp: WarpId, used: Span, lanes: u32, shuffle: Span) {
        let thread = self.thread(warp, lanes.trailing_zeros());
        self.sight(FindingKind::WarpMask, shuffle, Sighting::UndefinedShuffle { shuffle, used }, thread);
    }

    fn fence(&mut self, warp: WarpId, _: u32) {
        self.block(warp).into_iter().for_each(|block| block.order.fence(warp.warp));
    }

    fn freed(&mut self, address: Address) {
        let size = self.usages.0.remove(&address).map_or(0, |usage| usage.reach);
        self.running.iter_mut().for_each(|launch| launch.shadow.forget(address, size));
    }

    fn exited(&mut self, warp: WarpId, lanes: u32, early: bool) {
        if let Some(block) = self.block(warp) {
            block.live[warp.warp as usize] &= !lanes;
            block.finished = block.finished.or((!early).then(|| Thread::new(warp, lanes.trailing_zeros())));
        }
    }

    fn host_access(&mut self, span: Span, kind: AccessKind, address: Address, size: u64) {
        if let Actor::Host { queued, unfinished: true } = self.actor
            && matches!(address.space(), Some(Space::Pinned | Space::Managed))
        {
            self.host_visits.add(queued, span, kind, address, size);
        }
    }
}
