//! One request to memory: each lane drawn to its sector or its bank, and the cells that it touched.

use std::collections::BTreeSet;

use lanelab_device::WARP_SIZE;
use lanelab_message::{Message, message};
use lanelab_protocol::trace::{Access, AccessKind, Cell, Cost};
use yew::prelude::*;

use crate::language::use_say;
use crate::prose::with_code;

const SECTOR_BYTES: i32 = 32;
const BANK_BYTES: i32 = 4;
const BANKS: i32 = 32;

/// In the picture's own units. Addresses grow to the left, as lane numbers do, so that order shows as parallel lines.
const WIDTH: f32 = 768.0;
const COLUMN: f32 = WIDTH / WARP_SIZE as f32;
const ROW: f32 = 18.0;
const MEMORY_TOP: f32 = 56.0;

/// The lower row of the picture, and where in it each cell's line ends.
struct Memory {
    boxes: Html,
    ends: Vec<f32>,
}

fn rectangle(class: impl Into<Classes>, right: f32, top: f32, width: f32) -> Html {
    html! {
        <rect class={class.into()} x={(WIDTH - right - width).to_string()} y={top.to_string()} width={width.to_string()} height={ROW.to_string()} />
    }
}

fn label(text: impl ToString, from_right: f32, top: f32) -> Html {
    html! { <text x={(WIDTH - from_right).to_string()} y={(top + ROW / 2.0).to_string()}>{text.to_string()}</text> }
}

/// The sectors that are touched, side by side, with the bytes that lanes use filled in.
fn sectors(access: &Access) -> Memory {
    const GAP: f32 = 4.0;
    let sector = |cell: &Cell| cell.offset.div_euclid(SECTOR_BYTES);
    let touched = Vec::from_iter(access.cells.iter().map(sector).collect::<BTreeSet<_>>());
    let pitch = WIDTH / touched.len().max(4) as f32;
    let byte = (pitch - GAP) / SECTOR_BYTES as f32;
    let start = |cell: &Cell| {
        let place = touched.partition_point(|&it| it < sector(cell));
        place as f32 * pitch + GAP / 2.0 + cell.offset.rem_euclid(SECTOR_BYTES) as f32 * byte
    };
    let size = access.size as f32 * byte;
    let boxes = html! {
        <>
            for cell in &access.cells { {rectangle("used", start(cell), MEMORY_TOP, size)} }
            for (place, number) in touched.iter().enumerate() {
                {rectangle("box", place as f32 * pitch + GAP / 2.0, MEMORY_TOP, pitch - GAP)}
                if number.to_string().len() as f32 * 7.0 < pitch { {label(number, (place as f32 + 0.5) * pitch, MEMORY_TOP + ROW)} }
            }
        </>
    };
    Memory { boxes, ends: access.cells.iter().map(|cell| start(cell) + size / 2.0).collect() }
}

/// All the banks, each with the number of different words that it must deliver.
fn banks(access: &Access, conflicts: bool) -> Memory {
    let first_word = |cell: &Cell| cell.offset.div_euclid(BANK_BYTES);
    let span = access.size.div_ceil(BANK_BYTES as u32) as i32;
    let words: BTreeSet<i32> = access.cells.iter().flat_map(|cell| first_word(cell)..first_word(cell) + span).collect();
    let bank = |bank: i32| {
        let (load, right) = (words.iter().filter(|word| word.rem_euclid(BANKS) == bank).count(), bank as f32 * COLUMN);
        let state = if load > 1 && conflicts { Some("conflict") } else { (load > 0).then_some("used") };
        html! {
            <>
                <g class={state}>
                    {rectangle("box", right + 1.0, MEMORY_TOP, COLUMN - 2.0)}
                    if load > 0 { {label(format!("×{load}"), right + COLUMN / 2.0, MEMORY_TOP)} }
                </g>
                {label(bank, right + COLUMN / 2.0, MEMORY_TOP + ROW)}
            </>
        }
    };
    let ends = access.cells.iter().map(|cell| (first_word(cell).rem_euclid(BANKS) as f32 + 0.5) * COLUMN).collect();
    Memory { boxes: (0..BANKS).map(bank).collect(), ends }
}

fn heading(access: &Access) -> Message {
    let verb = match access.kind {
        AccessKind::Read => message!("debug-read"),
        AccessKind::Write => message!("debug-write"),
        AccessKind::Atomic => message!("debug-atomic"),
    };
    let array = access.array.as_deref().map_or(message!("debug-unnamed"), |name| message!("debug-named", name = name));
    match access.cost {
        Cost::Sectors(count) => {
            let used = access.cells.iter().map(|cell| cell.offset).collect::<BTreeSet<_>>().len() as u64
                * u64::from(access.size);
            message!(
                "debug-global",
                verb = verb,
                array = array,
                count = count,
                used = used,
                moved = count * SECTOR_BYTES as u64
            )
        }
        Cost::Wavefronts { taken, fewest } => {
            message!("debug-shared", verb = verb, array = array, count = taken, fewest = fewest)
        }
    }
}

#[derive(PartialEq, Properties)]
pub struct AccessViewProps {
    pub access: Access,
    /// The selected one.
    pub lane: u32,
}

#[component]
pub fn AccessView(AccessViewProps { access, lane: selected }: &AccessViewProps) -> Html {
    let say = use_say();
    let (memory, legend) = match access.cost {
        Cost::Sectors(_) => (sectors(access), message!("debug-sectors-legend")),
        Cost::Wavefronts { taken, fewest } => (banks(access, taken > fewest), message!("debug-banks-legend")),
    };
    let mark = |lane: u32| (lane == *selected).then_some("selected");
    let lane = |lane: u32| {
        let (right, is_active) = (lane as f32 * COLUMN, access.cells.iter().any(|cell| cell.lane == lane));
        html! {
            <g class={classes!(is_active.then_some("used"), mark(lane))}>
                {rectangle("box", right + 1.0, 0.0, COLUMN - 2.0)}{label(lane, right + COLUMN / 2.0, 0.0)}
            </g>
        }
    };
    let wire = |(cell, end): (&Cell, &f32)| {
        let start = WIDTH - (cell.lane as f32 + 0.5) * COLUMN;
        html! { <path class={classes!("wire", mark(cell.lane))} d={format!("M{start} {ROW}L{} {MEMORY_TOP}", WIDTH - end)} /> }
    };
    let row = |title: Message, text: fn(&Cell) -> String| {
        html! {
            <tr>
                <th scope="row">{say(title)}</th>
                for cell in access.cells.iter().rev() { <td class={mark(cell.lane)}>{text(cell)}</td> }
            </tr>
        }
    };
    let title = say(heading(access));
    html! {
        <figure class="access figures">
            <figcaption>{with_code(&title)}</figcaption>
            <div class="scrolls by-lane" tabindex="0">
                <svg viewBox={format!("0 -1 {WIDTH} {}", MEMORY_TOP + 2.0 * ROW)} role="img" aria-label={title.clone()}>
                    {for access.cells.iter().zip(&memory.ends).map(wire)}
                    {for (0..WARP_SIZE).map(lane)}
                    {memory.boxes}
                </svg>
            </div>
            <p class="legend">{say(legend)}</p>
            <div class="scrolls by-lane" tabindex="0">
                <table><tbody>
                    {row(message!("view-lane"), |cell| cell.lane.to_string())}
                    {row(message!("debug-index", size = access.size), |cell| cell.index.to_string())}
                    {row(message!("debug-value"), |cell| cell.value.clone().unwrap_or_else(|| "?".to_owned()))}
                </tbody></table>
            </div>
        </figure>
    }
}
