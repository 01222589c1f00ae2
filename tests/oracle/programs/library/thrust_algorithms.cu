// Each family of thrust algorithms, on the device and on the host, over more elements than one block takes.
#include <cstdio>
#include <thrust/adjacent_difference.h>
#include <thrust/binary_search.h>
#include <thrust/copy.h>
#include <thrust/count.h>
#include <thrust/device_vector.h>
#include <thrust/equal.h>
#include <thrust/extrema.h>
#include <thrust/find.h>
#include <thrust/gather.h>
#include <thrust/host_vector.h>
#include <thrust/inner_product.h>
#include <thrust/logical.h>
#include <thrust/merge.h>
#include <thrust/partition.h>
#include <thrust/reduce.h>
#include <thrust/remove.h>
#include <thrust/replace.h>
#include <thrust/reverse.h>
#include <thrust/scan.h>
#include <thrust/scatter.h>
#include <thrust/sequence.h>
#include <thrust/set_operations.h>
#include <thrust/sort.h>
#include <thrust/transform_reduce.h>
#include <thrust/transform_scan.h>
#include <thrust/unique.h>

struct Odd { __host__ __device__ bool operator()(int x) const { return x & 1; } };
struct LastDigit { __host__ __device__ int operator()(int x) const { return x % 10; } };
struct ByLastDigit { __host__ __device__ bool operator()(int a, int b) const { return a % 10 < b % 10; } };

template <class It> void digest(const char *label, It first, It last) {
    unsigned hash = 0;
    for (int item : thrust::host_vector<int>(first, last)) hash = hash * 31 + item;
    printf("%s %d:%08x ", label, int(last - first), hash);
}

template <class Vector> void reduce_and_scan(const Vector &in) {
    auto first = in.begin(), last = in.end();
    printf("%d %d %d %ld %d %d\n", thrust::reduce(first, last), thrust::reduce(first, last, -1, thrust::maximum<int>()),
           thrust::transform_reduce(first, last, LastDigit(), 7, thrust::plus<int>()), thrust::inner_product(first, last, first, 0L),
           (int)thrust::count(first, last, 17), thrust::reduce(first, first, 5));
    printf("%d %d %d %d %d%d%d\n", int(thrust::min_element(first, last) - first), int(thrust::max_element(first, last) - first),
           int(thrust::find(first, last, 17) - first), int(thrust::is_sorted_until(first, last) - first),
           thrust::any_of(first, last, Odd()), thrust::all_of(first, last, Odd()), thrust::equal(first, last, first));
    Vector out = in;
    digest("inclusive", out.begin(), thrust::inclusive_scan(out.begin(), out.end(), out.begin()));
    digest("differences", out.begin(), thrust::adjacent_difference(out.begin(), out.end(), out.begin()));
    digest("exclusive", out.begin(), thrust::exclusive_scan(out.begin(), out.end(), out.begin(), 3));
    digest("transformed", out.begin(), thrust::transform_inclusive_scan(first, last, out.begin(), LastDigit(), thrust::plus<int>()));
    puts("");
}

template <class Vector> void choose(const Vector &in) {
    Vector out(in.size());
    digest("copy_if", out.begin(), thrust::copy_if(in.begin(), in.end(), out.begin(), Odd()));
    out = in, digest("remove_if", out.begin(), thrust::remove_if(out.begin(), out.end(), Odd()));
    out = in, digest("partition", thrust::stable_partition(out.begin(), out.end(), Odd()), out.end());
    thrust::replace_if(out.begin(), out.end(), Odd(), -1);
    thrust::reverse(out.begin(), out.end());
    digest("unique", out.begin(), thrust::unique(out.begin(), out.end()));
    puts("");
}

template <class Vector> void sort_and_group(const Vector &in) {
    Vector keys = in, order(in.size()), out(in.size()), sums(in.size());
    thrust::stable_sort(keys.begin(), keys.end(), ByLastDigit());
    digest("stable", keys.begin(), keys.end());
    thrust::sequence(order.begin(), order.end());
    thrust::stable_sort_by_key(keys.begin(), keys.end(), order.begin());
    digest("gather", out.begin(), thrust::gather(order.begin(), order.end(), in.begin(), out.begin()));
    thrust::scatter(in.begin(), in.end(), order.begin(), out.begin());
    digest("scatter", out.begin(), out.end());
    auto ends = thrust::reduce_by_key(keys.begin(), keys.end(), order.begin(), out.begin(), sums.begin());
    digest("keys", out.begin(), ends.first), digest("sums", sums.begin(), ends.second);
    puts("");
    digest("inclusive by key", out.begin(), thrust::inclusive_scan_by_key(keys.begin(), keys.end(), in.begin(), out.begin()));
    digest("exclusive by key", out.begin(), thrust::exclusive_scan_by_key(keys.begin(), keys.end(), in.begin(), out.begin(), 2));
    digest("bounds", out.begin(), thrust::upper_bound(keys.begin(), keys.end(), in.begin(), in.end(), out.begin()));
    printf("%d %d\n", int(thrust::lower_bound(keys.begin(), keys.end(), 100) - keys.begin()), thrust::binary_search(keys.begin(), keys.end(), 999));

    Vector a(in.begin(), in.begin() + 300), b(in.begin() + 300, in.begin() + 501);
    thrust::sort(a.begin(), a.end()), thrust::sort(b.begin(), b.end());
    digest("merge", out.begin(), thrust::merge(a.begin(), a.end(), b.begin(), b.end(), out.begin()));
    digest("union", out.begin(), thrust::set_union(a.begin(), a.end(), b.begin(), b.end(), out.begin()));
    digest("intersection", out.begin(), thrust::set_intersection(a.begin(), a.end(), b.begin(), b.end(), out.begin()));
    digest("difference", out.begin(), thrust::set_difference(a.begin(), a.end(), b.begin(), b.end(), out.begin()));
    digest("unique by key", order.begin(), thrust::unique_by_key(keys.begin(), keys.end(), order.begin()).second);
    puts("");
}

template <class Vector> void exercise(const Vector &in) { reduce_and_scan(in), choose(in), sort_and_group(in); }

int main() {
    thrust::host_vector<int> numbers(1237);
    for (int &n : numbers) n = rand() % 200;
    exercise(thrust::device_vector<int>(numbers));
    exercise(numbers);
}
