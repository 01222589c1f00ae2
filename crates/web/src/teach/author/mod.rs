//! `#/author`: writes a set of exercises, and gives its link and its file.

mod check;
mod draft;
mod exercise;
mod form;
mod outline;
mod question;
mod shorthand;

use std::rc::Rc;

use lanelab_course::{Link, Set};
use lanelab_message::{Language, Message, message};
use yew::prelude::*;

use self::check::Check;
use self::draft::{Action, Draft, new_set, use_draft};
use self::form::{Form, part};
use self::outline::outline;
use super::open_set::OpenSet;
use super::{file_name, heading};
use crate::browser;
use crate::language::{use_language, use_say};
use crate::route::Route;
use crate::share::ShareDialog;
use crate::store::Trouble;
use crate::widgets::{Button, Icon, Notice, Panel, Tone, setter, value_of};

#[component]
pub fn AuthorPage() -> Html {
    let (say, reading) = (use_say(), use_language());
    let draft = use_draft(reading);
    let (writing, chosen) = (use_state(|| reading), use_state(|| 0));
    let act = Callback::from({
        let draft = draft.dispatcher();
        move |action| draft.dispatch(action)
    });
    let form = Form { value: &*draft.set, onchange: act.reform(Action::Edit), reading, writing: *writing };
    let exercises = part!(form, exercises);
    let current = (*chosen).min(exercises.value.len().saturating_sub(1));
    let choose = setter(&chosen);
    html! {
        <div class="page">
            {heading(say(message!("author-title")), &Route::Grade, say(message!("grade-title")))}
            <Toolbar set={draft.set.clone()} {current} can_undo={draft.can_undo()} act={&act} />
            {trouble(&draft, &act, say)}
            <div class="author-columns">
                <div class="stack author-side">
                    <Panel title={say(message!("author-set"))}>
                        {part!(form, title).line(message!("author-set-title"))}
                        {writing_picker(&form, writing.setter())}
                        {part!(form, hide_solutions).switch(message!("author-hide-solutions"))}
                        {part!(form, per_student).switch(message!("author-per-student"))}
                        <p class="soft">{say(message!("author-no-secrets"))}</p>
                    </Panel>
                    <Panel title={say(message!("author-exercises"))}>{outline(&exercises, current, &choose)}</Panel>
                    <Check set={draft.set.clone()} />
                </div>
                <div class="stack" key={current}>{exercises.item(current).as_ref().map(exercise::fields)}</div>
            </div>
        </div>
    }
}

#[derive(PartialEq, Properties)]
struct ToolbarProps {
    set: Rc<Set>,
    /// The exercise that Preview opens.
    current: usize,
    can_undo: bool,
    act: Callback<Action>,
}

#[component]
fn Toolbar(ToolbarProps { set, current, can_undo, act }: &ToolbarProps) -> Html {
    let (say, language) = (use_say(), use_language());
    let sharing = use_state(|| None::<Link>);
    let link = |index: Option<usize>| {
        let set = set.clone();
        move || {
            let exercise = index.and_then(|index| Some(set.exercises.get(index)?.id.clone()));
            Link { exercise, set: Some((*set).clone()), program: None }
        }
    };
    let (whole, show, hide) = (link(None), sharing.setter(), sharing.setter());
    let (here, show_instead) = (link(Some(*current)), sharing.setter());
    let preview = move |()| {
        let open =
            |fragment: String| gloo::utils::window().open_with_url(&(browser::site_address() + &fragment)).ok()?;
        // The dialog says why there is no link, or gives it if the browser will not open a tab.
        if here().to_fragment().ok().and_then(open).is_none() {
            show_instead.set(Some(here()));
        }
    };
    let saved = set.clone();
    let save = move |()| browser::download(&file_name(saved.title.get(language), ".toml"), &saved.to_toml());
    let disabled = set.exercises.is_empty();
    html! {
        <div class="row">
            <Button class="primary" icon={Icon::Link} label={say(message!("author-get-link"))} {disabled} onclick={move |()| show.set(Some(whole()))} />
            <Button icon={Icon::Play} label={say(message!("author-preview"))} {disabled} onclick={preview} />
            <Button icon={Icon::Download} label={say(message!("author-save"))} onclick={save} />
            <OpenSet label={say(message!("author-open"))} onopen={act.reform(Action::Replace)} />
            <Button icon={Icon::Plus} label={say(message!("author-new"))} onclick={act.reform(move |()| Action::Replace(new_set(language)))} />
            <Button icon={Icon::Undo} label={say(message!("author-undo"))} disabled={!can_undo} onclick={act.reform(|()| Action::Undo)} />
            <span class="soft">{say(message!("author-autosaves"))}</span>
            if let Some(link) = (*sharing).clone() { <ShareDialog {link} onclose={move |()| hide.set(None)} /> }
        </div>
    }
}

fn trouble(draft: &Draft, act: &Callback<Action>, say: impl Fn(Message) -> String) -> Html {
    let body = match draft.trouble.clone() {
        None => return Html::default(),
        Some(Trouble::Blocked | Trouble::Full) => html! { <p>{say(message!("author-not-saved"))}</p> },
        Some(Trouble::Damaged { text, problem }) => html! {
            <>
                <p>{say(message!("author-damaged", problem = problem))}</p>
                <div class="row">
                    <Button label={say(message!("author-save-damaged"))} onclick={move |()| browser::download("damaged.toml", &text)} />
                    <Button label={say(message!("author-discard-damaged"))} onclick={act.reform(|()| Action::DiscardDamaged)} />
                </div>
            </>
        },
    };
    html! { <Notice tone={Tone::Bad} alert=true>{body}</Notice> }
}

fn writing_picker(form: &Form<Set>, choose: UseStateSetter<Language>) -> Html {
    let onchange = move |event: Event| choose.set(Language::from_tag(&value_of(&event)).unwrap_or_default());
    let option = |language: Language| {
        let name = message!("author-own-language").render(language);
        html! { <option value={language.tag()} selected={language == form.writing}>{name}</option> }
    };
    form.field(message!("author-writing"), html! { <select {onchange}>{for Language::ALL.map(option)}</select> })
}
