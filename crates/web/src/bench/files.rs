//! The row above the editor: a tab for each file, and what can be done with them.

use lanelab_message::message;
use lanelab_protocol::Project;
use yew::prelude::*;

use super::BenchProps;
use crate::browser;
use crate::language::use_say;
use crate::widgets::{Button, Icon};

#[derive(PartialEq, Properties)]
pub struct FileBarProps {
    pub bench: BenchProps,
    /// The index of the file in the editor.
    pub open: usize,
    pub onopen: Callback<String>,
}

#[component]
pub fn FileBar(FileBarProps { bench, open, onopen }: &FileBarProps) -> Html {
    let say = use_say();
    let project = &bench.project;
    // What "Reset" replaced, for as long as nothing else has changed.
    let replaced = use_state(|| None::<Project>);
    let is_starter = *project == *bench.starter;
    let reset = {
        let (replaced, project, starter) = (replaced.setter(), project.clone(), bench.starter.clone());
        bench.onchange.reform(move |()| {
            replaced.set(Some(project.clone()));
            (*starter).clone()
        })
    };
    let (label, onclick, disabled) = match (*replaced).clone().filter(|_| is_starter) {
        Some(before) => (message!("bench-undo-reset"), bench.onchange.reform(move |()| before.clone()), false),
        None => (message!("bench-reset"), reset, is_starter),
    };
    let file = project.files.get(*open).cloned();
    let download = move |()| file.iter().for_each(|file| browser::download(&file.name, &file.text));
    let tab = |(index, name): (usize, String)| {
        let onclick = onopen.reform({
            let name = name.clone();
            move |_| name.clone()
        });
        html! { <button class="tab code" aria-pressed={(index == *open).to_string()} {onclick}>{name}</button> }
    };
    html! {
        <div class="file-bar">
            <div class="tabs" role="group" aria-label={say(message!("bench-files"))}>
                {for project.files.iter().map(|file| file.name.clone()).enumerate().map(tab)}
            </div>
            {bench.file_tools.clone()}
            <Button class="quiet compact" icon={Icon::Download} label={say(message!("bench-download"))} onclick={download} />
            <Button class="quiet compact" icon={Icon::Undo} label={say(label)} {onclick} {disabled} />
        </div>
    }
}
