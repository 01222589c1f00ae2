//! The state of each resident warp of one SM, cycle by cycle.

use std::fmt::Write;
use std::ops::Range;

use lanelab_message::{Message, message};
use lanelab_protocol::timeline::{Stretch, WarpState};
use yew::prelude::*;

use super::{ScheduleProps, axis};
use crate::language::use_say;
use crate::views::seat::Seat;
use crate::widgets::value_of;

const STATES: [WarpState; 5] = [
    WarpState::StalledOnMemory,
    WarpState::StalledOnArithmetic,
    WarpState::AtBarrier,
    WarpState::Ready,
    WarpState::Issuing,
];
/// Cycles across the picture.
const WINDOWS: [u64; 4] = [100, 500, 2500, 12500];

/// A state's name, its class, and the top and height of each of its bands in a row ten high.
fn look(state: WarpState) -> (Message, &'static str, &'static [(u32, u32)]) {
    match state {
        WarpState::Issuing => (message!("timeline-issuing"), "issuing", &[(0, 10)]),
        WarpState::Ready => (message!("timeline-ready"), "ready", &[(2, 6)]),
        WarpState::StalledOnMemory => (message!("timeline-memory"), "memory", &[(4, 2)]),
        WarpState::StalledOnArithmetic => (message!("timeline-arithmetic"), "arithmetic", &[(7, 3)]),
        WarpState::AtBarrier => (message!("timeline-barrier"), "barrier", &[(1, 2), (7, 2)]),
    }
}

fn draw(history: &[Stretch], window: &Range<u64>, cursor: Option<u64>) -> Html {
    let first = history.partition_point(|stretch| stretch.end <= window.start);
    let visible = &history[first..history.partition_point(|stretch| stretch.start < window.end).max(first)];
    let path = |state| {
        let (_, class, bands) = look(state);
        let mut d = String::new();
        for Stretch { start, end, .. } in visible.iter().filter(|stretch| stretch.state == state) {
            for (top, height) in bands {
                write!(d, "M{start} {top}H{end}v{height}H{start}z").ok();
            }
        }
        html! { <path {class} {d} /> }
    };
    html! {
        <svg viewBox={format!("{} 0 {} 10", window.start, window.end - window.start)} preserveAspectRatio="none" aria-hidden="true">
            {for STATES.into_iter().map(path)}
            if let Some(cycle) = cursor { <path class="cursor" d={format!("M{cycle}.5 -5v20")} /> }
        </svg>
    }
}

fn stretch_at(history: &[Stretch], cycle: u64) -> Option<&Stretch> {
    history.get(history.partition_point(|stretch| stretch.end <= cycle)).filter(|stretch| stretch.start <= cycle)
}

#[component]
pub fn WarpStates(ScheduleProps { view, schedule }: &ScheduleProps) -> Html {
    let say = use_say();
    let (chosen_cycle, width) = (use_state(|| 0_u64), use_state(|| WINDOWS[2]));
    let length = schedule.warps.iter().filter_map(|history| history.last()).map(|last| last.end).max().unwrap_or(1);
    let cycle = (*chosen_cycle).min(length - 1);
    let start = cycle / *width * *width;
    let window = start..length.min(start + *width);

    let row = |(history, warp): (&Vec<Stretch>, u32)| {
        let now = stretch_at(history, cycle).or(history.first());
        let (block, line) = now.map_or((0, None), |stretch| (stretch.block, Some(stretch.line)));
        let selected =
            view.selected.is_some_and(|seat| (seat.block, seat.warp()) == (block, warp)).then_some("selected");
        let onclick = view.onselect.reform(move |_| (Seat::in_warp(block, warp, 0), line));
        html! { <div class={classes!("timeline-warp", selected)} {onclick}>{draw(history, &window, Some(cycle))}</div> }
    };
    let key = |state| {
        let count =
            schedule.warps.iter().filter_map(|history| stretch_at(history, cycle)).filter(|now| now.state == state);
        let sample = [Stretch { start: 0, end: 1, state, block: 0, line: 0 }];
        html! { <span>{draw(&sample, &(0..1), None)}{say(look(state).0)}<strong>{count.count()}</strong></span> }
    };
    let (set_cycle, set_width) = (chosen_cycle.setter(), width.setter());
    let oninput = move |event: InputEvent| set_cycle.set(value_of(&event).parse().unwrap_or(0));
    let onchange = move |event: Event| set_width.set(value_of(&event).parse().unwrap_or(WINDOWS[2]));
    html! {
        <div class={classes!("timeline-part", "timeline-warps", (schedule.warps.len() > 24).then_some("is-dense"))}>
            <h3>{say(message!("timeline-warps", warps = schedule.warps.len(), schedulers = schedule.schedulers))}</h3>
            <div class="row">
                <label class="field timeline-scrub">
                    <span>{say(message!("timeline-cycle", cycle = cycle))}</span>
                    <input type="range" min="0" max={(length - 1).to_string()} value={cycle.to_string()} {oninput} />
                </label>
                <select aria-label={say(message!("timeline-zoom"))} {onchange}>
                    for cycles in WINDOWS {
                        <option value={cycles.to_string()} selected={cycles == *width}>{say(message!("timeline-cycles", cycles = cycles))}</option>
                    }
                </select>
            </div>
            for (place, warps) in schedule.warps.chunks(schedule.warps_per_block as usize).enumerate() {
                <div class="timeline-group">
                    <span>{say(message!("timeline-place", place = place))}</span>
                    <div>{for warps.iter().zip(0..).map(row)}</div>
                </div>
            }
            {axis(window.start, say(message!("timeline-cycles", cycles = window.end)))}
            <p class="legend timeline-counts">{for STATES.into_iter().rev().map(key)}</p>
            <p class="legend">{say(message!("timeline-warps-legend"))}</p>
        </div>
    }
}
