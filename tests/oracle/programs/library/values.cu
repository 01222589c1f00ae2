// Pairs, tuples, traits, limits, durations, bitsets and complex numbers.
#include <bitset>
#include <chrono>
#include <complex>
#include <iostream>
#include <limits>
#include <string>
#include <thread>
#include <tuple>
#include <type_traits>
using namespace std;

enum class Mode : short { on };
static_assert(is_same_v<decay_t<const int (&)[3]>, const int *> && is_same_v<decay_t<int(char)>, int (*)(char)>);
static_assert(is_same_v<common_type_t<char, float, long>, float> && is_same_v<make_unsigned_t<long>, unsigned long>);
static_assert(is_same_v<underlying_type_t<Mode>, short> && is_same_v<remove_pointer_t<int *const>, int>);
static_assert(is_integral<const bool>::value && is_signed_v<float> && !is_unsigned_v<char> && !is_pointer_v<int>);
static_assert(is_const_v<int *const> && !is_const_v<const int *> && is_rvalue_reference_v<int &&> && is_array_v<int[2]>);
static_assert(extent_v<int[2][5], 1> == 5 && rank_v<int[2][5]> == 2 && is_invocable_v<int (*)(int), char>);
static_assert(!is_invocable_v<int, int> && !is_trivially_copyable_v<string> && conjunction_v<true_type, is_void<void>>);

template <class T> enable_if_t<is_integral_v<T>> limits() {
    cout << +numeric_limits<T>::min() << " " << +numeric_limits<T>::max() << " " << numeric_limits<T>::digits10 << "\n";
}
template <class T> enable_if_t<is_floating_point_v<T>> limits() {
    typedef numeric_limits<T> L;
    printf("%a %a %a %a %d\n", L::min(), L::lowest(), L::epsilon(), L::denorm_min(), L::quiet_NaN() != L::quiet_NaN());
}
template <size_t... I> size_t sum(index_sequence<I...>) { return (I + ...); }
tuple<int, string, double> describe() { return {32, "lanes", 0.5}; }

int main() {
    limits<bool>(), limits<char>(), limits<unsigned short>(), limits<int>(), limits<long long>(), limits<size_t>();
    limits<float>(), limits<double>();

    auto [count, unit, share] = describe();
    int a = 1, b = 2;
    tie(a, ignore, share) = make_tuple(7, "x", 2);
    tie(a, b) = make_pair(b, a);
    auto t = describe();
    get<1>(t) += "!";
    cout << count << unit << share << a << b << get<1>(t) << (describe() < t) << (tie(a, b) == make_tuple(2, 7))
         << apply([](int n, const string &s, double) { return n + s.size(); }, t) << sum(make_index_sequence<5>()) << "\n";
    pair<string, int> p("k", 1), q = make_pair("k", 2);
    swap(p, q);
    cout << p.second << (p > q) << exchange(a, 9) << a << "\n";

    using namespace chrono;
    auto total = 1500ms + seconds(2);
    duration<double> in_seconds = total;
    cout << total.count() << " " << in_seconds.count() << " " << duration_cast<seconds>(total).count() << " " << total / 100ms << " "
         << (total * 2.5).count() << " " << (total > 3s) << duration<float, micro>(total / 7).count() << "\n";
    high_resolution_clock::time_point start = high_resolution_clock::now();
    this_thread::sleep_for(5ms);
    cout << (high_resolution_clock::now() - start >= 5ms) << (start + 1h > start) << "\n";

    bitset<40> mask(0xf0f0u);
    mask.set(39).flip(0);
    mask[5] = mask[1];
    cout << mask << " " << mask.count() << " " << (~mask >> 30).to_ulong() << " " << (bitset<4>("1100") ^ bitset<4>(6)) << "\n";

    complex<double> z(3, -4), w = polar(2.0, 0.5);
    z *= 2.0;
    cout << z << abs(z) << conj(z) + 1.0 << z * w << z / w << sqrt(z) << exp(w) << pow(z, 3) << pow(w, 0.5) << norm(z) << "\n";
}
