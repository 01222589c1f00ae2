// The unstable sorts pick libstdc++'s pivots, so that equal elements end up where they do on a real machine.
#pragma once
#include <lanelab/std/heap.h>

namespace std {

// The default order. It is written out at each comparison, which saves the interpreter a call.
struct __ascending {
    template <class A, class B> bool operator()(const A &a, const B &b) const { return a < b; }
};
#define __IF_LESS(result, a, b)                                                                                        \
    if constexpr (__is_same(Less, __ascending)) result = a < b;                                                        \
    else result = less(a, b)

template <class It, class Less> void __insertion_sort(It first, It last, Less &less) {
    for (It next = first; next != last; ++next) {
        __value_of<It> value = __MOVE(*next);
        It hole = next;
        for (bool goes_before; hole != first; --hole) {
            __IF_LESS(goes_before, value, hole[-1]);
            if (!goes_before) break;
            *hole = __MOVE(hole[-1]);
        }
        *hole = __MOVE(value);
    }
}

template <class It, class Less> It __median(It a, It b, It c, Less &less) {
    if (less(*a, *b)) return less(*b, *c) ? b : less(*a, *c) ? c : a;
    return less(*a, *c) ? a : less(*b, *c) ? c : b;
}

// Reorders the range and returns a cut: nothing before it is greater than anything from it on.
template <class It, class Less> It __split(It first, It last, Less &less) {
    swap(*first, *std::__median(first + 1, first + (last - first) / 2, last - 1, less));
    for (It low = first, high = last;;) {
        for (bool stays = true; stays;) {
            ++low;
            __IF_LESS(stays, *low, *first);
        }
        for (bool stays = true; stays;) {
            --high;
            __IF_LESS(stays, *first, *high);
        }
        if (!(low < high)) return low;
        swap(*low, *high);
    }
}
#undef __IF_LESS

// How often to split before falling back on a heap.
inline int __split_budget(size_t count) {
    int budget = 0;
    while (count >>= 1) budget += 2;
    return budget;
}

// Makes `[first, middle)` a heap of the least elements.
template <class It, class Less> void __select_least(It first, It middle, It last, Less &less) {
    if (first == middle) return;
    std::make_heap(first, middle, less);
    for (It it = middle; it != last; ++it)
        if (less(*it, *first)) std::__replace_top(first, middle, it, less);
}

template <class It, class Less = __ascending> void partial_sort(It first, It middle, It last, Less less = Less()) {
    std::__select_least(first, middle, last, less);
    std::sort_heap(first, middle, less);
}

template <class It, class Less> void __quicksort(It first, It last, int budget, Less &less) {
    while (last - first > 16) {
        if (budget-- == 0) return std::partial_sort(first, last, last, less);
        It cut = std::__split(first, last, less);
        std::__quicksort(cut, last, budget, less);
        last = cut;
    }
    std::__insertion_sort(first, last, less);
}

template <class It, class Less = __ascending> void sort(It first, It last, Less less = Less()) {
    std::__quicksort(first, last, __split_budget(last - first), less);
}

template <class It, class Less = __ascending> void nth_element(It first, It nth, It last, Less less = Less()) {
    if (nth == last) return;
    for (int budget = __split_budget(last - first); last - first > 3; --budget) {
        if (budget == 0) {
            std::__select_least(first, nth + 1, last, less);
            return swap(*first, *nth);
        }
        It cut = std::__split(first, last, less);
        if (cut <= nth) first = cut;
        else last = cut;
    }
    std::__insertion_sort(first, last, less);
}

template <class It, class Less = __ascending> void inplace_merge(It first, It middle, It last, Less less = Less()) {
    typedef __value_of<It> T;
    T *spare = (T *)malloc(std::distance(first, middle) * sizeof(T)), *spare_end = spare;
    for (It it = first; it != middle; ++it) ::new ((void *)spare_end++) T(__MOVE(*it));
    for (T *left = spare; left != spare_end; ++left, ++first) {
        for (; middle != last && less(*middle, *left); ++middle, ++first) *first = __MOVE(*middle);
        *first = __MOVE(*left);
        left->~T();
    }
    free(spare);
}

template <class It, class Less = __ascending> void stable_sort(It first, It last, Less less = Less()) {
    if (last - first <= 16) return std::__insertion_sort(first, last, less);
    It middle = first + (last - first) / 2;
    std::stable_sort(first, middle, less);
    std::stable_sort(middle, last, less);
    std::inplace_merge(first, middle, last, less);
}

template <class It, class Less = __ascending> It is_sorted_until(It first, It last, Less less = Less()) {
    if (first == last) return last;
    for (It before = first; ++first != last && !less(*first, *before);) before = first;
    return first;
}
template <class It, class Less = __ascending> bool is_sorted(It first, It last, Less less = Less()) {
    return std::is_sorted_until(first, last, less) == last;
}

} // namespace std
