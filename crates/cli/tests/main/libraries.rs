//! The parts of the bundled libraries that have no recording: the samples' helpers, and what is refused.

use crate::{Done, finish, lanelab};

fn run(header: &str, body: &str, arguments: &str) -> Done {
    let source = format!("#include <{header}>\nint main(int argc, const char **argv) {{ {body} }}");
    finish(lanelab(&format!("run - -- {arguments}")).write_stdin(source))
}

#[test]
fn helper_cuda_names_the_card_and_stops_at_an_error() {
    let done = run("helper_cuda.h", "findCudaDevice(argc, argv); checkCudaErrors(cudaSetDevice(3)); puts(\"on\");", "");
    assert_eq!(done.stdout, "GPU Device 0: \"Hopper\" with compute capability 9.0\n\n");
    assert!(done.stderr.contains(":2 code=101(cudaErrorInvalidDevice) \"cudaSetDevice(3)\""), "{}", done.stderr);
    assert_eq!(done.status, Some(1));
}

#[test]
fn helper_string_reads_options() {
    let body = r#"printf("%d %d %d %g", checkCmdLineFlag(argc, argv, "size"), checkCmdLineFlag(argc, argv, "siz"),
        getCmdLineArgumentInt(argc, argv, "size="), getCmdLineArgumentFloat(argc, argv, "scale"));"#;
    assert_eq!(run("helper_string.h", body, "--SIZE=48 -scale=0.5").stdout, "1 0 48 0.5");
}

#[test]
fn helper_timer_adds_up_laps_of_simulated_time() {
    let body = r#"StopWatchInterface *timer;
        sdkCreateTimer(&timer);
        for (long ms : {10, 30}) {
            timespec wait = {0, ms * 1000000};
            sdkStartTimer(&timer), nanosleep(&wait, nullptr), sdkStopTimer(&timer), nanosleep(&wait, nullptr);
        }
        printf("%.0f %.0f", sdkGetTimerValue(&timer), sdkGetAverageTimerValue(&timer));"#;
    assert_eq!(run("helper_functions.h", body, "").stdout, "40 20");
}

#[test]
fn helper_math_works_component_by_component() {
    let body = r#"float3 v = cross(make_float3(1, 0, 0), make_float3(0, 2, 0)) * 2 + make_float3(make_int2(3, 0).x, 0, 0);
        int4 c = clamp(make_int4(-1, 1, 5, 9) - 1, 0, 5);
        printf("%g %g %d%d%d%d", length(v), lerp(v, -v, 0.25f).z, c.x, c.y, c.z, c.w);"#;
    assert_eq!(run("helper_math.h", body, "").stdout, "5 2 0045");
}

#[test]
fn what_is_left_out_is_refused_by_name() {
    for (header, body, name) in [
        ("mutex", "std::mutex guard;", "std::mutex"),
        ("thread", "std::thread worker([] {});", "host threads"),
        ("random", "std::poisson_distribution<int> arrivals(3);", "std::poisson_distribution"),
        ("list", "int items[2]; std::list copied(items, items + 2);", "deducing a class's"),
    ] {
        let done = run(header, body, "");
        assert!(done.stderr.contains(&format!("lanelab does not support {name}")), "{}", done.stderr);
        assert_eq!(done.status, Some(125));
    }
}
