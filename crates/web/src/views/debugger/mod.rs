//! The warp debugger. The worker records the selected warp once; stepping only moves through that record.

mod access;
mod chart;
mod controls;
mod variables;

use std::rc::Rc;

use lanelab_device::WARP_SIZE;
use lanelab_message::{Message, message};
use lanelab_protocol::trace::{Outcome, Step, Target, Trace};
use lanelab_protocol::{Project, Reply, Request};
use yew::prelude::*;

use self::access::AccessView;
use self::chart::Chart;
use self::controls::Controls;
use self::variables::VariablesView;
use super::launch::LaunchProps;
use super::probe::{Focus, use_probe};
use super::seat::{Seat, index_label};
use crate::language::use_say;
use crate::strip::{Lane, Lanes, Legend, Ruler, Strip, has_lane};
use crate::widgets::{Button, Icon, Notice, Panel, Tone, setter};
use crate::worker::{self, Task};

/// One step of a trace, for the parts that show it.
#[derive(Clone, PartialEq, Properties)]
pub struct StepProps {
    trace: Rc<Trace>,
    at: usize,
    /// The number of the trace's first step in the whole warp.
    first_step: u64,
    /// The lanes that have a thread.
    present: u32,
    lane: u32,
    onmove: Callback<usize>,
    onlane: Callback<u32>,
}

impl StepProps {
    fn step(&self) -> &Step {
        &self.trace.steps[self.at]
    }

    fn lanes(&self) -> Lanes {
        let step = self.step();
        Lanes::from_fn(|lane| match [step.active, step.exited, self.present].map(|mask| has_lane(mask, lane)) {
            [true, ..] => Lane::Active,
            [_, true, _] => Lane::Exited,
            [.., true] => Lane::MaskedOff,
            _ => Lane::Absent,
        })
    }
}

/// The trace of `target`, once the worker has made it.
#[hook]
fn use_trace(project: Option<Rc<Project>>, target: Target) -> Option<Result<Rc<Trace>, Message>> {
    let answer = use_state(|| None);
    let found = answer.setter();
    use_effect_with((project, target), move |(project, _)| {
        let request = project.as_deref().map(|project| Request::Trace(project.clone(), target));
        let task = Task::spawn(async move {
            let Some(request) = request else { return };
            let pick = |reply| if let Reply::Traced(trace) = reply { Some(Rc::new(trace)) } else { None };
            found.set(Some((target, worker::ask_for(&request, pick).await)));
        });
        move || drop(task)
    });
    (*answer).clone().filter(|(answered, _)| *answered == target).map(|(_, trace)| trace)
}

#[derive(PartialEq, Properties)]
pub struct DebuggerProps {
    pub view: LaunchProps,
    pub launch: usize,
    pub focus: Focus,
}

#[component]
pub fn Debugger(DebuggerProps { view, launch, focus }: &DebuggerProps) -> Html {
    let (say, probe, node) = (use_say(), use_probe(), use_node_ref());
    let seat = view.selected.unwrap_or_default();
    let warp = Target { launch: *launch as u64, block: seat.block, warp: seat.warp(), first_step: 0 };
    // Where the learner has moved to since this warp was opened at this focus.
    let moved = use_state(|| None::<(Focus, Target, usize)>);
    let place = (*moved).clone().filter(|(of, it, _)| of == focus && Target { first_step: 0, ..*it } == warp);
    let target = place.as_ref().map_or(warp, |&(_, target, _)| target);
    let trace = use_trace(probe.project.clone(), target);

    let shown = node.clone();
    use_effect_with((focus.clone(), trace.is_some()), move |_| {
        shown.cast::<web_sys::Element>().inspect(|panel| panel.scroll_into_view());
    });

    let focus_now = focus.clone();
    let go = setter(&moved).reform(move |(target, at)| Some((focus_now.clone(), target, at)));
    let body = match trace {
        None => html! { <p class="soft" role="status">{say(message!("debug-recording"))}</p> },
        Some(Err(problem)) => html! { <Notice tone={Tone::Bad}><p>{say(problem)}</p></Notice> },
        Some(Ok(trace)) if trace.steps.is_empty() => {
            html! { <Notice><p>{say(message!("debug-never-ran"))}</p></Notice> }
        }
        Some(Ok(trace)) => {
            let wanted = focus.0.as_ref().as_ref().filter(|_| place.is_none());
            let visit = wanted.and_then(|(file, line)| trace.visit(file, *line, seat.lane()));
            let step = StepProps {
                at: place.map(|(.., at)| at).or(visit).unwrap_or(0).min(trace.steps.len() - 1),
                trace,
                first_step: target.first_step,
                present: view.launch().present_lanes(seat.warp()),
                lane: seat.lane(),
                onmove: go.reform(move |at| (target, at)),
                onlane: view.onselect.reform(move |lane| (Seat::in_warp(seat.block, seat.warp(), lane), None)),
            };
            html! {
                <>
                    if let Some((_, line)) = wanted.filter(|_| visit.is_none()) {
                        <Notice><p>{say(message!("debug-line-not-run", line = *line))}</p></Notice>
                    }
                    <Controls step={step.clone()} onpart={go.reform(move |(first_step, at)| (Target { first_step, ..target }, at))} />
                    <StepView {step} {seat} onmark={view.onselect.reform(move |line| (seat, line))} />
                </>
            }
        }
    };
    let block = index_label(seat.block, view.launch().grid);
    let aside = html! {
        <>
            <span class="soft">{say(message!("debug-warp", block = block, warp = seat.warp()))}</span>
            <Button class="quiet push" icon={Icon::Close} label={say(message!("page-close"))} onclick={setter(&probe.focus).reform(|()| None)} />
        </>
    };
    html! { <div ref={node}><Panel title={say(message!("debug-title"))} class="debugger" {aside}>{body}</Panel></div> }
}

#[derive(PartialEq, Properties)]
struct StepViewProps {
    step: StepProps,
    seat: Seat,
    /// Marks a line of the main file.
    onmark: Callback<Option<u32>>,
}

#[component]
fn StepView(StepViewProps { step: props, seat, onmark }: &StepViewProps) -> Html {
    let (say, probe) = (use_say(), use_probe());
    let (step, files) = (props.step(), probe.project.as_ref().map_or(&[][..], |project| &project.files));
    let file = files.iter().position(|file| file.name == step.file);
    let onmark = onmark.clone();
    // Selecting a thread takes the mark away, and then this puts it back.
    let is_marked = probe.selection.is_some_and(|(_, line)| line.is_some());
    use_effect_with((*seat, is_marked, (file == Some(0)).then_some(step.line)), move |&(.., line)| onmark.emit(line));

    let source = file.and_then(|file| files[file].text.lines().nth(step.line as usize - 1)).unwrap_or_default();
    let line = if file == Some(0) {
        say(message!("view-line", line = step.line))
    } else {
        format!("{}:{}", step.file, step.line)
    };
    let waiting = |(lanes, resumes): (u32, Option<usize>)| {
        let label =
            resumes.map_or(message!("debug-waits"), |at| message!("debug-waits-at", line = props.trace.steps[at].line));
        let strip = Lanes::from_fn(|lane| if has_lane(lanes, lane) { Lane::MaskedOff } else { Lane::Absent });
        html! { <div class="strip-row waiting"><span class="soft">{say(label)}</span><Strip lanes={strip} /></div> }
    };
    let is_last = props.at + 1 == props.trace.steps.len();
    html! {
        <>
            <p class="debug-line" role="status">
                <strong>{line}</strong><code>{source.trim()}</code>
                if step.diverges { <span class="tag tone-warning">{say(message!("debug-diverges"))}</span> }
                if step.reaches_barrier { <span class="tag">{say(message!("debug-barrier"))}</span> }
                if is_last && props.trace.outcome == Outcome::Exited { <span class="tag">{say(message!("debug-exits"))}</span> }
                if is_last && props.trace.outcome == Outcome::Stopped { <span class="tag tone-bad">{say(message!("debug-stopped"))}</span> }
                <span class="soft push">{&step.function}</span>
            </p>
            <div class="strips">
                <Ruler />
                <div class="strip-row running">
                    <code>{format!("{:#010x}", step.active)}</code>
                    <Strip lanes={props.lanes()} first_thread={seat.warp() * WARP_SIZE} selected={props.lane} onselect={props.onlane.clone()} />
                </div>
                {for props.trace.waiting(props.at, props.present).into_iter().map(waiting)}
            </div>
            <Legend strips={vec![props.lanes()]} />
            <Chart ..props.clone() />
            for access in &step.accesses { <AccessView access={access.clone()} lane={props.lane} /> }
            <VariablesView ..props.clone() />
        </>
    }
}
