//! Fields that edit one part of a large value.

use lanelab_course::{Formula, Text};
use lanelab_message::{Language, Message, message};
use yew::prelude::*;

use super::shorthand::{Shorthand, ShorthandField};
use crate::widgets::{Button, Icon, TextField, on_value};

/// An edit, to be applied to the latest value and not to the one that was drawn.
pub type Change<T> = Box<dyn FnOnce(&mut T)>;

/// A part of the draft: its value, and the way back to change it.
pub struct Form<'a, T> {
    pub value: &'a T,
    pub onchange: Callback<Change<T>>,
    /// The language of the page.
    pub reading: Language,
    /// Which version of each text is being written.
    pub writing: Language,
}

/// The form of one field of a struct, or of a field of the enum variant that has just been matched.
macro_rules! part {
    ($form:expr, $field:ident) => {
        $form.part(&$form.value.$field, |whole| Some(&mut whole.$field))
    };
    ($form:expr, $field:ident in $variant:pat) => {
        $form.part($field, |whole| match whole {
            $variant => Some($field),
            _ => None,
        })
    };
}
pub(super) use part;

impl<T: 'static> Form<'_, T> {
    pub fn part<'p, P: 'static>(
        &self,
        value: &'p P,
        reach: impl Fn(&mut T) -> Option<&mut P> + Copy + 'static,
    ) -> Form<'p, P> {
        let widen = move |change: Change<P>| -> Change<T> { Box::new(move |whole| reach(whole).map_or((), change)) };
        Form { value, onchange: self.onchange.reform(widen), reading: self.reading, writing: self.writing }
    }

    /// A handler that applies `edit` with whatever the event carries.
    pub fn on<E: 'static>(&self, edit: impl FnOnce(&mut T, E) + Clone + 'static) -> Callback<E> {
        self.onchange.reform(move |event| -> Change<T> {
            let edit = edit.clone();
            Box::new(move |value| edit(value, event))
        })
    }

    pub fn say(&self, message: Message) -> String {
        message.render(self.reading)
    }

    pub fn field(&self, label: Message, control: Html) -> Html {
        html! { <label class="teach-field"><span>{self.say(label)}</span>{control}</label> }
    }

    /// A select over `choices`, which calls `choose` with the index of the one that is picked.
    pub fn select(
        &self,
        label: Message,
        choices: impl IntoIterator<Item = (String, bool)>,
        choose: impl FnOnce(&mut T, usize) + Clone + 'static,
    ) -> Html {
        let choices: Vec<_> = choices.into_iter().collect();
        // A select that the user has touched ignores its options' attributes, so Undo needs a new one.
        let key = choices.iter().position(|(_, chosen)| *chosen).unwrap_or(0);
        let onchange = on_value(self.on(choose));
        let option = |(index, (name, selected)): (usize, (String, bool))| {
            html! { <option value={index.to_string()} {selected}>{name}</option> }
        };
        self.field(label, html! { <select {key} {onchange}>{for choices.into_iter().enumerate().map(option)}</select> })
    }

    pub fn checkbox(&self, label: Message, checked: bool, toggle: impl FnOnce(&mut T) + Clone + 'static) -> Html {
        let onchange = self.on(move |value, _: Event| toggle(value));
        html! { <label class="author-check"><input type="checkbox" {checked} {onchange} />{self.say(label)}</label> }
    }

    pub fn shorthand(&self, label: Message, example: &'static str) -> Html
    where
        T: Shorthand,
    {
        let onchange = self.on(|value, read| *value = read);
        self.field(label, html! { <ShorthandField<T> value={self.value.clone()} {example} {onchange} /> })
    }
}

impl Form<'_, bool> {
    pub fn switch(&self, label: Message) -> Html {
        self.checkbox(label, *self.value, |on| *on = !*on)
    }
}

impl Form<'_, String> {
    pub fn name(&self, label: Message) -> Html {
        let oninput = self.on(|name, typed| *name = typed);
        self.field(label, html! { <TextField class="code" value={self.value.clone()} {oninput} /> })
    }
}

impl Form<'_, Formula> {
    pub fn formula(&self, label: Message) -> Html {
        self.part(&self.value.0, |formula| Some(&mut formula.0)).name(label)
    }
}

impl Form<'_, Option<Formula>> {
    /// An empty field means no formula.
    pub fn formula(&self, label: Message) -> Html {
        let value = self.value.as_ref().map(|formula| formula.0.clone()).unwrap_or_default();
        let oninput = self.on(|formula, typed: String| *formula = (!typed.is_empty()).then_some(Formula(typed)));
        self.field(label, html! { <TextField class="code" {value} {oninput} /> })
    }
}

impl Form<'_, Text> {
    pub fn line(&self, label: Message) -> Html {
        self.text(label, None)
    }

    pub fn paragraphs(&self, label: Message, rows: u8) -> Html {
        self.text(label, Some(rows))
    }

    /// Edits the version in the writing language. The other one shows through while that is empty.
    fn text(&self, label: Message, rows: Option<u8>) -> Html {
        let writing = self.writing;
        let value = match self.value {
            Text::Any(text) => text.clone(),
            Text::Translated(versions) => versions.get(&writing).cloned().unwrap_or_default(),
        };
        let oninput = self.on(move |text, typed: String| match text {
            Text::Any(shared) if !shared.is_empty() => *shared = typed,
            Text::Any(_) => *text = Text::Translated([(writing, typed)].into()),
            Text::Translated(versions) => drop(versions.insert(writing, typed)),
        });
        let placeholder = self.value.get(writing).to_owned();
        self.field(label, html! { <TextField {value} {rows} {placeholder} {oninput} /> })
    }
}

impl<T: 'static> Form<'_, Vec<T>> {
    pub fn item(&self, index: usize) -> Option<Form<'_, T>> {
        Some(self.part(self.value.get(index)?, move |items| items.get_mut(index)))
    }

    /// A group for each item, called `name(number)`, with buttons to add, move and remove them.
    pub fn list(
        &self,
        name: fn(usize) -> Message,
        add: Message,
        new: fn(&[T]) -> T,
        fields: impl Fn(&Form<T>) -> Html,
    ) -> Html {
        let group = |index: usize| {
            let title = self.say(name(index + 1));
            html! {
                <div class="author-item" role="group" aria-label={title.clone()}>
                    <div class="row"><strong>{title}</strong>{self.item_buttons(index, name(index + 1))}</div>
                    {self.item(index).as_ref().map(&fields)}
                </div>
            }
        };
        let onclick = self.on(move |items, ()| items.push(new(items)));
        html! {
            <div class="stack">
                {for (0..self.value.len()).map(group)}
                <div><Button class="quiet" icon={Icon::Plus} label={self.say(add)} {onclick} /></div>
            </div>
        }
    }

    pub fn item_buttons(&self, index: usize, name: Message) -> Html {
        let button = |icon: Icon, label: Message, disabled: bool, edit: fn(&mut Vec<T>, usize)| {
            let onclick = self.on(move |items, _| {
                if index < items.len() {
                    edit(items, index);
                }
            });
            let label = self.say(label);
            html! { <button class="quiet" title={label.clone()} aria-label={label} {disabled} {onclick}>{icon.view()}</button> }
        };
        html! {
            <span class="push author-buttons">
                {button(Icon::Up, message!("author-move-up", item = name.clone()), index == 0, |items, at| {
                    items.swap(at, at.saturating_sub(1));
                })}
                {button(Icon::Close, message!("author-remove", item = name), false, |items, at| drop(items.remove(at)))}
            </span>
        }
    }
}

/// `prefix` and the first number that makes it none of `taken`.
pub fn fresh_id<'a>(prefix: &str, taken: impl Iterator<Item = &'a String> + Clone) -> String {
    let mut candidates = (1..).map(|number| format!("{prefix}{number}"));
    candidates.find(|id| taken.clone().all(|other| other != id)).unwrap_or_default()
}
