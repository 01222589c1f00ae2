//! The checker and the profiler on a run, and their results as plain data.

use std::collections::BTreeMap;

use lanelab_engine::{Observer, Observers};
use lanelab_inspect::{Checker, Profiler};
use lanelab_protocol::{Counters, Culprit, Finding, Inspection, LaunchProfile, LineProfile};
use lanelab_sim::{Event, Machine};

use crate::Program;

#[derive(Clone, Default)]
pub(crate) struct Tools {
    checker: Option<Checker>,
    profiler: Option<Profiler>,
}

impl Tools {
    pub fn check(&mut self, machine: &Machine) {
        self.checker = Some(Checker::new(machine));
    }

    pub fn profile(&mut self) {
        self.profiler = Some(Profiler::default());
    }

    /// [`Machine::run`], watched by the tools that are on and by `other`.
    pub fn run(&mut self, machine: &mut Machine, fuel: &mut u64, other: Option<&mut dyn Observer>) -> Event {
        if self.checker.is_none() && self.profiler.is_none() {
            return machine.run(fuel, other);
        }
        let mut observers: [Option<&mut dyn Observer>; 3] = [
            self.checker.as_mut().map(|checker| checker as _),
            self.profiler.as_mut().map(|profiler| profiler as _),
            other.map(|other| other as _),
        ];
        let event = machine.run(fuel, Some(&mut Observers(&mut observers)));
        self.checker.iter_mut().for_each(|checker| checker.notice(&event, machine));
        self.profiler.iter_mut().for_each(|profiler| profiler.notice(&event, machine));
        event
    }

    pub fn finish(&mut self, program: &Program, machine: &Machine) -> Inspection {
        self.checker.iter_mut().for_each(|checker| checker.finish(machine));
        let findings = self.checker.iter().flat_map(Checker::findings).map(|found| finding(program, found));
        let launches = self.profiler.iter().flat_map(Profiler::launches).map(|launch| profile(program, launch));
        Inspection { findings: findings.collect(), launches: launches.collect() }
    }
}

fn finding(program: &Program, found: lanelab_inspect::Finding) -> Finding {
    let thread = found.thread.map(|(launch, id)| Culprit { launch, block: id.block.into(), thread: id.thread.into() });
    Finding { kind: found.kind, diagnostic: program.sources.diagnostic(found.diagnostic), thread }
}

fn profile(program: &Program, profile: &lanelab_inspect::LaunchProfile) -> LaunchProfile {
    let mut lines = BTreeMap::<_, Counters>::new();
    for (&span, &counters) in &profile.places {
        let place = program.sources.place(span);
        *lines.entry((place.file, place.start.line)).or_default() += counters;
    }
    let launch = &profile.launch;
    LaunchProfile {
        index: launch.index,
        kernel: program.module.functions[launch.kernel].name.clone(),
        place: program.sources.place(launch.span),
        grid: launch.grid,
        block: launch.block,
        warps: launch.grid.count().saturating_mul(launch.block.count().div_ceil(lanelab_ir::WARP_SIZE.into())),
        modelled_cycles: profile.modelled_cycles,
        total: profile.total(),
        lines: lines.into_iter().map(|((file, line), counters)| LineProfile { file, line, counters }).collect(),
    }
}
