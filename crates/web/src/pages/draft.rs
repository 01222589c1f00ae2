//! The program in the editor, and where its edits are saved.

use lanelab_course::Record;
use lanelab_message::message;
use lanelab_protocol::Project;
use yew::prelude::*;

use crate::language::use_say;
use crate::route::Route;
use crate::store::Store;
use crate::widgets::{Button, Notice};

#[derive(Clone, PartialEq)]
pub struct Draft {
    store: Store,
    starter: Project,
    key: String,
    /// For a program from a link: the key of the learner's own draft, which it leaves alone.
    own_key: Option<String>,
}

impl Draft {
    pub fn new(store: &Store, key: String, starter: Project, shared: Option<&Project>) -> Self {
        let store = store.clone();
        match shared {
            None => Self { store, starter, key, own_key: None },
            Some(shared) => Self { store, starter: shared.clone(), key: link_key(&key, shared), own_key: Some(key) },
        }
    }

    pub fn starter(&self) -> &Project {
        &self.starter
    }

    pub fn project(&self) -> Project {
        self.saved(&self.key).unwrap_or(&self.starter).clone()
    }

    pub fn onchange(&self) -> Callback<Project> {
        let (key, starter) = (self.key.clone(), self.starter.clone());
        self.store.updater(move |progress, project, now| {
            progress.set_draft(&key, Some(project).filter(|it| *it != starter), now)
        })
    }

    fn saved(&self, key: &str) -> Option<&Project> {
        self.store.progress().record(key).and_then(Record::draft)
    }
}

/// Names the edits of one shared program. The hash is FNV-1a, since the standard one may change between releases.
fn link_key(own_key: &str, shared: &Project) -> String {
    let json = serde_json::to_vec(shared).unwrap_or_default();
    let hash = json
        .iter()
        .fold(0xcbf2_9ce4_8422_2325_u64, |hash, &byte| (hash ^ u64::from(byte)).wrapping_mul(0x100_0000_01b3));
    format!("link/{hash:016x}/{own_key}")
}

#[derive(PartialEq, Properties)]
pub struct SharedNoticeProps {
    pub draft: Draft,
    /// Where the learner's own draft opens.
    pub home: Route,
}

/// Says that a program came from a link, and offers the way back.
#[component]
pub fn SharedNotice(SharedNoticeProps { draft, home }: &SharedNoticeProps) -> Html {
    let say = use_say();
    let Some(own_key) = draft.own_key.clone() else { return Html::default() };
    let has_own = draft.saved(&own_key).is_some();
    let adopt = {
        let (store, project, home) = (draft.store.clone(), draft.project(), home.clone());
        move |()| {
            let (key, project) = (own_key.clone(), project.clone());
            store.update(move |progress, now| progress.set_draft(&key, Some(project), now));
            home.open();
        }
    };
    html! {
        <Notice>
            <p class="row shared-notice">
                if has_own {
                    {say(message!("share-opened-beside-draft"))}
                    <a class="button" href={home.to_string()}>{say(message!("share-back-to-draft"))}</a>
                    <Button label={say(message!("share-replace-draft"))} onclick={adopt} />
                } else {
                    {say(message!("share-opened"))}
                    <Button label={say(message!("share-keep"))} onclick={adopt} />
                }
            </p>
        </Notice>
    }
}
