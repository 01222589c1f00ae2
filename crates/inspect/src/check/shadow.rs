//! The latest accesses to each cell of memory.
//!
//! Most reads are of arrays that the kernel never writes, and so cannot race. They wait in a log, which costs far
//! less than cells, until the first write.

use lanelab_engine::{AccessKind, WarpAccess, WarpId};
use lanelab_ir::{Access, Address, Span};
use rustc_hash::FxHashMap;

use super::order::Thread;

/// About 160 MiB.
const MOST_DEFERRED: usize = 1 << 20;
pub const PAGE_BITS: u32 = 8;
pub const PAGE_CELLS: usize = 1 << PAGE_BITS;

/// The last access of some kind to a cell.
#[derive(Clone, Copy, Debug, Default)]
pub struct Record {
    pub thread: Thread,
    pub time: u32,
    /// Of a write.
    pub value: u32,
    /// Zero for no access.
    pub site: u32,
}

/// Two reads by different threads are enough to find a race with any later write.
#[derive(Clone, Copy)]
pub enum Plane {
    Write,
    Atomic,
    Read,
    OtherRead,
}

pub type Page = [Option<Box<[Record]>>; 4];

/// Cells are words, or for narrower accesses their own size. Accesses of different cell sizes are not compared.
#[derive(Clone, Debug, Default)]
pub struct Shadow {
    positions: FxHashMap<(u64, u32), usize>,
    pub pages: Vec<Page>,
    pub planes: usize,
    /// By the high word of an allocation's addresses: its reads so far, or `None` once they go into cells.
    deferred: FxHashMap<u32, Option<Vec<Deferred>>>,
    deferred_count: usize,
}

impl Shadow {
    pub fn bytes(&self) -> u64 {
        (self.planes * PAGE_CELLS * size_of::<Record>()) as u64
    }

    /// Puts off a read of an allocation that nothing has written, and says whether it did.
    pub fn defer(&mut self, access: &WarpAccess, site: u32, time: u32) -> bool {
        let may_wait = access.kind == AccessKind::Read && self.deferred_count < MOST_DEFERRED;
        let Some(high) = access.extent.map(|(lowest, _)| high_word(lowest)).filter(|_| may_wait) else { return false };
        let Some(reads) = self.deferred.entry(high).or_insert(Some(Vec::new())) else { return false };
        let &WarpAccess { warp, size, lanes, addresses, .. } = access;
        reads.push(Deferred {
            warp,
            site,
            time,
            size,
            lanes,
            high,
            lows: std::array::from_fn(|lane| addresses[lane].0 as u32),
        });
        self.deferred_count += 1;
        true
    }

    /// The deferred reads of the allocations that an access touches, whose reads can wait no longer.
    pub fn take_deferred(&mut self, access: &WarpAccess) -> Vec<Deferred> {
        let lanes = if access.extent.is_some() { 1 } else { 32 };
        let mut reads = Vec::new();
        for (_, address) in access.each().take(lanes) {
            reads.extend(self.deferred.insert(high_word(address), None).into_iter().flatten().flatten());
        }
        self.deferred_count -= reads.len();
        reads
    }

    /// For shared memory at a barrier, which orders every access so far before every later one.
    pub fn start_afresh(&mut self) {
        self.deferred.values_mut().for_each(|reads| reads.get_or_insert_default().clear());
        self.deferred_count = 0;
    }

    /// Forgets the first `size` bytes of an allocation, whose number may be used again.
    pub fn forget(&mut self, base: Address, size: u64) {
        self.deferred_count -= self.deferred.remove(&high_word(base)).flatten().map_or(0, |reads| reads.len());
        for cell_bits in 0..=2 {
            let page = |offset: u64| base.0.saturating_add(offset) >> cell_bits >> PAGE_BITS;
            (page(0)..=page(size)).for_each(|page| _ = self.positions.remove(&(page, cell_bits)));
        }
    }

    pub fn position(&mut self, key: (u64, u32)) -> usize {
        *self.positions.entry(key).or_insert_with(|| {
            self.pages.push(Page::default());
            self.pages.len() - 1
        })
    }
}

/// One warp's read.
#[derive(Clone, Debug)]
pub struct Deferred {
    warp: WarpId,
    site: u32,
    time: u32,
    size: u32,
    lanes: u32,
    high: u32,
    lows: [u32; 32],
}

impl Deferred {
    /// Hands over the read, its site and its time. Only the site knows its span.
    pub fn replay(&self, enter: impl FnOnce(&WarpAccess, u32, u32)) {
        let Self { warp, size, lanes, .. } = *self;
        let addresses = &self.lows.map(|low| Address(u64::from(self.high) << 32 | u64::from(low)));
        let (span, kind, access) = (Span::default(), AccessKind::Read, Access::Plain);
        let read =
            WarpAccess { warp, span, kind, access, ty: None, size, lanes, addresses, extent: None, values: None };
        enter(&read, self.site, self.time);
    }
}

fn high_word(address: Address) -> u32 {
    (address.0 >> 32) as u32
}
