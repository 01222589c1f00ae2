//! The grid and block controls. They read the source and rewrite it; they have no values of their own.

use lanelab_device::{Axis, Dim3};
use lanelab_message::message;
use lanelab_protocol::shape::{self, Part};
use yew::prelude::*;

use crate::language::use_say;
use crate::widgets::{NumberField, value_of};

#[derive(PartialEq, Properties)]
pub struct ShapeControlsProps {
    pub source: AttrValue,
    pub onchange: Callback<String>,
}

#[component]
pub fn ShapeControls(ShapeControlsProps { source, onchange }: &ShapeControlsProps) -> Html {
    let say = use_say();
    let sites = use_memo(source.clone(), |source| shape::sites(source));
    let chosen = use_state(|| 0);
    let index = (*chosen).min(sites.len().saturating_sub(1));
    let Some(site) = sites.get(index) else { return Html::default() };

    let sides = |part: Part, name: String, shape: Option<Dim3>| {
        let side = |axis: Axis| {
            let (source, onchange) = (source.clone(), onchange.clone());
            let onchange = Callback::from(move |size| {
                let mut sides = <[u32; 3]>::from(shape.unwrap_or(Dim3::from(1)));
                sides[axis as usize] = size;
                if let Some(rewritten) = shape::rewrite(&source, index, part, sides.into()) {
                    onchange.emit(rewritten);
                }
            });
            let value = shape.map(|shape| shape.along(axis));
            html! { <NumberField<u32> label={format!("{name} {}", axis.name())} {value} {onchange} /> }
        };
        let title = shape.is_none().then(|| say(message!("bench-shape-computed")));
        html! {
            <div class="field shape" role="group" aria-label={name.clone()} {title}>
                <span>{&name}</span>{side(Axis::X)}<i>{"×"}</i>{side(Axis::Y)}<i>{"×"}</i>{side(Axis::Z)}
            </div>
        }
    };
    let choose = move |event: Event| chosen.set(value_of(&event).parse().unwrap_or(0));
    html! {
        <>
            if sites.len() > 1 {
                <select aria-label={say(message!("bench-launch-site"))} onchange={choose}>
                    for (at, site) in sites.iter().enumerate() {
                        <option value={at.to_string()} selected={at == index}>
                            {say(message!("bench-site", kernel = site.kernel.as_str(), line = site.line))}
                        </option>
                    }
                </select>
            }
            {sides(Part::Grid, say(message!("bench-grid")), site.grid)}
            {sides(Part::Block, say(message!("bench-block")), site.block)}
        </>
    }
}
