//! The checker and the profiler.
//!
//! Each is an [`Observer`](lanelab_engine::Observer) to pass to [`Machine::run`](lanelab_sim::Machine::run), and must
//! also be shown every event that the run returns.

mod check;
mod profile;

pub use check::{Checker, Finding};
pub use profile::{LaunchProfile, Profiler, Tracer, sectors, wavefronts};
