//! Which SM each block ran on.

use lanelab_device::Device;
use lanelab_message::message;
use yew::prelude::*;

use super::launch::LaunchProps;
use super::seat::Seat;
use crate::language::use_say;
use crate::widgets::Panel;

const MOST_BLOCKS_PER_SM: usize = 12;

#[component]
pub fn SmsView(view: &LaunchProps) -> Html {
    let say = use_say();
    let launch = view.launch();
    let mut sms = vec![Vec::new(); Device::find(&view.report.device).map_or(0, |device| device.sms as usize)];
    for (block, sm) in (0_u64..).zip(&launch.block_sms) {
        if let Some(blocks) = sm.and_then(|sm| sms.get_mut(sm as usize)) {
            blocks.push(block);
        }
    }
    let chip = |&block: &u64| {
        let selected = view.selected.is_some_and(|seat| seat.block == block).then_some("selected");
        html! {
            <span class={classes!("sm-block", selected)} onclick={view.select(move |_| Seat { block, thread: 0 })}>
                {block}{" "}
            </span>
        }
    };
    let used = sms.iter().filter(|blocks| !blocks.is_empty()).count();
    let aside = html! {
        <>
            <span class="soft">{say(message!("view-sms-summary", used = used, total = sms.len()))}</span>
            <span class="tag">{say(message!("view-one-schedule"))}</span>
        </>
    };
    html! {
        <Panel title={say(message!("view-sms"))} class="sms" {aside}>
            <ul class="sm-grid">
                for (sm, blocks) in sms.iter().enumerate() {
                    <li class={classes!("sm", blocks.is_empty().then_some("idle"))}>
                        <span class="sm-name">{format!("SM {sm} ")}</span>
                        {for blocks.iter().take(MOST_BLOCKS_PER_SM).map(chip)}
                        if blocks.len() > MOST_BLOCKS_PER_SM { {format!("+{}", blocks.len() - MOST_BLOCKS_PER_SM)} }
                    </li>
                }
            </ul>
            <p class="legend">
                <span>{say(message!("view-sms-legend"))}</span>
                if launch.grid.count() > launch.block_sms.len() as u64 {
                    <span>
                        {say(message!(
                            "view-first-blocks", shown = launch.block_sms.len(), total = launch.grid.count()
                        ))}
                    </span>
                }
            </p>
        </Panel>
    }
}
