//! Simulated time, in nanoseconds since the program began.

use crate::Machine;

/// Rough costs, rounded from measurements on a Hopper server.
pub mod cost {
    pub const CALL: u64 = 20;
    /// What the host spends to queue a launch or a copy.
    pub const ENQUEUE: u64 = 3_000;
    pub const QUERY: u64 = 500;
    /// What the device spends to start a launch or a copy.
    pub const START: u64 = 2_500;

    /// The rest are bytes in a nanosecond.
    pub const HOST_COPY_RATE: u64 = 10;
    pub const PAGEABLE_RATE: u64 = 6;
    pub const PINNED_RATE: u64 = 53;
}

const HOST_INSTRUCTIONS_PER_NANOSECOND: u64 = 2;
/// The first moment of 2026, in seconds since 1970.
const FIRST_DATE: u64 = 1_767_225_600;
const SECONDS_IN_A_YEAR: u64 = 365 * 24 * 60 * 60;

#[derive(Clone, Copy, Debug, Default)]
pub struct Clock {
    /// In calls and waits.
    spent: u64,
    /// The part of that which `clock()` leaves out.
    asleep: u64,
}

impl Clock {
    pub fn spend(&mut self, nanoseconds: u64) {
        self.spent = self.spent.saturating_add(nanoseconds);
    }

    pub fn sleep(&mut self, nanoseconds: u64) {
        self.spend(nanoseconds);
        self.asleep = self.asleep.saturating_add(nanoseconds);
    }
}

impl Machine {
    pub(crate) fn now(&self) -> u64 {
        self.clock.spent.saturating_add(self.host.instructions() / HOST_INSTRUCTIONS_PER_NANOSECOND)
    }

    pub(crate) fn wait_until(&mut self, moment: u64) {
        self.clock.spend(moment.saturating_sub(self.now()));
    }

    pub(crate) fn processor_time(&self) -> u64 {
        self.now() - self.clock.asleep
    }

    /// Nanoseconds since 1970. Each seed starts on its own second, so that `srand(time(0))` follows it.
    pub(crate) fn date(&self) -> u64 {
        ((FIRST_DATE + self.config.seed % SECONDS_IN_A_YEAR) * 1_000_000_000).saturating_add(self.now())
    }
}
