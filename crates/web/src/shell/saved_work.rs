//! Exporting, importing and clearing the learner's work.

use lanelab_course::Progress;
use lanelab_message::{Message, message};
use yew::prelude::*;

use crate::browser::{self, OpenedFile};
use crate::language::use_say;
use crate::store::use_store;
use crate::teach::HandInButton;
use crate::widgets::{Button, Dialog, FileButton, Icon, Notice, Tone, use_switch};

#[component]
pub fn SavedWork() -> Html {
    let say = use_say();
    let open = use_switch();
    html! {
        <>
            <Button class="quiet" label={say(message!("store-title"))} onclick={open.turn(true)} />
            if open.is_on() {
                <Dialog title={say(message!("store-title"))} onclose={open.turn(false)}><Actions /></Dialog>
            }
        </>
    }
}

#[component]
pub fn ExportButton() -> Html {
    let (say, store) = (use_say(), use_store());
    let onclick = move |()| browser::download("lanelab-progress.json", &store.progress().to_json());
    html! { <Button icon={Icon::Download} label={say(message!("store-export"))} {onclick} /> }
}

#[component]
fn Actions() -> Html {
    let (say, store) = (use_say(), use_store());
    let outcome = use_state(|| None::<(Tone, Message)>);
    let confirming = use_switch();
    let import = {
        let (store, outcome) = (store.clone(), outcome.setter());
        move |files: Vec<OpenedFile>| {
            for file in files {
                outcome.set(Some(
                    match file.bytes.and_then(|bytes| Progress::from_json(&String::from_utf8_lossy(&bytes))) {
                        Ok(imported) => {
                            store.update(move |progress, _| progress.import(imported));
                            (Tone::Good, message!("store-imported"))
                        }
                        Err(problem) => (Tone::Bad, message!("store-not-imported", problem = problem)),
                    },
                ));
            }
        }
    };
    let clear = {
        let (outcome, confirming) = (outcome.setter(), confirming.clone());
        move |()| {
            store.clear();
            confirming.set(false);
            outcome.set(Some((Tone::Good, message!("store-cleared"))));
        }
    };
    html! {
        <>
            <p>{say(message!("store-about"))}</p>
            <div class="row">
                <ExportButton />
                <FileButton label={say(message!("store-import"))} accept=".json" onopen={import} />
                <HandInButton />
                <Button class="push" label={say(message!("store-clear"))} onclick={confirming.turn(true)} />
            </div>
            if confirming.is_on() {
                <Notice tone={Tone::Warning} alert=true>
                    <p>{say(message!("store-clear-about"))}</p>
                    <p class="row">
                        <Button label={say(message!("store-clear-confirm"))} onclick={clear} />
                        <Button label={say(message!("page-cancel"))} onclick={confirming.turn(false)} />
                    </p>
                </Notice>
            } else if let Some((tone, text)) = (*outcome).clone() {
                <Notice {tone} alert=true><p>{say(text)}</p></Notice>
            }
        </>
    }
}
