//! What the learner must know whichever page they are on.

use gloo::events::EventListener;
use lanelab_message::message;
use wasm_bindgen::{JsCast, JsValue};
use web_sys::CustomEvent;
use yew::prelude::*;

use super::saved_work::ExportButton;
use crate::browser;
use crate::language::use_say;
use crate::store::{Trouble, use_store};
use crate::widgets::{Button, Notice, Tone};

#[component]
pub fn StorageBanner() -> Html {
    let (say, store) = (use_say(), use_store());
    let Some(trouble) = store.trouble().cloned() else { return Html::default() };
    let content = match trouble {
        Trouble::Blocked => html! { {say(message!("store-blocked"))} },
        Trouble::Full => html! { {say(message!("store-full"))} },
        Trouble::Damaged { text, problem } => html! {
            <>
                {say(message!("store-damaged", problem = problem))}
                <Button label={say(message!("store-download-damaged"))}
                    onclick={move |()| browser::download("lanelab-unreadable.json", &text)} />
                <Button label={say(message!("store-discard-damaged"))} onclick={move |()| store.discard_damaged()} />
            </>
        },
    };
    html! {
        <div class="banner">
            <Notice tone={Tone::Warning} alert=true><p class="row">{content}<ExportButton /></p></Notice>
        </div>
    }
}

/// Offers a new version once `boot.ts` has it ready.
#[component]
pub fn UpdateBanner() -> Html {
    let say = use_say();
    let accept = use_state(|| None::<js_sys::Function>);
    let offered = accept.setter();
    use_memo((), move |()| {
        EventListener::new(&gloo::utils::window(), "lanelab-update", move |event| {
            offered.set(event.unchecked_ref::<CustomEvent>().detail().dyn_into().ok());
        })
    });
    let Some(accept) = (*accept).clone() else { return Html::default() };
    let onclick = move |()| drop(accept.call0(&JsValue::NULL));
    html! {
        <div class="banner" role="status">
            <Notice>
                <p class="row">
                    {say(message!("page-update"))}<Button label={say(message!("page-update-now"))} {onclick} />
                </p>
            </Notice>
        </div>
    }
}
