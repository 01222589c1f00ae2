//! A view that asks the GPU for something when it is first opened.

use lanelab_message::{Message, message};
use lanelab_protocol::gpu::{GpuReply, GpuRequest};
use lanelab_protocol::{Reply, Request};
use yew::prelude::*;

use crate::language::use_say;
use crate::prose::with_code;
use crate::widgets::{Notice, use_switch};
use crate::worker::{Task, ask_for};

#[derive(PartialEq, Properties)]
pub struct DisclosureProps {
    pub summary: AttrValue,
    pub children: Html,
}

/// Like `<details>`, but its content does not exist until it is opened, and starts afresh each time.
#[component]
pub fn Disclosure(DisclosureProps { summary, children }: &DisclosureProps) -> Html {
    let open = use_switch();
    html! {
        <details ontoggle={open.turn(!open.is_on())}>
            <summary>{summary}</summary>
            if open.is_on() { {children.clone()} }
        </details>
    }
}

/// Sends `request`, and draws what `pick` finds in the reply, or why there is nothing.
#[hook]
pub fn use_answer<T, View>(request: GpuRequest, pick: fn(GpuReply) -> Option<Result<T, Message>>, view: View) -> Html
where
    T: 'static,
    View: FnOnce(&T) -> Html,
{
    let say = use_say();
    let answer = use_state(|| None);
    let found = answer.setter();
    use_effect_with(request, move |request| {
        let request = Request::Gpu(request.clone());
        let pick = move |reply| if let Reply::Gpu(reply) = reply { pick(reply) } else { None };
        let task = Task::spawn(async move { found.set(Some(ask_for(&request, pick).await.flatten())) });
        move || drop(task)
    });
    match &*answer {
        None => html! { <p class="soft" role="status">{say(message!("gpu-asking"))}</p> },
        Some(Err(reason)) => html! { <Notice><p>{with_code(&say(reason.clone()))}</p></Notice> },
        Some(Ok(answer)) => view(answer),
    }
}
