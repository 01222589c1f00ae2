//! Happens-before within one launch.
//!
//! A block's clock ticks at each barrier, warp sync and fence, and an access bears the time of its block. Order across
//! blocks comes from a fence, then an atomic or volatile write (a release), then a read of that place (an acquire).
//! Releases are numbered, and acquiring one counts as acquiring all before it. That can hide a race in a kernel that
//! uses fences, but it cannot invent one, and it needs no vector clocks.

use lanelab_engine::WarpId;
use lanelab_ir::Address;
use rustc_hash::FxHashMap;

/// A thread of a launch.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub struct Thread(u32);

impl Thread {
    pub const MOST_BLOCKS: u64 = 1 << 22;

    pub fn new(warp: WarpId, lane: u32) -> Self {
        Self((warp.block as u32) << 10 | warp.warp << 5 | lane)
    }

    pub fn warp(self) -> WarpId {
        WarpId { block: (self.0 >> 10).into(), warp: self.0 >> 5 & 31 }
    }

    pub fn lane(self) -> u32 {
        self.0 & 31
    }
}

#[derive(Clone, Debug, Default)]
struct WarpOrder {
    /// When all its lanes last met.
    met: u32,
    /// For each lane, the time up to which it knows each other's accesses, once only some have met.
    known: Option<Box<[[u32; 32]; 32]>>,
    /// A fence that no release has published yet.
    fence: Option<Fence>,
    /// The highest release that it has made or acquired.
    release: u32,
}

/// What a warp could see at its fence.
#[derive(Clone, Copy, Debug)]
struct Fence {
    /// The warp's own accesses before this time.
    time: u32,
    /// The block's accesses before this one.
    barrier: u32,
}

#[derive(Clone, Copy, Debug)]
struct Release {
    warp: u32,
    fence: Fence,
    number: u32,
}

#[derive(Clone, Debug)]
pub struct BlockOrder {
    pub clock: u32,
    barrier: u32,
    has_fenced: bool,
    warps: Vec<WarpOrder>,
}

impl BlockOrder {
    pub fn new(warps: u32) -> Self {
        Self { clock: 0, barrier: 0, has_fenced: false, warps: vec![WarpOrder::default(); warps as usize] }
    }

    fn tick(&mut self) -> u32 {
        self.clock = self.clock.saturating_add(1);
        self.clock
    }

    pub fn pass_barrier(&mut self) {
        self.barrier = self.tick();
        let release = self.warps.iter().map(|warp| warp.release).max().unwrap_or(0);
        // One thread may signal for all that fenced before the barrier.
        let fence = std::mem::take(&mut self.has_fenced).then_some(Fence { time: self.barrier, barrier: self.barrier });
        for warp in &mut self.warps {
            (warp.release, warp.fence) = (release, fence.or(warp.fence));
        }
    }

    pub fn meet(&mut self, warp: u32, lanes: u32, is_whole_warp: bool) {
        let (now, warp) = (self.tick(), &mut self.warps[warp as usize]);
        if is_whole_warp {
            warp.met = now;
            return;
        }
        let known = warp.known.get_or_insert_default();
        let members = || (0..32).filter(|lane| lanes >> lane & 1 != 0);
        let mut pooled = [0; 32];
        for member in members() {
            pooled = std::array::from_fn(|lane| known[member][lane].max(pooled[lane]));
            pooled[member] = now;
        }
        members().for_each(|member| known[member] = pooled);
    }

    pub fn fence(&mut self, warp: u32) {
        self.has_fenced = true;
        self.warps[warp as usize].fence = Some(Fence { time: self.tick(), barrier: self.barrier });
    }

    /// Whether the block alone orders an earlier access before what `now` does next.
    #[inline]
    pub fn orders(&self, earlier: Thread, time: u32, now: Thread) -> bool {
        let apart = earlier.0 ^ now.0;
        if apart == 0 || (apart >> 10 == 0 && time < self.barrier) {
            return true;
        }
        apart >> 5 == 0 && {
            let warp = &self.warps[now.warp().warp as usize];
            let known = warp.known.as_ref().map_or(0, |known| known[now.lane() as usize][earlier.lane() as usize]);
            time < warp.met.max(known)
        }
    }
}

/// The order that fences and signals make.
#[derive(Clone, Debug, Default)]
pub struct Signals {
    /// By block.
    releases: FxHashMap<u64, Vec<Release>>,
    count: u32,
    /// The highest release written to each place. Blocks' shared variables are not told apart.
    places: FxHashMap<Address, u32>,
}

impl Signals {
    pub fn acquire(&self, block: &mut BlockOrder, warp: u32, places: impl Iterator<Item = Address>) {
        if !self.places.is_empty() {
            let known = &mut block.warps[warp as usize].release;
            *known = places.filter_map(|place| self.places.get(&place).copied()).fold(*known, u32::max);
        }
    }

    pub fn release(&mut self, block: &mut BlockOrder, id: WarpId, places: impl Iterator<Item = Address>) {
        let warp = &mut block.warps[id.warp as usize];
        if let Some(fence) = warp.fence.take() {
            self.count = self.count.saturating_add(1);
            warp.release = self.count;
            self.releases.entry(id.block).or_default().push(Release { warp: id.warp, fence, number: self.count });
        }
        for place in places.take_while(|_| warp.release > 0) {
            let number = self.places.entry(place).or_default();
            *number = warp.release.max(*number);
        }
    }

    pub fn order(&self, block: &BlockOrder, earlier: Thread, time: u32, now: Thread) -> bool {
        let (known, earlier) = (block.warps[now.warp().warp as usize].release, earlier.warp());
        let covers = |release: &Release| {
            let until = if release.warp == earlier.warp { release.fence.time } else { release.fence.barrier };
            release.number <= known && time < until
        };
        known > 0 && self.releases.get(&earlier.block).is_some_and(|releases| releases.iter().rev().any(covers))
    }
}
