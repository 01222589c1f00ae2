//! The debugger's record of one warp.

use lanelab_protocol::Project;
use lanelab_protocol::trace::{Cost, Outcome, Step, Target, Trace};

const KERNEL: &str = "__device__ int twice(int v) { return 2 * v; }
__global__ void kernel(float *out, int n) {
    __shared__ float tile[128];
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= n) return;
    float2 p = {0, 0};
    if (i % 2)
        p.x = twice(i);
    else
        p.y = 1.5f;
    tile[2 * threadIdx.x] = p.x;
    __syncthreads();
    out[i] += tile[2 * threadIdx.x];
}
int main() {
    float *out;
    cudaMalloc(&out, 400);
    cudaMemset(out, 0, 400);
    kernel<<<2, 40>>>(out, 76);
    kernel<<<2, 40>>>(out, 76);
    cudaDeviceSynchronize();
}";

fn trace(source: &str, launch: u64, block: u64, warp: u32, first_step: u64) -> Trace {
    lanelab_lab::trace(&Project::new(source), Target { launch, block, warp, first_step })
}

fn step_on(trace: &Trace, line: u32) -> &Step {
    trace.steps.iter().rfind(|step| step.line == line).unwrap()
}

/// The values of the lanes that have one.
fn values(trace: &Trace, step: &Step, name: &str) -> String {
    let values = step.variables.iter().map(|&index| &trace.values[index]).find(|it| it.name == name);
    values.map(|it| it.lanes.iter().flatten().cloned().collect::<Vec<_>>().join(" ")).unwrap_or_default()
}

#[test]
fn steps_follow_lanes_through_branches_calls_and_exits() {
    let trace = trace(KERNEL, 0, 1, 1, 0);
    let mut steps: Vec<_> = trace.steps.iter().map(|step| (step.line, step.active)).collect();
    steps.dedup();
    assert_eq!(steps[..3], [(4, 0xff), (5, 0xff), (5, 0xf0)]);
    assert_eq!(
        steps[3..],
        [(6, 0xf), (7, 0xf), (8, 0xa), (1, 0xa), (8, 0xa), (10, 0x5), (11, 0xf), (12, 0xf), (13, 0xf)]
    );
    assert_eq!(trace.outcome, Outcome::Exited);
    assert_eq!(step_on(&trace, 6).exited, 0xf0);
    assert!(step_on(&trace, 7).diverges && !step_on(&trace, 6).diverges && step_on(&trace, 12).reaches_barrier);
    let (odd, even) = (trace.visit("main.cu", 8, 1).unwrap(), trace.visit("main.cu", 10, 0));
    assert_eq!(trace.waiting(odd, 0xff), [(0x5, even)]);
}

#[test]
fn variables_are_as_each_step_leaves_them() {
    let trace = trace(KERNEL, 0, 1, 1, 0);
    assert_eq!(values(&trace, step_on(&trace, 4), "i"), "72 73 74 75 76 77 78 79");
    assert_eq!(values(&trace, step_on(&trace, 4), "p.x"), "");
    assert_eq!(values(&trace, step_on(&trace, 1), "v"), "73 75");
    assert_eq!(values(&trace, step_on(&trace, 8), "p.x"), "0.0 146.0 0.0 150.0");
    assert_eq!(values(&trace, step_on(&trace, 10), "p.y"), "1.5 0.0 1.5 0.0");
}

#[test]
fn accesses_name_their_cells_with_the_values_of_that_moment() {
    let trace = trace(KERNEL, 1, 0, 0, 0);
    let describe = |line| {
        let accesses = step_on(&trace, line).accesses.iter();
        let second_lane = accesses.map(|it| {
            let cell = &it.cells[1];
            (
                format!(
                    "{:?} {}[{}] {}",
                    it.kind,
                    it.array.as_ref().unwrap(),
                    cell.index,
                    cell.value.as_ref().unwrap()
                ),
                it.cost,
            )
        });
        second_lane.collect::<Vec<_>>()
    };
    assert_eq!(describe(11), [("Write tile[2] 2.0".to_owned(), Cost::Wavefronts { taken: 2, fewest: 1 })]);
    assert!(describe(13).contains(&("Read out[1] 2.0".to_owned(), Cost::Sectors(4))));
    assert_eq!(describe(13).last(), Some(&("Write out[1] 4.0".to_owned(), Cost::Sectors(4))));
}

#[test]
fn a_long_warp_is_recorded_in_parts() {
    let source = "__global__ void k() {\nfor (int i = 0;; i++)\n__syncwarp();\n}\nint main() { k<<<1, 1>>>(); cudaDeviceSynchronize(); }";
    let (first, second) = (trace(source, 0, 0, 0, 0), trace(source, 0, 0, 0, 1001));
    assert_eq!((first.steps.len(), first.outcome), (Trace::MAX_STEPS, Outcome::GoesOn));
    assert_eq!(values(&second, &second.steps[0], "i"), values(&first, &first.steps[1001], "i"));
    assert_ne!(values(&second, &second.steps[0], "i"), "0");
}

#[test]
fn a_fault_ends_the_trace_at_its_line() {
    let source =
        "__global__ void k(int *p) {\n*p = 1;\np[1] = 2;\n}\nint main() { k<<<1, 1>>>(0); cudaDeviceSynchronize(); }";
    let faulty = trace(source, 0, 0, 0, 0);
    assert_eq!((faulty.steps.last().unwrap().line, faulty.outcome), (2, Outcome::Stopped));
    assert_eq!(trace(source, 5, 0, 0, 0), Trace::default());
}
