//! The learner's progress and drafts, saved in the browser on every change and shared between tabs.

use std::rc::Rc;

use gloo::events::EventListener;
use gloo::utils::window;
use lanelab_course::Progress;
use lanelab_message::Message;
use web_sys::Storage;
use yew::prelude::*;

/// Every key that holds someone's work starts with this, so that clearing finds it.
const WORK_PREFIX: &str = "lanelab.";
const KEY: &str = "lanelab.progress";

/// Why the latest change is only in this tab's memory.
#[derive(Clone, Debug, PartialEq)]
pub enum Trouble {
    Blocked,
    Full,
    /// What is stored cannot be read. It stays there until the learner gives it up.
    Damaged {
        text: String,
        problem: Message,
    },
}

#[derive(Clone, Default, PartialEq)]
struct Saved {
    progress: Progress,
    trouble: Option<Trouble>,
}

type Change = Box<dyn FnOnce(&mut Progress, u64)>;

enum Action {
    Change(Change),
    /// Another tab has written.
    Reload,
}

impl Saved {
    fn reloaded(mut self) -> Self {
        // Reading says nothing about whether there is room to write.
        self.trouble = merge_stored(&mut self.progress).err().or(self.trouble.filter(|it| *it == Trouble::Full));
        self
    }

    fn changed(mut self, change: Change) -> Self {
        let storage = merge_stored(&mut self.progress);
        change(&mut self.progress, js_sys::Date::now() as u64);
        let write = |storage: Storage| storage.set_item(KEY, &self.progress.to_json()).map_err(|_| Trouble::Full);
        self.trouble = storage.and_then(write).err();
        self
    }
}

impl Reducible for Saved {
    type Action = Action;

    fn reduce(self: Rc<Self>, action: Action) -> Rc<Self> {
        let saved = Rc::unwrap_or_clone(self);
        Rc::new(match action {
            Action::Change(change) => saved.changed(change),
            Action::Reload => saved.reloaded(),
        })
    }
}

/// `localStorage`, unless the browser forbids it.
pub fn local_storage() -> Option<Storage> {
    window().local_storage().ok()?
}

/// Takes in the stored copy, and returns the storage if it is safe to write over that.
fn merge_stored(progress: &mut Progress) -> Result<Storage, Trouble> {
    let storage = local_storage().ok_or(Trouble::Blocked)?;
    if let Some(text) = storage.get_item(KEY).map_err(|_| Trouble::Blocked)? {
        progress.merge(&Progress::from_json(&text).map_err(|problem| Trouble::Damaged { text, problem })?);
    }
    Ok(storage)
}

fn remove_keys(unwanted: impl Fn(&str) -> bool) {
    let Some(storage) = local_storage() else { return };
    let keys: Vec<_> = (0..storage.length().unwrap_or(0)).filter_map(|index| storage.key(index).ok()?).collect();
    for key in keys.iter().filter(|key| unwanted(key)) {
        storage.remove_item(key).ok();
    }
}

#[derive(Clone, PartialEq)]
pub struct Store(UseReducerHandle<Saved>);

impl Store {
    pub fn progress(&self) -> &Progress {
        &self.0.progress
    }

    pub fn trouble(&self) -> Option<&Trouble> {
        self.0.trouble.as_ref()
    }

    /// Changes the progress and saves it. `change` also gets the time.
    pub fn update(&self, change: impl FnOnce(&mut Progress, u64) + 'static) {
        self.0.dispatch(Action::Change(Box::new(change)));
    }

    /// A callback that makes a change with its argument.
    pub fn updater<T: 'static>(&self, change: impl Fn(&mut Progress, T, u64) + Clone + 'static) -> Callback<T> {
        let dispatcher = self.0.dispatcher();
        Callback::from(move |value| {
            let change = change.clone();
            dispatcher.dispatch(Action::Change(Box::new(move |progress, now| change(progress, value, now))));
        })
    }

    /// Replaces a stored copy that cannot be read with what this tab has.
    pub fn discard_damaged(&self) {
        remove_keys(|key| key == KEY);
        self.update(|_, _| ());
    }

    pub fn clear(&self) {
        remove_keys(|key| key.starts_with(WORK_PREFIX));
        self.update(Progress::clear);
    }
}

#[hook]
pub fn use_store() -> Store {
    use_context().expect("the app provides the store")
}

/// Opens the store, for the app to provide.
#[hook]
pub fn use_opened_store() -> Store {
    let saved = use_reducer_eq(|| Saved::default().reloaded());
    let dispatcher = saved.dispatcher();
    use_memo((), move |()| EventListener::new(&window(), "storage", move |_| dispatcher.dispatch(Action::Reload)));
    Store(saved)
}
