//! The file that a learner gives their teacher. It holds no marks: grading runs everything again.

use std::collections::BTreeMap;

use lanelab_message::Message;
use serde::{Deserialize, Serialize};

use crate::stored::{Format, is_default};
use crate::{Answers, Course, Exercise, Progress, Project, Record, Set};

const FORMAT: Format = Format { name: "lanelab-hand-in", version: 1 };

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct HandIn {
    pub name: String,
    /// `None` is the built-in course.
    pub set: Option<Set>,
    /// By exercise id.
    pub work: BTreeMap<String, Work>,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Work {
    /// What was on the page at the end.
    pub last: Submission,
    /// An earlier, different submission that did best. Grading counts the better of the two.
    #[serde(skip_serializing_if = "is_default")]
    pub best: Option<Submission>,
    /// These three are as the learner's browser recorded them; nothing can check them.
    pub hints: usize,
    pub tries: u32,
    pub revealed: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Submission {
    pub answers: Answers,
    /// `None` is the starter.
    pub program: Option<Project>,
}

impl HandIn {
    /// The learner's work on `set`, or on the built-in course, under [`Progress::name`].
    pub fn new(set: Option<&Set>, progress: &Progress) -> Self {
        let exercises = set.unwrap_or(&Course::built_in().set);
        let work = |exercise: &Exercise| {
            let record = progress.record(&set.map_or_else(|| exercise.id.clone(), |set| set.key(exercise)))?;
            Some((exercise.id.clone(), Work::new(record, exercises.sheet(exercise, progress.name()).starter())))
        };
        let work = exercises.exercises.iter().filter_map(work).collect();
        Self { name: progress.name().trim().to_owned(), set: set.cloned(), work }
    }

    pub fn from_json(text: &str) -> Result<Self, Message> {
        let hand_in: Self = FORMAT.read_json(text)?;
        hand_in.exercises().check_size().map(|()| hand_in)
    }

    pub fn to_json(&self) -> String {
        FORMAT.write_json(self)
    }

    /// The exercises that the learner worked on.
    pub fn exercises(&self) -> &Set {
        self.set.as_ref().unwrap_or(&Course::built_in().set)
    }
}

impl Work {
    fn new(record: &Record, starter: Option<Project>) -> Self {
        let last = Submission { answers: record.answers(), program: record.draft().cloned().or(starter) };
        let best =
            record.best().map(|best| Submission { answers: best.answers.clone(), program: best.program.clone() });
        let best = best.filter(|best| *best != last);
        Self { last, best, hints: record.hints(), tries: record.tries(), revealed: record.revealed() }
    }
}
