//! Runs programs in the worker for verifying and grading.

use std::collections::HashMap;

use lanelab_message::Message;
use lanelab_protocol::{DEFAULT_MAX_STEPS, Diagnostic, Project, Reply, Report, Request, Severity};

use crate::worker::ask_for;

/// Most of a class hands in the starter, so the first few reports are worth keeping.
const MAX_KEPT: usize = 64;

#[derive(Default)]
pub struct Runner {
    kept: HashMap<Project, Report>,
    /// Set if the worker failed, in which case a report says nothing about its program.
    pub failure: Option<Message>,
}

impl Runner {
    pub async fn run(&mut self, project: &Project) -> Report {
        if let Some(report) = self.kept.get(project) {
            return report.clone();
        }
        let request = Request::Inspect { project: project.clone(), max_steps: Some(DEFAULT_MAX_STEPS) };
        match ask_for(&request, |reply| if let Reply::Finished(report) = reply { Some(report) } else { None }).await {
            Ok(report) => {
                if self.kept.len() < MAX_KEPT {
                    self.kept.insert(project.clone(), report.clone());
                }
                report
            }
            Err(failure) => {
                self.failure = Some(failure.clone());
                Report::not_run(project, vec![Diagnostic::new(Severity::Error, None, failure)])
            }
        }
    }
}
