use lanelab_message::message;
use yew::prelude::*;

use super::{LANES_PER_DIGIT, Lane, Lanes, by_digit, has_lane, lane_number, ranges};
use crate::language::use_say;

#[derive(PartialEq, Properties)]
pub struct MaskViewProps {
    /// The active lanes are the mask's ones.
    pub lanes: Lanes,
    /// Lanes to point out, such as those that a prediction had wrong.
    #[prop_or_default]
    pub flagged: u32,
    #[prop_or_default]
    pub selected: Option<u32>,
    #[prop_or_default]
    pub onselect: Option<Callback<u32>>,
}

/// A mask with its hex digits, bits, cells and lane numbers in line.
#[component]
pub fn MaskView(MaskViewProps { lanes, flagged, selected, onselect }: &MaskViewProps) -> Html {
    let say = use_say();
    let mask = lanes.mask(Lane::Active);
    let cell = |lane: u32| {
        let state = lanes.0[lane as usize];
        let marks = [has_lane(*flagged, lane).then_some("flagged"), (*selected == Some(lane)).then_some("selected")];
        let onclick = onselect.as_ref().filter(|_| state != Lane::Absent).map(|select| select.reform(move |_| lane));
        html! {
            <span class="bit">
                <span class={classes!("lane", state.class(), marks[0], marks[1])} {onclick}>
                    {u32::from(has_lane(mask, lane))}
                </span>
                {lane_number(lane)}
            </span>
        }
    };
    let label =
        say(message!("strip-mask", mask = format!("{mask:#010x}"), count = mask.count_ones(), lanes = ranges(mask)));
    html! {
        <div class={classes!("mask", onselect.is_some().then_some("strip-selectable"))}>
            <div class="strip" role="img" aria-label={label}>{by_digit(|digit| hex_digit(mask, digit), cell)}</div>
        </div>
    }
}

pub(super) fn hex_digit(mask: u32, digit: u32) -> Html {
    html! { <span class="hex" aria-hidden="true">{format!("{:x}", mask >> (digit * LANES_PER_DIGIT) & 0xf)}</span> }
}
