// This GPU's own warps may be any width, so CUDA's 32 lanes talk through workgroup memory.
// Each member has one bit for each lane.
struct Warp {
    present: atomic<u32>,
    votes: atomic<u32>,
    missed: atomic<u32>,
}

var<workgroup> emulated_warps: array<Warp, (WORKGROUP_SIZE + 31u) / 32u>;

var<workgroup> lane_values: array<u32, (WORKGROUP_SIZE + 31u) / 32u * 32u>;

fn lane_id() -> u32 {
    return thread_rank % 32u;
}

fn warp_slot() -> u32 {
    return thread_rank % WORKGROUP_SIZE / 32u;
}

// Waits for the warp, and gives the lanes that are here.
fn gather_lanes() -> u32 {
    if is_active() {
        atomicOr(&emulated_warps[warp_slot()].present, 1u << lane_id());
    } else {
        atomicAnd(&emulated_warps[warp_slot()].present, ~(1u << lane_id()));
    }
    workgroupBarrier();
    return atomicLoad(&emulated_warps[warp_slot()].present);
}

// Gives the lanes of `mask` that are here. One that is not may be on its way out; if it comes to
// another warp function instead, CUDA would have made the two meet, which masking cannot do.
fn meet_lanes(mask: u32, line: u32) -> u32 {
    let here = gather_lanes();
    if ((atomicLoad(&emulated_warps[warp_slot()].missed) >> lane_id()) & 1u) != 0u {
        stop_launch(STOP_SPLIT_COLLECTIVE, line);
    }
    if is_active() && (mask & ~here) != 0u {
        atomicOr(&emulated_warps[warp_slot()].missed, mask & ~here);
    }
    return mask & here;
}

fn activemask() -> u32 {
    let here = gather_lanes();
    workgroupBarrier();
    return here;
}

fn syncwarp(mask: u32, line: u32) {
    meet_lanes(mask, line);
    wait_for_workgroup();
}

// The lanes that voted yes, and those that voted no.
fn poll_lanes(mask: u32, vote: bool, line: u32) -> vec2<u32> {
    if vote {
        atomicOr(&emulated_warps[warp_slot()].votes, 1u << lane_id());
    } else {
        atomicAnd(&emulated_warps[warp_slot()].votes, ~(1u << lane_id()));
    }
    let lanes = meet_lanes(mask, line);
    let yes = atomicLoad(&emulated_warps[warp_slot()].votes);
    workgroupBarrier();
    return vec2(lanes & yes, lanes & ~yes);
}

fn ballot_sync(mask: u32, vote: bool, line: u32) -> u32 {
    return poll_lanes(mask, vote, line).x;
}

fn any_sync(mask: u32, vote: bool, line: u32) -> u32 {
    return u32(poll_lanes(mask, vote, line).x != 0u);
}

fn all_sync(mask: u32, vote: bool, line: u32) -> u32 {
    return u32(poll_lanes(mask, vote, line).y == 0u);
}

fn uni_sync(mask: u32, vote: bool, line: u32) -> u32 {
    return u32(any(poll_lanes(mask, vote, line) == vec2(0u)));
}

// Shows `value` to the warp until the caller's next barrier.
fn show_value(mask: u32, value: u32, line: u32) -> u32 {
    lane_values[warp_slot() * 32u + lane_id()] = value;
    return meet_lanes(mask, line);
}

fn value_of_lane(lane: u32) -> u32 {
    return lane_values[warp_slot() * 32u + lane];
}

fn shfl_sync(mask: u32, value: u32, source: u32, line: u32) -> u32 {
    let lanes = show_value(mask, value, line);
    var result = value_of_lane(source);
    if ((lanes >> source) & 1u) == 0u {
        result = stand_in(OPEN_ABSENT_LANE, 0u);
    }
    workgroupBarrier();
    return result;
}

fn shfl_sync_64(mask: u32, value: U64, source: u32, line: u32) -> U64 {
    return U64(shfl_sync(mask, value.x, source, line), shfl_sync(mask, value.y, source, line));
}

// The first lane of this lane's group of `width`.
fn segment_start(width: u32) -> u32 {
    return lane_id() & (32u - width);
}

fn segment_end(width: u32) -> u32 {
    return segment_start(width) | (31u & ~(32u - width));
}

fn lane_at(index: u32, width: u32) -> u32 {
    return segment_start(width) | (index & 31u & ~(32u - width));
}

fn lane_up(distance: u32, width: u32) -> u32 {
    let source = i32(lane_id()) - i32(distance & 31u);
    return select(lane_id(), u32(source), source >= i32(segment_start(width)));
}

fn lane_down(distance: u32, width: u32) -> u32 {
    let source = lane_id() + (distance & 31u);
    return select(lane_id(), source, source <= segment_end(width));
}

fn lane_xor(flip: u32, width: u32) -> u32 {
    let source = lane_id() ^ (flip & 31u);
    return select(lane_id(), source, source <= segment_end(width));
}

// The lanes that hold the same value as this one, and those that do not.
fn compare_lanes(mask: u32, value: u32, line: u32) -> vec2<u32> {
    let lanes = show_value(mask, value, line);
    var same = 0u;
    for (var lane = 0u; lane < 32u; lane++) {
        same |= u32(value_of_lane(lane) == value) << lane;
    }
    workgroupBarrier();
    return vec2(lanes & same, lanes & ~same);
}

fn match_any_sync(mask: u32, value: u32, line: u32) -> u32 {
    return compare_lanes(mask, value, line).x;
}

fn match_any_sync_64(mask: u32, value: U64, line: u32) -> u32 {
    return match_any_sync(mask, value.x, line) & match_any_sync(mask, value.y, line);
}

fn match_all_sync(mask: u32, value: u32, line: u32) -> u32 {
    let lanes = compare_lanes(mask, value, line);
    return select(0u, lanes.x, lanes.y == 0u);
}

fn match_all_sync_64(mask: u32, value: U64, line: u32) -> u32 {
    return match_all_sync(mask, value.x, line) & match_all_sync(mask, value.y, line);
}

fn reduce_sync(mask: u32, value: u32, operation: u32, line: u32) -> u32 {
    var others = show_value(mask, value, line) & ~(1u << lane_id());
    var total = value;
    for (; others != 0u; others &= others - 1u) {
        total = combine_words(operation, total, value_of_lane(firstTrailingBit(others)));
    }
    workgroupBarrier();
    return total;
}
