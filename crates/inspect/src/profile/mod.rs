//! Counts what each launch does, place by place.

mod model;
mod requests;

use std::collections::BTreeMap;

use lanelab_device::Device;
use lanelab_engine::{AccessKind, Actor, Observer, WarpAccess, WarpId};
use lanelab_ir::{BranchOrigin, Space, Span};
use lanelab_protocol::{Counters, Report};
use lanelab_sim::{Event, Launch};
use rustc_hash::FxHashMap;

pub use self::requests::{sectors, wavefronts};

#[derive(Clone, Debug)]
pub struct LaunchProfile {
    pub launch: Launch,
    pub places: FxHashMap<Span, Counters>,
    instructions: u64,
    /// For each allocation, the lowest and highest offset that a request's first lane had.
    extents: FxHashMap<u32, (i32, i32)>,
}

impl LaunchProfile {
    pub fn total(&self) -> Counters {
        let mut total = Counters::default();
        self.places.values().for_each(|&counters| total += counters);
        total
    }

    pub fn modelled_cycles(&self, device: &Device) -> u64 {
        const ROW_BYTES: u64 = 128;
        let footprint = self.extents.values().map(|&(low, high)| u64::from(high.abs_diff(low)) + ROW_BYTES).sum();
        let (blocks, instructions) = (self.launch.grid.count(), self.instructions);
        model::cycles(device, &model::Work { blocks, instructions, footprint, counters: self.total() })
    }
}

/// Profiles the first [`Report::MAX_LAUNCHES`] launches.
#[derive(Clone, Debug, Default)]
pub struct Profiler {
    profiles: Vec<LaunchProfile>,
    /// The position in `profiles` of each launch.
    positions: BTreeMap<u64, usize>,
    running: Option<usize>,
}

impl Profiler {
    pub fn notice(&mut self, event: &Event) {
        if let Event::LaunchReady(launch) = event
            && launch.index < Report::MAX_LAUNCHES as u64
        {
            self.positions.insert(launch.index, self.profiles.len());
            let (places, extents) = Default::default();
            self.profiles.push(LaunchProfile { launch: launch.clone(), places, instructions: 0, extents });
        }
    }

    /// In the order in which the program made them.
    pub fn launches(&self) -> impl Iterator<Item = &LaunchProfile> {
        self.positions.values().map(|&position| &self.profiles[position])
    }

    fn profile(&mut self) -> Option<&mut LaunchProfile> {
        self.profiles.get_mut(self.running?)
    }

    fn at(&mut self, span: Span) -> Option<&mut Counters> {
        Some(self.profile()?.places.entry(span).or_default())
    }

    fn global_access(&mut self, access: &WarpAccess) -> Option<()> {
        let (_, first) = access.each().next()?;
        let (low, high) = self.profile()?.extents.entry(first.allocation()).or_insert((i32::MAX, i32::MIN));
        (*low, *high) = (first.offset().min(*low), first.offset().max(*high));
        let counters = self.at(access.span)?;
        let (requests, total) = match access.kind {
            AccessKind::Read => (&mut counters.global_load_requests, &mut counters.global_load_sectors),
            _ => (&mut counters.global_store_requests, &mut counters.global_store_sectors),
        };
        *requests += 1;
        *total += sectors(access);
        Some(())
    }

    fn shared_access(&mut self, access: &WarpAccess) -> Option<()> {
        let (counters, (taken, fewest)) = (self.at(access.span)?, wavefronts(access));
        let (requests, total) = match access.kind {
            AccessKind::Read => (&mut counters.shared_load_requests, &mut counters.shared_load_wavefronts),
            _ => (&mut counters.shared_store_requests, &mut counters.shared_store_wavefronts),
        };
        *requests += 1;
        *total += taken;
        counters.bank_conflicts += taken - fewest;
        Some(())
    }
}

impl Observer for Profiler {
    fn turn(&mut self, actor: Actor) {
        if let Actor::Device { launch: Some(launch), .. } = actor {
            self.running = self.positions.get(&launch).copied();
        }
    }

    fn instructions(&mut self, count: u64) {
        if let Some(profile) = self.profile() {
            profile.instructions += count;
        }
    }

    fn statement(&mut self, _: WarpId, span: Span, lanes: u32) {
        if let Some(counters) = self.at(span) {
            counters.statements += 1;
            counters.active_lanes += u64::from(lanes.count_ones());
        }
    }

    fn branch(&mut self, _: WarpId, span: Span, origin: BranchOrigin, lanes: u32, taken: u32) {
        if origin == BranchOrigin::Statement
            && let Some(counters) = self.at(span)
        {
            counters.branches += 1;
            counters.divergent_branches += u64::from(taken != 0 && taken != lanes);
        }
    }

    fn access(&mut self, access: &WarpAccess<'_>) {
        if access.kind == AccessKind::Atomic {
            self.at(access.span).into_iter().for_each(|counters| counters.atomic_requests += 1);
            return;
        }
        for (space, part) in access.by_space() {
            match space {
                Space::Shared => self.shared_access(&part),
                Space::Global | Space::Managed | Space::Pinned | Space::Host => self.global_access(&part),
                _ => None,
            };
        }
    }
}
