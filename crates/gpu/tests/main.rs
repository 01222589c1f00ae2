//! Runs kernels that are built directly in the IR. Whole programs are tested in `lab` and `cli`.

mod arithmetic;
mod failures;
mod kernel;

use lanelab_gpu::Gpu;

/// `None` on a machine with no adapter, unless `LANELAB_REQUIRE_GPU` says that there must be one.
fn gpu() -> Option<Gpu> {
    let opened = pollster::block_on(Gpu::open());
    assert!(opened.is_ok() || std::env::var_os("LANELAB_REQUIRE_GPU").is_none(), "{:?}", opened.err());
    opened.ok()
}
