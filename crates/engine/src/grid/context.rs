//! What a running warp can reach outside itself.

use std::collections::VecDeque;
use std::mem::{Discriminant, discriminant};

use lanelab_ir::{Address, Register, Space, Span};
use rustc_hash::FxHashSet;

use super::placement::Place;
use super::setup::{Setup, ThreadIndex};
use crate::memory::PAGE_SIZE;
use crate::warp::{Destination, Registers};
use crate::{Fault, FaultKind, GridEvent, Memory, Observer, Program};

/// Events on their way to the caller.
#[derive(Clone, Debug, Default)]
pub struct Outbox {
    events: VecDeque<GridEvent>,
    sent: u64,
    tolerated: FxHashSet<(Span, Discriminant<FaultKind>)>,
}

impl Outbox {
    pub fn push(&mut self, event: GridEvent) {
        self.events.push_back(event);
    }

    /// Hands over something that the program did.
    pub fn send(&mut self, event: GridEvent) {
        self.sent += 1;
        self.push(event);
    }

    pub fn sent(&self) -> u64 {
        self.sent
    }

    pub fn pop(&mut self) -> Option<GridEvent> {
        self.events.pop_front()
    }

    pub fn tolerate(&mut self, fault: Fault) {
        if self.tolerated.insert((fault.span, discriminant(&fault.kind))) {
            self.push(GridEvent::Tolerated(fault));
        }
    }
}

pub struct Context<'a> {
    pub program: &'a Program,
    pub setup: &'a Setup,
    pub place: Place,
    pub memory: &'a mut Memory,
    pub shared: &'a mut [u8],
    pub outbox: &'a mut Outbox,
    pub observer: Option<&'a mut dyn Observer>,
}

impl Context<'_> {
    pub fn independent_scheduling(&self) -> bool {
        self.setup.hardware.independent_scheduling
    }

    #[inline]
    pub fn tell(&mut self, news: impl FnOnce(&mut dyn Observer)) {
        if let Some(observer) = &mut self.observer {
            news(*observer);
        }
    }

    pub fn is_host_only(&self, address: Address) -> bool {
        matches!(address.space(), Some(Space::Host | Space::HostStack)) && !self.memory.is_mapped(address)
    }

    /// The page or shared variable around an address, and the address's position, which may be outside it.
    #[inline(always)]
    pub fn window(&self, address: Address) -> Option<(&[u8], usize)> {
        let offset = usize::try_from(address.offset()).ok()?;
        match address.space()? {
            Space::Shared => Some((self.shared.get(self.setup.shared_range(address)?)?, offset)),
            Space::Host if !self.memory.is_mapped(address) => None,
            _ => Some((self.memory.page(address), offset % PAGE_SIZE)),
        }
    }

    #[inline(always)]
    pub fn window_mut(&mut self, address: Address) -> Option<(&mut [u8], usize)> {
        let offset = usize::try_from(address.offset()).ok()?;
        match address.space()? {
            Space::Shared => Some((self.shared.get_mut(self.setup.shared_range(address)?)?, offset)),
            Space::Constant => None,
            Space::Host if !self.memory.is_mapped(address) => None,
            _ => Some((self.memory.page_mut(address)?, offset % PAGE_SIZE)),
        }
    }

    #[inline(always)]
    pub fn read_special(&self, register: Register, warp: u32, registers: &mut Registers, to: Destination) {
        let (request, place) = (&self.setup.request, &self.place);
        let mut thread_index = |axis: usize| match &self.setup.thread_indices[warp as usize][axis] {
            ThreadIndex::Affine(affine) => registers.set_affine(to, *affine),
            ThreadIndex::Irregular(row) => registers.set_narrow(to, 0, row),
        };
        let value = match register {
            Register::ThreadX => return thread_index(0),
            Register::ThreadY => return thread_index(1),
            Register::ThreadZ => return thread_index(2),
            Register::Lane => return registers.set_affine(to, self.setup.lane_number()),
            Register::BlockX => place.coordinates[0],
            Register::BlockY => place.coordinates[1],
            Register::BlockZ => place.coordinates[2],
            Register::BlockDimX => request.block[0],
            Register::BlockDimY => request.block[1],
            Register::BlockDimZ => request.block[2],
            Register::GridDimX => request.grid[0],
            Register::GridDimY => request.grid[1],
            Register::GridDimZ => request.grid[2],
            Register::Warp => place.slot * request.warps_per_block() + warp,
            Register::Sm => place.sm,
            Register::SmCount => self.setup.hardware.sm_count,
        };
        registers.set_uniform(to, value.into());
    }
}
