//! Language and theme. They are nobody's work, so clearing a shared computer keeps them.

use gloo::storage::{LocalStorage, Storage};
use gloo::utils::{document_element, window};
use lanelab_message::{Language, message};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use yew::prelude::*;

use crate::language::{browser_language, use_language, use_say};
use crate::store::local_storage;
use crate::widgets::Icon;

/// A choice that is remembered where the browser allows it; `None` until one is made.
#[hook]
fn use_preference<T: Copy + Serialize + DeserializeOwned + 'static>(key: &'static str) -> (Option<T>, Callback<T>) {
    let chosen = use_state(|| local_storage().and_then(|_| LocalStorage::get(key).ok()));
    let setter = chosen.setter();
    let choose = move |value| {
        local_storage().map(|_| LocalStorage::set(key, value));
        setter.set(Some(value));
    };
    (*chosen, choose.into())
}

#[hook]
pub fn use_chosen_language() -> (Language, Callback<Language>) {
    let (chosen, choose) = use_preference("lanelab-language");
    let language = chosen.unwrap_or_else(browser_language);
    use_effect_with(language, |language| document_element().set_attribute("lang", language.tag()).unwrap_or_default());
    (language, choose)
}

#[derive(PartialEq, Properties)]
pub struct LanguageButtonProps {
    pub onchoose: Callback<Language>,
}

/// Offers the other language, by its own name.
#[component]
pub fn LanguageButton(LanguageButtonProps { onchoose }: &LanguageButtonProps) -> Html {
    let other = match use_language() {
        Language::English => Language::Chinese,
        Language::Chinese => Language::English,
    };
    html! {
        <button class="quiet" lang={other.tag()} onclick={onchoose.reform(move |_| other)}>
            {message!("nav-language-name").render(other)}
        </button>
    }
}

#[derive(Clone, Copy, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
enum Theme {
    Light,
    Dark,
}

#[component]
pub fn ThemeButton() -> Html {
    let say = use_say();
    let (chosen, choose) = use_preference::<Theme>("lanelab-theme");
    use_effect_with(chosen, |chosen| {
        if let Some(theme) = chosen {
            document_element().set_attribute("data-theme", if *theme == Theme::Dark { "dark" } else { "light" }).ok();
        }
    });
    let onclick = choose.reform(move |_| match chosen.unwrap_or_else(system_theme) {
        Theme::Light => Theme::Dark,
        Theme::Dark => Theme::Light,
    });
    let label = say(message!("nav-theme"));
    html! { <button class="quiet" aria-label={label.clone()} title={label} {onclick}>{Icon::Contrast.view()}</button> }
}

fn system_theme() -> Theme {
    let query = window().match_media("(prefers-color-scheme: dark)").ok().flatten();
    if query.is_some_and(|query| query.matches()) { Theme::Dark } else { Theme::Light }
}
