// WGSL lets threads wait for each other only where all of them are. So around a barrier or a warp
// function every thread walks both sides of each branch, and those that CUDA would have elsewhere
// are masked off. This is 0 for an active thread, else the number of the place where it rejoins.
var<private> masked_until: u32;

fn is_active() -> bool {
    return masked_until == 0u;
}

// Masks the thread off until `rejoin(place)`.
fn skip_to(place: u32) {
    masked_until = place;
}

fn skip_if(condition: bool, place: u32) {
    if is_active() && condition {
        skip_to(place);
    }
}

fn begin_if(condition: bool, place: u32) {
    skip_if(!condition, place);
}

fn begin_else(place: u32) {
    if masked_until == place {
        masked_until = 0u;
    } else if is_active() {
        masked_until = place;
    }
}

fn rejoin(place: u32) {
    if masked_until == place {
        masked_until = 0u;
    }
}

var<workgroup> someone_active: atomic<u32>;

var<workgroup> block_repeats: u32;

// A masked loop repeats while any thread of the block is still in it.
fn any_thread_active(line: u32) -> bool {
    if is_active() {
        atomicStore(&someone_active, 1u);
    }
    workgroupBarrier();
    if thread_rank % WORKGROUP_SIZE == 0u {
        // A round of the whole block costs as much as many of one thread.
        count_rounds(63u);
        block_repeats = u32(atomicExchange(&someone_active, 0u) != 0u && in_time(line));
    }
    return workgroupUniformLoad(&block_repeats) != 0u;
}

// The bound of a loop that the whole block repeats together, asked every 256 rounds.
fn block_in_time(line: u32) -> bool {
    if thread_rank % WORKGROUP_SIZE == 0u {
        count_rounds(256u * 32u);
        block_repeats = u32(may_continue(line));
    }
    return workgroupUniformLoad(&block_repeats) != 0u;
}

fn wait_for_workgroup() {
    workgroupBarrier();
    storageBarrier();
}

var<private> barriers_passed: u32;

fn syncthreads() {
    barriers_passed += u32(is_active());
    wait_for_workgroup();
}

var<private> barriers_walked: u32;

var<private> missed_a_barrier: bool;

var<workgroup> barrier_taken: array<atomic<u32>, 2>;

// A thread may miss a barrier on its way out. If it comes to another, CUDA would have made the two meet.
fn masked_syncthreads(line: u32) {
    barriers_walked += 1u;
    if is_active() {
        atomicStore(&barrier_taken[barriers_walked % 2u], barriers_walked);
    }
    if missed_a_barrier {
        stop_launch(STOP_SPLIT_BARRIER, line);
    }
    syncthreads();
    if !is_active() && atomicLoad(&barrier_taken[barriers_walked % 2u]) == barriers_walked {
        missed_a_barrier = true;
    }
}

var<workgroup> block_votes: atomic<u32>;

fn syncthreads_count(vote: bool, line: u32) -> i32 {
    let counts = u32(vote && is_active());
    atomicAdd(&block_votes, counts);
    masked_syncthreads(line);
    let total = atomicLoad(&block_votes);
    workgroupBarrier();
    atomicSub(&block_votes, counts);
    return i32(total);
}

fn syncthreads_and(vote: bool, line: u32) -> i32 {
    return i32(syncthreads_count(!vote, line) == 0);
}

fn syncthreads_or(vote: bool, line: u32) -> i32 {
    return i32(syncthreads_count(vote, line) != 0);
}
