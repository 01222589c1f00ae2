// Merge sort: a bitonic sort in each block, then merges that find their inputs by co-rank.
#include <iostream>
#include <algorithm>
#include <cassert>
#include <numeric>
#include <optional>
#include <random>
#include <string_view>
#include "common/gpu_utils.hpp"

using namespace std::literals;

constexpr auto kRun = 128u;
constexpr auto kPerThread = 8;

struct Record {
    short key;
    char tag;
    int serial;
};

struct ByKey {
    __host__ __device__ constexpr bool operator()(Record const& a, Record const& b) const {
        return a.key != b.key ? a.key < b.key : a.serial < b.serial;
    }
};

template <class T>
class Span {
public:
    __host__ __device__ constexpr Span(T* first, int size) noexcept : first_(first), size_(size) {}
    template <class U, class = typename std::enable_if<std::is_convertible<U*, T*>::value>::type>
    __host__ __device__ constexpr Span(Span<U> other) noexcept : Span(other.begin(), other.size()) {}
    __host__ __device__ T& operator[](int i) const { assert(0 <= i && i < size_); return first_[i]; }
    __host__ __device__ constexpr T* begin() const { return first_; }
    __host__ __device__ constexpr int size() const { return size_; }
    __host__ __device__ auto slice(int from, int count) const -> Span { return {first_ + from, count}; }

private:
    T* first_;
    int size_;
};

template <class T, class Less>
__global__ void bitonic(Span<T> data, Less less) {
    __shared__ T shared[kRun];
    auto const t = threadIdx.x;
    shared[t] = data[blockIdx.x * kRun + t];
    for (auto k = 2u; k <= kRun; k <<= 1)
        for (auto j = k >> 1; j > 0; j >>= 1) {
            __syncthreads();
            if (auto const partner = t ^ j; partner > t && less(shared[partner], shared[t]) == !(t & k)) {
                T const held = shared[t];
                shared[t] = shared[partner];
                shared[partner] = held;
            }
        }
    __syncthreads();
    data[blockIdx.x * kRun + t] = shared[t];
}

template <class T, class Less>
__device__ int coRank(int k, Span<T> a, Span<T> b, Less less) {
    int low = ::max(0, k - b.size()), high = ::min(k, a.size());
    while (low < high) {
        int const i = (low + high) >> 1;
        if (less(b[k - i - 1], a[i])) high = i;
        else low = i + 1;
    }
    return low;
}

template <class T, class Less>
__global__ void merge(Span<T const> in, Span<T> out, int run, Less less) {
    int const start = (blockIdx.x * blockDim.x + threadIdx.x) * kPerThread;
    int const base = start / (2 * run) * (2 * run);
    auto const a = in.slice(base, run), b = in.slice(base + run, run);
    int i = coRank(start - base, a, b, less), j = start - base - i;
    for (int k = 0; k < kPerThread; ++k)
        out[start + k] = j == run || (i < run && !less(b[j], a[i])) ? a[i++] : b[j++];
}

template <class T, class Less>
auto sortOnGpu(std::vector<T> const& host, Less less) {
    int const n = host.size();
    auto front = gpu::upload(host);
    decltype(front) back = gpu::make_device<T>(n);
    bitonic<<<n / kRun, kRun>>>(Span(front.get(), n), less);
    for (int run = kRun; run < n; run *= 2) {
        merge<T><<<n / kPerThread / 32, 32>>>(Span{front.get(), n}, Span<T>{back.get(), n}, run, less);
        front.swap(back);
    }
    CHECK_LAST_CUDA_ERROR();
    return gpu::download(front, n);
}

std::optional<std::size_t> firstDifference(std::vector<Record> const& a, std::vector<Record> const& b) {
    auto const where = std::mismatch(a.begin(), a.end(), b.begin(), [](auto& x, auto& y) { return x.serial == y.serial; }).first;
    if (where == a.end()) return std::nullopt;
    return where - a.begin();
}

int main() {
    std::vector<short> keys(1024);
    std::iota(keys.begin(), keys.end(), -500);
    std::shuffle(keys.begin(), keys.end(), std::mt19937{99});

    constexpr auto tags = "spade"sv;
    std::vector<Record> records;
    for (auto key : keys) records.push_back({static_cast<short>(key / 3), tags[records.size() % tags.size()], int(records.size())});

    auto const sorted = [&] {
        gpu::ScopedTimer timer("merge sort of "s + std::to_string(records.size()));
        return sortOnGpu(records, ByKey{});
    }();
    std::stable_sort(records.begin(), records.end(), [](Record a, Record b) { return a.key < b.key; });

    for (auto it = sorted.rbegin(); it != std::next(sorted.rbegin(), 6); ++it)
        std::cout << it->key << '\t' << it->tag << "\t#" << std::hex << std::showbase << it->serial << std::dec << '\n';
    if (auto const at = firstDifference(sorted, records)) std::cout << "differs at " << *at << '\n';
    else std::cout << "stable and sorted; sizeof(Record) = " << sizeof(Record) << ", alignof = " << alignof(Record) << '\n';
}
