//! The result of each vote.

use lanelab_message::message;
use lanelab_protocol::{Launch, Vote, VoteKind};
use yew::prelude::*;

use super::launch::LaunchProps;
use super::seat::{Seat, index_label};
use crate::language::use_say;
use crate::strip::{Lane, Lanes, Legend, MaskView, Meaning, has_lane};
use crate::widgets::{Page, Pager, Panel, setter};

const VOTES_PER_PAGE: u64 = 8;

#[component]
pub fn MasksView(view: &LaunchProps) -> Html {
    let say = use_say();
    let launch = view.launch();
    let first = use_state(|| 0);
    let page = Page::holding(*first, VOTES_PER_PAGE, launch.votes.len() as u64);
    let votes = &launch.votes[page.items().start as usize..page.items().end as usize];
    let row = |vote: &Vote| {
        let Vote { block, warp, line, .. } = *vote;
        let lanes = result_lanes(vote, launch);
        let result = if lanes.is_some() { format!("{:#010x}", vote.result) } else { vote.result.to_string() };
        html! {
            <div class="vote">
                <p class="row">
                    <strong class="code">{format!("{} = {result}", vote.kind.function())}</strong>
                    <span class="soft">
                        {say(message!(
                            "view-vote-place", line = line, block = index_label(block, launch.grid), warp = warp
                        ))}
                    </span>
                    if vote.kind == VoteKind::ActiveMask {
                        <span class="tag">{say(message!("view-one-schedule"))}</span>
                    }
                </p>
                if let Some(lanes) = lanes {
                    <MaskView {lanes} selected={view.selected.and_then(|seat| seat.lane_in(block, warp))}
                        onselect={view.onselect.reform(move |lane| (Seat::in_warp(block, warp, lane), Some(line)))} />
                }
            </div>
        }
    };
    let aside = html! { <Pager {page} onmove={setter(&first)} /> };
    html! {
        <Panel title={say(message!("view-masks"))} class="masks" {aside}>
            {for votes.iter().map(row)}
            <Legend meaning={Meaning::Bits}
                strips={votes.iter().filter_map(|vote| result_lanes(vote, launch)).collect::<Vec<_>>()}>
                if launch.vote_count > launch.votes.len() as u64 {
                    <span>
                        {say(message!("view-first-votes", shown = launch.votes.len(), total = launch.vote_count))}
                    </span>
                }
            </Legend>
        </Panel>
    }
}

/// `None` for a vote whose result is not a mask.
fn result_lanes(vote: &Vote, launch: &Launch) -> Option<Lanes> {
    let state = |lane| match [vote.result, vote.lanes, launch.present_lanes(vote.warp)].map(|mask| has_lane(mask, lane))
    {
        [true, _, _] => Lane::Active,
        [_, true, _] => Lane::MaskedOff,
        [_, _, true] => Lane::Exited,
        _ => Lane::Absent,
    };
    matches!(vote.kind, VoteKind::ActiveMask | VoteKind::Ballot).then(|| Lanes::from_fn(state))
}
