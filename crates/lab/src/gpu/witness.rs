//! Simulates a launch again to learn who wrote each value, and whether the checker finds a bug in it.

use std::collections::HashMap;

use lanelab_engine::{AccessKind, Observer, Observers, WarpAccess, WarpId};
use lanelab_inspect::Checker;
use lanelab_ir::{Address, Scalar, Space, Span, WARP_SIZE};
use lanelab_message::Message;
use lanelab_protocol::gpu::Writer;
use lanelab_protocol::{DEFAULT_MAX_STEPS, FindingKind};
use lanelab_sim::{Event, Launch, Machine};

use super::layout::Cell;

/// Writes to more places than this go unrecorded, to bound the memory.
const MOST_PLACES: usize = 1 << 21;
const WIDEST_ACCESS: u64 = 16;

#[derive(Default)]
pub struct Witness {
    /// As the launch begins.
    start: Option<Machine>,
    /// The last write that began at each address.
    writes: HashMap<Address, Write>,
    /// A race, or a misuse of a barrier or a mask: something that leaves the result undefined.
    pub bug: Option<(u32, Message)>,
}

#[derive(Clone, Copy)]
struct Write {
    warp: WarpId,
    lane: u32,
    size: u32,
    ty: Option<Scalar>,
    span: Span,
}

impl Witness {
    /// `start` has just announced `launch`.
    pub fn replay(start: &Machine, launch: &Launch) -> Self {
        let (mut machine, mut witness, mut checker) = (start.clone(), Self::default(), Checker::new(start));
        let (mut event, mut fuel) = (Event::LaunchReady(launch.clone()), DEFAULT_MAX_STEPS);
        checker.notice(&event, &machine);
        while !matches!(
            event,
            Event::LaunchFinished(_) | Event::Paused | Event::InputNeeded | Event::Exited(_) | Event::Fault { .. }
        ) {
            event = machine.run(&mut fuel, Some(&mut Observers(&mut [Some(&mut witness), Some(&mut checker)])));
            checker.notice(&event, &machine);
        }
        checker.finish(&machine);
        let leaves_undefined = [FindingKind::Race, FindingKind::BarrierDivergence, FindingKind::WarpMask];
        let found = checker.findings().into_iter().find(|finding| leaves_undefined.contains(&finding.kind));
        let bug = found.map(|found| (start.module().sources.line(found.diagnostic.span), found.diagnostic.message));
        Self { start: Some(start.clone()), bug, ..witness }
    }

    pub fn writer(&self, address: Address) -> Option<Writer> {
        let (machine, write) = (self.start.as_ref()?, self.write_over(address)?);
        let launch = machine.launch()?;
        Some(Writer {
            block: launch.grid.position(write.warp.block),
            thread: launch.block.position((write.warp.warp * WARP_SIZE + write.lane).into()),
            line: machine.module().sources.line(write.span),
        })
    }

    /// The scalar that was stored over a byte.
    pub fn stored_cell(&self, address: Address) -> Option<Cell> {
        let ty = self.write_over(address)?.ty?;
        Some(Cell { offset: address.offset() as u64 & !u64::from(ty.size() - 1), ty })
    }

    /// The narrowest write that covers a byte. An access is aligned to its size.
    fn write_over(&self, address: Address) -> Option<&Write> {
        let starts = (0..=WIDEST_ACCESS.ilog2()).map(|bits| address.0 >> bits << bits);
        let covering = |start| self.writes.get(&Address(start)).filter(|write| address.0 - start < write.size.into());
        starts.into_iter().find_map(covering)
    }
}

impl Observer for Witness {
    fn access(&mut self, access: &WarpAccess<'_>) {
        let &WarpAccess { warp, span, kind, ty, size, .. } = access;
        if kind != AccessKind::Read && self.writes.len() < MOST_PLACES {
            let visible = access.each().filter(|(_, address)| address.space() != Some(Space::Shared));
            self.writes.extend(visible.map(|(lane, address)| (address, Write { warp, lane, size, ty, span })));
        }
    }
}
