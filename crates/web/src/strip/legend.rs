use lanelab_message::{Message, message};
use yew::prelude::*;

use super::{Lane, Lanes};
use crate::language::use_say;

/// What the cells of a strip stand for.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Meaning {
    /// Which lanes are running.
    #[default]
    Execution,
    /// The bits of a mask. A lane that votes 0 is not masked off.
    Bits,
}

impl Meaning {
    fn name(self, state: Lane) -> Message {
        match (self, state) {
            (Self::Bits, Lane::Active) => message!("strip-one"),
            (Self::Bits, Lane::MaskedOff) => message!("strip-zero"),
            (Self::Bits, Lane::Exited) => message!("strip-took-no-part"),
            _ => state.name(),
        }
    }
}

#[derive(PartialEq, Properties)]
pub struct LegendProps {
    /// The strips that it explains. It lists only the states that they show.
    pub strips: Vec<Lanes>,
    #[prop_or_default]
    pub meaning: Meaning,
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn Legend(props: &LegendProps) -> Html {
    let say = use_say();
    let shown = Lane::ALL.into_iter().filter(|state| props.strips.iter().any(|lanes| lanes.0.contains(state)));
    html! {
        <p class="legend">
            for state in shown {
                <span><span class={classes!("lane", state.class())} />{say(props.meaning.name(state))}</span>
            }
            <span>{say(message!("strip-lane-zero"))}</span>
            {props.children.clone()}
        </p>
    }
}
