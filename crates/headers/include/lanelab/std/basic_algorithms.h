// The part of <algorithm> that every container brings.
#pragma once
#include <lanelab/std/iterator.h>
#include <lanelab/std/minmax.h>
#include <lanelab/std/operators.h>

namespace std {

// Whether one call of `memmove` can stand for a loop, which is far slower to interpret.
template <class From, class To> constexpr bool __copies_as_bytes = false;
template <class From, class To>
constexpr bool __copies_as_bytes<From *, To *> = __is_same(remove_const_t<From>, To) && __is_trivial(To);

// Repeats `items[0]` up to `items[count - 1]`, doubling the filled part each time.
template <class T> void __repeat_first(T *items, size_t count) {
    for (size_t done = 1; done < count; done *= 2)
        memcpy((void *)(items + done), items, (done < count - done ? done : count - done) * sizeof(T));
}

template <class In, class Out> Out copy(In first, In last, Out out) {
    if constexpr (__copies_as_bytes<In, Out>) {
        if (first != last) memmove(out, first, (last - first) * sizeof *out);
        return out + (last - first);
    } else {
        for (; first != last; ++first, ++out) *out = *first;
        return out;
    }
}
template <class In, class Out> Out move(In first, In last, Out out) {
    if constexpr (__copies_as_bytes<In, Out>) {
        return std::copy(first, last, out);
    } else {
        for (; first != last; ++first, ++out) *out = __MOVE(*first);
        return out;
    }
}
template <class In, class Out> Out copy_backward(In first, In last, Out out_end) {
    while (first != last) *--out_end = *--last;
    return out_end;
}
template <class In, class Out> Out move_backward(In first, In last, Out out_end) {
    if constexpr (__copies_as_bytes<In, Out>) {
        return std::copy(first, last, out_end - (last - first)) - (last - first);
    } else {
        while (first != last) *--out_end = __MOVE(*--last);
        return out_end;
    }
}

template <class Out, class Count, class T> Out fill_n(Out out, Count count, const T &value) {
    if (count <= 0) return out;
    if constexpr (__copies_as_bytes<Out, Out>) {
        *out = value;
        std::__repeat_first(out, count);
        return out + size_t(count);
    } else {
        for (size_t left = count; left > 0; --left, ++out) *out = value;
        return out;
    }
}
template <class It, class T> void fill(It first, It last, const T &value) {
    std::fill_n(first, std::distance(first, last), value);
}

template <class A, class B> void iter_swap(A a, B b) { swap(*a, *b); }
template <class A, class B> B swap_ranges(A first, A last, B other) {
    for (; first != last; ++first, ++other) swap(*first, *other);
    return other;
}
template <class It> void reverse(It first, It last) {
    for (; first != last && first != --last; ++first) swap(*first, *last);
}
template <class It> It rotate(It first, It middle, It last) {
    std::reverse(first, middle);
    std::reverse(middle, last);
    std::reverse(first, last);
    return std::next(first, std::distance(middle, last));
}

template <class A, class B, class Same> pair<A, B> mismatch(A first, A last, B other, Same same) {
    while (first != last && same(*first, *other)) ++first, ++other;
    return {first, other};
}
template <class A, class B> pair<A, B> mismatch(A first, A last, B other) {
    while (first != last && *first == *other) ++first, ++other;
    return {first, other};
}
template <class A, class B> bool equal(A first, A last, B other) {
    return std::mismatch(first, last, other).first == last;
}
template <class A, class B, class Same> bool equal(A first, A last, B other, Same same) {
    return std::mismatch(first, last, other, same).first == last;
}
template <class A, class B> bool equal(A first, A last, B other, B other_last) {
    return std::distance(first, last) == std::distance(other, other_last) && std::equal(first, last, other);
}
template <class A, class B, class Same> bool equal(A first, A last, B other, B other_last, Same same) {
    return std::distance(first, last) == std::distance(other, other_last) && std::equal(first, last, other, same);
}
template <class A, class B, class Less = less<>>
bool lexicographical_compare(A a, A a_last, B b, B b_last, Less less = Less()) {
    for (; a != a_last && b != b_last; ++a, ++b) {
        if (less(*a, *b)) return true;
        if (less(*b, *a)) return false;
    }
    return b != b_last;
}

template <class It, class Predicate> It partition_point(It first, It last, Predicate before) {
    for (ptrdiff_t count = std::distance(first, last); count > 0;) {
        ptrdiff_t half = count / 2;
        It middle = std::next(first, half);
        if (before(*middle)) first = ++middle, count -= half + 1;
        else count = half;
    }
    return first;
}
template <class It, class T, class Less = less<>>
It lower_bound(It first, It last, const T &value, Less less = Less()) {
    return std::partition_point(first, last, [&](auto &&item) { return less(item, value); });
}

} // namespace std
