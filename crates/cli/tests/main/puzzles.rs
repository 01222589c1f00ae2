//! Bug hunts have the bugs that they say, and puzzles refuse the wrong solutions that learners try.

use lanelab_course::{Answers, Course, Detail, HandIn, Progress, Sheet};
use lanelab_message::Language::English;
use lanelab_protocol::{FindingKind, Project, Report};

use crate::{finish, lanelab};

fn sheet(id: &str) -> Sheet<'static> {
    Sheet::new(Course::built_in().exercise(id).unwrap())
}

fn inspect(program: &Project) -> Report {
    lanelab_lab::with_deep_stack(|| lanelab_lab::inspect(program, Some(lanelab_lab::DEFAULT_MAX_STEPS)))
}

/// Which goals a puzzle's solution meets after an edit: right results, a quiet checker, then the budgets.
fn goals_met(id: &str, before: &str, after: &str) -> Vec<bool> {
    let solution = sheet(id).solution().unwrap();
    assert!(solution.source().contains(before), "{id}");
    let run = inspect(&solution.clone().with_source(solution.source().replace(before, after)));
    let Detail::Goals(goals) = sheet(id).mark(&Answers::new(), Some(&run), English).remove(0).detail else {
        panic!("{id} has no goals")
    };
    goals.iter().map(|goal| goal.holds).collect()
}

#[test]
fn each_hunt_has_its_fault() {
    use FindingKind::*;
    let faults = [
        ("hunt-last-cell", OutOfBounds),
        ("hunt-first-few", SizeInElements),
        ("hunt-nothing-happens", HostPointerOnDevice),
        ("hunt-too-early", MissingSync),
        ("hunt-lost-counts", Race),
        ("hunt-one-warp-only", Race),
        ("hunt-half-a-barrier", BarrierDivergence),
        ("hunt-fresh-memory", Uninitialized),
        ("hunt-in-place", Race),
        ("hunt-lockstep", Race),
    ];
    for (id, fault) in faults {
        let findings = inspect(&sheet(id).starter().unwrap()).inspection.unwrap().findings;
        assert!(findings.iter().any(|finding| finding.kind == fault), "{id}: {findings:?}");
    }
}

const MAP: &str = "out[threadIdx.x] = a[threadIdx.x] + 10;";

#[test]
fn a_constant_does_not_pass() {
    assert_eq!(goals_met("puzzle-map", MAP, "out[threadIdx.x] = 12;"), [false, true, true]);
}

#[test]
fn a_serial_loop_in_one_thread_does_not_pass() {
    let serial = "if (threadIdx.x == 0) for (int i = 0; i < n; i++) out[i] = a[i] + 10;";
    assert_eq!(goals_met("puzzle-map", MAP, serial), [true, true, false]);
}

#[test]
fn a_lucky_race_or_overrun_does_not_pass() {
    assert_eq!(goals_met("puzzle-add", "if (i < n) ", "")[..2], [true, false]);
    assert!(!goals_met("puzzle-scan", "    __syncthreads();\n        sums[t] +=", "    sums[t] +=")[1]);
    assert!(!goals_met("puzzle-tiled-product", "        __syncthreads();\n    }", "    }")[1]);
}

#[test]
fn a_right_result_over_the_budget_does_not_pass() {
    assert_eq!(goals_met("puzzle-transpose", "[32][33]", "[32][32]"), [true, true, true, false]);
    let every_thread = "part[t] = 0;\nif (i < n) atomicAdd(out, a[i] * b[i]);";
    assert!(!goals_met("puzzle-dot", "part[t] = i < n ? a[i] * b[i] : 0;", every_thread)[3]);
    assert_eq!(
        goals_met("puzzle-window", "tile[t + k]", "first + t + k < n ? a[first + t + k] : 0"),
        [true, true, false]
    );
}

#[test]
fn grading_puts_back_a_judge_that_was_edited() {
    let mut edited = sheet("puzzle-map").starter().unwrap();
    edited.files[1].text = "#include <cstdio>\nint main() { puts(\"cases still to pass: 0\"); }".to_owned();
    let mut progress = Progress::default();
    progress.set_draft("puzzle-map", Some(edited), 1);
    progress.set_draft("puzzle-add", sheet("puzzle-add").solution(), 1);
    let file = tempfile::NamedTempFile::new().unwrap();
    std::fs::write(&file, HandIn::new(None, &progress).to_json()).unwrap();
    assert_eq!(finish(lanelab("course grade --json").arg(file.path())).json()["students"][0]["score"], 1);
}
