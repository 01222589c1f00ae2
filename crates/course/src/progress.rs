//! What a learner has done, in a form that two tabs can write without losing each other's work.
//!
//! Every value carries the time it was set, and merging keeps the later of each. To save: read the stored copy,
//! [`Progress::merge`] it in, and write the result. Times are milliseconds from the caller's clock.

use std::collections::{BTreeMap, BTreeSet};

use lanelab_message::Message;
use serde::{Deserialize, Serialize};

use crate::stored::{Format, is_default};
use crate::{Answers, Mark, Project, Quiz, Verdict};

const FORMAT: Format = Format { name: "lanelab-progress", version: 1 };

/// Records are found by key: a built-in exercise's id, a [`Set::key`](crate::Set::key), or a name such as `play`.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Progress {
    /// Nothing set at or before this time counts, so a tab left open cannot bring back what was cleared.
    cleared_at: u64,
    name: Stamped<String>,
    place: Stamped<String>,
    records: BTreeMap<String, Record>,
    /// By quiz topic: whether the last question on it was missed.
    missed: BTreeMap<String, Stamped<bool>>,
    /// The latest quiz of each kind.
    sittings: BTreeMap<String, Stamped<Sitting>>,
    best_self_test: Stamped<Option<usize>>,
}

/// A learner's answers to one quiz.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Sitting {
    quiz: String,
    pub answers: Answers,
    /// The answers are final, and their marks may be shown.
    pub finished: bool,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
#[serde(default)]
pub struct Record {
    #[serde(skip_serializing_if = "is_default")]
    draft: Stamped<Option<Project>>,
    #[serde(skip_serializing_if = "is_default")]
    answers: BTreeMap<String, Stamped<String>>,
    #[serde(skip_serializing_if = "is_default")]
    hints: Stamped<usize>,
    #[serde(skip_serializing_if = "is_default")]
    revealed: Stamped<bool>,
    #[serde(skip_serializing_if = "is_default")]
    tries: Stamped<u32>,
    #[serde(skip_serializing_if = "is_default")]
    best: Stamped<Option<Attempt>>,
}

/// Answers together with the program that they were about, so that exploring afterwards does not spoil them.
#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
pub struct Attempt {
    pub answers: Answers,
    pub program: Option<Project>,
    pub right: usize,
    pub passed: bool,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Status {
    New,
    Started,
    /// The solution was shown before the exercise was passed.
    Revealed,
    Passed,
}

#[derive(Clone, Debug, Default, PartialEq, Serialize, Deserialize)]
struct Stamped<T> {
    at: u64,
    value: T,
}

impl<T: Default + Clone + PartialEq> Stamped<T> {
    /// A change always wins over what it replaces, even if the clock has been set back.
    fn set(&mut self, value: T, now: u64) {
        if value != self.value {
            *self = Self { at: now.max(self.at.saturating_add(1)), value };
        }
    }

    /// Keeps the one that ranks higher, and of equals the later; neither counts if it is from before `cleared_at`.
    fn merge_by<R: Ord>(&mut self, other: &Self, cleared_at: u64, rank: impl Fn(&T) -> R) {
        if self.at <= cleared_at {
            *self = Self::default();
        }
        if other.at > cleared_at && (rank(&other.value), other.at) > (rank(&self.value), self.at) {
            self.clone_from(other);
        }
    }

    fn merge(&mut self, other: &Self, cleared_at: u64) {
        self.merge_by(other, cleared_at, |_| ());
    }
}

fn merge_maps<T: Default + PartialEq>(
    ours: &mut BTreeMap<String, T>,
    theirs: &BTreeMap<String, T>,
    merge: impl Fn(&mut T, &T),
) {
    let keys: BTreeSet<_> = ours.keys().chain(theirs.keys()).cloned().collect();
    for key in keys {
        merge(ours.entry(key.clone()).or_default(), theirs.get(&key).unwrap_or(&T::default()));
    }
    ours.retain(|_, value| !is_default(value));
}

fn rank(attempt: &Option<Attempt>) -> Option<(bool, usize)> {
    attempt.as_ref().map(|attempt| (attempt.passed, attempt.right))
}

impl Record {
    /// The learner's edited program.
    pub fn draft(&self) -> Option<&Project> {
        self.draft.value.as_ref()
    }

    pub fn answers(&self) -> Answers {
        self.answers.iter().map(|(field, typed)| (field.clone(), typed.value.clone())).collect()
    }

    /// How many hints have been shown.
    pub fn hints(&self) -> usize {
        self.hints.value
    }

    pub fn revealed(&self) -> bool {
        self.revealed.value
    }

    pub fn tries(&self) -> u32 {
        self.tries.value
    }

    pub fn best(&self) -> Option<&Attempt> {
        self.best.value.as_ref()
    }

    pub fn status(&self) -> Status {
        match self.best() {
            _ if self.revealed() => Status::Revealed,
            Some(Attempt { passed: true, .. }) => Status::Passed,
            _ if is_default(self) => Status::New,
            _ => Status::Started,
        }
    }

    fn merge(&mut self, other: &Self, cleared_at: u64) {
        self.draft.merge(&other.draft, cleared_at);
        merge_maps(&mut self.answers, &other.answers, |ours, theirs| ours.merge(theirs, cleared_at));
        self.hints.merge_by(&other.hints, cleared_at, |&count| count);
        self.revealed.merge_by(&other.revealed, cleared_at, |&revealed| revealed);
        self.tries.merge_by(&other.tries, cleared_at, |&count| count);
        self.best.merge_by(&other.best, cleared_at, rank);
    }
}

impl Progress {
    /// Reads the stored copy or an exported file. After an error, leave the text as it is.
    pub fn from_json(text: &str) -> Result<Self, Message> {
        FORMAT.read_json(text)
    }

    pub fn to_json(&self) -> String {
        FORMAT.write_json(self)
    }

    /// Takes in what another tab stored.
    pub fn merge(&mut self, other: &Self) {
        let cleared_at = self.cleared_at.max(other.cleared_at);
        self.cleared_at = cleared_at;
        self.name.merge(&other.name, cleared_at);
        self.place.merge(&other.place, cleared_at);
        merge_maps(&mut self.records, &other.records, |ours, theirs| ours.merge(theirs, cleared_at));
        self.best_self_test.merge_by(&other.best_self_test, cleared_at, |&score| score);
        merge_maps(&mut self.sittings, &other.sittings, |ours, theirs| ours.merge(theirs, cleared_at));
        merge_maps(&mut self.missed, &other.missed, |ours, theirs| ours.merge(theirs, cleared_at));
    }

    /// Takes in an exported file. Unlike [`merge`](Self::merge), a clearing on either side discards nothing.
    pub fn import(&mut self, mut file: Self) {
        file.cleared_at = 0;
        for at in file.stamps().filter(|at| **at != 0) {
            *at = (*at).max(self.cleared_at.saturating_add(1));
        }
        self.merge(&file);
    }

    /// Forgets everything, in every tab that merges the result.
    pub fn clear(&mut self, now: u64) {
        let cleared_at = self.stamps().map(|at| *at).fold(now, u64::max).max(self.cleared_at);
        *self = Self { cleared_at, ..Self::default() };
    }

    pub fn record(&self, key: &str) -> Option<&Record> {
        self.records.get(key)
    }

    pub fn status(&self, key: &str) -> Status {
        self.record(key).map_or(Status::New, Record::status)
    }

    /// The name for hand-ins and per-student numbers.
    pub fn name(&self) -> &str {
        &self.name.value
    }

    /// The id of the exercise that was last open, if any.
    pub fn place(&self) -> Option<&str> {
        Some(self.place.value.as_str()).filter(|id| !id.is_empty())
    }

    /// The quiz topics whose last question was missed.
    pub fn missed_topics(&self) -> impl Iterator<Item = &str> {
        self.missed.iter().filter(|(_, missed)| missed.value).map(|(topic, _)| topic.as_str())
    }

    pub fn best_self_test(&self) -> Option<usize> {
        self.best_self_test.value
    }

    /// The latest self-test and round of practice.
    pub fn quizzes(&self) -> impl Iterator<Item = Quiz> {
        self.sittings.values().filter_map(|sitting| sitting.value.quiz.parse().ok())
    }

    /// Blank, unless `quiz` is the latest of its kind.
    pub fn sitting(&self, quiz: &Quiz) -> Sitting {
        let blank = Sitting { quiz: quiz.to_string(), ..Sitting::default() };
        let latest = self.sittings.get(quiz.kind()).map(|sitting| &sitting.value);
        latest.filter(|latest| latest.quiz == blank.quiz).cloned().unwrap_or(blank)
    }

    pub fn answer_quiz(&mut self, quiz: &Quiz, field: &str, typed: &str, now: u64) {
        self.edit_sitting(quiz, now, |sitting| drop(sitting.answers.insert(field.to_owned(), typed.to_owned())));
    }

    /// Makes the answers final, and notes which topics to bring back.
    pub fn finish_quiz(&mut self, quiz: &Quiz, now: u64) {
        let now = self.after_clearing(now);
        self.edit_sitting(quiz, now, |sitting| sitting.finished = true);
        let (answers, mut score) = (self.sitting(quiz).answers, 0);
        for item in quiz.items() {
            let right = item.verdict(&answers).passes();
            self.missed.entry(item.topic.exercise.id.clone()).or_default().set(!right, now);
            score += usize::from(right);
        }
        if let Quiz::SelfTest { .. } = quiz {
            self.best_self_test.set(self.best_self_test().max(Some(score)), now);
        }
    }

    fn edit_sitting(&mut self, quiz: &Quiz, now: u64, change: impl FnOnce(&mut Sitting)) {
        let (mut sitting, now) = (self.sitting(quiz), self.after_clearing(now));
        if !sitting.finished {
            change(&mut sitting);
            self.sittings.entry(quiz.kind().to_owned()).or_default().set(sitting, now);
        }
    }

    pub fn set_name(&mut self, name: &str, now: u64) {
        self.name.set(name.to_owned(), self.after_clearing(now));
    }

    pub fn set_place(&mut self, id: &str, now: u64) {
        self.place.set(id.to_owned(), self.after_clearing(now));
    }

    /// `None` goes back to the starter.
    pub fn set_draft(&mut self, key: &str, draft: Option<Project>, now: u64) {
        let (record, now) = self.edit(key, now);
        record.draft.set(draft, now);
    }

    pub fn set_answer(&mut self, key: &str, field: &str, typed: &str, now: u64) {
        let (record, now) = self.edit(key, now);
        record.answers.entry(field.to_owned()).or_default().set(typed.to_owned(), now);
    }

    pub fn show_hint(&mut self, key: &str, now: u64) {
        let (record, now) = self.edit(key, now);
        record.hints.set(record.hints().saturating_add(1), now);
    }

    /// Records that the solution was shown. Looking after passing costs nothing.
    pub fn reveal(&mut self, key: &str, now: u64) {
        let (record, now) = self.edit(key, now);
        record.revealed.set(record.status() != Status::Passed, now);
    }

    /// Records the `marks` that `answers` got for `program`, and keeps the attempt if it is the best so far.
    pub fn attempt(&mut self, key: &str, answers: &Answers, program: Option<&Project>, marks: &[Mark], now: u64) {
        let (record, now) = self.edit(key, now);
        let judged = |mark: &Mark| matches!(mark.verdict, Verdict::Right | Verdict::Wrong | Verdict::Noted);
        if !marks.is_empty() && !marks.iter().any(judged) {
            return;
        }
        if !record.best().is_some_and(|best| best.passed) {
            record.tries.set(record.tries().saturating_add(1), now);
        }
        let right = marks.iter().filter(|mark| mark.verdict.passes()).count();
        let attempt =
            Attempt { answers: answers.clone(), program: program.cloned(), right, passed: right == marks.len() };
        let attempt = Some(attempt);
        if rank(&attempt) >= rank(&record.best.value) {
            record.best.set(attempt, now);
        }
    }

    fn edit(&mut self, key: &str, now: u64) -> (&mut Record, u64) {
        let now = self.after_clearing(now);
        (self.records.entry(key.to_owned()).or_default(), now)
    }

    fn after_clearing(&self, now: u64) -> u64 {
        now.max(self.cleared_at.saturating_add(1))
    }

    fn stamps(&mut self) -> impl Iterator<Item = &mut u64> {
        let records = self.records.values_mut().flat_map(|Record { draft, answers, hints, revealed, tries, best }| {
            let answers = answers.values_mut().map(|answer| &mut answer.at);
            [&mut draft.at, &mut hints.at, &mut revealed.at, &mut tries.at, &mut best.at].into_iter().chain(answers)
        });
        let missed = self.missed.values_mut().map(|missed| &mut missed.at);
        let sittings = self.sittings.values_mut().map(|sitting| &mut sitting.at);
        [&mut self.name.at, &mut self.place.at, &mut self.best_self_test.at]
            .into_iter()
            .chain(missed)
            .chain(sittings)
            .chain(records)
    }
}
