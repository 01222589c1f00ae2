// 用模板和 lambda 封装网格跨步循环、归约与过滤
#include <cstdio>
#include <cuda_runtime.h>
#include <algorithm>
#include <chrono>
#include <iostream>
#include <numeric>
#include <tuple>
#include <vector>
#include "common/UnifiedAllocator.h"

template <class T>
using uvector = std::vector<T, UnifiedAllocator<T>>;

template <class Func>
__global__ void parallel_for(int n, Func func) {
    for (int i = blockDim.x * blockIdx.x + threadIdx.x;
         i < n; i += blockDim.x * gridDim.x) {
        func(i);
    }
}

template <int blockSize, class T, class Op>
__global__ void reduce_kernel(T *out, T const *arr, int n, T identity, Op op) {
    __shared__ T local[blockSize];
    int j = threadIdx.x;
    T temp = identity;
    for (int t = blockIdx.x * blockSize + j; t < n; t += blockSize * gridDim.x) {
        temp = op(temp, arr[t]);
    }
    local[j] = temp;
    __syncthreads();
    if constexpr (blockSize >= 256) {
        if (j < 128) local[j] = op(local[j], local[j + 128]);
        __syncthreads();
    }
    for (int half = 64; half; half /= 2) {
        if (j < half) local[j] = op(local[j], local[j + half]);
        __syncthreads();
    }
    if (j == 0) out[blockIdx.x] = local[0];
}

template <int reduceScale = 1024, int blockSize = 256, int cutoffSize = reduceScale / 4, class T, class Op>
T parallel_reduce(T const *arr, int n, T identity, Op op) {
    if (n > cutoffSize) {
        uvector<T> partial((n + reduceScale - 1) / reduceScale);
        reduce_kernel<blockSize><<<partial.size(), blockSize>>>(partial.data(), arr, n, identity, op);
        return parallel_reduce(partial.data(), (int)partial.size(), identity, op);
    }
    cudaDeviceSynchronize();
    return std::accumulate(arr, arr + n, identity, op);
}

struct Larger {
    template <class T>
    __host__ __device__ T operator()(T const &a, T const &b) const { return a < b ? b : a; }
};

__device__ __inline__ float float_atomic_max(float *dst, float src) {
    int old = __float_as_int(*dst), expect;
    do {
        expect = old;
        old = atomicCAS((int *)dst, expect, __float_as_int(fmaxf(__int_as_float(expect), src)));
    } while (expect != old);
    return __int_as_float(old);
}

static std::tuple<int, int> extremes(uvector<int> const &v) {
    auto [low, high] = std::minmax_element(v.begin(), v.end());
    return {*low, *high};
}

int main() {
    int n = 1 << 14;
    uvector<int> arr(n), kept(n), counter(1, 0);
    uvector<float> peak{-1.f};

    TICK(fill);
    parallel_for<<<n / 512, 128>>>(n, [arr = arr.data()] __device__ (int i) {
        arr[i] = (i * 7919u + 13) % 1009;
    });
    cudaDeviceSynchronize();
    TOCK(fill);

    auto plus = [] __host__ __device__ (int a, int b) { return a + b; };
    printf("sum = %d (cpu %d)\n", parallel_reduce(arr.data(), n, 0, plus), std::reduce(arr.begin(), arr.end()));
    printf("max = %d\n", parallel_reduce<512, 128>(arr.data(), n, 0, Larger{}));

    TICK(filter);
    int const threshold = 1000;
    parallel_for<<<8, 96>>>(n, [=, arr = arr.data(), kept = kept.data(), counter = counter.data(),
                                peak = peak.data()] __device__ (int i) {
        if (arr[i] >= threshold) {
            kept[atomicAdd(counter, 1)] = i;
            float_atomic_max(peak, sqrtf(arr[i] + i));
        }
    });
    cudaDeviceSynchronize();
    TOCK(filter);

    kept.resize(counter[0]);
    std::sort(kept.begin(), kept.end(), std::greater<>());
    auto [first, last] = extremes(kept);
    printf("kept %zd, from %d to %d, peak %f\n", kept.size(), first, last, peak.front());
    for (int i = 0; i < 5; i++) {
        printf("kept[%d] = %d\n", i, kept[i]);
    }
    bool all = std::all_of(kept.cbegin(), kept.cend(), [&](auto i) { return arr[i] >= threshold; });
    printf("%s\n", all ? "All Correct!" : "Wrong");
    return 0;
}
