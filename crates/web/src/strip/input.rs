use lanelab_message::message;
use yew::prelude::*;

use super::mask::hex_digit;
use super::{Lane, WARP_SIZE, by_digit, has_lane, lane_number};
use crate::browser;
use crate::language::use_say;

#[derive(PartialEq, Properties)]
pub struct MaskInputProps {
    pub mask: u32,
    pub onchange: Callback<u32>,
}

/// A strip whose lanes are switches. It is one tab stop; the arrow keys move along it, and Shift extends a run.
#[component]
pub fn MaskInput(MaskInputProps { mask, onchange }: &MaskInputProps) -> Html {
    let say = use_say();
    let node = use_node_ref();
    let current = use_state(|| 0);
    let last_switched = use_mut_ref(|| None);
    let mask = *mask;

    let cell = |lane: u32| {
        let on = has_lane(mask, lane);
        let (current, last_switched) = (current.clone(), last_switched.clone());
        let tabindex = if *current == lane { "0" } else { "-1" };
        let onclick = onchange.reform(move |event: MouseEvent| {
            current.set(lane);
            let from = last_switched.replace(Some(lane)).filter(|_| event.shift_key()).unwrap_or(lane);
            if on { mask & !run(from, lane) } else { mask | run(from, lane) }
        });
        let state = if on { Lane::Active } else { Lane::MaskedOff };
        html! {
            <span class="bit">
                <button type="button" class={classes!("lane", state.class())} data-lane={lane.to_string()} {tabindex}
                    aria-label={say(message!("strip-lane", lane = lane))} aria-pressed={on.to_string()} {onclick}>
                    {u32::from(on)}
                </button>
                <span aria-hidden="true">{lane_number(lane)}</span>
            </span>
        }
    };
    let onkeydown = {
        let (node, current) = (node.clone(), current.clone());
        move |event: KeyboardEvent| {
            let Some(lane) = moved(*current, &event.key()) else { return };
            event.prevent_default();
            current.set(lane);
            let strip = node.cast::<web_sys::Element>();
            browser::refocus(strip.and_then(|strip| strip.query_selector(&format!("[data-lane='{lane}']")).ok()?));
        }
    };
    html! {
        <div class="mask mask-input">
            <div ref={node} class="strip" role="toolbar" aria-label={say(message!("strip-switches"))} {onkeydown}>
                {by_digit(|digit| hex_digit(mask, digit), cell)}
            </div>
        </div>
    }
}

/// The lanes from `a` to `b`, both included, in either order.
fn run(a: u32, b: u32) -> u32 {
    u32::MAX << a.min(b) & u32::MAX >> (WARP_SIZE - 1 - a.max(b))
}

fn moved(lane: u32, key: &str) -> Option<u32> {
    match key {
        "ArrowLeft" => Some((lane + 1).min(WARP_SIZE - 1)),
        "ArrowRight" => Some(lane.saturating_sub(1)),
        "Home" => Some(WARP_SIZE - 1),
        "End" => Some(0),
        _ => None,
    }
}

#[cfg(test)]
mod tests {
    #[test]
    fn a_run_includes_both_ends() {
        assert_eq!([super::run(7, 0), super::run(31, 31), super::run(0, 31)], [0xff, 1 << 31, u32::MAX]);
    }
}
