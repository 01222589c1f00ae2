#pragma once
#include <cooperative_groups.h>

namespace cooperative_groups {

// Unlike their namesakes in `std`, `less` and `greater` return a value.
#define __COMBINER(name, result)                                                                                       \
    template <class T> struct name {                                                                                   \
        __device__ T operator()(T a, T b) const { return result; }                                                     \
    };
__COMBINER(plus, a + b)
__COMBINER(less, b < a ? b : a)
__COMBINER(greater, a < b ? b : a)
__COMBINER(bit_and, a & b)
__COMBINER(bit_or, a | b)
__COMBINER(bit_xor, a ^ b)
#undef __COMBINER

template <class Group, class T, class Combine = plus<T>>
__device__ T inclusive_scan(const Group &group, T value, Combine combine = Combine()) {
    for (unsigned by = 1; by < group.size(); by *= 2) {
        T earlier = group.shfl_up(value, by);
        if (by <= group.thread_rank()) value = combine(value, earlier);
    }
    return value;
}

template <class Group, class T, class Combine = plus<T>>
__device__ T exclusive_scan(const Group &group, T value, Combine combine = Combine()) {
    T earlier = group.shfl_up(cooperative_groups::inclusive_scan(group, value, combine), 1);
    return group.thread_rank() == 0 ? T() : earlier;
}

} // namespace cooperative_groups
