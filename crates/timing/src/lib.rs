//! A teaching model of time on a GPU. It replays the [`Trace`] of a few blocks on a few SMs, one instruction at a
//! time, and extrapolates to the whole grid.
//!
//! A warp issues in order, once its operands have arrived and its scheduler is free. Accesses queue for the
//! load/store unit, the way to L2 and the SM's share of DRAM, and then take the latency of the level that answers.

mod memory;
mod sm;
mod trace;

use lanelab_device::Device;
use lanelab_protocol::timeline::{BlockRun, CardChanges, Schedule};

use crate::memory::Rates;
use crate::sm::Sm;
pub use crate::trace::{BlockTrace, Request, Step, Trace, Work};

/// The card starts one block in this many cycles, however many SMs have room.
const CYCLES_PER_BLOCK_START: f64 = 1.2;
/// From the end of a block to the start of the next in its place.
const TURNOVER: u64 = 400;
const MOST_SMS: u64 = 24;
const MOST_WAVES: u64 = 4;
/// Fewer SMs are modelled, down to one, to stay within this many instructions.
const INSTRUCTION_BUDGET: u64 = 150_000;

/// How much to say.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Detail {
    Blocks,
    /// Also fills [`Schedule::warps`].
    Warps,
}

/// `None` for a trace without blocks.
pub fn schedule(trace: &Trace, device: &Device, changes: CardChanges, detail: Detail) -> Option<Schedule> {
    let warps_per_block = trace.samples.first()?.warps.len();
    let most_blocks_per_sm = trace.blocks_per_sm.max(1);
    let sms = changes.sms.unwrap_or(device.sms).max(1);
    let blocks_per_sm = changes.blocks_per_sm.unwrap_or(most_blocks_per_sm).clamp(1, most_blocks_per_sm);
    let plan = Plan::new(trace, sms, blocks_per_sm);
    let rates = Rates::new(trace, device, plan.busy_sms);
    let new_sm = |number| {
        let keeps_history = detail == Detail::Warps && number == 0;
        Sm::new(&rates, device.limits.schedulers, blocks_per_sm, warps_per_block, keeps_history)
    };
    let mut modelled: Vec<_> = (0..plan.sms).map(new_sm).collect();
    let mut blocks = plan.run(trace, &mut modelled);

    let end = blocks.iter().map(|block| block.end).max()?;
    let issue_slots = end * plan.sms * u64::from(device.limits.schedulers);
    let issue_rate = modelled.iter().map(Sm::issued).sum::<u64>() as f64 / issue_slots.max(1) as f64;
    let stretch = |cycles: u64| (cycles as f64 * trace.stretch) as u64;
    let cycles = stretch(end.saturating_add(plan.remaining_cycles(&blocks)));
    blocks.iter_mut().for_each(|block| (block.start, block.end) = (stretch(block.start), stretch(block.end)));
    Some(Schedule {
        cycles,
        sms,
        blocks_per_sm,
        most_blocks_per_sm,
        warps_per_block: warps_per_block as u32,
        schedulers: device.limits.schedulers,
        issue_rate,
        sampled_blocks: trace.samples.len() as u32,
        blocks,
        warps: modelled.swap_remove(0).into_history(),
    })
}

/// The part of the launch that is modelled.
struct Plan {
    /// Of the card.
    busy_sms: u64,
    sms: u64,
    /// The blocks that fit on those at once.
    wave: u64,
    blocks: u64,
    /// Their share of the grid beyond that.
    left_out: u64,
}

impl Plan {
    fn new(trace: &Trace, sms: u32, blocks_per_sm: u32) -> Self {
        let busy_sms = trace.blocks.clamp(1, sms.into());
        let on_one_sm = trace.blocks.div_ceil(busy_sms).min(MOST_WAVES * u64::from(blocks_per_sm));
        let block_steps = trace.steps().count().div_ceil(trace.samples.len()) as u64;
        let sms = (INSTRUCTION_BUDGET / (on_one_sm * block_steps).max(1)).clamp(1, busy_sms.min(MOST_SMS));
        let share = (u128::from(trace.blocks) * u128::from(sms)).div_ceil(busy_sms.into()) as u64;
        let wave = sms * u64::from(blocks_per_sm);
        let blocks = share.min(MOST_WAVES * wave);
        Self { busy_sms, sms, wave, blocks, left_out: share - blocks }
    }

    /// Gives each block to the first place that comes free.
    fn run<'a>(&self, trace: &'a Trace, sms: &mut [Sm<'a>]) -> Vec<BlockRun> {
        let mut runs = Vec::new();
        let place = |sms: &mut [Sm<'a>], runs: &mut Vec<BlockRun>, sm: usize, slot: u32, free: u64| {
            let number = runs.len() as u64;
            if number < self.blocks {
                let block = (number / self.sms * self.busy_sms + number % self.sms).min(trace.blocks - 1);
                let start = free.max((block as f64 * CYCLES_PER_BLOCK_START / trace.stretch) as u64);
                // With only some blocks modelled, their numbers would miss most of the samples.
                let sample = if self.sms == self.busy_sms && self.left_out == 0 {
                    trace.nearest(block)
                } else {
                    trace.in_turn(number)
                };
                sms[sm].start(slot, runs.len(), block, sample, start);
                runs.push(BlockRun { block, sm: sm as u32, slot, start, end: start });
            }
        };
        for number in 0..self.wave {
            place(sms, &mut runs, (number % self.sms) as usize, (number / self.sms) as u32, 0);
        }
        while let Some((_, sm)) = sms.iter().zip(0..).filter_map(|(sm, at)| Some((sm.next_issue()?, at))).min() {
            if let Some((run, end)) = sms[sm].issue() {
                runs[run].end = end;
                let slot = runs[run].slot;
                place(sms, &mut runs, sm, slot, end + (TURNOVER as f64 / trace.stretch) as u64);
            }
        }
        runs
    }

    /// Blocks go on starting at the rate of the later waves.
    fn remaining_cycles(&self, runs: &[BlockRun]) -> u64 {
        if self.left_out == 0 {
            return 0;
        }
        let wave_start = |wave: u64| {
            let runs = runs.iter().skip((wave * self.wave) as usize).take(self.wave as usize);
            runs.map(|run| run.start as f64).sum::<f64>() / self.wave as f64
        };
        let per_wave = (wave_start(MOST_WAVES - 1) - wave_start(1)) / (MOST_WAVES - 2) as f64;
        (per_wave * self.left_out as f64 / self.wave as f64) as u64
    }
}
