use yew::prelude::*;

#[derive(PartialEq, Properties)]
pub struct PanelProps {
    pub title: AttrValue,
    #[prop_or_default]
    pub class: Classes,
    /// Controls or a remark, at the end of the title's row.
    #[prop_or_default]
    pub aside: Html,
    pub children: Html,
}

/// One titled view.
#[component]
pub fn Panel(props: &PanelProps) -> Html {
    html! {
        <section class={classes!("panel", props.class.clone())} aria-label={props.title.clone()}>
            <div class="panel-head"><h2>{props.title.clone()}</h2>{props.aside.clone()}</div>
            {props.children.clone()}
        </section>
    }
}
