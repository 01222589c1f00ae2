//! The set that is being written: saved on every change, with a history for Undo.

use std::collections::VecDeque;
use std::rc::Rc;

use gloo::events::EventListener;
use lanelab_course::Set;
use lanelab_message::Language;
use wasm_bindgen::JsCast;
use web_sys::StorageEvent;
use yew::prelude::*;

use super::exercise;
use super::form::Change;
use crate::store::{Trouble, local_storage};

const KEY: &str = "lanelab.author";
const MAX_UNDOS: usize = 100;
/// Edits closer together than this are undone as one.
const BURST_MS: f64 = 700.0;

#[derive(Clone)]
pub struct Draft {
    pub set: Rc<Set>,
    pub trouble: Option<Trouble>,
    history: VecDeque<Rc<Set>>,
    edited_at: f64,
    /// What there is while nothing is stored.
    starter: Rc<Set>,
}

pub enum Action {
    Edit(Change<Set>),
    Replace(Set),
    Undo,
    /// Another tab has written.
    Reload,
    /// Gives up a stored draft that cannot be read.
    DiscardDamaged,
}

pub fn new_set(language: Language) -> Set {
    Set { exercises: vec![exercise::new(&[], language)], ..Set::default() }
}

impl Draft {
    pub fn can_undo(&self) -> bool {
        !self.history.is_empty()
    }

    fn remember(&mut self) {
        self.history.push_front(self.set.clone());
        self.history.truncate(MAX_UNDOS);
    }

    fn load(&mut self) {
        let stored = local_storage().and_then(|storage| storage.get_item(KEY).ok()).ok_or(Trouble::Blocked);
        let read = |text: String| Set::from_toml(&text).map_err(|problem| Trouble::Damaged { text, problem });
        match stored.and_then(|text| text.map(read).transpose()) {
            Ok(set) => (self.set, self.trouble) = (set.map_or_else(|| self.starter.clone(), Rc::new), None),
            Err(trouble) => self.trouble = Some(trouble),
        }
    }

    fn save(&mut self) {
        if !matches!(self.trouble, Some(Trouble::Damaged { .. })) {
            let storage = local_storage().ok_or(Trouble::Blocked);
            self.trouble = storage.and_then(|it| it.set_item(KEY, &self.set.to_toml()).or(Err(Trouble::Full))).err();
        }
    }
}

impl Reducible for Draft {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        let mut draft = Rc::unwrap_or_clone(self);
        let last_edit = std::mem::take(&mut draft.edited_at);
        match action {
            Action::Edit(change) => {
                draft.edited_at = js_sys::Date::now();
                if draft.edited_at - last_edit > BURST_MS {
                    draft.remember();
                }
                change(Rc::make_mut(&mut draft.set));
            }
            Action::Replace(set) => {
                draft.remember();
                draft.set = Rc::new(set);
            }
            Action::Undo => draft.set = draft.history.pop_front().unwrap_or(draft.set),
            Action::DiscardDamaged => draft.trouble = None,
            Action::Reload => {
                draft.remember();
                draft.load();
                return Rc::new(draft);
            }
        }
        draft.save();
        Rc::new(draft)
    }
}

#[hook]
pub fn use_draft(language: Language) -> UseReducerHandle<Draft> {
    let draft = use_reducer(|| {
        let starter = Rc::new(new_set(language));
        let mut draft =
            Draft { set: starter.clone(), starter, trouble: None, history: VecDeque::new(), edited_at: 0.0 };
        draft.load();
        draft
    });
    let dispatcher = draft.dispatcher();
    use_memo((), move |()| {
        EventListener::new(&gloo::utils::window(), "storage", move |event| {
            if event.unchecked_ref::<StorageEvent>().key().is_none_or(|key| key == KEY) {
                dispatcher.dispatch(Action::Reload);
            }
        })
    });
    draft
}
