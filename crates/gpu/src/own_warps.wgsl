// What the GPU's own subgroups do with one block, with no emulation.
struct Answer {
    ballot: vec4<u32>,
    width: u32,
    lane: u32,
    first_thread: u32,
}

@group(0) @binding(0) var<storage, read_write> answers: array<Answer>;

@compute @workgroup_size(THREADS)
fn main(
    @builtin(local_invocation_index) thread: u32,
    @builtin(subgroup_size) width: u32,
    @builtin(subgroup_invocation_id) lane: u32,
) {
    answers[thread] = Answer(subgroupBallot(thread % 3u == 0u), width, lane, subgroupMin(thread));
}
