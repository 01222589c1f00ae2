//! Finds the bugs in a run, including those that did not change its output.

mod copies;
mod findings;
mod hooks;
mod host;
mod launch;
mod order;
mod races;
mod shadow;
mod written;

use lanelab_engine::{AccessKind, Actor, ThreadId};
use lanelab_ir::{Address, Diagnostic, Span};
use lanelab_protocol::FindingKind;
use lanelab_sim::{Event, Machine};
use rustc_hash::FxHashSet;

use self::host::HostVisits;
use self::launch::Running;
use self::written::Usages;

#[derive(Clone, Debug, PartialEq, Eq)]
pub struct Finding {
    pub kind: FindingKind,
    pub diagnostic: Diagnostic,
    /// The launch's index, and the first thread that met it.
    pub thread: Option<(u64, ThreadId)>,
}

/// Something seen in a hook, which needs the machine to be put into words.
#[derive(Clone, Copy, Debug)]
enum Sighting {
    Uninitialized { span: Span, address: Address, size: u32 },
    SkippedBarrier { barrier: Span },
    UndefinedShuffle { shuffle: Span, used: Span },
    Overlap { host: Span, host_kind: AccessKind, device: Span, address: Address },
}

#[derive(Clone, Debug)]
pub struct Checker {
    /// How many of the first allocations are variables, which start with a value.
    globals: u32,
    actor: Actor,
    /// Started and not finished; the last is the one that runs.
    running: Vec<Running>,
    usages: Usages,
    host_visits: HostVisits,
    sightings: Vec<(Sighting, Option<(u64, ThreadId)>)>,
    /// Each kind is reported once for each place, or pair of places.
    seen: FxHashSet<(FindingKind, Span)>,
    raced: FxHashSet<(u32, u32)>,
    findings: Vec<Finding>,
    /// Whether a launch was rejected or has faulted, which explains missing results and frees.
    launch_failed: bool,
    has_launched: bool,
}

impl Checker {
    pub fn new(machine: &Machine) -> Self {
        Self {
            globals: machine.module().globals.len() as u32,
            actor: Actor::Host { queued: 0, unfinished: false },
            running: Vec::new(),
            usages: Usages::default(),
            host_visits: HostVisits::default(),
            sightings: Vec::new(),
            seen: FxHashSet::default(),
            raced: FxHashSet::default(),
            findings: Vec::new(),
            launch_failed: false,
            has_launched: false,
        }
    }

    /// Takes each event of the run, up to the first that ends it.
    pub fn notice(&mut self, event: &Event, machine: &Machine) {
        match event {
            Event::LaunchReady(launch) => {
                self.has_launched = true;
                self.running.push(Running::new(launch));
            }
            Event::LaunchRejected { launch, error, reason } => {
                self.launch_failed = true;
                self.report_rejection(launch, *error, reason);
            }
            Event::LaunchFinished(report) => {
                self.launch_failed |= report.error.is_some();
                self.finish_launches(machine, |index| index == report.launch.index);
            }
            Event::Transferred(report) => self.transferred(report, machine),
            Event::Note(problem) => self.report_problem(problem, false),
            Event::Fault { problem, .. } => {
                self.report_problem(problem, true);
                self.finish(machine);
            }
            Event::Exited(_) => {
                self.finish(machine);
                self.report_leaks(machine);
            }
            Event::Paused | Event::InputNeeded | Event::Output { .. } => {}
        }
        self.describe_sightings(machine);
    }

    /// Reports what is still open, for a run that is cut short.
    pub fn finish(&mut self, machine: &Machine) {
        self.finish_launches(machine, |_| true);
        self.forget_allocations(machine, |_| true);
    }

    /// Errors first, and otherwise in the order in which they were found.
    pub fn findings(&self) -> Vec<Finding> {
        let mut findings = self.findings.clone();
        findings.sort_by_key(|finding| !finding.diagnostic.is_error());
        findings
    }

    fn finish_launches(&mut self, machine: &Machine, chosen: impl Fn(u64) -> bool) {
        self.describe_sightings(machine);
        for launch in self.running.extract_if(.., |launch| chosen(launch.index)).collect::<Vec<_>>() {
            self.report_races(&launch, machine);
        }
        self.forget_allocations(machine, |live| !live);
    }

    fn sight(&mut self, kind: FindingKind, span: Span, sighting: Sighting, thread: Option<(u64, ThreadId)>) {
        if self.seen.insert((kind, span)) {
            self.sightings.push((sighting, thread));
        }
    }
}
