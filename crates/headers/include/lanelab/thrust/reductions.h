// Reductions, searches and scans. On the device each thread takes a run of neighbours, and the runs' results are
// combined in the same way, so an operator only has to be associative.
#pragma once
#include <lanelab/thrust/transformations.h>

namespace thrust {

constexpr ptrdiff_t __run_length = 16;

// `items[i * stride + stride - 1]`. Being one type for every level, it ends the templates' recursion.
template <class T> struct __last_of_each {
    const T *items;
    ptrdiff_t stride;
    __BOTH const T &operator()(ptrdiff_t i) const { return items[(i + 1) * stride - 1]; }
};

// Adds `term(0)` to `term(count - 1)` to `start`.
__ALGORITHM(class Term, class T, class Add) T __sum(__policy<D> policy, ptrdiff_t count, Term term, T start, Add add) {
    if (count <= __run_length || !policy.is_parallel())
        return thrust::__compute<T>(policy, __STEP(unused) {
            T total = start;
            for (ptrdiff_t i = 0; i < count; ++i) total = add(total, term(i));
            return total;
        });
    ptrdiff_t runs = (count + __run_length - 1) / __run_length;
    __scratch<T, D> totals(runs);
    thrust::__write(policy, totals.items, runs, __STEP(run) {
        ptrdiff_t i = run * __run_length, end = i + __run_length < count ? i + __run_length : count;
        T total = term(i);
        while (++i < end) total = add(total, term(i));
        return total;
    });
    return thrust::__sum(policy, runs, __last_of_each<T>{totals.items, 1}, start, add);
}

// Sets `sums[i]` to the sum of `term(0)` to `term(i)`.
__ALGORITHM(class Term, class T, class Add)
void __running_sums(__policy<D> policy, ptrdiff_t count, Term term, T *sums, Add add) {
    if (count <= 0) return;
    ptrdiff_t length = policy.is_parallel() ? __run_length : count, runs = (count + length - 1) / length;
    thrust::__for_indices(policy, runs, __STEP(run) {
        ptrdiff_t i = run * length, end = i + length < count ? i + length : count;
        sums[i] = term(i);
        while (++i < end) sums[i] = add(sums[i - 1], term(i));
    });
    if (runs == 1) return;
    __scratch<T, D> scratch(runs - 1);
    T *carried = scratch.items, *later = sums + length;
    thrust::__running_sums(policy, runs - 1, __last_of_each<T>{sums, length}, carried, add);
    thrust::__write(policy, later, count - length, __STEP(i) { return add(carried[i / __run_length], later[i]); });
}

__ALGORITHM(class It, class T = __value_of<It>, class Add = plus<T>)
T reduce(__policy<D> policy, It first, It last, T start = T(), Add add = Add()) {
    return thrust::__sum(policy, last - first, __STEP(i) { return __at(first, i); }, start, add);
}
__ALGORITHM(class It, class F, class T, class Add)
T transform_reduce(__policy<D> policy, It first, It last, F change, T start, Add add) {
    return thrust::__sum(policy, last - first, __STEP(i) { return change(__at(first, i)); }, start, add);
}
__ALGORITHM(class A, class B, class T, class Add = plus<T>, class Multiply = multiplies<T>)
T inner_product(__policy<D> policy, A first, A last, B other, T start, Add add = Add(),
                Multiply multiply = Multiply()) {
    return thrust::__sum(
        policy, last - first, __STEP(i) { return multiply(__at(first, i), __at(other, i)); }, start, add);
}
__ALGORITHM(class It, class Predicate) ptrdiff_t count_if(__policy<D> policy, It first, It last, Predicate wanted) {
    return thrust::__sum(
        policy, last - first, __STEP(i) { return wanted(__at(first, i)) ? 1 : 0; }, 0L, plus<ptrdiff_t>());
}
__ALGORITHM(class It, class T) ptrdiff_t count(__policy<D> policy, It first, It last, T value) {
    return thrust::count_if(policy, first, last, __equal_to_value<T>{value});
}

// The first index that is `wanted`, or `count`.
__ALGORITHM(class Wanted) ptrdiff_t __first_index(__policy<D> policy, ptrdiff_t count, Wanted wanted) {
    return thrust::__sum(policy, count, __STEP(i) { return wanted(i) ? i : count; }, count, minimum<ptrdiff_t>());
}
__ALGORITHM(class It, class Predicate) It find_if(__policy<D> policy, It first, It last, Predicate wanted) {
    return first + thrust::__first_index(policy, last - first, __STEP(i) { return wanted(__at(first, i)); });
}
__ALGORITHM(class It, class Predicate) It find_if_not(__policy<D> policy, It first, It last, Predicate unwanted) {
    return thrust::find_if(policy, first, last, thrust::not_fn(unwanted));
}
__ALGORITHM(class It, class T) It find(__policy<D> policy, It first, It last, T value) {
    return thrust::find_if(policy, first, last, __equal_to_value<T>{value});
}
__ALGORITHM(class It, class Predicate) bool all_of(__policy<D> policy, It first, It last, Predicate holds) {
    return thrust::find_if_not(policy, first, last, holds) == last;
}
__ALGORITHM(class It, class Predicate) bool any_of(__policy<D> policy, It first, It last, Predicate holds) {
    return thrust::find_if(policy, first, last, holds) != last;
}
__ALGORITHM(class It, class Predicate) bool none_of(__policy<D> policy, It first, It last, Predicate holds) {
    return thrust::find_if(policy, first, last, holds) == last;
}
__ALGORITHM(class A, class B, class Same = equal_to<>)
pair<A, B> mismatch(__policy<D> policy, A first, A last, B other, Same same = Same()) {
    ptrdiff_t at =
        thrust::__first_index(policy, last - first, __STEP(i) { return !same(__at(first, i), __at(other, i)); });
    return {first + at, other + at};
}
__ALGORITHM(class A, class B, class Same = equal_to<>)
bool equal(__policy<D> policy, A first, A last, B other, Same same = Same()) {
    return thrust::mismatch(policy, first, last, other, same).first == last;
}
__ALGORITHM(class It, class Less = less<>)
It is_sorted_until(__policy<D> policy, It first, It last, Less less = Less()) {
    return first == last ? last : thrust::mismatch(policy, first + 1, last, first, thrust::not_fn(less)).first;
}
__ALGORITHM(class It, class Less = less<>) bool is_sorted(__policy<D> policy, It first, It last, Less less = Less()) {
    return thrust::is_sorted_until(policy, first, last, less) == last;
}

__ALGORITHM(class It, class Less = less<>) It min_element(__policy<D> policy, It first, It last, Less less = Less()) {
    auto lesser = [=] __BOTH(ptrdiff_t a, ptrdiff_t b) mutable { return less(__at(first, b), __at(first, a)) ? b : a; };
    return first + thrust::__sum(policy, last - first, identity<ptrdiff_t>(), 0L, lesser);
}
__ALGORITHM(class It, class Less = less<>) It max_element(__policy<D> policy, It first, It last, Less less = Less()) {
    auto greater = [=] __BOTH(ptrdiff_t a, ptrdiff_t b) mutable {
        return less(__at(first, a), __at(first, b)) ? b : a;
    };
    return first + thrust::__sum(policy, last - first, identity<ptrdiff_t>(), 0L, greater);
}
__ALGORITHM(class It, class Less = less<>)
pair<It, It> minmax_element(__policy<D> policy, It first, It last, Less less = Less()) {
    return {thrust::min_element(policy, first, last, less), thrust::max_element(policy, first, last, less)};
}

// The sums are kept apart until all are known, so that a scan may overwrite its input.
template <class T, bool D, class Term, class Out, class Add>
__BOTH Out __scan(__policy<D> policy, ptrdiff_t count, Term term, Out out, Add add) {
    __scratch<T, D> sums(count);
    thrust::__running_sums(policy, count, term, sums.items, add);
    return thrust::copy_n(policy, sums.items, count, out);
}
__ALGORITHM(class In, class Out, class Add = plus<>)
Out inclusive_scan(__policy<D> policy, In first, In last, Out out, Add add = Add()) {
    return thrust::__scan<__value_of<In>>(policy, last - first, __STEP(i) { return __at(first, i); }, out, add);
}
__ALGORITHM(class In, class Out, class T = __value_of<In>, class Add = plus<>)
Out exclusive_scan(__policy<D> policy, In first, In last, Out out, T start = T(), Add add = Add()) {
    return thrust::__scan<T>(
        policy, last - first, __STEP(i) { return i == 0 ? start : T(__at(first, i - 1)); }, out, add);
}
__ALGORITHM(class In, class Out, class F, class Add)
Out transform_inclusive_scan(__policy<D> policy, In first, In last, Out out, F change, Add add) {
    transform_iterator<F, In> changed(first, change);
    return thrust::inclusive_scan(policy, changed, changed + (last - first), out, add);
}
__ALGORITHM(class In, class Out, class F, class T, class Add)
Out transform_exclusive_scan(__policy<D> policy, In first, In last, Out out, F change, T start, Add add) {
    transform_iterator<F, In> changed(first, change);
    return thrust::exclusive_scan(policy, changed, changed + (last - first), out, start, add);
}

// Whether the key at an index differs from the one before.
template <class Keys, class Same> struct __starts_segment {
    Keys keys;
    Same same;
    __BOTH bool operator()(ptrdiff_t i) { return i == 0 || !same(__at(keys, i - 1), __at(keys, i)); }
};

// A scan that begins again wherever a segment `starts`.
template <class T, bool D, class Starts, class Term, class Out, class Add>
__BOTH Out __scan_segments(__policy<D> policy, ptrdiff_t count, Starts starts, Term term, Out out, Add add) {
    typedef pair<bool, T> Sum;
    auto add_within = [=] __BOTH(const Sum &a, const Sum &b) mutable {
        return b.first ? b : Sum(a.first, add(a.second, b.second));
    };
    __scratch<Sum, D> scratch(count);
    Sum *sums = scratch.items;
    thrust::__running_sums(policy, count, __STEP(i) { return Sum(starts(i), term(i)); }, sums, add_within);
    return thrust::__write(policy, out, count, __STEP(i) { return sums[i].second; });
}
__ALGORITHM(class Keys, class In, class Out, class Same = equal_to<>, class Add = plus<>)
Out inclusive_scan_by_key(__policy<D> policy, Keys first, Keys last, In values, Out out, Same same = Same(),
                          Add add = Add()) {
    __starts_segment<Keys, Same> starts{first, same};
    return thrust::__scan_segments<__value_of<In>>(
        policy, last - first, starts, __STEP(i) { return __at(values, i); }, out, add);
}
__ALGORITHM(class Keys, class In, class Out, class T = __value_of<In>, class Same = equal_to<>, class Add = plus<>)
Out exclusive_scan_by_key(__policy<D> policy, Keys first, Keys last, In values, Out out, T start = T(),
                          Same same = Same(), Add add = Add()) {
    __starts_segment<Keys, Same> starts{first, same};
    auto term = __STEP(i) { return starts(i) ? start : T(__at(values, i - 1)); };
    return thrust::__scan_segments<T>(policy, last - first, starts, term, out, add);
}

__WITHOUT_POLICY(reduce) __WITHOUT_POLICY(transform_reduce) __WITHOUT_POLICY(inner_product) __WITHOUT_POLICY(count)
__WITHOUT_POLICY(count_if) __WITHOUT_POLICY(find) __WITHOUT_POLICY(find_if) __WITHOUT_POLICY(find_if_not)
__WITHOUT_POLICY(all_of) __WITHOUT_POLICY(any_of) __WITHOUT_POLICY(none_of) __WITHOUT_POLICY(mismatch)
__WITHOUT_POLICY(equal) __WITHOUT_POLICY(is_sorted) __WITHOUT_POLICY(is_sorted_until) __WITHOUT_POLICY(min_element)
__WITHOUT_POLICY(max_element) __WITHOUT_POLICY(minmax_element) __WITHOUT_POLICY(inclusive_scan)
__WITHOUT_POLICY(exclusive_scan) __WITHOUT_POLICY(transform_inclusive_scan) __WITHOUT_POLICY(transform_exclusive_scan)
__WITHOUT_POLICY(inclusive_scan_by_key) __WITHOUT_POLICY(exclusive_scan_by_key)

} // namespace thrust
