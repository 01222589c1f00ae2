//! The copies and kernels of each stream, on the program's own clock.

use std::collections::BTreeSet;

use lanelab_message::{Message, message};
use lanelab_protocol::timeline::{StreamWork, Timeline, WorkKind};
use yew::prelude::*;

use super::{axis, bar_style};
use crate::language::use_say;

const MOST_STREAMS: usize = 32;

#[derive(PartialEq, Properties)]
pub struct StreamFlowProps {
    pub work: Vec<StreamWork>,
}

/// A kind's name, its class and its sign.
fn look(kind: &WorkKind) -> (Message, &'static str, &'static str) {
    match kind {
        WorkKind::Kernel(_) => (message!("timeline-kernel"), "kernel", "K"),
        WorkKind::ToDevice => (message!("timeline-to-device"), "to-device", "→"),
        WorkKind::ToHost => (message!("timeline-to-host"), "to-host", "←"),
        WorkKind::Local => (message!("timeline-local"), "local", "="),
    }
}

fn microseconds(nanoseconds: u64) -> String {
    format!("{:.1} µs", nanoseconds as f64 / 1000.0)
}

#[component]
pub fn StreamFlow(StreamFlowProps { work }: &StreamFlowProps) -> Html {
    let say = use_say();
    let first = work.iter().map(|piece| piece.start).min().unwrap_or(0);
    let length = work.iter().map(|piece| piece.end - first).max().unwrap_or(0);
    let streams: BTreeSet<_> = work.iter().map(|piece| piece.stream).collect();
    let bar = |piece: &StreamWork| {
        let (label, class, sign) = look(&piece.kind);
        let (name, text) = match &piece.kind {
            WorkKind::Kernel(name) => (name.clone(), name.as_str()),
            _ => (say(label).to_string(), sign),
        };
        let title = say(message!(
            "timeline-work",
            name = name,
            line = piece.line,
            time = microseconds(piece.end - piece.start)
        ));
        let style = bar_style(piece.start - first, piece.end - first, length);
        html! { <span class={classes!("timeline-bar", class)} {style} {title}>{text}</span> }
    };
    let key = |kind: WorkKind| {
        let (label, class, sign) = look(&kind);
        html! { <span><span class={classes!("timeline-bar", class)}>{sign}</span>{say(label)}</span> }
    };
    let kinds = [WorkKind::ToDevice, WorkKind::Kernel(String::new()), WorkKind::ToHost, WorkKind::Local];
    html! {
        <div class="timeline-part timeline-streams">
            <h3>{say(message!("timeline-streams"))}</h3>
            for stream in streams.into_iter().take(MOST_STREAMS) {
                <div class="timeline-group">
                    <span>{say(if stream == 0 { message!("timeline-default-stream") } else { message!("timeline-stream", stream = stream) })}</span>
                    <div class="timeline-track">{for work.iter().filter(|piece| piece.stream == stream).map(bar)}</div>
                </div>
            }
            {axis(0, microseconds(length))}
            <p class="legend">
                {for kinds.into_iter().map(key)}
                <span>{say(message!("timeline-streams-legend"))}</span>
                if work.len() == Timeline::MAX_STREAM_WORK { <span>{say(message!("timeline-first-work", shown = work.len()))}</span> }
            </p>
        </div>
    }
}
