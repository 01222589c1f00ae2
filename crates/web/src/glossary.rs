//! `#/glossary`: every term, with a search.

use lanelab_course::Term;
use lanelab_message::{Language, message};
use yew::prelude::*;

use crate::language::{use_language, use_say};
use crate::lesson::LessonLink;
use crate::pages::Title;
use crate::prose::Prose;
use crate::widgets::{TextField, setter};

#[derive(PartialEq, Properties)]
pub struct GlossaryProps {
    /// The id of the term to go to, or nothing.
    pub term: AttrValue,
}

#[component]
pub fn Glossary(GlossaryProps { term: wanted }: &GlossaryProps) -> Html {
    let (say, language) = (use_say(), use_language());
    let query = use_state(String::new);
    let found = Term::search(&query, language);
    let label = say(message!("glossary-search"));
    html! {
        <div class="page">
            <Title text={say(message!("nav-glossary"))} />
            <div class="row" role="search">
                <TextField class="glossary-search" label={label.clone()} placeholder={label} value={(*query).clone()} oninput={setter(&query)} />
                <span class="soft" role="status">{say(message!("glossary-found", count = found.len()))}</span>
            </div>
            <dl class="glossary">
                for term in found { <Entry key={term.id.as_str()} {term} is_wanted={*wanted == term.id} /> }
            </dl>
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct EntryProps {
    term: &'static Term,
    is_wanted: bool,
}

#[component]
fn Entry(&EntryProps { term, is_wanted }: &EntryProps) -> Html {
    let (say, language, node) = (use_say(), use_language(), use_node_ref());
    use_effect_with(node.clone(), move |node| {
        if let Some(entry) = node.cast::<web_sys::Element>().filter(|_| is_wanted) {
            entry.scroll_into_view();
        }
    });
    let name = term.name.get(language);
    let other_languages = Language::ALL.into_iter().filter(|&other| term.name.get(other) != name);
    html! {
        <div ref={node} class={is_wanted.then_some("wanted")}>
            <dt>
                <strong>{name}</strong>
                for other in other_languages { <span class="soft" lang={other.tag()}>{term.name.get(other)}</span> }
            </dt>
            <dd>
                <Prose text={term.meaning(language)} />
                <p class="row follow-up">
                    if let Some(id) = &term.taught_in { <LessonLink id={id.as_str()} /> }
                    if let Some(word) = &term.webgpu { <span class="soft">{say(message!("glossary-webgpu", word = word.as_str()))}</span> }
                </p>
            </dd>
        </div>
    }
}
