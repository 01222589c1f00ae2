//! The cards that a program can be run as.

use lanelab_message::{Message, message};

use crate::Limits;

/// Where a card's own figures come from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Provenance {
    /// Every property was recorded on the card: `name = values` lines.
    Recorded(&'static str),
    /// Public `deviceQuery` logs.
    Logs,
    /// Logs, but with memory figures from specification sheets that no log confirms.
    Specifications,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Device {
    /// What `--device` and links call it.
    pub id: &'static str,
    pub name: &'static str,
    pub limits: &'static Limits,
    pub sms: u32,
    pub cores_per_sm: Option<u32>,
    pub memory_bytes: u64,
    pub bus_bits: u32,
    pub core_clock_khz: Option<u32>,
    pub memory_clock_khz: Option<u32>,
    pub l2_bytes: Option<u32>,
    pub provenance: Provenance,
}

const fn card(id: &'static str, name: &'static str, (major, minor): (u32, u32), figures: [u32; 4]) -> Device {
    let [sms, cores_per_sm, memory_mib, bus_bits] = figures;
    let mut row = 0;
    while Limits::ALL[row].capability.major != major || Limits::ALL[row].capability.minor != minor {
        row += 1;
    }
    Device {
        id,
        name,
        limits: &Limits::ALL[row],
        sms,
        cores_per_sm: Some(cores_per_sm),
        memory_bytes: (memory_mib as u64) << 20,
        bus_bits,
        core_clock_khz: None,
        memory_clock_khz: None,
        l2_bytes: None,
        provenance: Provenance::Logs,
    }
}

impl Device {
    /// The card that the conformance suite was recorded on.
    pub const H100: Self = Self {
        memory_bytes: 85_017_493_504,
        core_clock_khz: Some(1_980_000),
        memory_clock_khz: Some(2_619_000),
        l2_bytes: Some(50 << 20),
        provenance: Provenance::Recorded(include_str!("../data/h100.txt")),
        ..card("h100", "NVIDIA H100 80GB HBM3", (9, 0), [132, 128, 0, 5120])
    };

    /// Every card, oldest capability first.
    #[rustfmt::skip]
    pub const ALL: &[Self] = &[
        //                                                     SMs  cores  MiB    bus
        card("gtx560ti",  "GeForce GTX 560 Ti",      ( 2, 1), [  8,  48,   1024,  256]),
        card("k20",       "Tesla K20",               ( 3, 5), [ 13, 192,   4800,  320]),
        card("k40",       "Tesla K40",               ( 3, 5), [ 15, 192,  11441,  384]),
        card("gtx1080",   "GeForce GTX 1080",        ( 6, 1), [ 20, 128,   8116,  256]),
        card("v100",      "Tesla V100-SXM2-16GB",    ( 7, 0), [ 80,  64,  16128, 4096]),
        card("v100-32gb", "Tesla V100-SXM2-32GB",    ( 7, 0), [ 80,  64,  32494, 4096]),
        card("t4",        "Tesla T4",                ( 7, 5), [ 40,  64,  15110,  256]),
        Self { core_clock_khz: Some(1_200_000), memory_clock_khz: Some(5_500_000), ..
        card("rtx2060",   "NVIDIA GeForce RTX 2060", ( 7, 5), [ 30,  64,   6144,  192]) },
        card("a100",      "NVIDIA A100-SXM4-80GB",   ( 8, 0), [108,  64,  81051, 5120]),
        card("rtx3080",   "NVIDIA GeForce RTX 3080", ( 8, 6), [ 68, 128,  10240,  320]),
        card("rtx4090",   "NVIDIA GeForce RTX 4090", ( 8, 9), [128, 128,  24564,  384]),
        Self { provenance: Provenance::Specifications, ..
        card("l20",       "NVIDIA L20",              ( 8, 9), [ 92, 128,  49152,  384]) },
        Self { provenance: Provenance::Specifications, ..
        card("h20",       "NVIDIA H20",              ( 9, 0), [ 78, 128,  98304, 6144]) },
        Self::H100,
        Self { cores_per_sm: None, ..
        card("b200",      "NVIDIA B200",             (10, 0), [148,   0, 182630, 7680]) },
        card("rtx5090",   "NVIDIA GeForce RTX 5090", (12, 0), [170, 128,  32109,  512]),
    ];

    /// The card with this id, in any case and with any spaces or dashes (`RTX 2060`), or a sentence that lists the ids.
    pub fn find(id: &str) -> Result<&'static Self, Message> {
        let plain = |text: &str| text.replace([' ', '-', '_'], "").to_ascii_lowercase();
        Self::ALL.iter().find(|device| plain(device.id) == plain(id)).ok_or_else(|| {
            let known: Vec<_> = Self::ALL.iter().map(|device| device.id).collect();
            message!("device-unknown", name = id, known = known.join(", "))
        })
    }

    /// Peak memory bandwidth in GB/s: two transfers a clock over the whole bus.
    pub fn peak_bandwidth(&self) -> Option<f64> {
        Some(2.0 * f64::from(self.memory_clock_khz?) * f64::from(self.bus_bits / 8) / 1e6)
    }
}

impl Default for Device {
    fn default() -> Self {
        Self::H100
    }
}
