//! The page. It shows plain data and computes nothing: programs are compiled and run in `lanelab-worker`.

mod bench;
mod browser;
mod editor;
mod glossary;
mod language;
mod lesson;
mod occupancy;
mod pages;
mod prose;
mod quiz;
mod route;
mod share;
mod shell;
mod store;
mod strip;
mod teach;
mod views;
mod widgets;
mod worker;

fn main() {
    let root = gloo::utils::document().create_element("div").expect("`div` is a tag name");
    gloo::utils::body().append_child(&root).expect("the body takes children");
    yew::Renderer::<shell::App>::with_root(root).render();
}
