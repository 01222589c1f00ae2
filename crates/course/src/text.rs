//! What an author wrote, in one language or several.

use std::collections::BTreeMap;

use lanelab_message::Language;
use serde::{Deserialize, Serialize};

/// Markdown with `${formula}` places.
#[derive(Clone, Debug, PartialEq, Eq, Serialize, Deserialize)]
#[serde(untagged, expecting = "expected a string, or a table with the keys `en` and `zh-CN`")]
pub enum Text {
    /// Shown as it is in every language.
    Any(String),
    Translated(BTreeMap<Language, String>),
}

impl Text {
    /// The version in `language`, or else whichever there is.
    pub fn get(&self, language: Language) -> &str {
        let wanted = match self {
            Self::Any(_) => None,
            Self::Translated(versions) => versions.get(&language).map(String::as_str),
        };
        wanted.into_iter().chain(self.versions()).find(|text| !text.trim().is_empty()).unwrap_or_default()
    }

    pub fn is_empty(&self) -> bool {
        self.get(Language::English).is_empty()
    }

    /// Whether this was written in `language`, rather than falling back to another.
    pub fn has(&self, language: Language) -> bool {
        matches!(self, Self::Translated(versions) if versions.get(&language).is_some_and(|text| !text.trim().is_empty()))
    }

    pub(crate) fn versions(&self) -> Vec<&str> {
        match self {
            Self::Any(text) => vec![text],
            Self::Translated(versions) => versions.values().map(String::as_str).collect(),
        }
    }
}

impl Default for Text {
    fn default() -> Self {
        Self::Any(String::new())
    }
}

impl<T: Into<String>> From<T> for Text {
    fn from(text: T) -> Self {
        Self::Any(text.into())
    }
}
