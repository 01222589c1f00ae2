//! Divergence, calls and collectives.

use lanelab_engine::FaultKind;

use crate::{kernel, run, run_on};

const TWO_SITES: &str =
    "if (t & 1) out[t] = __shfl_xor_sync(~0u, t + 10, 1); else out[t] = __shfl_xor_sync(~0u, t + 20, 1);";

#[test]
fn collectives_meet_across_call_sites_only_from_capability_7() {
    run(&kernel("1, 4", 4, TWO_SITES)).prints("11 20 13 22 ");
    let outcome = run_on("gtx1080", &kernel("1, 4", 4, TWO_SITES));
    assert!(matches!(outcome.fault(), (2, FaultKind::CollectiveDeadlock { mask: u32::MAX, .. })), "{outcome:?}");
}

#[test]
fn a_mask_may_name_lanes_that_exit() {
    run(&kernel("1, 40", 3, "if (t < 3) out[t] = __ballot_sync(~0u, t != 1);")).prints("5 5 5 ");
}

#[test]
fn a_mask_that_names_lanes_at_a_barrier_is_a_deadlock() {
    let outcome = run(&kernel("1, 8", 0, "if (t < 4) __syncwarp();\n__syncthreads();"));
    assert_eq!(outcome.fault(), (2, &FaultKind::CollectiveDeadlock { mask: u32::MAX, missing: 0xf0 }));
}

#[test]
fn one_call_can_hold_several_masks() {
    run(&kernel("1, 4", 4, "out[t] = __reduce_add_sync(t < 2 ? 3 : 12, t);")).prints("1 1 5 5 ");
}

#[test]
fn lanes_meet_again_after_loops_recursion_and_indirect_calls() {
    let functions = "__device__ int depth(int n) { int own[2] = {n, 1}; return n ? own[n % 2] + depth(n - 1) : 0; }
        __device__ int twice(int n) { return 2 * n; }";
    let body = "int (*call)(int) = t & 1 ? depth : twice;
        int sum = 0;
        for (int i = 0;; i++) { if (i == t) break; if (i == 1) continue; sum += call(t); }
        out[t] = sum;
        out[6] = __activemask();";
    run(&(functions.to_owned() + &kernel("1, 6", 7, body))).prints("0 1 4 8 24 36 63 ");
}

#[test]
fn the_device_heap_has_a_limit() {
    let body = "int *own = (int *)malloc(16); *own = t; out[t] = *own + 1; free(own); out[2] = malloc(9 << 20) == 0;";
    run(&kernel("1, 2", 3, body)).prints("1 2 1 ");
}

#[test]
fn each_side_has_its_own_answers_where_the_language_has_none() {
    let source = r#"
        __host__ __device__ void show(int count, float big, float zero) {
            printf("%d %d %f\n", 1 << count, (int)big, zero / zero);
        }
        __global__ void kernel(int count, float big, float zero) { show(count, big, zero); }
        int main() { show(33, 1e20f, 0); kernel<<<1, 1>>>(33, 1e20f, 0); cudaDeviceSynchronize(); }"#;
    let outcome = run(source);
    let [host, device] = [0, 1].map(|line| outcome.output.lines().nth(line).unwrap().to_owned());
    assert!(host.starts_with("2 -2147483648 "), "{host}");
    assert_eq!(device, "0 2147483647 nan");
}
