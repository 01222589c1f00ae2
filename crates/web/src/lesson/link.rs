use lanelab_course::{Course, Sheet};
use lanelab_message::message;
use yew::prelude::*;

use crate::language::{use_language, use_say};
use crate::route::Route;

#[derive(PartialEq, Properties)]
pub struct LessonLinkProps {
    pub id: AttrValue,
}

/// A link to a built-in exercise, by its title.
#[component]
pub fn LessonLink(LessonLinkProps { id }: &LessonLinkProps) -> Html {
    let (say, language) = (use_say(), use_language());
    let Some(exercise) = Course::built_in().exercise(id) else { return Html::default() };
    let text = say(message!("lesson-link", title = Sheet::new(exercise).title(language)));
    html! { <a href={Route::Learn(id.to_string()).to_string()}>{text}</a> }
}
