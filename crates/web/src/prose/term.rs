use lanelab_course::Term;
use yew::prelude::*;

use super::Prose;
use crate::language::use_language;
use crate::widgets::Dialog;

#[derive(PartialEq, Properties)]
pub struct TermLinkProps {
    pub id: AttrValue,
    pub children: Html,
}

/// A word that opens its glossary entry over the page, so that looking it up loses no results.
#[component]
pub fn TermLink(TermLinkProps { id, children }: &TermLinkProps) -> Html {
    let language = use_language();
    let open = use_state(|| false);
    let Some(term) = Term::find(id) else { return children.clone() };
    let show = open.setter();
    let onclick = move |event: MouseEvent| {
        if !(event.ctrl_key() || event.meta_key()) {
            event.prevent_default();
            show.set(true);
        }
    };
    let hide = open.setter();
    let entry = || {
        html! {
            <Dialog title={term.name.get(language).to_owned()} onclose={move |()| hide.set(false)}>
                <Prose text={term.meaning(language)} />
            </Dialog>
        }
    };
    html! {
        <>
            <a class="term" href={format!("#/glossary/{id}")} aria-haspopup="dialog" {onclick}>{children.clone()}</a>
            if *open { {create_portal(entry(), gloo::utils::body().into())} }
        </>
    }
}
