//! `lanelab course`.

use std::io::Write;
use std::path::{Component, Path, PathBuf};

use lanelab_course::{Course, Exercise, Graded, HandIn, Problem, Set, Sheet, Tally, Verdict};
use lanelab_message::{Message, message};
use lanelab_protocol::{Diagnostic, Project, Report, Severity};
use pollster::block_on;
use serde_json::{Value, json};

use crate::console::{Console, Outcome};
use crate::program::read;

/// How many of a question's wrong answers the table shows.
const COMMONEST: usize = 3;

#[derive(clap::Subcommand)]
pub enum Command {
    /// List the built-in exercises
    List,
    /// Run exercises to check that each can be passed, can be failed and quotes true numbers; exits 1 if not
    Verify {
        /// A teacher's exercise file [default: the built-in course]
        file: Option<PathBuf>,
    },
    /// Mark hand-in files afresh: prints a CSV, and the errors per question on standard error
    Grade {
        /// The hand-in files; one that cannot be read is reported and left out, and the exit status is 1
        #[arg(required = true)]
        files: Vec<PathBuf>,
        /// Mark against this exercise file, not the copy in each hand-in, which a learner could edit
        #[arg(long, value_name = "FILE")]
        set: Option<PathBuf>,
    },
}

pub fn execute(command: &Command, console: &Console) -> Outcome {
    match command {
        Command::List => list(console),
        Command::Verify { file } => verify(file.as_deref(), console),
        Command::Grade { files, set } => grade(files, set.as_deref(), console),
    }
}

async fn run(project: &Project) -> Report {
    lanelab_lab::inspect(project, Some(lanelab_lab::DEFAULT_MAX_STEPS))
}

fn list(console: &Console) -> Outcome {
    let exercises = Course::built_in().set.exercises.iter();
    let title = |exercise| Sheet::new(exercise).title(console.language);
    if console.json {
        let to_json = |exercise: &'static Exercise| {
            json!({
                "id": exercise.id,
                "chapter": exercise.chapter,
                "kind": exercise.kind(),
                "languages": exercise.languages(),
                "title": title(exercise),
            })
        };
        console.print_json(&json!({ "exercises": exercises.map(to_json).collect::<Vec<_>>() }))?;
    } else {
        let rows = exercises.map(|exercise| [exercise.id.clone(), exercise.kind().to_owned(), title(exercise)]);
        console.table(&rows.collect::<Vec<_>>())?;
    }
    Ok(0)
}

fn verify(file: Option<&Path>, console: &Console) -> Outcome {
    let (count, problems) = match file.map(read_set).transpose()? {
        Some(set) => (set.exercises.len(), block_on(lanelab_course::verify(&set, run))),
        None => (Course::built_in().set.exercises.len(), block_on(lanelab_course::verify_built_in(run))),
    };
    let errors = problems.iter().filter(|problem| problem.severity == Severity::Error).count();
    if console.json {
        let to_json = |Problem { severity, place, message }: &Problem| json!({ "severity": severity, "place": place, "code": message.id, "message": console.text(message) });
        console
            .print_json(&json!({ "exercises": count, "problems": problems.iter().map(to_json).collect::<Vec<_>>() }))?;
    } else {
        for Problem { severity, place, message } in problems {
            report(severity, at(&place, message), console);
        }
        console.say(&message!("course-verified", exercises = count, errors = errors))?;
    }
    Ok((errors > 0).into())
}

fn grade(files: &[PathBuf], set: Option<&Path>, console: &Console) -> Outcome {
    let set = set.map(read_set).transpose()?;
    let mut class = Vec::new();
    for file in files {
        match read(file).and_then(|text| HandIn::from_json(&text).map_err(|why| at(&file.to_string_lossy(), why))) {
            Ok(hand_in) => {
                let set = set.as_ref().unwrap_or(hand_in.exercises());
                class.push(block_on(lanelab_course::grade(&hand_in, set, console.language, run)));
            }
            Err(why) => report(Severity::Error, why, console),
        }
    }
    warn_of_other_sets(&class, set.as_ref(), console);
    let tallies = lanelab_course::tally(&class);
    if console.json {
        let students: Vec<_> = class.iter().map(student_json).collect();
        console.print_json(
            &json!({ "students": students, "questions": tallies.iter().map(tally_json).collect::<Vec<_>>() }),
        )?;
    } else {
        write!(std::io::stdout(), "{}", lanelab_course::csv(&class))?;
        for tally in &tallies {
            writeln!(std::io::stderr(), "{}", console.text(&summary(tally)))?;
        }
    }
    Ok((class.len() < files.len()).into())
}

fn warn_of_other_sets(class: &[Graded], set: Option<&Set>, console: &Console) {
    let expected = set.map(Set::fingerprint).or_else(|| Some(class.first()?.fingerprint.clone()));
    for graded in class.iter().filter(|graded| Some(&graded.fingerprint) != expected.as_ref()) {
        report(Severity::Warning, message!("course-other-set", name = printable(&graded.name)), console);
    }
}

fn summary(Tally { id, right, wrong, missing, wrong_answers }: &Tally) -> Message {
    let commonest =
        wrong_answers.iter().take(COMMONEST).map(|(given, count)| format!("  [{}] ×{count}", printable(given)));
    let answers: String = commonest.collect();
    message!("course-tally", id = printable(id), right = *right, wrong = *wrong, missing = *missing, answers = answers)
}

/// A learner's text, without anything that a terminal would obey.
fn printable(text: &str) -> String {
    text.replace(char::is_control, " ")
}

fn student_json(graded: &Graded) -> Value {
    let questions = graded.questions.iter().map(|question| {
        let verdict = match question.verdict {
            Verdict::Right => "right",
            Verdict::Wrong => "wrong",
            Verdict::Unanswered => "unanswered",
            Verdict::Noted => "noted",
            Verdict::Unavailable => "unavailable",
        };
        json!({ "id": question.id, "verdict": verdict, "answer": question.given })
    });
    json!({
        "name": graded.name,
        "set": graded.fingerprint,
        "score": graded.score(),
        "hints": graded.hints,
        "revealed": graded.revealed,
        "changed": graded.changed,
        "questions": questions.collect::<Vec<_>>(),
    })
}

fn tally_json(Tally { id, right, wrong, missing, wrong_answers }: &Tally) -> Value {
    let answers: Vec<_> =
        wrong_answers.iter().map(|(answer, count)| json!({ "answer": answer, "count": count })).collect();
    json!({ "id": id, "right": right, "wrong": wrong, "missing": missing, "wrong_answers": answers })
}

/// An exercise file may include files in its own folder and below, and no others.
fn read_set(file: &Path) -> Result<Set, Message> {
    let included = |name: &str| {
        let below = Path::new(name).components().all(|part| matches!(part, Component::Normal(_) | Component::CurDir));
        below.then(|| read(&file.with_file_name(name)).ok())?
    };
    Set::from_toml_with(&read(file)?, included).map_err(|why| at(&file.to_string_lossy(), why))
}

fn at(place: &str, what: Message) -> Message {
    if place.is_empty() { what } else { message!("course-at", place = place, what = what) }
}

fn report(severity: Severity, message: Message, console: &Console) {
    console.diagnose(&Diagnostic::new(severity, None, message), &Default::default());
}
