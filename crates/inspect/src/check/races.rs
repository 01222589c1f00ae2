//! Finds two accesses to one place that nothing orders, of which one writes.

use lanelab_engine::{AccessKind, WarpAccess};
use lanelab_ir::{Access, Address, Span};
use rustc_hash::{FxHashMap, FxHashSet};

use super::order::{BlockOrder, Signals, Thread};
use super::shadow::{PAGE_BITS, PAGE_CELLS, Page, Plane, Record, Shadow};

/// One access in the source.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct Site {
    pub span: Span,
    pub kind: AccessKind,
    pub access: Access,
}

#[derive(Clone, Copy, Debug)]
pub struct Race {
    pub address: Address,
    pub size: u32,
    pub earlier: (Site, Thread),
    pub later: (Site, Thread),
}

/// The races of one launch.
#[derive(Clone, Debug, Default)]
pub struct Races {
    sites: Vec<Site>,
    numbers: FxHashMap<Site, u32>,
    pub signals: Signals,
    /// Reads whose thread went on to an atomic on the same place: they only take a first guess.
    guesses: FxHashSet<u32>,
    pairs: FxHashSet<(u32, u32)>,
    found: Vec<Race>,
}

/// One lane's access to one cell.
struct Visit<'a> {
    block: &'a BlockOrder,
    access: &'a WarpAccess<'a>,
    record: Record,
    address: Address,
}

impl Races {
    pub fn access(&mut self, shadow: &mut Shadow, block: &mut BlockOrder, access: &WarpAccess) {
        let places = || access.each().map(|(_, address)| address);
        if access.access == Access::Volatile && access.kind != AccessKind::Write {
            self.signals.acquire(block, access.warp.warp, places());
        }
        let site = self.number(Site { span: access.span, kind: access.kind, access: access.access });
        if !shadow.defer(access, site, block.clock) {
            for read in shadow.take_deferred(access) {
                read.replay(|earlier, site, time| self.enter(shadow, block, earlier, site, time));
            }
            self.enter(shadow, block, access, site, block.clock);
        }
        if access.access == Access::Volatile && access.kind != AccessKind::Read {
            self.signals.release(block, access.warp, places());
        }
    }

    fn enter(&mut self, shadow: &mut Shadow, block: &BlockOrder, access: &WarpAccess, site: u32, time: u32) {
        let cell_bits = access.size.min(4).trailing_zeros();
        let mut last_page = ((u64::MAX, 0), 0);
        for word in 0..access.size.div_ceil(4) {
            for (lane, address) in access.each() {
                let cell = (address.0 >> cell_bits).wrapping_add(word.into());
                let key = (cell >> PAGE_BITS, cell_bits);
                if key != last_page.0 {
                    last_page = (key, shadow.position(key));
                }
                let value = access.values.map_or(0, |values| (values[lane as usize] >> (32 * word)) as u32);
                let record = Record { thread: Thread::new(access.warp, lane), time, value, site };
                let (page, cell) = (&mut shadow.pages[last_page.1], cell as usize % PAGE_CELLS);
                let plane = self.visit(page, cell, &Visit { block, access, record, address });
                page[plane as usize].get_or_insert_with(|| {
                    shadow.planes += 1;
                    vec![Record::default(); PAGE_CELLS].into()
                })[cell] = record;
            }
        }
    }

    /// Compares an access with a cell's earlier ones, and says where to record it.
    #[inline]
    fn visit(&mut self, page: &Page, cell: usize, visit: &Visit) -> Plane {
        let earlier =
            |plane: Plane| page[plane as usize].as_ref().map(|cells| &cells[cell]).filter(|old| old.site != 0);
        let unordered =
            |plane| earlier(plane).filter(|old| !visit.block.orders(old.thread, old.time, visit.record.thread));
        let mut compare = |plane| {
            if let Some(old) = unordered(plane) {
                self.consider(old, visit);
            }
        };
        compare(Plane::Write);
        match visit.access.kind {
            AccessKind::Read => {
                compare(Plane::Atomic);
                // The block's order has moved on since a deferred read.
                let is_another = if visit.record.time == visit.block.clock {
                    unordered(Plane::Read).is_some()
                } else {
                    earlier(Plane::Read).is_some_and(|old| old.thread != visit.record.thread)
                };
                if is_another { Plane::OtherRead } else { Plane::Read }
            }
            AccessKind::Write => {
                [Plane::Atomic, Plane::Read, Plane::OtherRead].into_iter().for_each(compare);
                Plane::Write
            }
            AccessKind::Atomic => {
                [Plane::Read, Plane::OtherRead].into_iter().for_each(compare);
                let reads = [Plane::Read, Plane::OtherRead].into_iter().filter_map(earlier);
                self.guesses.extend(reads.filter(|read| read.thread == visit.record.thread).map(|read| read.site));
                Plane::Atomic
            }
        }
    }

    #[inline(never)]
    fn consider(&mut self, old: &Record, visit: &Visit) {
        let (new, access) = (&visit.record, visit.access);
        let (earlier, later) = (self.site(old.site), self.site(new.site));
        let same_value = earlier.kind == AccessKind::Write && access.values.is_some() && old.value == new.value;
        // Volatile is how threads signal, except where the lanes of one warp use it to pass data in lockstep.
        let is_signal = earlier.access == Access::Volatile && later.access == Access::Volatile && {
            let is_atomic = [earlier.kind, later.kind].contains(&AccessKind::Atomic);
            is_atomic || old.thread.warp() != access.warp || access.each().all(|(_, address)| address == visit.address)
        };
        let pair = (old.site.min(new.site), old.site.max(new.site));
        if same_value || is_signal || self.pairs.contains(&pair) {
            return;
        }
        if !self.signals.order(visit.block, old.thread, old.time, new.thread) {
            self.pairs.insert(pair);
            let (earlier, later) = ((earlier, old.thread), (later, new.thread));
            self.found.push(Race { address: visit.address, size: access.size, earlier, later });
        }
    }

    pub fn found(&self) -> impl Iterator<Item = &Race> {
        let guesses =
            |read: &Site, other: &Site| other.kind == AccessKind::Atomic && self.guesses.contains(&self.numbers[read]);
        self.found.iter().filter(move |Race { earlier: (a, _), later: (b, _), .. }| !guesses(a, b) && !guesses(b, a))
    }

    fn site(&self, number: u32) -> Site {
        self.sites[number as usize - 1]
    }

    fn number(&mut self, site: Site) -> u32 {
        *self.numbers.entry(site).or_insert_with(|| {
            self.sites.push(site);
            self.sites.len() as u32
        })
    }
}
