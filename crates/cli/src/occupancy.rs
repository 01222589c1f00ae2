//! `lanelab occupancy`.

use lanelab_device::{Device, KernelNeeds, Limits, Occupancy};
use lanelab_message::message;
use serde_json::json;

use crate::console::{Console, Outcome};

#[derive(clap::Args)]
pub struct Arguments {
    /// The compute capability, such as 7.5
    #[arg(long, value_name = "X.Y", conflicts_with = "device")]
    cc: Option<String>,
    /// Take the capability from this card
    #[arg(long, value_name = "NAME", default_value = Device::H100.id)]
    device: String,
    /// Threads in a block
    #[arg(long, value_name = "N")]
    block: u32,
    /// Registers for each thread
    #[arg(long, value_name = "N", default_value_t = 32)]
    regs: u32,
    /// Shared memory for each block, static and dynamic together
    #[arg(long, value_name = "BYTES", default_value_t = 0)]
    smem: u64,
    /// The kernel opts in to more than 48 KiB of shared memory
    #[arg(long)]
    opt_in: bool,
}

pub fn execute(arguments: &Arguments, console: &Console) -> Outcome {
    let limits = match &arguments.cc {
        Some(capability) => Limits::find(capability.parse()?)?,
        None => Device::find(&arguments.device)?.limits,
    };
    let shared_opt_in = arguments.opt_in.then_some(arguments.smem);
    let needs =
        KernelNeeds { registers: arguments.regs, shared_bytes: arguments.smem, shared_opt_in, max_threads: None };
    let occupancy = limits.occupancy(arguments.block, &needs);
    if console.json {
        console.print_json(&json!({
            "cc": limits.capability.to_string(),
            "blocks_per_sm": occupancy.blocks_per_sm,
            "warps_per_sm": occupancy.warps_per_sm,
            "max_warps_per_sm": occupancy.max_warps_per_sm,
            "occupancy": occupancy.fraction(),
            "limited_by": occupancy.limited_by().collect::<Vec<_>>(),
            "limits": occupancy.bounds,
            "rejection": occupancy.rejection.map(|error| console.text(&error.message())),
        }))?;
    } else {
        explain(&occupancy, console)?;
    }
    Ok(0)
}

fn explain(occupancy: &Occupancy, console: &Console) -> std::io::Result<()> {
    console.say(&occupancy.summary())?;
    console.line("")?;
    let titles = [message!("occupancy-per-block"), message!("occupancy-per-sm"), message!("occupancy-room")];
    let [per_block, per_sm, room] = titles.map(|title| console.text(&title));
    let mut rows = vec![[String::new(), per_block, per_sm, room]];
    rows.extend(occupancy.bounds.map(|bound| {
        let room = match bound.blocks {
            None => console.text(&message!("occupancy-no-limit")),
            Some(blocks) if blocks > occupancy.blocks_per_sm => blocks.to_string(),
            Some(blocks) => format!("{blocks}  ← {}", console.text(&message!("occupancy-binding"))),
        };
        [console.text(&bound.resource.label()), bound.per_block.to_string(), bound.per_sm.to_string(), room]
    }));
    console.table(&rows)
}
