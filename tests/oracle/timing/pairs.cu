// Five pairs of variants that the timing model was not fitted to. 
#include <stdio.h>
#include <algorithm>

#define RUNS 101

// The modulo form leaves most lanes of every warp idle; the other packs the busy ones together.
template <bool MODULO>
__global__ void reduce(const float *in, float *out) {
    __shared__ float part[256];
    int t = threadIdx.x;
    part[t] = in[blockIdx.x * 256 + t];
    __syncthreads();
    for (int s = 1; s < blockDim.x; s *= 2) {
        int half = blockDim.x / 2 >> (__ffs(s) - 1);
        if (MODULO ? t % (2 * s) == 0 : t < half) part[t] += part[t + (MODULO ? s : half)];
        __syncthreads();
    }
    if (t == 0) out[blockIdx.x] = part[0];
}

// One field of eight-float records, or of an array of its own.
__global__ void scale(const float *in, float *out, int stride) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    out[i * stride] = 2 * in[i * stride];
}

// With stride 16, sixteen lanes share each bank that is used.
__global__ void banks(float *out, int stride, int rounds) {
    __shared__ float table[1024];
    for (int i = threadIdx.x; i < 1024; i += blockDim.x) table[i] = i;
    __syncthreads();
    float sum = 0;
    for (int r = 0; r < rounds; r++) sum += table[(threadIdx.x * stride + r) & 1023];
    out[blockIdx.x * blockDim.x + threadIdx.x] = sum;
}

// The same copy by few warps or by many.
__global__ void copy(const float *in, float *out, int n) {
    for (int i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) out[i] = in[i];
}

template <bool PRIVATE>
__global__ void histogram(int *bins, int n) {
    __shared__ int own[256];
    own[threadIdx.x] = 0;
    __syncthreads();
    for (unsigned i = blockIdx.x * blockDim.x + threadIdx.x; i < n; i += gridDim.x * blockDim.x) {
        unsigned bin = i * 2654435761u >> 24;
        if (PRIVATE) atomicAdd(&own[bin], 1);
        else atomicAdd(&bins[bin], 1);
    }
    __syncthreads();
    if (PRIVATE) atomicAdd(&bins[threadIdx.x], own[threadIdx.x]);
}

__global__ void empty() {}

#define TIME(name, ...) { \
    float ms[RUNS]; \
    for (int r = -10; r < RUNS; r++) { \
        cudaEventRecord(start); \
        __VA_ARGS__; \
        cudaEventRecord(stop); \
        cudaEventSynchronize(stop); \
        if (r >= 0) cudaEventElapsedTime(&ms[r], start, stop); \
    } \
    std::sort(ms, ms + RUNS); \
    printf("%s\t%.1f\t%.1f\t%.1f\tus\n", name, 1000 * ms[RUNS / 2], 1000 * ms[0], 1000 * ms[RUNS - 1]); }

int main() {
    const int n = 1 << 23;
    float *a, *b;
    cudaMalloc(&a, 8 * sizeof(float) * n);
    cudaMalloc(&b, 8 * sizeof(float) * n);
    cudaMemset(a, 0, 8 * sizeof(float) * n);
    cudaEvent_t start, stop;
    cudaEventCreate(&start);
    cudaEventCreate(&stop);
    for (int r = 0; r < 2000; r++) scale<<<n / 256, 256>>>(a, b, 8);  // lets the clocks rise

    printf("name\tmedian\tmin\tmax\tunit\n");
    TIME("empty_kernel", empty<<<1, 1>>>())
    TIME("reduce_modulo", reduce<true><<<n / 256, 256>>>(a, b))
    TIME("reduce_packed", reduce<false><<<n / 256, 256>>>(a, b))
    TIME("scale_records", scale<<<n / 256, 256>>>(a, b, 8))
    TIME("scale_array", scale<<<n / 256, 256>>>(a, b, 1))
    TIME("banks_stride_16", banks<<<2112, 256>>>(b, 16, 256))
    TIME("banks_stride_1", banks<<<2112, 256>>>(b, 1, 256))
    TIME("copy_2_warps_per_sm", copy<<<132, 64>>>(a, b, 2 * n))
    TIME("copy_64_warps_per_sm", copy<<<1056, 256>>>(a, b, 2 * n))
    TIME("histogram_global", histogram<false><<<1056, 256>>>((int *)b, n))
    TIME("histogram_shared", histogram<true><<<1056, 256>>>((int *)b, n))
    cudaFree(a);
    cudaFree(b);
    return cudaGetLastError() != cudaSuccess;
}
