//! The GPU's limits and failures.

use lanelab_gpu::Error;
use lanelab_ir::Scalar;
use lanelab_protocol::gpu::Subgroup;

use crate::kernel::{operand, run, shader};

#[test]
fn a_grid_wider_than_the_adapter_allows_is_split() {
    let Some(mut gpu) = crate::gpu() else { return };
    let copy = shader(&gpu, &[operand(Scalar::U32, 0)]);
    let rows: Vec<_> = (0..140_000).map(|index| [index, 0, 0]).collect();
    assert!(run(&mut gpu, &copy, 1, &rows).unwrap().concat().into_iter().eq(0..140_000));
}

#[test]
fn a_rejected_shader_leaves_the_gpu_usable() {
    let Some(mut gpu) = crate::gpu() else { return };
    let good = shader(&gpu, &[operand(Scalar::U32, 0)]);
    let mut broken = good.clone();
    broken.listing.code += "fn broken() { undeclared(); }";
    let error = run(&mut gpu, &broken, 1, &[[5, 0, 0]]).unwrap_err();
    assert!(matches!(&error, Error::Rejected(detail) if detail.contains("undeclared")), "{error:?}");
    assert_eq!(run(&mut gpu, &good, 1, &[[5, 0, 0]]), Ok(vec![vec![5]]));
}

#[test]
fn a_lost_device_is_an_error() {
    let Some(mut gpu) = crate::gpu() else { return };
    let copy = shader(&gpu, &[operand(Scalar::U32, 0)]);
    run(&mut gpu, &copy, 1, &[[5, 0, 0]]).unwrap();
    gpu.close();
    for _ in 0..2 {
        let result = run(&mut gpu, &copy, 1, &[[5, 0, 0]]);
        assert!(matches!(result, Err(Error::Lost(_))), "{result:?}");
    }
}

#[test]
fn the_gpus_own_warps_hold_each_thread_once_and_agree_with_their_ballots() {
    let Some(gpu) = crate::gpu() else { return };
    let probe = pollster::block_on(gpu.own_warps());
    if gpu.report().subgroup_sizes.is_none() {
        return assert_eq!(probe, Err(Error::NoSubgroups));
    }
    let warps = probe.unwrap();
    let mut threads: Vec<_> = warps.groups.iter().flat_map(|group| group.threads.iter().flatten().copied()).collect();
    threads.sort_unstable();
    assert!(threads.into_iter().eq(0..warps.threads));
    for group in &warps.groups {
        for (lane, thread) in group.threads.iter().enumerate() {
            assert_eq!(group.ballot[lane / 32] >> (lane % 32) & 1 == 1, thread.is_some_and(Subgroup::votes));
        }
    }
}
