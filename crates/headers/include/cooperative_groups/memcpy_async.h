// The copy is shared between the group's threads and done at once, so waiting for it is a barrier.
#pragma once
#include <cooperative_groups.h>

namespace cooperative_groups {

template <class Group, class T> __device__ void memcpy_async(const Group &group, T *to, const T *from, size_t bytes) {
    for (size_t i = group.thread_rank(); i < bytes / sizeof(T); i += group.size()) to[i] = from[i];
    if (group.thread_rank() == 0)
        for (size_t i = bytes - bytes % sizeof(T); i < bytes; ++i) ((char *)to)[i] = ((const char *)from)[i];
}
template <class Group, class T>
__device__ void memcpy_async(const Group &group, T *to, size_t room, const T *from, size_t count) {
    cooperative_groups::memcpy_async(group, to, from, (count < room ? count : room) * sizeof(T));
}
template <class Group> __device__ void wait(const Group &group) { group.sync(); }
template <unsigned Pending, class Group> __device__ void wait_prior(const Group &group) { group.sync(); }

} // namespace cooperative_groups
