//! The lane strip of every warp.

use lanelab_device::WARP_SIZE;
use lanelab_message::message;
use yew::prelude::*;

use super::launch::LaunchProps;
use super::seat::{Seat, index_label};
use crate::language::use_say;
use crate::strip::{Lanes, Legend, Ruler, Strip};
use crate::widgets::{Page, Pager, Panel};

const WARPS_PER_PAGE: u64 = 16;
/// A cell has room for two digits. In a larger block each strip is labelled with its range of threads instead.
const MOST_NUMBERED_THREADS: u64 = 100;

#[component]
pub fn WarpsView(view: &LaunchProps) -> Html {
    let say = use_say();
    let launch = view.launch();
    let warps = launch.warps_per_block();
    let page =
        Page::holding(view.selected.unwrap_or_default().block, WARPS_PER_PAGE / warps.max(1), launch.grid.count());
    let lanes = |warp| Lanes::of_mask(launch.present_lanes(warp), launch.present_lanes(warp));
    let is_numbered = launch.block.count() <= MOST_NUMBERED_THREADS;
    let extent = |warp: u32| {
        let (first, count) = (warp * WARP_SIZE, launch.present_lanes(warp).count_ones());
        if is_numbered { format!("{count}/{WARP_SIZE}") } else { format!("{first}–{}", first + count - 1) }
    };
    let row = |block: u64, warp: u32| {
        html! {
            <div class="strip-row">
                <span class="strip-label">
                    {say(message!("view-warp", warp = warp))}
                    <small>{extent(warp)}</small>
                </span>
                <Strip lanes={lanes(warp)} first_thread={is_numbered.then_some(warp * WARP_SIZE)}
                    selected={view.selected.and_then(|seat| seat.lane_in(block, warp))}
                    onselect={view.select(move |lane| Seat::in_warp(block, warp, lane))} />
            </div>
        }
    };
    let aside = html! {
        <>
            <span class="soft">{say(message!("view-warps-summary", blocks = launch.grid.count(), warps = warps))}</span>
            <Pager {page} onmove={view.select(|block| Seat { block, thread: 0 })} />
        </>
    };
    html! {
        <Panel title={say(message!("view-warps"))} class="warps" {aside}>
            <div class={classes!("strips", (!is_numbered).then_some("long-labels"))}>
                <Ruler />
                for block in page.items() {
                    <div class="block">
                        <h3>{say(message!("view-block-number", block = index_label(block, launch.grid)))}</h3>
                        for warp in 0..warps as u32 { {row(block, warp)} }
                    </div>
                }
            </div>
            <Legend strips={(0..warps as u32).map(lanes).collect::<Vec<_>>()}>
                if is_numbered {
                    <span class="when-numbered">{say(message!("view-cell-numbers"))}</span>
                } else {
                    <span>{say(message!("view-thread-ranges"))}</span>
                }
            </Legend>
        </Panel>
    }
}
