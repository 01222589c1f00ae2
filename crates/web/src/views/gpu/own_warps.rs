//! How the learner's GPU groups threads by itself, beside CUDA's warps of 32.

use lanelab_device::WARP_SIZE;
use lanelab_message::message;
use lanelab_protocol::gpu::{GpuReply, GpuRequest, OwnWarps, Subgroup};
use yew::prelude::*;

use super::asking::use_answer;
use crate::language::use_say;
use crate::prose::with_code;

#[component]
pub fn OwnWarpsView() -> Html {
    let say = use_say();
    let pick = |reply| if let GpuReply::OwnWarps(warps) = reply { Some(warps) } else { None };
    use_answer(GpuRequest::OwnWarps, pick, move |&OwnWarps { threads, width, ref groups }| {
        let warps: Vec<_> = (0..threads).step_by(WARP_SIZE as usize).map(|first| cuda_warp(first, threads)).collect();
        let swatch = |class: &'static str| html! { <span class={classes!("lane", class)} /> };
        html! {
            <div class="own-warps stack">
                <p>{with_code(&say(message!("gpu-own-about", threads = threads)))}</p>
                <h3>{say(message!("gpu-own-cuda", count = warps.len()))}</h3>
                <div class="subgroups">{for warps.iter().map(subgroup)}</div>
                <h3>{say(message!("gpu-own-yours", count = groups.len(), width = width))}</h3>
                <div class="subgroups">{for groups.iter().map(subgroup)}</div>
                <p class="legend">
                    <span>{swatch("lane-active")}{say(message!("strip-one"))}</span>
                    <span>{swatch("lane-masked")}{say(message!("strip-zero"))}</span>
                    <span>{swatch("lane-absent")}{say(message!("strip-absent"))}</span>
                    <span>{say(message!("gpu-own-legend"))}</span>
                </p>
                <p class="soft">{say(if width == WARP_SIZE { message!("gpu-own-same") } else { message!("gpu-own-other") })}</p>
            </div>
        }
    })
}

fn cuda_warp(first: u32, block: u32) -> Subgroup {
    let threads: Vec<_> = (first..first + WARP_SIZE).map(|thread| (thread < block).then_some(thread)).collect();
    let vote = |mask: u32, thread: &Option<u32>| mask << 1 | u32::from(thread.is_some_and(Subgroup::votes));
    Subgroup { ballot: [threads.iter().rev().fold(0, vote), 0, 0, 0], threads }
}

fn subgroup(Subgroup { threads, ballot }: &Subgroup) -> Html {
    let mask = ballot.iter().rev().fold(0, |mask, &word| mask << 32 | u128::from(word));
    let lane = |(lane, thread): (usize, &Option<u32>)| {
        let class = thread.map_or("lane-absent", |_| if mask >> lane & 1 == 1 { "lane-active" } else { "lane-masked" });
        html! { <span class={classes!("lane", class)}>{*thread}</span> }
    };
    html! {
        <div class="subgroup">
            <div class="subgroup-lanes" aria-hidden="true">{for threads.iter().enumerate().rev().map(lane)}</div>
            <span>{format!("0x{mask:0digits$x}", digits = threads.len().div_ceil(4))}</span>
        </div>
    }
}
