use lanelab_course::{Graded, HandIn, Progress, Set, Verdict, csv, grade, tally};
use lanelab_message::Language::English;
use lanelab_protocol::Project;

use crate::support::{answers, report, run_block_size, set};

fn homework() -> Set {
    set("numbers.n = { from = 100, to = 900 }
         program.files = [{ name = 'main.cu', text = '${n}' }]
         question = [
             { id = 'warps', kind = 'number', prompt = 'Warps?', answer = 'warps' },
             { id = 'why', kind = 'text', prompt = 'Why?' },
         ]")
}

fn work(set: &Set, name: &str, warps: &str, why: &str) -> Progress {
    let (mut progress, key) = (Progress::default(), set.key(&set.exercises[0]));
    progress.set_name(name, 1);
    progress.set_answer(&key, "warps", warps, 2);
    progress.set_answer(&key, "why", why, 3);
    progress
}

/// Through the file, as a teacher gets it.
fn graded(own: &Set, progress: &Progress, against: &Set) -> Graded {
    let hand_in = HandIn::from_json(&HandIn::new(Some(own), progress).to_json()).unwrap();
    pollster::block_on(grade(&hand_in, against, English, run_block_size))
}

#[test]
fn a_class_becomes_a_table_and_a_tally() {
    let set = homework();
    let class =
        [("学生甲", "４", "Rounds \"up\",\nalways"), ("=cmd()", "3", "-1+1"), ("007", "0x3", ""), ("D", "", "")]
            .map(|(name, warps, why)| graded(&set, &work(&set, name, warps, why), &set));

    let expected = concat!(
        "\u{feff}",
        r#""name","set","score","out of","hints","revealed","changed program","e/warps","e/warps answer","e/why","e/why answer""#,
        "\r\n\"学生甲\",\"set-#\",2,2,0,\"\",\"\",1,\"'4\",1,\"Rounds \"\"up\"\",\nalways\"\r\n",
        "\"'=cmd()\",\"set-#\",1,2,0,\"\",\"\",0,\"'3\",1,\"'-1+1\"\r\n",
        "\"'007\",\"set-#\",0,2,0,\"\",\"\",0,\"'3\",0,\"\"\r\n",
        "\"D\",\"set-#\",0,2,0,\"\",\"\",0,\"\",0,\"\"\r\n",
    );
    assert_eq!(csv(&class), expected.replace('#', &set.fingerprint()));

    let warps = &tally(&class)[0];
    assert_eq!((warps.right, warps.wrong, warps.missing), (1, 2, 1));
    assert_eq!(warps.wrong_answers, [("3".to_owned(), 2)]);
}

#[test]
fn marks_that_the_browser_stored_count_for_nothing() {
    let set = homework();
    let (mut progress, sheet) = (work(&set, "A", "9", ""), set.sheet(&set.exercises[0], "A"));
    let typed = answers([("warps", "9")]);
    let flattering = sheet.mark(&typed, Some(&report(1, 9 * 32, "")), English);
    assert_eq!(flattering[0].verdict, Verdict::Right);
    progress.attempt(&set.key(sheet.exercise), &typed, sheet.starter().as_ref(), &flattering, 4);
    assert_eq!(graded(&set, &progress, &set).score(), 0);
}

#[test]
fn the_teachers_copy_overrules_an_edited_set() {
    let edited = Set::from_toml(&homework().to_toml().replace("answer = \"warps\"", "answer = 9")).unwrap();
    let progress = work(&edited, "A", "9", "");
    assert_eq!(graded(&edited, &progress, &edited).score(), 1);
    let honest = graded(&edited, &progress, &homework());
    assert_eq!(honest.score(), 0);
    assert_ne!(honest.fingerprint, homework().fingerprint());
}

#[test]
fn a_changed_program_is_run_and_flagged() {
    let set = homework();
    let mut progress = work(&set, "A", "1", "");
    progress.set_draft(&set.key(&set.exercises[0]), Some(Project::new("32")), 4);
    let graded = graded(&set, &progress, &set);
    assert_eq!((graded.score(), graded.changed), (1, vec!["e".to_owned()]));
}

#[test]
fn exploring_after_a_right_answer_loses_nothing() {
    let set = homework();
    let (mut progress, sheet) = (work(&set, "A", "4", ""), set.sheet(&set.exercises[0], "A"));
    let (key, typed) = (set.key(sheet.exercise), answers([("warps", "4")]));
    let marks = sheet.mark(&typed, Some(&report(1, 100, "")), English);
    progress.attempt(&key, &typed, sheet.starter().as_ref(), &marks, 4);
    progress.set_draft(&key, Some(Project::new("does not compile")), 5);
    let graded = graded(&set, &progress, &set);
    assert_eq!((graded.score(), graded.changed.len()), (1, 0));
}

#[test]
fn each_student_is_marked_on_their_own_numbers() {
    let set = Set { per_student: true, ..homework() };
    let threads: u32 = set.sheet(&set.exercises[0], "A").starter().unwrap().source().parse().unwrap();
    let score = |name| graded(&set, &work(&set, name, &threads.div_ceil(32).to_string(), ""), &set).score();
    assert_eq!((score("A"), score("B")), (1, 0));
}

#[test]
fn the_built_in_course_is_graded_on_the_parts_that_were_worked_in() {
    let mut progress = Progress::default();
    progress.set_answer("hunt-lockstep", "fault", "1", 1);
    let hand_in = HandIn::new(None, &progress);
    let graded = pollster::block_on(grade(&hand_in, hand_in.exercises(), English, run_block_size));
    let asks = |id: &str| graded.questions.iter().any(|question| question.id.starts_with(id));
    assert_eq!([asks("block-40/"), asks("hunt-last-cell/"), asks("puzzle-map/")], [true, true, false]);
    assert!(graded.questions.iter().any(|question| question.id == "block-40/seats" && question.given.is_empty()));
    assert!(csv(&[graded]).contains("\"The two-hour lab ("));
}
