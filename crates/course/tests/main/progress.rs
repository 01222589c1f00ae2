use lanelab_course::{Answers, Progress, Status};
use lanelab_message::Language::English;
use lanelab_protocol::Project;

use crate::support::{answers, built_in, report};

/// What a tab does to save.
fn save(tab: &mut Progress, storage: &mut String) {
    tab.merge(&Progress::from_json(storage).unwrap());
    *storage = tab.to_json();
}

fn attempt(progress: &mut Progress, typed: &Answers, block: u32, now: u64) {
    let marks = built_in("block-40").mark(typed, Some(&report(2, block, "")), English);
    progress.attempt("block-40", typed, Some(&Project::new(block.to_string())), &marks, now);
}

fn pass(progress: &mut Progress, now: u64) {
    attempt(progress, &built_in("block-40").right_answers(Some(&report(2, 40, ""))), 40, now);
}

#[test]
fn two_tabs_keep_each_others_work() {
    let (mut one, mut two, mut storage) = (Progress::default(), Progress::default(), Progress::default().to_json());
    one.set_answer("e", "a", "1", 10);
    one.set_draft("e", Some(Project::new("later")), 30);
    two.set_answer("e", "b", "2", 15);
    two.set_draft("e", Some(Project::new("earlier")), 20);
    save(&mut one, &mut storage);
    save(&mut two, &mut storage);
    save(&mut one, &mut storage);

    assert_eq!(one, two);
    assert_eq!(one.record("e").unwrap().answers(), answers([("a", "1"), ("b", "2")]));
    assert_eq!(one.record("e").unwrap().draft().unwrap().source(), "later");
}

#[test]
fn an_edit_wins_even_if_the_clock_went_back() {
    let mut tab = Progress::default();
    tab.set_name("old", 1000);
    let mut storage = tab.to_json();
    tab.set_name("new", 5);
    save(&mut tab, &mut storage);
    assert_eq!(tab.name(), "new");
}

#[test]
fn an_open_tab_does_not_undo_clearing_but_an_import_does() {
    let mut open = Progress::default();
    pass(&mut open, 10);
    let (mut cleared, export) = (open.clone(), open.to_json());
    cleared.clear(5);
    let mut storage = cleared.to_json();
    save(&mut open, &mut storage);
    assert_eq!(open.status("block-40"), Status::New);
    assert!(!storage.contains("block-40"));

    open.import(Progress::from_json(&export).unwrap());
    save(&mut open, &mut storage);
    assert_eq!(open.status("block-40"), Status::Passed);
}

#[test]
fn importing_a_file_from_a_cleared_computer_discards_nothing() {
    let (mut here, mut there) = (Progress::default(), Progress::default());
    pass(&mut here, 10);
    there.clear(20);
    here.import(there);
    assert_eq!(here.status("block-40"), Status::Passed);
}

#[test]
fn exploring_after_a_pass_keeps_the_pass() {
    let mut progress = Progress::default();
    attempt(&mut progress, &answers([("warps", "1")]), 40, 1);
    assert_eq!(progress.status("block-40"), Status::Started);
    pass(&mut progress, 2);
    attempt(&mut progress, &answers([("warps", "2")]), 100, 3);
    progress.reveal("block-40", 4);

    let record = progress.record("block-40").unwrap();
    assert_eq!((record.status(), record.tries()), (Status::Passed, 2));
    assert_eq!(record.best().unwrap().program.as_ref().unwrap().source(), "40");
}

#[test]
fn a_revealed_solution_stays_on_record() {
    let mut progress = Progress::default();
    progress.reveal("block-40", 1);
    pass(&mut progress, 2);
    progress.reveal("block-40", 3);
    assert_eq!(progress.status("block-40"), Status::Revealed);
}

#[test]
fn a_file_that_cannot_be_used_says_why() {
    let problem = |text| Progress::from_json(text).unwrap_err().id;
    assert_eq!(problem(r#"{"format": "lanelab-progress", "version": 1, "rec"#), "stored-damaged");
    assert_eq!(problem(r#"{"format": "lanelab-progress", "version": 2}"#), "stored-too-new");
    assert_eq!(problem(r#"{"format": "lanelab-hand-in", "version": 1}"#), "stored-other-format");
    assert_eq!(problem("{}"), "stored-no-header");
}
