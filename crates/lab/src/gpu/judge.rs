//! Gives a launch its verdict.

use lanelab_message::{Message, message};
use lanelab_protocol::Diagnostic;
use lanelab_protocol::gpu::{BufferComparison, LaunchComparison, Verdict};
use lanelab_sim::{CudaError, Event, Launch, Machine};
use lanelab_wgsl::StopReason;

use super::buffers::compare_buffers;
use super::prints::{Agreement, Transcripts};
use super::runner::Attempt;
use super::tolerance::Tolerance;
use super::witness::Witness;

pub struct Evidence<'a> {
    pub launch: &'a Launch,
    /// The simulator before the launch, and after it.
    pub start: &'a Machine,
    pub end: &'a Machine,
    pub error: Option<CudaError>,
    /// The latest fault that the simulator saw in this kernel.
    pub fault: Option<&'a Diagnostic>,
    pub attempt: Attempt,
}

/// `comparison` comes in as skipped, for the reason that the GPU stopped if it did.
pub fn judge(evidence: &Evidence<'_>, comparison: &mut LaunchComparison) {
    let transcripts = Transcripts::new(evidence);
    comparison.printed = transcripts.texts();
    let stop = evidence.attempt.outcome.stop.map(|stop| stop.reason);
    let same_ending = match evidence.error {
        Some(CudaError::ASSERT) => stop == Some(StopReason::Assert),
        Some(CudaError::LAUNCH_FAILURE) => stop == Some(StopReason::Trap),
        Some(_) => stop == Some(StopReason::BadAddress),
        None => false,
    };
    let on_purpose = matches!(evidence.error, Some(CudaError::ASSERT | CudaError::LAUNCH_FAILURE));
    (comparison.verdict, comparison.reason) = match stop {
        Some(reason) if same_ending => (Verdict::Identical, message!("compare-same-fault", fault = reason.message())),
        Some(StopReason::Assert | StopReason::Trap) if evidence.error.is_none() => {
            explain(evidence, &Witness::replay(evidence.start, evidence.launch), message!("compare-only-gpu-stopped"))
        }
        Some(_) => return,
        None if on_purpose => explain(
            evidence,
            &Witness::replay(evidence.start, evidence.launch),
            message!("compare-only-simulator-stopped"),
        ),
        None => match fatal_fault(evidence) {
            Some(fault) => (Verdict::Unspecified, message!("compare-undefined", fault = fault)),
            None => judge_results(evidence, &transcripts, comparison),
        },
    };
}

/// What ended the kernel on the simulator, if it did not run to its end.
fn fatal_fault(evidence: &Evidence<'_>) -> Option<Message> {
    if evidence.error.is_some() {
        return Some(evidence.fault.map_or_else(|| StopReason::BadAddress.message(), |fault| fault.message.clone()));
    }
    let mut machine = evidence.end.clone();
    loop {
        match machine.run(&mut 0, None) {
            Event::Fault { problem, .. } => return Some(problem.diagnostic.message),
            Event::Paused | Event::Exited(_) | Event::InputNeeded => return None,
            _ => {}
        }
    }
}

fn judge_results(
    evidence: &Evidence<'_>,
    transcripts: &Transcripts,
    comparison: &mut LaunchComparison,
) -> (Verdict, Message) {
    let mut tolerance = Tolerance::new(&evidence.attempt.shader);
    let mut witness = Witness::default();
    comparison.buffers = compare_buffers(evidence, &witness, &mut tolerance);
    let printed = transcripts.compare(&mut tolerance);
    if first_difference(&comparison.buffers).is_some() || matches!(printed, Agreement::Different(_)) {
        // A second look, now knowing who wrote each value and as what type.
        witness = Witness::replay(evidence.start, evidence.launch);
        comparison.buffers = compare_buffers(evidence, &witness, &mut tolerance);
    }
    comparison.worst_error = tolerance.worst();
    let difference = match (first_difference(&comparison.buffers), printed) {
        (Some((difference, line)), _) => {
            comparison.line = line;
            difference
        }
        (None, Agreement::Different(difference)) => difference,
        (None, Agreement::Reordered) => return (Verdict::Unspecified, message!("compare-print-order")),
        (None, Agreement::Same) => return tolerance.verdict(),
    };
    let (verdict, reason) = explain(evidence, &witness, difference);
    if verdict == Verdict::Unspecified {
        comparison.buffers.iter_mut().for_each(excuse);
    }
    (verdict, reason)
}

/// With the line that wrote it.
fn first_difference(buffers: &[BufferComparison]) -> Option<(Message, Option<u32>)> {
    let found = buffers.iter().flat_map(|buffer| &buffer.values).find(|value| value.verdict == Verdict::Different)?;
    let (place, simulator, gpu) = (found.place.as_str(), found.value.simulator.as_str(), found.value.gpu.as_str());
    let values = message!("compare-value", place = place, simulator = simulator, gpu = gpu);
    let Some(writer) = found.writer else { return Some((values, None)) };
    let thread = lanelab_engine::ThreadId { block: writer.block.into(), thread: writer.thread.into() }.description();
    Some((message!("compare-written", values = values, thread = thread, line = writer.line), Some(writer.line)))
}

/// A difference is a real one unless this very launch used something that CUDA leaves open.
fn explain(evidence: &Evidence<'_>, witness: &Witness, difference: Message) -> (Verdict, Message) {
    let left_open = evidence.attempt.outcome.left_open.first().map(|open| open.message());
    let fault = evidence.fault.and_then(|fault| Some((fault.place.as_ref()?.start.line, fault.message.clone())));
    if let Some((line, bug)) = witness.bug.clone().or(fault) {
        return (Verdict::Unspecified, message!("compare-bug", difference = difference, line = line, bug = bug));
    }
    match left_open {
        Some(cause) => (Verdict::Unspecified, message!("compare-unspecified", difference = difference, cause = cause)),
        None if evidence.attempt.shader.rounds => {
            (Verdict::Different, message!("compare-different-with-floats", difference = difference))
        }
        None => (Verdict::Different, difference),
    }
}

fn excuse(buffer: &mut BufferComparison) {
    let verdicts = buffer.values.iter_mut().map(|value| &mut value.verdict).chain(&mut buffer.picture);
    verdicts.filter(|verdict| **verdict == Verdict::Different).for_each(|verdict| *verdict = Verdict::Unspecified);
}
