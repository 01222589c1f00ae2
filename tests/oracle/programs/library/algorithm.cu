// <algorithm> and <numeric>, including where unstable sorts leave equal elements.
#include "show.h"
#include <algorithm>
#include <functional>
#include <iterator>
#include <numeric>
#include <vector>
using namespace std;

vector<int> numbers(int count, int limit) {
    vector<int> v(count);
    generate(v.begin(), v.end(), [=] { return rand() % limit; });
    return v;
}

int main() {
    auto by_tens = [](int a, int b) { return a / 10 < b / 10; };
    const vector<int> source = numbers(60, 100);
    vector<int> v = source;
    sort(v.begin(), v.end(), by_tens), show("sort", v), v = source;
    stable_sort(v.begin(), v.end(), by_tens), show("stable", v), v = source;
    partial_sort(v.begin(), v.begin() + 9, v.end(), by_tens), show("partial", v), v = source;
    nth_element(v.begin(), v.begin() + 30, v.end()), show("nth", v), v = source;
    make_heap(v.begin(), v.end(), by_tens), pop_heap(v.begin(), v.end(), by_tens), show("heap", v), v = source;
    partition(v.begin(), v.end(), [](int x) { return x % 3 == 0; }), show("partition", v), v = source;
    stable_partition(v.begin(), v.end(), [](int x) { return x % 3 == 0; }), show("stable partition", v);

    v = numbers(3000, 500);
    sort(v.rbegin(), v.rend());
    cout << is_sorted(v.begin(), v.end(), greater<int>()) << is_sorted(v.begin(), v.end()) << "\n";
    reverse(v.begin(), v.end());
    auto range = equal_range(v.begin(), v.end(), 250);
    cout << range.first - v.begin() << " " << range.second - v.begin() << " " << count(v.begin(), v.end(), 250) << " "
         << binary_search(v.begin(), v.end(), 500) << "\n";

    v = numbers(14, 6);
    auto extremes = minmax_element(v.begin(), v.end());
    cout << extremes.first - v.begin() << " " << extremes.second - v.begin() << " "
         << adjacent_find(v.begin(), v.end()) - v.begin() << " " << max({3, 9, 4}) << min(2.5, 1.5) << clamp(7, 0, 5) << "\n";
    rotate(v.begin(), v.begin() + 3, v.end());
    replace(v.begin(), v.end(), 0, 9);
    v.erase(remove(v.begin(), v.end(), 2), v.end());
    v.erase(unique(v.begin(), v.end()), v.end());
    show("pruned", v);

    int a[] = {1, 2, 2, 5, 7}, b[] = {2, 3, 7, 8};
    ostream_iterator<int> out(cout, ",");
    merge(begin(a), end(a), begin(b), end(b), out), cout << " ";
    set_union(a, a + 5, b, b + 4, out), cout << " ";
    set_intersection(a, a + 5, b, b + 4, out), cout << " ";
    set_difference(a, a + 5, b, b + 4, out), cout << " ";
    set_symmetric_difference(a, a + 5, b, b + 4, out), cout << "\n";
    int orders = 1;
    while (next_permutation(a, a + size(a))) orders++;
    cout << orders << " " << all_of(a, a + 5, [](int x) { return x > 0; }) << equal(a + 1, a + 2, b, b + 1) << "\n";

    v.clear();
    copy_if(a, a + 5, back_inserter(v), [](int x) { return x != 5; });
    partial_sum(v.begin(), v.end(), v.begin()), show("partial sum", v);
    adjacent_difference(v.begin(), v.end(), v.begin()), show("differences", v);
    exclusive_scan(v.begin(), v.end(), v.begin(), 10), show("exclusive", v);
    vector<float> thirds(1001);
    for (size_t i = 0; i < thirds.size(); i++) thirds[i] = i / 3.0f + 0.1f;
    printf("%.3f %.3f %d %.1f %d %d\n", accumulate(thirds.begin(), thirds.end(), 0.0f), reduce(thirds.begin(), thirds.end()),
           accumulate(thirds.begin(), thirds.end(), 0), transform_reduce(thirds.begin(), thirds.end(), thirds.begin(), 0.0f),
           gcd(84, -36), lcm(4, 6));
}
