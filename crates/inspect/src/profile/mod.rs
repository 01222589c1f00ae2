//! Counts what each launch does, place by place.

mod requests;
mod tracer;

use std::collections::BTreeMap;

use lanelab_engine::{AccessKind, Actor, Instruction, Observer, WarpAccess, WarpId};
use lanelab_ir::{BranchOrigin, Space, Span};
use lanelab_protocol::timeline::CardChanges;
use lanelab_protocol::{Counters, Report};
use lanelab_sim::{Event, Launch, Machine};
use lanelab_timing::{Detail, schedule};
use rustc_hash::FxHashMap;

pub use self::requests::{sectors, wavefronts};
pub use self::tracer::Tracer;

#[derive(Clone, Debug)]
pub struct LaunchProfile {
    pub launch: Launch,
    pub places: FxHashMap<Span, Counters>,
    /// Zero until the launch has finished.
    pub modelled_cycles: u64,
    tracer: Option<Tracer>,
}

impl LaunchProfile {
    pub fn total(&self) -> Counters {
        let mut total = Counters::default();
        self.places.values().for_each(|&counters| total += counters);
        total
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
    pub fn notice(&mut self, event: &Event, machine: &Machine) {
        match event {
            Event::LaunchReady(launch) if launch.index < Report::MAX_LAUNCHES as u64 => {
                self.positions.insert(launch.index, self.profiles.len());
                let (places, tracer) = (FxHashMap::default(), Some(Tracer::new(launch, machine)));
                self.profiles.push(LaunchProfile { launch: launch.clone(), places, modelled_cycles: 0, tracer });
            }
            Event::LaunchFinished(report) => {
                if let Some(profile) = self.positions.get(&report.launch.index).map(|&at| &mut self.profiles[at]) {
                    let trace = profile.tracer.take().map(|tracer| tracer.finish(|_| 0)).unwrap_or_default();
                    let modelled = schedule(&trace, &machine.config().device, CardChanges::default(), Detail::Blocks);
                    profile.modelled_cycles = modelled.map_or(0, |schedule| schedule.cycles);
                }
            }
            _ => {}
        }
    }

    /// In the order in which the program made them.
    pub fn launches(&self) -> impl Iterator<Item = &LaunchProfile> {
        self.positions.values().map(|&position| &self.profiles[position])
    }

    fn profile(&mut self) -> Option<&mut LaunchProfile> {
        self.profiles.get_mut(self.running?)
    }

    fn trace(&mut self, tell: impl FnOnce(&mut Tracer)) {
        if let Some(tracer) = self.profile().and_then(|profile| profile.tracer.as_mut()) {
            tell(tracer);
        }
    }

    fn at(&mut self, span: Span) -> Option<&mut Counters> {
        Some(self.profile()?.places.entry(span).or_default())
    }

    fn global_access(&mut self, access: &WarpAccess) -> Option<()> {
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

    fn follows_dataflow(&self) -> bool {
        self.running.and_then(|at| self.profiles[at].tracer.as_ref()).is_some_and(Tracer::follows_dataflow)
    }

    fn block_started(&mut self, block: u64, sm: u32) {
        self.trace(|tracer| tracer.block_started(block, sm));
    }

    fn block_finished(&mut self, block: u64) {
        self.trace(|tracer| tracer.block_finished(block));
    }

    fn instruction(&mut self, instruction: &Instruction) {
        self.trace(|tracer| tracer.instruction(instruction));
    }

    fn barrier_reached(&mut self, warp: WarpId, span: Span, lanes: u32) {
        self.trace(|tracer| tracer.barrier_reached(warp, span, lanes));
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
        self.trace(|tracer| tracer.access(access));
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
