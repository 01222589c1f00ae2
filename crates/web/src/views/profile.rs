//! What the profiler counted for each line of a launch.

use lanelab_message::{Message, message};
use lanelab_protocol::{Counters, LaunchProfile, LineProfile};
use yew::prelude::*;

use crate::language::use_say;
use crate::widgets::Panel;

#[derive(PartialEq, Properties)]
pub struct ProfileViewProps {
    pub profile: LaunchProfile,
    pub main_file: AttrValue,
    pub selected_line: Option<u32>,
    pub onselect: Callback<u32>,
}

fn columns(counters: &Counters) -> [(Message, Option<String>); 4] {
    let ratio = |part: u64, whole: u64| (whole > 0).then(|| format!("{part} / {whole}"));
    let sectors = counters.global_load_sectors + counters.global_store_sectors;
    let wavefronts = counters.shared_load_wavefronts + counters.shared_store_wavefronts;
    [
        (message!("view-profile-lanes"), counters.lane_utilisation().map(|share| format!("{:.0}%", share * 100.0))),
        (message!("view-profile-branches"), ratio(counters.divergent_branches, counters.branches)),
        (
            message!("view-profile-global"),
            ratio(sectors, counters.global_load_requests + counters.global_store_requests),
        ),
        (
            message!("view-profile-shared"),
            ratio(wavefronts, counters.shared_load_requests + counters.shared_store_requests),
        ),
    ]
}

#[component]
pub fn ProfileView(ProfileViewProps { profile, main_file, selected_line, onselect }: &ProfileViewProps) -> Html {
    let say = use_say();
    let cells = |counters: &Counters| html! { for (_, value) in columns(counters) { <td>{value}</td> } };
    let row = |LineProfile { file, line, counters }: &LineProfile| {
        let (line, is_main) = (*line, main_file == file);
        html! {
            <tr class={(is_main && *selected_line == Some(line)).then_some("selected")}>
                <th scope="row">
                    if is_main {
                        <button class="place" onclick={onselect.reform(move |_| line)}>{say(message!("view-line", line = line))}</button>
                    } else {
                        {format!("{file}:{line}")}
                    }
                </th>
                {cells(counters)}
            </tr>
        }
    };
    html! {
        <Panel title={say(message!("view-profile"))} class="profile figures">
            <div class="scrolls" tabindex="0">
                <table>
                    <thead><tr><td />for (label, _) in columns(&profile.total) { <th scope="col">{say(label)}</th> }</tr></thead>
                    <tbody>
                        <tr><th scope="row">{say(message!("view-profile-total"))}</th>{cells(&profile.total)}</tr>
                        {for profile.lines.iter().map(row)}
                    </tbody>
                </table>
            </div>
            <p class="legend">{say(message!("view-profile-legend"))}</p>
        </Panel>
    }
}
