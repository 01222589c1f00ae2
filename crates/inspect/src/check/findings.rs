//! Puts what was found into words.

use lanelab_engine::{AccessKind, FaultKind, Problem as AccessProblem, ThreadId};
use lanelab_ir::{Access, Address, Diagnostic, Severity, Space};
use lanelab_message::{Argument, Message, message};
use lanelab_protocol::FindingKind;
use lanelab_sim::{CudaError, Launch, Machine, Problem};

use super::launch::{MOST_SHADOW_BYTES, Running};
use super::order::Thread;
use super::races::{Race, Site};
use super::{Checker, Finding, Sighting};

type Culprit = Option<(u64, ThreadId)>;

impl Checker {
    fn report(&mut self, kind: FindingKind, diagnostic: Diagnostic, thread: Culprit) {
        let is_error = kind.severity() == lanelab_protocol::Severity::Error;
        let severity = if is_error { Severity::Error } else { Severity::Warning };
        self.findings.push(Finding { kind, diagnostic: Diagnostic { severity, ..diagnostic }, thread });
    }

    pub(super) fn report_once(&mut self, kind: FindingKind, diagnostic: Diagnostic, thread: Culprit) {
        if self.seen.insert((kind, diagnostic.span)) {
            self.report(kind, diagnostic, thread);
        }
    }

    pub(super) fn report_rejection(&mut self, launch: &Launch, error: CudaError, reason: &Message) {
        let message = message!("check-launch-rejected", error = error.name(), reason = reason.clone());
        let diagnostic = Diagnostic::error(launch.span, message).with_note(None, message!("check-launch-rejected-fix"));
        self.report_once(FindingKind::LaunchConfig, diagnostic, None);
    }

    /// Something that the machine noticed by itself.
    pub(super) fn report_problem(&mut self, Problem { diagnostic, fault }: &Problem, ends_run: bool) {
        let kind = match fault {
            Some(fault) => Some(kind_of_fault(&fault.kind)),
            None => kind_of_note(&diagnostic.message).or(ends_run.then_some(FindingKind::RuntimeError)),
        };
        let thread = fault.as_ref().and_then(|fault| Some((self.running.last()?.index, fault.thread?)));
        if let Some(kind) = kind {
            self.report_once(kind, diagnostic.clone(), thread);
        }
    }

    pub(super) fn describe_sightings(&mut self, machine: &Machine) {
        for (sighting, thread) in std::mem::take(&mut self.sightings) {
            let shared_bytes = self.running.last().map_or(0, |launch| launch.request.shared_bytes);
            if matches!(sighting, Sighting::Uninitialized { address, size, .. } if !is_inside(address, size, shared_bytes, machine))
            {
                continue;
            }
            let Some((kind, mut diagnostic, fix)) = describe(sighting, machine) else { continue };
            if let Some((_, thread)) = thread {
                diagnostic = diagnostic.with_note(None, message!("fault-in-thread", thread = thread.description()));
            }
            self.report(kind, diagnostic.with_note(None, fix), thread);
        }
    }

    pub(super) fn report_races(&mut self, launch: &Running, machine: &Machine) {
        let line = |site: Site| machine.module().sources.line(site.span);
        for race in launch.races.found() {
            let (a, b) = (line(race.earlier.0), line(race.later.0));
            let pair =
                if relies_on_lockstep(race) { (0, launch.request.kernel.allocation()) } else { (a.min(b), a.max(b)) };
            if is_inside(race.address, race.size, launch.request.shared_bytes, machine) && self.raced.insert(pair) {
                let thread = launch.request.thread(race.later.1.warp(), race.later.1.lane());
                self.report(FindingKind::Race, describe_race(race, launch, machine), Some((launch.index, thread)));
            }
        }
        if launch.is_incomplete {
            let message = message!("check-incomplete", mebibytes = MOST_SHADOW_BYTES >> 20);
            self.report_once(FindingKind::Unchecked, Diagnostic::warning(launch.request.span, message), None);
        }
    }
}

fn kind_of_fault(fault: &FaultKind) -> FindingKind {
    match fault {
        FaultKind::Access(access) => match access.problem {
            AccessProblem::Wild | AccessProblem::OutOfBounds => FindingKind::OutOfBounds,
            AccessProblem::Freed => FindingKind::UseAfterFree,
            AccessProblem::Misaligned => FindingKind::Misaligned,
            AccessProblem::HostPointerOnDevice => FindingKind::HostPointerOnDevice,
            AccessProblem::DevicePointerOnHost => FindingKind::DevicePointerOnHost,
            AccessProblem::ReadOnly | AccessProblem::OverBudget => FindingKind::RuntimeError,
        },
        FaultKind::EndlessLoop | FaultKind::BlocksNotResident { .. } | FaultKind::LockstepSpin => FindingKind::Deadlock,
        FaultKind::CollectiveDeadlock { .. } | FaultKind::NotInMask { .. } => FindingKind::WarpMask,
        FaultKind::BarrierMismatch { .. } => FindingKind::BarrierDivergence,
        _ => FindingKind::RuntimeError,
    }
}

/// A message's id is its stable code. A failed runtime call is known by its reason's.
fn kind_of_note(message: &Message) -> Option<FindingKind> {
    match &*message.id {
        "cuda-lost-output" => Some(FindingKind::LostOutput),
        "cuda-overrun" => Some(FindingKind::OutOfBounds),
        "cuda-freed-pointer" | "cuda-free-again" => Some(FindingKind::UseAfterFree),
        "cuda-not-on-device" => Some(FindingKind::HostPointerOnDevice),
        _ => message.args.iter().find_map(|(_, argument)| match argument {
            Argument::Message(reason) => kind_of_note(reason),
            _ => None,
        }),
    }
}

/// Any other access is reported as a fault of its own.
fn is_inside(address: Address, size: u32, dynamic_shared_bytes: u64, machine: &Machine) -> bool {
    let Some(allocation) = machine.memory().allocation(address) else { return false };
    let is_dynamic_shared = allocation.space == Space::Shared && allocation.size == 0;
    let length = if is_dynamic_shared { dynamic_shared_bytes } else { allocation.size };
    allocation.live && u64::try_from(address.offset()).is_ok_and(|offset| offset + u64::from(size) <= length)
}

/// "element 3 of `tile`".
fn describe_place(address: Address, size: u64, machine: &Machine) -> Message {
    let Some(allocation) = machine.memory().allocation(address) else { return message!("memory-device") };
    match allocation.element_size.unwrap_or(size) {
        element if element == allocation.size => allocation.description(),
        element => {
            message!("check-element", index = address.offset() as u64 / element, target = allocation.description())
        }
    }
}

fn describe(sighting: Sighting, machine: &Machine) -> Option<(FindingKind, Diagnostic, Message)> {
    let origin =
        |diagnostic: Diagnostic, address| match machine.memory().allocation(address).and_then(|found| found.origin) {
            Some(origin) => diagnostic.with_note(origin, message!("fault-memory-origin")),
            None => diagnostic,
        };
    Some(match sighting {
        Sighting::Uninitialized { span, address, size } => {
            // What the runtime allocates for itself, such as a texture's descriptor, it also fills.
            machine.memory().allocation(address).filter(|found| found.origin.is_some() || !found.dynamic)?;
            let place = describe_place(address, size.into(), machine);
            let fix = match address.space() {
                Some(Space::Shared) => message!("check-uninitialized-shared-fix"),
                _ => message!("check-uninitialized-global-fix"),
            };
            let diagnostic = Diagnostic::error(span, message!("check-uninitialized", place = place));
            (FindingKind::Uninitialized, origin(diagnostic, address), fix)
        }
        Sighting::SkippedBarrier { barrier } => {
            let diagnostic = Diagnostic::error(barrier, message!("check-skipped-barrier"));
            (FindingKind::BarrierDivergence, diagnostic, message!("check-skipped-barrier-fix"))
        }
        Sighting::UndefinedShuffle { shuffle, used } => {
            let diagnostic = Diagnostic::error(shuffle, message!("check-undefined-shuffle"))
                .with_note(used, message!("check-undefined-shuffle-use"));
            (FindingKind::WarpMask, diagnostic, message!("check-undefined-shuffle-fix"))
        }
        Sighting::Overlap { host, host_kind, device, address } => {
            let target = machine.memory().allocation(address)?.description();
            let diagnostic =
                Diagnostic::error(host, message!("check-missing-sync", verb = verb(host_kind), target = target))
                    .with_note(device, message!("check-missing-sync-work"));
            (FindingKind::MissingSync, diagnostic, message!("check-missing-sync-fix"))
        }
    })
}

fn verb(kind: AccessKind) -> Message {
    match kind {
        AccessKind::Read => message!("check-reads"),
        AccessKind::Write => message!("check-writes"),
        AccessKind::Atomic => message!("check-updates"),
    }
}

/// The textbook's last-warp reduction.
fn relies_on_lockstep(race: &Race) -> bool {
    let is_volatile = |(site, _): (Site, _)| site.access == Access::Volatile && site.kind != AccessKind::Atomic;
    race.earlier.1.warp() == race.later.1.warp() && is_volatile(race.earlier) && is_volatile(race.later)
}

fn describe_race(race: &Race, launch: &Running, machine: &Machine) -> Diagnostic {
    let ((earlier, first), (later, second)) = (race.earlier, race.later);
    let name = |thread: Thread| launch.request.thread(thread.warp(), thread.lane()).description();
    let place = describe_place(race.address, race.size.into(), machine);
    let fix = if relies_on_lockstep(race) {
        message!("check-race-lockstep-fix")
    } else if first.warp().block != second.warp().block {
        message!("check-race-blocks-fix")
    } else {
        message!("check-race-threads-fix")
    };
    Diagnostic::error(later.span, message!("check-race", thread = name(second), verb = verb(later.kind), place = place))
        .with_note(earlier.span, message!("check-race-other", thread = name(first), verb = verb(earlier.kind)))
        .with_note(None, fix)
}
