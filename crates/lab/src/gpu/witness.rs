//! Simulates a launch again to learn who wrote each value, and whether threads raced.

use std::collections::HashMap;

use lanelab_engine::{AccessKind, Observer, WarpAccess, WarpId};
use lanelab_ir::{Access, Address, Scalar, Space, Span, WARP_SIZE, WarpOp};
use lanelab_message::{Message, message};
use lanelab_protocol::gpu::Writer;
use lanelab_sim::{Event, Machine};

use super::layout::Cell;

/// Words past this many go unwatched, to bound the memory.
const MOST_WORDS: usize = 1 << 20;

#[derive(Default)]
pub struct Witness {
    /// As the launch begins.
    start: Option<Machine>,
    /// By the word's address, and its block if it is shared.
    words: HashMap<(u64, u64), History>,
    barriers: HashMap<u64, u32>,
    warp_barriers: HashMap<WarpId, u32>,
    race: Option<[Span; 2]>,
}

/// Two readers are enough: any other thread's write conflicts with at least one.
#[derive(Default)]
struct History {
    write: Option<Touch>,
    reads: [Option<Touch>; 2],
}

/// One thread's access to a word.
#[derive(Clone, Copy)]
struct Touch {
    warp: WarpId,
    lane: u8,
    /// One bit for each of the word's bytes.
    bytes: u8,
    kind: AccessKind,
    access: Access,
    ty: Option<Scalar>,
    /// How many barriers its block and its warp had passed.
    barriers: u32,
    warp_barriers: u32,
    span: Span,
}

impl Touch {
    fn same_thread(&self, other: &Self) -> bool {
        (self.warp, self.lane) == (other.warp, other.lane)
    }

    /// One of the two must be a write.
    fn races_with(&self, earlier: &Self) -> bool {
        let in_step = self.access == Access::Volatile && earlier.access == Access::Volatile;
        let ordered = self.warp.block == earlier.warp.block && self.barriers != earlier.barriers
            || self.warp == earlier.warp && (in_step || self.warp_barriers != earlier.warp_barriers);
        let both_atomic = self.kind == AccessKind::Atomic && earlier.kind == AccessKind::Atomic;
        self.bytes & earlier.bytes != 0 && !self.same_thread(earlier) && !ordered && !both_atomic
    }
}

impl Witness {
    /// `start` has just announced the launch.
    pub fn replay(start: &Machine) -> Self {
        let (mut machine, mut witness) = (start.clone(), Self::default());
        let mut fuel = lanelab_protocol::DEFAULT_MAX_STEPS;
        while matches!(machine.run(&mut fuel, Some(&mut witness)), Event::Note(_) | Event::Output { .. }) {}
        Self { start: Some(start.clone()), ..witness }
    }

    pub fn race(&self) -> Option<Message> {
        let sources = &self.start.as_ref()?.module().sources;
        let [first, second] = self.race?.map(|span| sources.line(span));
        Some(message!("open-race", first = first, second = second))
    }

    pub fn writer(&self, address: Address) -> Option<Writer> {
        let (machine, write) = (self.start.as_ref()?, self.last_write(address)?);
        let launch = machine.launch()?;
        Some(Writer {
            block: launch.grid.position(write.warp.block),
            thread: launch.block.position((write.warp.warp * WARP_SIZE + u32::from(write.lane)).into()),
            line: machine.module().sources.line(write.span),
        })
    }

    /// The scalar that was last stored over a byte.
    pub fn stored_cell(&self, address: Address) -> Option<Cell> {
        let ty = self.last_write(address)?.ty?;
        Some(Cell { offset: address.offset() as u64 & !u64::from(ty.size() - 1), ty })
    }

    fn last_write(&self, address: Address) -> Option<&Touch> {
        self.words.get(&(address.0 / 4, 0))?.write.as_ref().filter(|write| write.bytes >> (address.0 % 4) & 1 != 0)
    }

    fn touch(&mut self, key: (u64, u64), touch: Touch) {
        if self.words.len() >= MOST_WORDS && !self.words.contains_key(&key) {
            return;
        }
        let history = self.words.entry(key).or_default();
        let reads = history.reads.iter().filter(|_| touch.kind != AccessKind::Read);
        if let Some(earlier) = reads.chain([&history.write]).flatten().find(|earlier| touch.races_with(earlier)) {
            self.race.get_or_insert([earlier.span, touch.span]);
        }
        match (touch.kind, &mut history.reads) {
            (AccessKind::Read, [Some(latest), _]) if latest.same_thread(&touch) => *latest = touch,
            (AccessKind::Read, reads) => *reads = [Some(touch), reads[0]],
            _ => history.write = Some(touch),
        }
    }
}

impl Observer for Witness {
    fn access(&mut self, access: &WarpAccess<'_>) {
        let &WarpAccess { warp, span, kind, ty, size, .. } = access;
        let barriers = self.barriers.get(&warp.block).copied().unwrap_or(0);
        let warp_barriers = self.warp_barriers.get(&warp).copied().unwrap_or(0);
        for (lane, address) in access.each() {
            let owner = if address.space() == Some(Space::Shared) { warp.block } else { 0 };
            let (lane, bytes) = (lane as u8, ((1 << size.min(4)) - 1) << (address.0 % 4));
            let touch = Touch { warp, lane, bytes, kind, access: access.access, ty, barriers, warp_barriers, span };
            (0..size.div_ceil(4)).for_each(|word| self.touch((address.0 / 4 + u64::from(word), owner), touch));
        }
    }

    fn barrier_released(&mut self, block: u64) {
        *self.barriers.entry(block).or_default() += 1;
    }

    fn collective(&mut self, warp: WarpId, _: Span, op: WarpOp, _: u32, _: u32) {
        *self.warp_barriers.entry(warp).or_default() += u32::from(op == WarpOp::Sync);
    }
}
