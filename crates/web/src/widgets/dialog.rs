use lanelab_message::message;
use web_sys::HtmlDialogElement;
use yew::platform::spawn_local;
use yew::prelude::*;

use super::Icon;
use crate::browser;
use crate::language::use_say;

#[derive(PartialEq, Properties)]
pub struct DialogProps {
    pub title: AttrValue,
    pub onclose: Callback<()>,
    #[prop_or_default]
    pub class: Classes,
    pub children: Html,
}

/// A modal dialog, open for as long as it is mounted. The browser traps the focus and handles Escape.
#[component]
pub fn Dialog(props: &DialogProps) -> Html {
    let say = use_say();
    let node = use_node_ref();
    use_effect_with(node.clone(), |node| {
        let opener = gloo::utils::document().active_element();
        if let Some(dialog) = node.cast::<HtmlDialogElement>() {
            dialog.show_modal().ok();
        }
        // A dialog that is removed, not closed, does not hand the focus back.
        move || spawn_local(async move { browser::refocus(opener) })
    });
    let close_on_backdrop = {
        let (node, onclose) = (node.clone(), props.onclose.clone());
        move |event: PointerEvent| {
            if event.target_dyn_into() == node.get() {
                onclose.emit(());
            }
        }
    };
    html! {
        <dialog
            ref={node}
            class={classes!("dialog", props.class.clone())}
            aria-label={props.title.clone()}
            onclose={props.onclose.reform(|_| ())}
            onpointerdown={close_on_backdrop}
        >
            <div class="dialog-head">
                <h2>{props.title.clone()}</h2>
                <button class="quiet" aria-label={say(message!("page-close"))} onclick={props.onclose.reform(|_| ())}>
                    {Icon::Close.view()}
                </button>
            </div>
            <div class="dialog-body">{props.children.clone()}</div>
        </dialog>
    }
}
