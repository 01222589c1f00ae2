//! Occupancy as one of its inputs varies.

use std::fmt::Write;

use yew::prelude::*;

const WIDTH: f64 = 340.0;
const HEIGHT: f64 = 170.0;
/// The plot's edges inside the picture, which leave room for the axes' labels.
const LEFT: f64 = 40.0;
const RIGHT: f64 = WIDTH - 16.0;
const TOP: f64 = 10.0;
const BOTTOM: f64 = HEIGHT - 22.0;

#[derive(PartialEq, Properties)]
pub struct ChartProps {
    pub title: AttrValue,
    /// What the picture shows, for those who cannot see it.
    pub description: AttrValue,
    /// Inputs in rising order, each with the occupancy (0 to 1) from the input before it up to this one.
    pub points: Vec<(f64, f64)>,
    pub current: (f64, f64),
    /// The distance between labels on the input's axis.
    pub tick: u32,
}

#[component]
pub fn Chart(ChartProps { title, description, points, current, tick }: &ChartProps) -> Html {
    let last = points.last().map_or(1.0, |&(input, _)| input);
    let x = |input: f64| format!("{:.1}", LEFT + (RIGHT - LEFT) * input / last);
    let y = |fraction: f64| format!("{:.1}", BOTTOM - (BOTTOM - TOP) * fraction);
    let mut steps = format!("M{} {}", x(0.0), y(points.first().map_or(0.0, |&(_, fraction)| fraction)));
    for &(input, fraction) in points {
        write!(steps, "V{}H{}", y(fraction), x(input)).ok();
    }
    html! {
        <figure class="panel occupancy-chart">
            <figcaption>{title}</figcaption>
            <svg viewBox={format!("0 0 {WIDTH} {HEIGHT}")} role="img" aria-label={description}>
                for percent in [0_u8, 25, 50, 75, 100] {
                    <path class="rule" d={format!("M{LEFT} {}H{RIGHT}", y(f64::from(percent) / 100.0))} />
                    <text x={(LEFT - 6.0).to_string()} y={y(f64::from(percent) / 100.0)} dy="0.35em" text-anchor="end">
                        {format!("{percent}%")}
                    </text>
                }
                for input in (0..=last as u32).step_by(*tick as usize) {
                    <text x={x(input.into())} y={(HEIGHT - 6.0).to_string()} text-anchor="middle">{input}</text>
                }
                <path class="curve" d={steps} />
                if current.0 <= last { <circle cx={x(current.0)} cy={y(current.1)} r="4.5" /> }
            </svg>
        </figure>
    }
}
