//! Compiles in the background while the learner types.

use std::rc::Rc;

use gloo::timers::future::TimeoutFuture;
use lanelab_protocol::{Diagnostic, Project, Reply, Request};
use yew::prelude::*;

use crate::worker::{self, Task};

const PAUSE_MS: u32 = 500;

#[derive(Clone, PartialEq)]
pub struct Check {
    pub project: Project,
    pub diagnostics: Rc<[Diagnostic]>,
}

/// The latest check, which is of an earlier text until the typing pauses.
#[hook]
pub fn use_check(project: &Project) -> Option<Check> {
    let check = use_state(|| None);
    let is_first = use_mut_ref(|| true);
    let done = check.setter();
    use_effect_with(project.clone(), move |project| {
        let project = project.clone();
        // The first check starts the worker, so it is ready by the first run.
        let pause = if is_first.replace(false) { 0 } else { PAUSE_MS };
        let task = Task::spawn(async move {
            TimeoutFuture::new(pause).await;
            let pick = |reply| if let Reply::Compiled(diagnostics) = reply { Some(diagnostics) } else { None };
            // A worker that fails here fails again on Run, which reports it.
            let diagnostics = worker::ask_for(&Request::Compile(project.clone()), pick).await.unwrap_or_default();
            done.set(Some(Check { project, diagnostics: diagnostics.into() }));
        });
        move || drop(task)
    });
    (*check).clone()
}
