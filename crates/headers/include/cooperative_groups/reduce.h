#pragma once
#include <cooperative_groups/scan.h>

namespace cooperative_groups {

// Every thread of the group gets the result.
template <class Group, class T, class Combine> __device__ T reduce(const Group &group, T value, Combine combine) {
    if constexpr (__is_same(Group, coalesced_group))
        if (group.size() < 32)
            return group.shfl(cooperative_groups::inclusive_scan(group, value, combine), group.size() - 1);
    for (unsigned bit = group.size() / 2; bit > 0; bit /= 2)
        value = combine(value, group.shfl(value, group.thread_rank() ^ bit));
    return value;
}

} // namespace cooperative_groups
