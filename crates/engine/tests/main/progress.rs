//! Loops that wait, and loops that never end.

use lanelab_engine::FaultKind;

use crate::{kernel, run, run_on};

/// Compute capability 6.1.
const OLD_CARD: &str = "gtx1080";
const LOCK: &str = "while (atomicCAS(out, 0, 1) != 0) {}
    ((volatile int *)out)[1] += 1;
    atomicExch(out, 0);";

#[test]
fn an_endless_host_loop_names_its_line() {
    for body in
        ["while (1);", "int a[4]; for (int i = 0; i < 4;) a[i] = 7;", "for (unsigned char c = 0; c < 300; c++);"]
    {
        assert_eq!(run(&format!("int main() {{\n{body}\n}}")).fault(), (2, &FaultKind::EndlessLoop), "{body}");
    }
}

#[test]
fn an_endless_kernel_loop_names_its_line() {
    for body in
        ["while (1);", "for (int i = t; i < 64;) out[i] = i;", "for (int s = 32; s >= 0; s /= 2) __syncthreads();"]
    {
        assert_eq!(run(&kernel("2, 64", 0, body)).fault(), (2, &FaultKind::EndlessLoop), "{body}");
    }
}

#[test]
fn a_long_loop_that_changes_only_registers_is_not_endless() {
    let body = "unsigned x = t; for (int i = t; i < 100000; i++) x = x * 5 + 1; out[t] = x != 0;";
    run(&kernel("1, 2", 2, body)).prints("1 1 ");
}

#[test]
fn a_warp_may_idle_round_a_barrier_while_another_counts() {
    let body = "__shared__ int done; done = 0; __syncthreads();
        for (int k = 0; !done;) { __syncthreads(); if (t == 0 && ++k == 3000) out[0] = done = k; __syncthreads(); }";
    run(&kernel("1, 64", 1, body)).prints("3000 ");
}

#[test]
fn lanes_take_turns_at_a_lock_only_from_capability_7() {
    run(&kernel("3, 40", 2, LOCK)).prints("0 120 ");
    assert_eq!(run_on(OLD_CARD, &kernel("3, 40", 2, LOCK)).fault(), (2, &FaultKind::LockstepSpin));
    run_on(OLD_CARD, &kernel("3, 1", 2, LOCK)).prints("0 3 ");
}

#[test]
fn a_spinner_that_counts_its_tries_still_gives_way() {
    let body = "volatile int *flag = out; int tries = 0;
        if (t == 0 && blockIdx.x == 0) { while (!*flag) tries++; out[1] = tries > 0; }
        if (t == 1 && blockIdx.x == gridDim.x - 1) *flag = 1;";
    run(&kernel("1, 2", 2, body)).prints("1 1 ");
    run(&kernel("5, 2", 2, body)).prints("1 1 ");
}

#[test]
fn blocks_can_wait_for_each_other_only_if_all_are_resident() {
    let body = "if (t == 0) { atomicAdd(out, 1); while (atomicAdd(out, 0) < gridDim.x); }";
    run(&kernel("264, 1024", 1, body)).prints("264 ");
    let fault = FaultKind::BlocksNotResident { resident: 264, blocks: 265 };
    assert_eq!(run(&kernel("265, 1024", 1, body)).fault(), (2, &fault));
}

#[test]
fn a_wait_for_the_clock_ends_soon() {
    run(&kernel("1, 1", 1, "long long start = clock64(); while (clock64() - start < 5000000000); *out = 1;"))
        .prints("1 ");
}
