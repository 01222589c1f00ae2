//! A kernel's time, from the throughput of each part of the card. The rates are those of the H100.

use lanelab_device::Device;
use lanelab_protocol::Counters;

const CYCLES_PER_BLOCK_START: f64 = 1.2;
const INSTRUCTIONS_PER_CYCLE: f64 = 4.0;
/// For one SM. Loads can hit in L1; stores and atomics go through to L2.
const CYCLES_PER_LOADED_SECTOR: f64 = 0.35;
const CYCLES_PER_STORED_SECTOR: f64 = 4.0;
/// For a card whose bandwidth or clock we lack.
const BYTES_PER_CYCLE_PER_SM: f64 = 12.8;
const MEMORY_LATENCY: f64 = 690.0;

/// What a launch asked of the card.
pub struct Work {
    pub blocks: u64,
    pub instructions: u64,
    /// The bytes of global memory that it ranged over.
    pub footprint: u64,
    pub counters: Counters,
}

/// The parts overlap, but not perfectly: their times add like the sides of a right triangle.
pub fn cycles(device: &Device, work: &Work) -> u64 {
    let Work { blocks, instructions, footprint, counters } = *work;
    let sms = blocks.clamp(1, device.sms.into()) as f64;
    let rate =
        device.peak_bandwidth().zip(device.core_clock_khz).map(|(gigabytes, khz)| gigabytes * 1e6 / f64::from(khz));
    let traffic = footprint.min(32 * (counters.global_load_sectors + counters.global_store_sectors));
    let shared = counters.shared_load_wavefronts + counters.shared_store_wavefronts + counters.atomic_requests;
    let times = [
        blocks as f64 * CYCLES_PER_BLOCK_START,
        instructions as f64 / INSTRUCTIONS_PER_CYCLE / sms,
        (shared as f64 + counters.global_load_sectors as f64 * CYCLES_PER_LOADED_SECTOR) / sms,
        counters.global_store_sectors as f64 * CYCLES_PER_STORED_SECTOR / sms,
        traffic as f64 / rate.unwrap_or(BYTES_PER_CYCLE_PER_SM * f64::from(device.sms)),
    ];
    let latency = if counters.global_load_requests > 0 { MEMORY_LATENCY } else { 0.0 };
    (latency + times.iter().map(|time| time * time).sum::<f64>().sqrt()).ceil() as u64
}
