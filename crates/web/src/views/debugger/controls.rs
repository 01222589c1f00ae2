//! The buttons and the slider that move through a trace.

use lanelab_message::{Message, message};
use lanelab_protocol::trace::{Outcome, Step, Trace};
use yew::prelude::*;

use super::StepProps;
use crate::language::use_say;
use crate::views::probe::use_probe;
use crate::widgets::{Button, Icon, value_of};

const PART: u64 = Trace::MAX_STEPS as u64;

#[derive(PartialEq, Properties)]
pub struct ControlsProps {
    pub step: StepProps,
    /// Asks for the part of the trace that starts at a step, and for a place in it.
    pub onpart: Callback<(u64, usize)>,
}

#[component]
pub fn Controls(ControlsProps { step: props, onpart }: &ControlsProps) -> Html {
    let (say, probe) = (use_say(), use_probe());
    let StepProps { ref trace, at, first_step, ref onmove, .. } = *props;
    let (last, goes_on) = (trace.steps.len() - 1, trace.outcome == Outcome::GoesOn);
    let main = probe.project.as_ref().map_or("", |project| project.main_name());
    let is_breakpoint = |step: &Step| step.file == main && probe.breakpoints.contains(&step.line);

    let back = match at.checked_sub(1) {
        Some(before) => onmove.reform(move |()| before),
        None => onpart.reform(move |()| (first_step.saturating_sub(PART), usize::MAX)),
    };
    let onward = |label: Message, icon: Option<Icon>, to: usize| {
        let onclick =
            if at < last { onmove.reform(move |()| to) } else { onpart.reform(move |()| (first_step + PART, 0)) };
        html! { <Button label={say(label)} {icon} disabled={at == last && !goes_on} {onclick} /> }
    };
    let toggle = {
        let (probe, line) = (probe.clone(), props.step().line);
        move |_| probe.toggle_breakpoint(line)
    };
    let (number, count) = (first_step + at as u64 + 1, first_step + last as u64 + 1);
    let position = say(if goes_on {
        message!("debug-step-of-more", step = number, count = count)
    } else {
        message!("debug-step-of", step = number, count = count)
    });
    html! {
        <>
            <div class="row">
                <Button label={say(message!("debug-back"))} icon={Icon::Left} disabled={at == 0 && first_step == 0} onclick={back} />
                {onward(message!("debug-step"), Some(Icon::Right), at + 1)}
                {onward(message!("debug-to-divergence"), None, trace.next(at, |step| step.diverges || is_breakpoint(step)))}
                {onward(message!("debug-to-barrier"), None, trace.next(at, |step| step.reaches_barrier || is_breakpoint(step)))}
                {onward(message!("debug-continue"), Some(Icon::Play), trace.next(at, is_breakpoint))}
                <button class="chip" aria-pressed={is_breakpoint(props.step()).to_string()} disabled={props.step().file != main}
                    title={say(message!("debug-breakpoint-hint"))} onclick={toggle}>{say(message!("debug-breakpoint"))}</button>
            </div>
            <label class="scrubber">
                <span>{position}</span>
                <input type="range" min="0" max={last.to_string()} value={at.to_string()}
                    oninput={onmove.reform(move |event: InputEvent| value_of(&event).parse().unwrap_or(at))} />
            </label>
        </>
    }
}
