//! The queues between a warp and its data.

use lanelab_device::Device;

use crate::{Request, Trace, Work};

/// Latencies in cycles, as measured on an H100.
pub const ARITHMETIC: u64 = 4;
const SHARED: f64 = 23.0;
const L1_HIT: f64 = 32.0;
const L2_HIT: f64 = 284.0;
const DRAM: f64 = 688.0;

/// Rates. Those of stores and DRAM follow from the H100's recorded kernel times; the others are estimates.
const CYCLES_PER_L2_SECTOR: f64 = 1.0;
const CYCLES_PER_STORED_LINE: f64 = 4.4;
/// For the whole card, on one line.
const CYCLES_PER_ATOMIC: f64 = 2.0;
const DRAM_EFFICIENCY: f64 = 0.8;
/// For a card whose bandwidth or clock we lack.
const DRAM_BYTES_PER_CYCLE_PER_SM: f64 = 8.0;

const SECTOR_BYTES: f64 = 32.0;
const LINE_BYTES: u64 = 128;

/// What one launch gets from one SM's share of the card.
#[derive(Clone, Copy, Debug)]
pub struct Rates {
    cycles_per_dram_sector: f64,
    cycles_per_atomic_sector: f64,
    /// The sectors that go past L2: each byte comes from DRAM once, and goes back once.
    read_share: f64,
    written_share: f64,
    /// Issue cycles for one instruction on doubles.
    pub double_cycles: u64,
}

impl Rates {
    pub fn new(trace: &Trace, device: &Device, busy_sms: u64) -> Self {
        let known = device.peak_bandwidth().zip(device.core_clock_khz).map(|(giga, khz)| giga * 1e6 / f64::from(khz));
        let bytes_per_cycle = DRAM_EFFICIENCY * known.unwrap_or(DRAM_BYTES_PER_CYCLE_PER_SM * f64::from(device.sms));
        let share = |bytes: u64, sectors: fn(Work) -> u8| {
            let sampled: f64 = trace.steps().map(|step| f64::from(sectors(step.work))).sum();
            let traffic = SECTOR_BYTES * sampled * trace.stretch * trace.blocks as f64 / trace.samples.len() as f64;
            (bytes as f64 / traffic.max(1.0)).min(1.0)
        };
        // Only the data-centre cards have many units for doubles.
        let capability = device.limits.capability;
        let has_fast_doubles = matches!((capability.major, capability.minor), (3, 5) | (6..=10, 0));
        Self {
            cycles_per_dram_sector: SECTOR_BYTES * busy_sms as f64 / bytes_per_cycle,
            cycles_per_atomic_sector: CYCLES_PER_ATOMIC * busy_sms as f64
                / trace.atomic_bytes.div_ceil(LINE_BYTES).max(1) as f64,
            read_share: share(trace.read_bytes, |work| if let Work::Load { missed, .. } = work { missed } else { 0 }),
            written_share: share(trace.written_bytes, |work| if let Work::Store(to) = work { to.sectors } else { 0 }),
            double_cycles: if has_fast_doubles { 2 } else { 32 },
        }
    }
}

/// Serves in order of arrival.
#[derive(Clone, Copy, Debug, Default)]
struct Queue {
    free: f64,
}

impl Queue {
    /// Returns when the last cycle of the service begins, as a latency already counts one.
    fn pass(&mut self, arrival: f64, cycles: f64) -> f64 {
        self.free = self.free.max(arrival) + cycles;
        arrival.max(self.free - 1.0)
    }
}

#[derive(Clone, Debug, Default)]
pub struct Path {
    load_store_unit: Queue,
    to_l2: Queue,
    to_dram: Queue,
    /// Grows by `read_share` with each miss; a miss that finds it positive goes to DRAM.
    dram_due: f64,
}

impl Path {
    /// Each says when the access is complete.
    pub fn shared(&mut self, now: u64, wavefronts: u8) -> u64 {
        (self.load_store_unit.pass(now as f64, wavefronts.into()) + SHARED) as u64
    }

    pub fn load(&mut self, rates: &Rates, now: u64, request: Request, missed: u8) -> u64 {
        let at_l1 = self.load_store_unit.pass(now as f64, request.lines.into());
        if missed == 0 {
            return (at_l1 + L1_HIT) as u64;
        }
        let at_l2 = self.to_l2.pass(at_l1, f64::from(missed) * CYCLES_PER_L2_SECTOR);
        self.dram_due += rates.read_share;
        if self.dram_due <= 0.0 {
            return (at_l2 + L2_HIT) as u64;
        }
        self.dram_due -= 1.0;
        (self.to_dram.pass(at_l2, f64::from(missed) * rates.cycles_per_dram_sector) + DRAM) as u64
    }

    pub fn store(&mut self, rates: &Rates, now: u64, request: Request) -> u64 {
        let at_l2 = self.write_through(now, request, 0.0);
        let written = f64::from(request.sectors) * rates.written_share;
        (self.to_dram.pass(at_l2, written * rates.cycles_per_dram_sector) + L2_HIT) as u64
    }

    pub fn atomic(&mut self, rates: &Rates, now: u64, request: Request) -> u64 {
        (self.write_through(now, request, f64::from(request.sectors) * rates.cycles_per_atomic_sector) + L2_HIT) as u64
    }

    fn write_through(&mut self, now: u64, request: Request, least_cycles: f64) -> f64 {
        let at_l1 = self.load_store_unit.pass(now as f64, request.lines.into());
        self.to_l2.pass(at_l1, least_cycles.max(f64::from(request.lines) * CYCLES_PER_STORED_LINE))
    }
}
