// Binary heaps. Equal elements come out in the same order as from libstdc++.
#pragma once
#include <lanelab/std/basic_algorithms.h>

namespace std {

template <class It, class T, class Less> void __sift_up(It heap, ptrdiff_t hole, ptrdiff_t top, T &value, Less &less) {
    for (; hole > top && less(heap[(hole - 1) / 2], value); hole = (hole - 1) / 2)
        heap[hole] = __MOVE(heap[(hole - 1) / 2]);
    heap[hole] = __MOVE(value);
}

// Lets the hole at `top` fall to a leaf, then lets `value` rise from there.
template <class It, class T, class Less> void __fill_hole(It heap, ptrdiff_t top, ptrdiff_t size, T value, Less &less) {
    ptrdiff_t hole = top;
    for (ptrdiff_t child; (child = 2 * hole + 1) < size; hole = child) {
        if (child + 1 < size && !less(heap[child + 1], heap[child])) ++child;
        heap[hole] = __MOVE(heap[child]);
    }
    std::__sift_up(heap, hole, top, value, less);
}

// Exchanges the greatest element with `*outside`.
template <class It, class Less> void __replace_top(It first, It last, It outside, Less &less) {
    __value_of<It> value = __MOVE(*outside);
    *outside = __MOVE(*first);
    std::__fill_hole(first, 0, last - first, __MOVE(value), less);
}

template <class It, class Less = less<>> void push_heap(It first, It last, Less less = Less()) {
    __value_of<It> value = __MOVE(last[-1]);
    std::__sift_up(first, last - first - 1, 0, value, less);
}
template <class It, class Less = less<>> void pop_heap(It first, It last, Less less = Less()) {
    if (last - first > 1) std::__replace_top(first, last - 1, last - 1, less);
}
template <class It, class Less = less<>> void make_heap(It first, It last, Less less = Less()) {
    for (ptrdiff_t parent = (last - first) / 2 - 1; parent >= 0; --parent)
        std::__fill_hole(first, parent, last - first, __MOVE(first[parent]), less);
}
template <class It, class Less = less<>> void sort_heap(It first, It last, Less less = Less()) {
    for (; last - first > 1; --last) std::pop_heap(first, last, less);
}

} // namespace std
