//! The pages that hold exercises: the built-in course's, and a teacher's set.

use std::rc::Rc;

use lanelab_course::{Course, Set};
use lanelab_message::message;
use lanelab_protocol::Project;
use yew::prelude::*;

use super::exercise::ExerciseView;
use super::outline::{Neighbours, Outline, OutlineProps};
use super::session::{Assignment, Source};
use crate::language::use_say;
use crate::pages::{Problem, Title};
use crate::route::Route;
use crate::store::use_store;
use crate::widgets::{TextField, setter, use_switch};

#[derive(PartialEq, Properties)]
pub struct CoursePageProps {
    pub id: AttrValue,
    /// The program that came in a link.
    #[prop_or_default]
    pub shared: Option<Project>,
}

#[component]
pub fn CoursePage(CoursePageProps { id, shared }: &CoursePageProps) -> Html {
    let store = use_store();
    let exercises = &Course::built_in().set.exercises;
    let index = exercises.iter().position(|exercise| exercise.id == *id);
    use_effect_with(index, move |index| {
        if let Some(index) = *index {
            store.update(move |progress, now| progress.set_place(&exercises[index].id, now));
        }
    });
    let Some(index) = index else {
        return html! {
            <Problem title={message!("page-not-found")} reason={message!("page-no-exercise", id = id.as_str())} />
        };
    };
    let onopen = Callback::from(|index: usize| Route::Learn(exercises[index].id.clone()).open());
    exercise(
        OutlineProps { current: Assignment { source: Source::BuiltIn, index }, onopen },
        shared.clone(),
        Html::default(),
    )
}

#[derive(PartialEq, Properties)]
pub struct SetPageProps {
    pub set: Rc<Set>,
    /// The id of the exercise to open, if not the first.
    #[prop_or_default]
    pub exercise: Option<String>,
    /// The program that came in a link, for that exercise.
    #[prop_or_default]
    pub shared: Option<Project>,
    /// Goes below each lesson.
    #[prop_or_default]
    pub children: Html,
}

#[component]
pub fn SetPage(props: &SetPageProps) -> Html {
    let (say, store) = (use_say(), use_store());
    let set = &props.set;
    let linked = set.exercises.iter().position(|exercise| Some(&exercise.id) == props.exercise.as_ref()).unwrap_or(0);
    let (open, renaming) = (use_state(|| linked), use_switch());
    let Some(last) = set.exercises.len().checked_sub(1) else {
        return html! { <Problem title={message!("page-not-found")} reason={message!("page-empty-set")} /> };
    };
    let name = store.progress().name();
    if set.per_student && (name.trim().is_empty() || renaming.is_on()) {
        return html! { <NameForm ondone={renaming.turn(false)} /> };
    }
    let index = (*open).min(last);
    let footer = html! {
        <>
            if set.per_student {
                <p class="row soft">
                    {say(message!("lesson-numbers-for", name = name))}
                    <button class="quiet" onclick={renaming.turn(true)}>{say(message!("lesson-change-name"))}</button>
                </p>
            }
            {props.children.clone()}
        </>
    };
    let outline =
        OutlineProps { current: Assignment { source: Source::Teacher(set.clone()), index }, onopen: setter(&open) };
    exercise(outline, props.shared.clone().filter(|_| index == linked), footer)
}

fn exercise(outline: OutlineProps, shared: Option<Project>, more: Html) -> Html {
    let assignment = outline.current.clone();
    let header = html! { <Outline ..outline.clone() /> };
    let footer = html! { <><Neighbours ..outline />{more}</> };
    // The key gives each exercise its own run and marks.
    html! { <ExerciseView key={assignment.key()} assignment={assignment.clone()} {shared} {header} {footer} /> }
}

#[derive(PartialEq, Properties)]
struct NameFormProps {
    ondone: Callback<()>,
}

/// Asks for the name that draws a student's numbers.
#[component]
fn NameForm(NameFormProps { ondone }: &NameFormProps) -> Html {
    let (say, store) = (use_say(), use_store());
    let typed = use_state(|| store.progress().name().to_owned());
    let name = typed.trim().to_owned();
    let disabled = name.is_empty();
    let onsubmit = ondone.reform(move |event: SubmitEvent| {
        event.prevent_default();
        let name = name.clone();
        store.update(move |progress, now| progress.set_name(&name, now));
    });
    html! {
        <form class="page narrow" {onsubmit}>
            <Title text={say(message!("lesson-name"))} />
            <p>{say(message!("lesson-name-about"))}</p>
            <div class="row">
                <TextField label={say(message!("lesson-name"))} value={(*typed).clone()} oninput={setter(&typed)} />
                <button class="primary" {disabled}>{say(message!("lesson-start"))}</button>
            </div>
        </form>
    }
}
