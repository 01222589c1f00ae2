//! Changes that the lab can make to a program's text.

use lanelab_message::Language;
use serde::{Deserialize, Serialize};

use crate::Diagnostic;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize, Deserialize)]
pub enum Rewrite {
    /// Undoes what copying from a blog or slides did, in every file.
    Repair,
    /// Adds a `main` that launches each kernel, with a comment in this language.
    AddMain(Language),
}

impl Rewrite {
    /// The rewrite that would take a diagnostic away.
    pub fn cure(diagnostic: &Diagnostic, language: Language) -> Option<Self> {
        match &*diagnostic.message.id {
            "run-no-main" => Some(Self::AddMain(language)),
            id => id.starts_with("syntax-damage-").then_some(Self::Repair),
        }
    }
}
