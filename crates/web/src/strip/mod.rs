//! The lane strip: one cell for each of a warp's 32 lanes. Lane 0 is always on the right, like bit 0 of a mask.

mod input;
mod legend;
mod mask;

use lanelab_device::WARP_SIZE;
use lanelab_message::{Message, message};
use yew::prelude::*;

pub use input::MaskInput;
pub use legend::{Legend, Meaning};
pub use mask::MaskView;

use crate::language::use_say;

const LANES_PER_DIGIT: u32 = 4;

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Lane {
    Active,
    MaskedOff,
    Exited,
    /// The block has no thread for this lane.
    Absent,
}

impl Lane {
    const ALL: [Self; 4] = [Self::Active, Self::MaskedOff, Self::Exited, Self::Absent];

    fn class(self) -> &'static str {
        match self {
            Self::Active => "lane-active",
            Self::MaskedOff => "lane-masked",
            Self::Exited => "lane-exited",
            Self::Absent => "lane-absent",
        }
    }

    fn name(self) -> Message {
        match self {
            Self::Active => message!("strip-active"),
            Self::MaskedOff => message!("strip-masked"),
            Self::Exited => message!("strip-exited"),
            Self::Absent => message!("strip-absent"),
        }
    }
}

/// The state of every lane of a warp, from lane 0.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Lanes(pub [Lane; WARP_SIZE as usize]);

impl Lanes {
    pub fn from_fn(state: impl Fn(u32) -> Lane) -> Self {
        Self(std::array::from_fn(|lane| state(lane as u32)))
    }

    /// The lanes of `mask`, among those that are `present`.
    pub fn of_mask(mask: u32, present: u32) -> Self {
        Self::from_fn(|lane| match (has_lane(mask, lane), has_lane(present, lane)) {
            (true, _) => Lane::Active,
            (false, true) => Lane::MaskedOff,
            (false, false) => Lane::Absent,
        })
    }

    pub fn mask(&self, state: Lane) -> u32 {
        self.0.iter().rev().fold(0, |mask, &lane| mask << 1 | u32::from(lane == state))
    }

    /// The picture in words: "active: 0–7; no thread: 8–31".
    fn describe(&self, say: impl Fn(Message) -> String) -> String {
        let used = Lane::ALL.into_iter().filter(|&state| self.mask(state) != 0);
        let parts = used.map(|state| message!("strip-lanes", state = state.name(), lanes = ranges(self.mask(state))));
        parts.map(say).collect::<Vec<_>>().join(" ")
    }
}

pub fn has_lane(mask: u32, lane: u32) -> bool {
    mask >> lane & 1 == 1
}

/// The lanes of a mask as "0–7, 12".
fn ranges(mask: u32) -> String {
    let lanes: Vec<u32> = (0..WARP_SIZE).filter(|&lane| has_lane(mask, lane)).collect();
    let runs = lanes.chunk_by(|a, b| a + 1 == *b).map(|run| match run {
        [first, .., last] => format!("{first}–{last}"),
        _ => run[0].to_string(),
    });
    runs.collect::<Vec<_>>().join(", ")
}

/// Lays out one item for each lane, left to right from lane 31, in the groups of four that a hex digit covers.
fn by_digit(above: impl Fn(u32) -> Html, cell: impl Fn(u32) -> Html) -> Html {
    let digit = |digit: u32| {
        let lanes = digit * LANES_PER_DIGIT..(digit + 1) * LANES_PER_DIGIT;
        html! { <div class="digit">{above(digit)}{for lanes.rev().map(&cell)}</div> }
    };
    (0..WARP_SIZE / LANES_PER_DIGIT).rev().map(digit).collect()
}

#[derive(PartialEq, Properties)]
pub struct StripProps {
    pub lanes: Lanes,
    /// The `threadIdx` of lane 0, to number the cells by thread.
    #[prop_or_default]
    pub first_thread: Option<u32>,
    #[prop_or_default]
    pub selected: Option<u32>,
    #[prop_or_default]
    pub onselect: Option<Callback<u32>>,
}

#[component]
pub fn Strip(props: &StripProps) -> Html {
    let say = use_say();
    let cell = |lane: u32| {
        let state = props.lanes.0[lane as usize];
        let exists = state != Lane::Absent;
        let onclick = props.onselect.as_ref().filter(|_| exists).map(|select| select.reform(move |_| lane));
        let selected = (props.selected == Some(lane)).then_some("selected");
        html! {
            <span class={classes!("lane", state.class(), selected)} data-lane={lane.to_string()} {onclick}>
                {props.first_thread.filter(|_| exists).map(|first| first + lane)}
            </span>
        }
    };
    let class = classes!("strip", props.onselect.is_some().then_some("strip-selectable"));
    html! { <div {class} role="img" aria-label={props.lanes.describe(say)}>{by_digit(|_| Html::default(), cell)}</div> }
}

/// The lane numbers that go above a stack of strips.
#[component]
pub fn Ruler() -> Html {
    let say = use_say();
    html! {
        <div class="strip-row ruler" aria-hidden="true">
            <span>{say(message!("view-lane"))}</span>
            <div class="strip">{by_digit(|_| Html::default(), lane_number)}</div>
        </div>
    }
}

fn lane_number(lane: u32) -> Html {
    html! { <span class={classes!("lane-number", (lane == 0).then_some("lane-zero"))}>{lane}</span> }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_strip_reads_aloud_as_ranges() {
        let lanes = Lanes::of_mask(0b1000_0111, 0xff);
        assert_eq!(
            lanes.describe(|message| message.to_string()),
            "Lanes 0–2, 7: active. Lanes 3–6: masked off. Lanes 8–31: no thread."
        );
    }
}
