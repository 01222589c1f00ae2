// Layer norm and GELU for float and half, one block for each row.
#include <cuda_fp16.h>
#include <cuda_runtime.h>

#include <cmath>
#include <cstdint>
#include <iomanip>
#include <random>
#include <type_traits>

#include "common/gpu_utils.hpp"

constexpr int kWarpSize = 32;
constexpr unsigned kFullMask = 0xffffffffu;

template <typename T>
struct SumOp {
    __device__ __forceinline__ T operator()(const T& a, const T& b) const { return a + b; }
};

template <template <typename> class Op, typename T, int width = kWarpSize>
__inline__ __device__ T WarpAllReduce(T value) {
#pragma unroll
    for (int mask = width / 2; mask > 0; mask /= 2) value = Op<T>()(value, __shfl_xor_sync(kFullMask, value, mask, width));
    return value;
}

template <template <typename> class Op, typename T>
__device__ T BlockAllReduce(T value) {
    static __shared__ T partial[kWarpSize];
    const int lane = threadIdx.x % warpSize, warp = threadIdx.x / warpSize;
    value = WarpAllReduce<Op>(value);
    __syncthreads();
    if (lane == 0) partial[warp] = value;
    __syncthreads();
    return WarpAllReduce<Op>(lane < blockDim.x / kWarpSize ? partial[lane] : T(0));
}

template <typename T, int N>
struct alignas(sizeof(T) * N) Pack {
    T item[N];
    __device__ T& operator[](int i) { return item[i]; }
};

template <typename T>
struct Traits;
template <>
struct Traits<float> {
    static constexpr const char* name = "float";
    static constexpr float tolerance = 1e-4f;
};
template <>
struct Traits<half> {
    static constexpr const char* name = "half";
    static constexpr float tolerance = 1e-2f;
};

template <typename T>
__host__ __device__ inline float ToFloat(T x) {
    if constexpr (std::is_same<T, __half>::value) return __half2float(x);
    else return x;
}

__host__ __device__ inline float Gelu(float x) { return 0.5f * x * (1.0f + erff(x * static_cast<float>(M_SQRT1_2))); }

template <typename T, int kPack, typename = std::enable_if_t<(kPack > 0)>>
__global__ void LayerNormGelu(const T* __restrict__ in, T* __restrict__ out, int64_t cols, float eps) {
    using P = Pack<T, kPack>;
    P data = reinterpret_cast<const P*>(in + blockIdx.x * cols)[threadIdx.x];
    float sum = 0.f, squares = 0.f;
    for (int i = 0; i < kPack; ++i) sum += ToFloat(data[i]);
    const float mean = BlockAllReduce<SumOp>(sum) / cols;
    for (int i = 0; i < kPack; ++i) squares += (ToFloat(data[i]) - mean) * (ToFloat(data[i]) - mean);
    const float rstd = rsqrtf(BlockAllReduce<SumOp>(squares) / cols + eps);
    for (int i = 0; i < kPack; ++i) data[i] = static_cast<T>(Gelu((ToFloat(data[i]) - mean) * rstd));
    *reinterpret_cast<P*>(out + blockIdx.x * cols + threadIdx.x * kPack) = data;
}

template <typename T>
bool Test(int rows, int cols) {
    std::mt19937_64 engine{2025};
    std::uniform_real_distribution<float> uniform{-3.f, 5.f};
    std::vector<T> input(rows * cols);
    for (auto& x : input) x = T(uniform(engine));

    auto d_in = gpu::upload(input);
    auto d_out = gpu::make_device<T>(input.size());
    {
        gpu::ScopedTimer timer{Traits<T>::name};
        constexpr int pack = 16 / sizeof(T);
        LayerNormGelu<T, pack><<<rows, cols / pack>>>(d_in.get(), d_out.get(), cols, 1e-5f);
        CHECK_LAST_CUDA_ERROR();
        CHECK_CUDA_ERROR(cudaStreamSynchronize(nullptr));
    }
    const auto output = gpu::download(d_out, input.size());

    int bad = 0;
    for (int r = 0; r < rows; ++r) {
        double mean = 0, variance = 0;
        for (int c = 0; c < cols; ++c) mean += ToFloat(input[r * cols + c]) / cols;
        for (int c = 0; c < cols; ++c) variance += std::pow(ToFloat(input[r * cols + c]) - mean, 2) / cols;
        for (int c = 0; c < cols; ++c) {
            const float want = Gelu((ToFloat(input[r * cols + c]) - mean) / std::sqrt(variance + 1e-5));
            bad += !std::isfinite(want) || std::fabs(want - ToFloat(output[r * cols + c])) > Traits<T>::tolerance;
        }
    }
    std::cout << std::setw(6) << Traits<T>::name << " [" << rows << " x " << cols << "]:" << std::fixed << std::setprecision(2);
    for (int i = 0; i < 6; ++i) std::cout << ' ' << ToFloat(output[i]);
    std::cout << ", " << bad << " mismatches" << std::endl;
    return bad == 0;
}

int main() try {
    const bool ok = Test<float>(8, 256) & Test<half>(8, 512);
    std::cout << (ok ? "PASS" : "FAIL") << std::endl;
    return ok ? EXIT_SUCCESS : EXIT_FAILURE;
} catch (std::exception const& error) {
    std::cerr << error.what() << '\n';
    return 2;
}
