// k nearest neighbours on int8 features, with a last-block-done reduction of the accuracy.
#include <cuda_runtime.h>
#include <algorithm>
#include <cfloat>
#include <chrono>
#include <cstdint>
#include <cstdio>
#include <map>
#include <numeric>
#include <random>
#include <tuple>
#include <vector>

#define CUDA_OK(expr)                                                                 \
    if (cudaError_t e = (expr); e != cudaSuccess) {                                   \
        std::fprintf(stderr, "%s in %s\n", cudaGetErrorString(e), __PRETTY_FUNCTION__); \
        std::abort();                                                                 \
    }

namespace config {
inline constexpr int features = 8, classes = 3, k = 5;
inline constexpr int train = 300, test = 48;
}

struct Sample {
    char4 feature[config::features / 4];
    std::uint8_t label;
};

__device__ unsigned int blocksDone = 0;

__device__ __forceinline__ unsigned laneId() {
    unsigned lane;
    asm volatile("mov.u32 %0, %%laneid;" : "=r"(lane));
    return lane;
}

__host__ __device__ int squaredDistance(const Sample& a, const Sample& b) {
    int total = 0;
    for (int i = 0; i < config::features / 4; i++) {
        const char4 p = a.feature[i], q = b.feature[i];
#if __CUDA_ARCH__ >= 610
        total = __dp4a(p, p, __dp4a(q, q, total)) - 2 * __dp4a(p, q, 0);
#else
        total += (p.x - q.x) * (p.x - q.x) + (p.y - q.y) * (p.y - q.y) + (p.z - q.z) * (p.z - q.z) + (p.w - q.w) * (p.w - q.w);
#endif
    }
    return total;
}

// One warp for each query. A candidate is its distance above its index.
__global__ void classify(const Sample* train, const Sample* test, volatile int* guesses, int* correct) {
    using namespace config;
    const unsigned lane = laneId();
    unsigned taken = 0, votes = 0;
    for (int round = 0; round < k; round++) {
        unsigned best = ~0u;
        for (int i = lane; i < config::train; i += 32) {
            unsigned candidate = squaredDistance(train[i], test[blockIdx.x]) << 10 | i;
            if (round == 0 || candidate > taken) best = umin(best, candidate);
        }
        taken = __reduce_min_sync(0xffffffff, best);
        votes += train[taken & 1023].label == lane;
    }
    const int winner = __ffs(__ballot_sync(-1, votes == __reduce_max_sync(-1, votes))) - 1;

    bool isLast = false;
    if (lane == 0) {
        guesses[blockIdx.x] = winner;
        __threadfence();
        isLast = atomicInc(&blocksDone, gridDim.x - 1) == gridDim.x - 1;
    }
    if (__any_sync(0xffffffff, isLast)) {
        int hits = 0;
        for (int first = 0; first < gridDim.x; first += warpSize)
            hits += __popc(__ballot_sync(0xffffffff, first + lane < gridDim.x && guesses[first + lane] == test[first + lane].label));
        if (lane == 0) *correct = hits;
    }
}

static std::vector<Sample> makeSamples(int count, std::minstd_rand& rng) {
    std::uniform_int_distribution<int> label(0, config::classes - 1), noise(-30, 30);
    std::bernoulli_distribution mislabelled(0.1);
    std::vector<Sample> samples(count);
    for (auto& [feature, tag] : samples) {
        tag = label(rng);
        auto* raw = reinterpret_cast<signed char*>(feature);
        for (int f = 0; f < config::features; f++) raw[f] = noise(rng) + (f % config::classes == tag ? 25 : 0);
        if (mislabelled(rng)) tag = (tag + 1) % config::classes;
    }
    return samples;
}

static int classifyOnCpu(const std::vector<Sample>& train, const Sample& query) {
    std::vector<std::tuple<int, int, int>> ranked;
    for (const Sample& s : train) ranked.emplace_back(squaredDistance(s, query), &s - train.data(), s.label);
    std::partial_sort(ranked.begin(), ranked.begin() + config::k, ranked.end());
    int votes[config::classes]{};
    for (int i = 0; i < config::k; i++) ++votes[std::get<2>(ranked[i])];
    return std::max_element(votes, votes + config::classes) - votes;
}

int main() {
    std::minstd_rand rng(12345);
    auto train = makeSamples(config::train, rng), test = makeSamples(config::test, rng);

    Sample* d_samples;
    int* d_results;
    CUDA_OK(cudaMalloc(&d_samples, sizeof(Sample) * (train.size() + test.size())));
    CUDA_OK(cudaMallocHost(&d_results, sizeof(int) * (config::test + 1)));
    CUDA_OK(cudaMemcpyAsync(d_samples, train.data(), sizeof(Sample) * train.size(), cudaMemcpyHostToDevice, cudaStreamPerThread));
    CUDA_OK(cudaMemcpyAsync(d_samples + train.size(), test.data(), sizeof(Sample) * test.size(), cudaMemcpyHostToDevice, cudaStreamPerThread));

    using namespace std::chrono;
    const time_point<system_clock> start = system_clock::now();
    classify<<<config::test, 32, 0, cudaStreamPerThread>>>(d_samples, d_samples + config::train, d_results, d_results + config::test);
    CUDA_OK(cudaStreamSynchronize(cudaStreamPerThread));
    if (system_clock::now() - start > 100s) std::fputs("that was slow\n", stderr);

    std::map<std::pair<int, int>, int> confusion;
    int disagreements = 0;
    for (int i = 0; i < config::test; i++) {
        confusion[{test[i].label, d_results[i]}]++;
        disagreements += classifyOnCpu(train, test[i]) != d_results[i];
    }
    for (auto&& entry : confusion) std::printf("true %d guessed %d: %d\n", entry.first.first, entry.first.second, entry.second);
    std::printf("%d of %d correct, %d differ from the CPU\n", d_results[config::test], config::test, disagreements);
    CUDA_OK(cudaFreeHost(d_results));
    CUDA_OK(cudaFree(d_samples));
}
