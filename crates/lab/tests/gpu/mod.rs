//! Whole programs on the simulator and the GPU. The browser tests run `tests/gpu` too.

use lanelab_lab::gpu::{Comparer, Runner, listings};
use lanelab_lab::{Program, Run, Step, compile};
use lanelab_protocol::gpu::{GpuReply, GpuRequest, LaunchComparison, Verdict};
use lanelab_protocol::{Dim3, Project, Reply, Request};
use pollster::block_on;

/// `None` on a machine with no adapter, unless `LANELAB_REQUIRE_GPU` says that there must be one.
fn runner() -> Option<Runner> {
    let opened = block_on(Runner::open());
    assert!(opened.is_ok() || std::env::var_os("LANELAB_REQUIRE_GPU").is_none(), "{:?}", opened.err());
    opened.ok()
}

fn program(source: &str) -> Program {
    let compiled = compile(&Project::new(source));
    compiled.program.unwrap_or_else(|| panic!("{:?}", compiled.diagnostics))
}

/// A program that launches `kernel(out)` with 256 zeroed words.
fn launching(kernel: &str, shape: &str) -> String {
    format!(
        "{kernel}\nint main() {{ void *out; cudaMalloc(&out, 1024); cudaMemset(out, 0, 1024);
         kernel<<<{shape}>>>((T *)out); cudaDeviceSynchronize(); }}"
    )
    .replace("(T *)", if kernel.contains("(float *out)") { "(float *)" } else { "(int *)" })
}

/// `meddle` gets each launch after the GPU has run it, and before the simulator does.
pub fn compare_with(source: &str, meddle: impl Fn(&mut Run, &lanelab_sim::Launch)) -> Option<Vec<LaunchComparison>> {
    let (mut comparer, mut run) = (Comparer::new(Ok(runner()?)), Run::new(&program(source)).unwrap());
    loop {
        match block_on(comparer.step(&mut run)) {
            Step::LaunchReady(launch) => meddle(&mut run, &launch),
            Step::Ended(_) => return Some(comparer.finish().launches),
            _ => {}
        }
    }
}

fn compare(kernel: &str, shape: &str) -> Option<LaunchComparison> {
    compare_with(&launching(kernel, shape), |_, _| {})?.pop()
}

/// Gives the simulator another `out[37]` than the GPU had.
fn compare_planted(kernel: &str, bits: u32) -> Option<LaunchComparison> {
    let plant = |run: &mut Run, launch: &lanelab_sim::Launch| {
        let address = lanelab_ir::Address(launch.args[0]).plus(4 * 37);
        run.machine_mut().memory_mut().write(address, &bits.to_le_bytes()).unwrap();
    };
    compare_with(&launching(kernel, "2, 32"), plant)?.pop()
}

#[test]
fn the_translation_tests_are_identical() {
    let folder = std::path::Path::new(env!("CARGO_MANIFEST_DIR")).join("../../tests/gpu");
    let paths = std::fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    for path in paths.filter(|path| path.extension().is_some_and(|extension| extension == "cu")) {
        let source = std::fs::read_to_string(&path).unwrap();
        let Some(launches) = compare_with(&source, |_, _| {}) else { return };
        assert_eq!(launches.len(), source.matches("<<<").count(), "{path:?}");
        for LaunchComparison { kernel, verdict, reason, .. } in launches {
            assert_eq!(verdict, Verdict::Identical, "{kernel} in {path:?}: {reason}");
        }
    }
}

#[test]
fn a_planted_difference_is_reported_with_its_place_values_and_writer() {
    let kernel = "__global__ void kernel(int *out) {\n out[blockIdx.x * 32 + threadIdx.x] += 100; }";
    let Some(launch) = compare_planted(kernel, 1) else { return };
    assert_eq!((launch.verdict, launch.line), (Verdict::Different, Some(2)));
    assert_eq!(
        launch.reason.to_string(),
        "out[37] is 101 on the simulator and 100 on the GPU. \
         It was written by thread (5, 0, 0) of block (1, 0, 0), on line 2."
    );
    let [buffer] = launch.buffers.as_slice() else { panic!("{:?}", launch.buffers) };
    assert_eq!((buffer.length, buffer.differing, buffer.picture[37]), (256, 1, Verdict::Different));
    assert_eq!(buffer.values[37].writer.unwrap().block, Dim3::new(1, 0, 0));
}

#[test]
fn floats_are_close_only_within_the_bound() {
    let kernel = "__global__ void kernel(float *out) { out[blockIdx.x * 32 + threadIdx.x] += 1; }";
    let Some(near) = compare_planted(kernel, (1.0_f32 / 65536.0).to_bits()) else { return };
    assert_eq!((near.verdict, near.worst_error), (Verdict::Close, Some(1.0 / 65537.0)));
    assert_eq!(compare_planted(kernel, 0.001_f32.to_bits()).unwrap().verdict, Verdict::Different);
}

#[test]
fn a_planted_difference_in_what_is_printed_is_reported() {
    let kernel = |format| {
        format!(
            "__global__ void kernel(float *out) {{
             if (blockIdx.x == 0 && threadIdx.x == 0) {{ float x = out[37] + 1; out[37] = 0; printf({format}); }} }}"
        )
    };
    let verdict = |format, planted: f32| Some(compare_planted(&kernel(format), planted.to_bits())?.verdict);
    let Some(integer) = verdict(r#""%d\n", (int)x"#, 1.0) else { return };
    assert_eq!(integer, Verdict::Different);
    assert_eq!(verdict(r#""x=%9.3e\n", x"#, 0.25), Some(Verdict::Different));
    assert_eq!(verdict(r#""x=%9.7f\n", x"#, -1e-6), Some(Verdict::Close));
}

#[test]
fn what_cuda_leaves_open_excuses_a_difference_only_if_the_launch_used_it() {
    let kernel = |condition| {
        format!(
            r#"__global__ void kernel(int *out) {{ int sm = 0; if ({condition}) asm("mov.u32 %0, %%smid;" : "=r"(sm));
               out[blockIdx.x * 32 + threadIdx.x] += sm; }}"#
        )
    };
    let Some(used) = compare(&kernel("blockDim.x == 32"), "2, 32") else { return };
    assert_eq!(used.verdict, Verdict::Unspecified);
    assert!(used.reason.to_string().contains("%smid"), "{}", used.reason);
    assert_eq!(compare_planted(&kernel("blockDim.x == 33"), 1).unwrap().verdict, Verdict::Different);
}

#[test]
fn a_race_excuses_a_difference_and_a_barrier_does_not() {
    let kernel = |barrier| {
        format!(
            "__global__ void kernel(int *out) {{ __shared__ int s[32];\n s[threadIdx.x] = 1; {barrier}\n\
             out[blockIdx.x * 32 + threadIdx.x] += s[31 - threadIdx.x]; }}"
        )
    };
    let Some(racy) = compare_planted(&kernel(""), 5) else { return };
    assert_eq!(racy.verdict, Verdict::Unspecified);
    assert!(racy.reason.to_string().contains("because of a bug on line"), "{}", racy.reason);
    assert_eq!(compare_planted(&kernel("__syncthreads();"), 5).unwrap().verdict, Verdict::Different);
}

#[test]
fn what_cannot_run_is_skipped_with_its_reason_and_line() {
    let cases = [
        ("gpu-stop-recursion", "__device__ int f(int n) { return n < 2 ? n :\n f(n - 1) + f(n - 2); }", "*out = f(5);"),
        ("gpu-stop-spin-wait", "", "\nwhile (atomicCAS(out, 0, 1)) {} atomicExch(out, 0);"),
        ("gpu-stop-device-heap", "", "\nfree(malloc(4));"),
        ("gpu-stop-wide-atomic", "", "\natomicAdd((double *)out, 1.0);"),
        ("gpu-stop-double-range", "", "\n*(double *)out = exp(200.0 + out[9]);"),
        ("gpu-stop-private-string", "", "char s[2] = {(char)threadIdx.x};\nprintf(\"%s\", s);"),
        ("gpu-stop-split-collective", "", "if (threadIdx.x % 2) *out = __any_sync(~0u, 1);\nelse __any_sync(~0u, 0);"),
    ];
    for (reason, before, body) in cases {
        let Some(launch) = compare(&format!("{before} __global__ void kernel(int *out) {{ {body} }}"), "1, 32") else {
            return;
        };
        assert_eq!((launch.verdict, &*launch.reason.id, launch.line), (Verdict::Skipped, reason, Some(2)));
    }
}

#[test]
fn a_stray_access_to_any_memory_is_noticed() {
    for (array, index) in [("int *a = out", 256), ("__shared__ int a[8]", 8), ("int a[8]", 8), ("int *a = out", -1)] {
        let kernel =
            format!("__global__ void kernel(int *out) {{ {array}; a[out[0] + {index}] = 1; out[1] = a[out[2]]; }}");
        let Some(launch) = compare(&kernel, "1, 1") else { return };
        assert_eq!((launch.verdict, &*launch.reason.id), (Verdict::Skipped, "gpu-stop-bad-address"), "{array}");
    }
}

#[test]
fn an_endless_kernel_is_an_error_and_changes_nothing() {
    for inside in ["", "__syncthreads();", "if (threadIdx.x < 8) __syncwarp(0xff);"] {
        let kernel = format!("__global__ void kernel(int *out) {{ for (;;) {{ out[threadIdx.x]++; {inside} }} }}");
        let (Some(mut runner), mut run) = (runner(), Run::new(&program(&launching(&kernel, "1, 8"))).unwrap()) else {
            return;
        };
        let launch = std::iter::repeat_with(|| run.step())
            .find_map(|step| if let Step::LaunchReady(launch) = step { Some(launch) } else { None })
            .unwrap();
        let skip = block_on(runner.take_over(&mut run, &launch)).unwrap_err();
        assert!(["gpu-stop-loop-bound", "gpu-stop-driver-loop-limit"].contains(&&*skip.reason.id), "{skip:?}");
        assert_eq!(run.machine().memory().read_bytes(lanelab_ir::Address(launch.args[0]), 4).unwrap(), [0; 4]);
    }
}

#[test]
fn a_long_loop_gives_the_right_result_or_none() {
    let kernel = "__global__ void kernel(int *out) { for (int i = 0; i < 100000 + out[1]; i++) *out = *out * 3 + i; }";
    let Some(launch) = compare(kernel, "1, 1") else { return };
    assert!(launch.verdict == Verdict::Identical || launch.reason.id == "gpu-stop-driver-loop-limit", "{launch:?}");
}

#[test]
fn without_a_gpu_each_launch_is_skipped_and_the_program_still_runs() {
    let source = launching(r#"__global__ void kernel(int *out) { printf("hello"); }"#, "1, 1");
    let no_gpu = lanelab_message::message!("gpu-no-adapter");
    let (mut comparer, mut run) = (Comparer::new(Err(no_gpu.clone())), Run::new(&program(&source)).unwrap());
    while !matches!(block_on(comparer.step(&mut run)), Step::Ended(_)) {}
    let launch = comparer.finish().launches.remove(0);
    assert_eq!((launch.verdict, launch.reason), (Verdict::Skipped, no_gpu));
    assert_eq!(run.report().output.stdout(), "hello");
}

#[test]
fn a_shader_keeps_the_sources_names_and_lines() {
    let kernel = "__device__ int twice(int half) {\n return 2 * half; }
        __global__ void kernel(int *out) {\n int index = threadIdx.x;\n out[index] = twice(index); }";
    let listing = listings(&program(&launching(kernel, "1, 40"))).remove(0).1.unwrap();
    let from_line = |wanted| {
        let lines = listing.code.lines().zip(&listing.source_lines);
        lines.filter(|(_, line)| **line == Some(wanted)).map(|(text, _)| text.trim()).collect::<Vec<_>>()
    };
    assert_eq!(from_line(2), ["return 2 * half;"]);
    assert_eq!(from_line(4), ["let index = i32(threadIdx.x);"]);
    assert!(listing.code.contains("const WORKGROUP_SIZE = 40u;"));
}

#[test]
fn a_sweep_times_each_block_size_unless_the_kernel_depends_on_its_block() {
    let Some(runner) = runner().filter(|runner| runner.adapter().timestamps) else { return };
    let sweep = |body: &str| {
        let project = Project::new(launching(&format!("__global__ void kernel(int *out) {{ {body} }}"), "1, 256"));
        let mut replies = Vec::new();
        block_on(lanelab_lab::answer(Request::Gpu(GpuRequest::Sweep { project, launch: 0 }), |reply| {
            replies.push(reply)
        }));
        let Some(Reply::Gpu(GpuReply::Swept(sweep))) = replies.pop() else { panic!() };
        sweep
    };
    let points = sweep("out[blockIdx.x * blockDim.x + threadIdx.x] = 1;").unwrap().points;
    let repeats: Vec<_> = points.iter().map(|point| point.microseconds.as_ref().map_or(0, Vec::len)).collect();
    // With no guard, blocks larger than the buffer run off its end.
    assert_eq!(repeats, [9, 9, 9, 9, 0, 0], "on {}", runner.adapter().name);
    assert_eq!(sweep("__syncthreads();").unwrap().points.len(), 1);
}
