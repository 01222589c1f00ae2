// Algorithms that treat each element on its own.
#pragma once
#include <lanelab/thrust/functional.h>
#include <lanelab/thrust/iterators.h>
#include <vector>

namespace thrust {

// The head of an algorithm, up to its result: it runs by policy `D` and has these further template parameters.
#define __ALGORITHM(...) template <bool D, __VA_ARGS__> __BOTH

__ALGORITHM(class It, class F) It for_each_n(__policy<D> policy, It first, ptrdiff_t count, F visit) {
    thrust::__for_indices(policy, count, __STEP(i) { visit(__at(first, i)); });
    return first + count;
}
__ALGORITHM(class It, class F) It for_each(__policy<D> policy, It first, It last, F visit) {
    return thrust::for_each_n(policy, first, last - first, visit);
}

// Writes `step(i)` to each of `count` elements.
__ALGORITHM(class Out, class Step) Out __write(__policy<D> policy, Out out, ptrdiff_t count, Step step) {
    thrust::__for_indices(policy, count, __STEP(i) { __at(out, i) = step(i); });
    return out + count;
}
__ALGORITHM(class Out, class F) void tabulate(__policy<D> policy, Out first, Out last, F of_index) {
    thrust::__write(policy, first, last - first, of_index);
}
__ALGORITHM(class Out, class T) Out fill_n(__policy<D> policy, Out first, ptrdiff_t count, T value) {
    __value_of<Out> element = value;
    return thrust::__write(policy, first, count, __STEP(i) { return element; });
}
__ALGORITHM(class Out, class T) void fill(__policy<D> policy, Out first, Out last, T value) {
    thrust::fill_n(policy, first, last - first, value);
}
__ALGORITHM(class Out, class F) Out generate_n(__policy<D> policy, Out first, ptrdiff_t count, F make) {
    return thrust::__write(policy, first, count, __STEP(i) { return make(); });
}
__ALGORITHM(class Out, class F) void generate(__policy<D> policy, Out first, Out last, F make) {
    thrust::generate_n(policy, first, last - first, make);
}
__ALGORITHM(class Out, class T = __value_of<Out>)
void sequence(__policy<D> policy, Out first, Out last, T start = T(0), T stride = T(1)) {
    thrust::__write(policy, first, last - first, __STEP(i) { return start + stride * T(i); });
}

__ALGORITHM(class In, class Out, class F) Out transform(__policy<D> policy, In first, In last, Out out, F change) {
    return thrust::__write(policy, out, last - first, __STEP(i) { return change(__at(first, i)); });
}
__ALGORITHM(class A, class B, class Out, class F)
Out transform(__policy<D> policy, A first, A last, B other, Out out, F combine) {
    return thrust::__write(policy, out, last - first, __STEP(i) { return combine(__at(first, i), __at(other, i)); });
}
__ALGORITHM(class In, class Stencil, class Out, class F, class Predicate)
Out transform_if(__policy<D> policy, In first, In last, Stencil stencil, Out out, F change, Predicate wanted) {
    thrust::__for_indices(policy, last - first, __STEP(i) {
        if (wanted(__at(stencil, i))) __at(out, i) = change(__at(first, i));
    });
    return out + (last - first);
}
__ALGORITHM(class In, class Out, class F, class Predicate)
Out transform_if(__policy<D> policy, In first, In last, Out out, F change, Predicate wanted) {
    return thrust::transform_if(policy, first, last, first, out, change, wanted);
}

__ALGORITHM(class It, class Stencil, class Predicate, class T)
void replace_if(__policy<D> policy, It first, It last, Stencil stencil, Predicate stale, T value) {
    constant_iterator<__value_of<It>> values(value);
    thrust::transform_if(policy, values, values + (last - first), stencil, first, identity<>(), stale);
}
__ALGORITHM(class It, class Predicate, class T)
void replace_if(__policy<D> policy, It first, It last, Predicate stale, T value) {
    thrust::replace_if(policy, first, last, first, stale, value);
}
__ALGORITHM(class It, class T) void replace(__policy<D> policy, It first, It last, T old, T value) {
    thrust::replace_if(policy, first, last, __equal_to_value<T>{old}, value);
}

__ALGORITHM(class In, class Out) Out copy(__policy<D> policy, In first, In last, Out out) {
    if constexpr (D) {
        return thrust::__write(policy, out, last - first, __STEP(i) { return __at(first, i); });
    } else {
        for (; first != last; ++first, ++out) *out = *first;
        return out;
    }
}
__ALGORITHM(class In, class Out) Out copy_n(__policy<D> policy, In first, ptrdiff_t count, Out out) {
    return thrust::copy(policy, first, first + count, out);
}
__ALGORITHM(class Indices, class In, class Out)
Out gather(__policy<D> policy, Indices first, Indices last, In from, Out out) {
    return thrust::__write(policy, out, last - first, __STEP(i) { return __at(from, __at(first, i)); });
}
__ALGORITHM(class In, class Indices, class Out)
void scatter(__policy<D> policy, In first, In last, Indices to, Out out) {
    thrust::__for_indices(policy, last - first, __STEP(i) { __at(out, __at(to, i)) = __at(first, i); });
}
__ALGORITHM(class In, class Indices, class Stencil, class Out, class Predicate = identity<>)
void scatter_if(__policy<D> policy, In first, In last, Indices to, Stencil stencil, Out out,
                Predicate wanted = Predicate()) {
    thrust::transform_if(policy, first, last, stencil, thrust::make_permutation_iterator(out, to), identity<>(),
                         wanted);
}
__ALGORITHM(class A, class B) B swap_ranges(__policy<D> policy, A first, A last, B other) {
    thrust::__for_indices(policy, last - first, __STEP(i) {
        __value_of<A> kept = __at(first, i);
        __at(first, i) = __at(other, i);
        __at(other, i) = kept;
    });
    return other + (last - first);
}
__ALGORITHM(class It) void reverse(__policy<D> policy, It first, It last) {
    thrust::swap_ranges(policy, first, first + (last - first) / 2, reverse_iterator<It>(last));
}
__ALGORITHM(class In, class Out) Out reverse_copy(__policy<D> policy, In first, In last, Out out) {
    return thrust::copy_n(policy, reverse_iterator<In>(last), last - first, out);
}

// A copy of a range, for an algorithm that overwrites what it reads.
template <class T, bool D> struct __snapshot : __scratch<T, D> {
    template <class It> __BOTH __snapshot(__policy<D> policy, It first, ptrdiff_t count) : __scratch<T, D>(count) {
        thrust::copy_n(policy, first, count, this->items);
    }
};

__ALGORITHM(class In, class Out, class Subtract = minus<__value_of<In>>)
Out adjacent_difference(__policy<D> policy, In first, In last, Out out, Subtract subtract = Subtract()) {
    __snapshot<__value_of<In>, D> snapshot(policy, first, last - first);
    __value_of<In> *items = snapshot.items;
    thrust::__for_indices(policy, last - first, __STEP(i) {
        if (i == 0) __at(out, i) = items[i];
        else __at(out, i) = subtract(items[i], items[i - 1]);
    });
    return out + (last - first);
}

__WITHOUT_POLICY(for_each) __WITHOUT_POLICY(for_each_n) __WITHOUT_POLICY(tabulate) __WITHOUT_POLICY(fill)
__WITHOUT_POLICY(fill_n) __WITHOUT_POLICY(generate) __WITHOUT_POLICY(generate_n) __WITHOUT_POLICY(sequence)
__WITHOUT_POLICY(transform) __WITHOUT_POLICY(transform_if) __WITHOUT_POLICY(replace) __WITHOUT_POLICY(replace_if)
__WITHOUT_POLICY(gather) __WITHOUT_POLICY(scatter) __WITHOUT_POLICY(scatter_if) __WITHOUT_POLICY(swap_ranges)
__WITHOUT_POLICY(reverse) __WITHOUT_POLICY(reverse_copy) __WITHOUT_POLICY(adjacent_difference)

// Whether `It` is the address of consecutive `T`s, which `cudaMemcpy` can reach.
template <class It, class T>
constexpr bool __addresses = std::__is_one_of<It, T *, const T *, device_ptr<T>, device_ptr<const T>, universal_ptr<T>,
                                              universal_ptr<const T>>;

// Only copies may cross between host and device. A side that is not plain memory goes through some that is.
template <class In, class Out> Out copy(In first, In last, Out out) {
    typedef __value_of<In> T;
    constexpr int memories = __memories<In, Out>;
    constexpr bool from_device = __memories<In> == __device_memory;
    if constexpr (memories == __host_memory) {
        return std::copy(first, last, out);
    } else if constexpr (__addresses<In, T> && __addresses<Out, T>) {
        if (first != last)
            __check(cudaMemcpy(raw_pointer_cast(out), raw_pointer_cast(first), (last - first) * sizeof(T),
                               cudaMemcpyDefault));
        return out + (last - first);
    } else if constexpr (!(memories & __host_memory)) {
        return thrust::copy(device, first, last, out);
    } else if constexpr (from_device == __addresses<In, T>) {
        ptrdiff_t count = std::distance(first, last);
        __scratch<T, false> staged(count);
        return thrust::copy(staged.items, thrust::copy(first, last, staged.items), out);
    } else {
        __scratch<T, true> staged(last - first);
        device_ptr<T> items(staged.items);
        return thrust::copy(items, thrust::copy(first, last, items), out);
    }
}
template <class In, class Out> Out copy_n(In first, ptrdiff_t count, Out out) {
    return thrust::copy(first, std::next(first, count), out);
}

} // namespace thrust
