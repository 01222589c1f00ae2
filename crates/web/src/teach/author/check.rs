//! Verifies the draft whenever its author pauses.

use std::rc::Rc;

use gloo::timers::future::TimeoutFuture;
use lanelab_course::{Problem, Set, verify};
use lanelab_message::message;
use lanelab_protocol::Severity;
use yew::prelude::*;

use crate::language::use_say;
use crate::prose::with_code;
use crate::teach::runner::Runner;
use crate::widgets::{Notice, Panel, Tone};
use crate::worker::Task;

const PAUSE_MS: u32 = 600;

#[derive(PartialEq, Properties)]
pub struct CheckProps {
    pub set: Rc<Set>,
}

#[component]
pub fn Check(CheckProps { set }: &CheckProps) -> Html {
    let say = use_say();
    let checked = use_state(|| None::<(Rc<Set>, Vec<Problem>)>);
    let show = checked.setter();
    use_effect_with(set.clone(), move |set| {
        let set = set.clone();
        let task = Task::spawn(async move {
            TimeoutFuture::new(PAUSE_MS).await;
            let mut runner = Runner::default();
            let problems = verify(&set, async |project| runner.run(project).await).await;
            show.set(Some((set, problems)));
        });
        move || drop(task)
    });

    let is_current = checked.as_ref().is_some_and(|(checked, _)| checked == set);
    let problems = checked.as_ref().map_or(&[][..], |(_, problems)| problems);
    let errors = problems.iter().filter(|problem| problem.severity == Severity::Error).count();
    let (tone, state) = match (is_current, errors) {
        (false, _) => (Tone::Plain, message!("author-checking")),
        (true, 0) => (Tone::Good, message!("author-ready")),
        (true, _) => (Tone::Bad, message!("author-to-fix", count = errors)),
    };
    let aside = html! { <span role="status" class={classes!("tag", "push", tone.class())}>{say(state)}</span> };
    html! {
        <Panel title={say(message!("author-check"))} {aside}>
            <p class="soft">{say(message!("author-check-about"))}</p>
            for Problem { severity, place, message } in problems {
                <Notice tone={if *severity == Severity::Error { Tone::Bad } else { Tone::Warning }}>
                    <p>if !place.is_empty() { <code>{place}</code>{" "} }{with_code(&say(message.clone()))}</p>
                </Notice>
            }
        </Panel>
    }
}
