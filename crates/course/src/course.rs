//! The built-in course: the files in `content/`.

use std::sync::LazyLock;

use include_dir::{Dir, include_dir};
use serde::Deserialize;
use serde::de::DeserializeOwned;

use crate::stored::Format;
use crate::{Exercise, Progress, Set, Status, Text};

static CONTENT: Dir<'_> = include_dir!("$CARGO_MANIFEST_DIR/content");

const FORMAT: Format = Format { name: "lanelab-course", version: 1 };

#[derive(Debug, PartialEq)]
pub struct Course {
    /// Every exercise, in the order of `steps`.
    pub set: Set,
    pub steps: Vec<Step>,
    /// The id of the exercise that a first visit opens.
    pub first: String,
}

/// A part of the outline.
#[derive(Debug, PartialEq, Deserialize)]
#[serde(deny_unknown_fields)]
pub struct Step {
    pub title: Text,
    pub minutes: u32,
    /// Ids.
    pub exercises: Vec<String>,
}

#[derive(Deserialize)]
#[serde(deny_unknown_fields)]
struct Outline {
    title: Text,
    first: String,
    step: Vec<Step>,
}

impl Course {
    pub fn built_in() -> &'static Self {
        static COURSE: LazyLock<Course> = LazyLock::new(|| {
            let Outline { title, first, step: steps } = content(&FORMAT, "", "course.toml");
            let read = |id| content::<Set>(&crate::set::FORMAT, &format!("exercises/{id}"), "exercise.toml").exercises;
            let exercises = steps.iter().flat_map(|step| &step.exercises).flat_map(read).collect();
            Course { set: Set { title, exercises, ..Set::default() }, steps, first }
        });
        &COURSE
    }

    pub fn exercise(&self, id: &str) -> Option<&Exercise> {
        self.set.exercise(id)
    }

    /// The first exercise after `id` that is not done, going round to the start if need be.
    pub fn next(&self, id: &str, progress: &Progress) -> Option<&Exercise> {
        let exercises = &self.set.exercises;
        let (before, rest) = exercises.split_at(exercises.iter().position(|exercise| exercise.id == id)?);
        let open = |exercise: &&Exercise| matches!(progress.status(&exercise.id), Status::New | Status::Started);
        rest[1..].iter().chain(before).find(open)
    }
}

/// Reads a file of `content/`. They are compiled in and the tests read them all, so a failure is a bug in lanelab.
pub(crate) fn content<T: DeserializeOwned>(format: &Format, folder: &str, name: &str) -> T {
    let read = |name: &str| {
        let path = format!("{folder}/{name}");
        Some(CONTENT.get_file(path.trim_start_matches('/'))?.contents_utf8()?.to_owned())
    };
    format
        .read_toml(&read(name).unwrap_or_default(), &read)
        .unwrap_or_else(|problem| panic!("content/{folder}/{name}: {problem}"))
}
