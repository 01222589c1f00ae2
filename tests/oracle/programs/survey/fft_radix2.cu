// A radix-2 FFT with cuComplex, checked against a direct transform with std::complex.
#include <cuComplex.h>
#include <cuda_runtime.h>
#include <math_constants.h>

#include <complex>
#include <cstdio>
#include <functional>
#include <numeric>

#include "common/gpu_utils.hpp"

namespace fft {
namespace {

enum class Direction : int { Forward = -1, Inverse = +1 };

constexpr int log2_of(unsigned n) { return n <= 1 ? 0 : 1 + log2_of(n / 2); }

__global__ void bit_reverse(cuFloatComplex const* in, cuFloatComplex* out, int bits) {
    unsigned const i = blockIdx.x * blockDim.x + threadIdx.x;
    out[__brev(i) >> (32 - bits)] = in[i];
}

template <Direction direction>
__global__ void butterflies(cuFloatComplex* data, int span) {
    int const t = blockIdx.x * blockDim.x + threadIdx.x;
    int const k = t & (span - 1);
    int const even = ((t - k) << 1) + k;

    cuFloatComplex twiddle;
    sincosf(static_cast<int>(direction) * CUDART_PI_F * k / span, &twiddle.y, &twiddle.x);
    auto const a = data[even];
    auto const b = cuCmulf(twiddle, data[even + span]);
    data[even] = cuCaddf(a, b);
    data[even + span] = cuCsubf(a, b);
}

__global__ void scale(cuFloatComplex* data, float factor) {
    auto& value = data[blockIdx.x * blockDim.x + threadIdx.x];
    value = make_cuFloatComplex(cuCrealf(value) * factor, cuCimagf(value) * factor);
}

}  // namespace

using Signal = std::vector<std::complex<float>>;

template <unsigned N, Direction direction = Direction::Forward>
[[nodiscard]] Signal transform(Signal const& signal) {
    static_assert((N & (N - 1)) == 0);
    static_assert(sizeof(Signal::value_type) == sizeof(cuFloatComplex), "the layouts must agree");
    constexpr unsigned threads{64U};
    constexpr int bits{log2_of(N)};

    auto const in{gpu::upload(signal)};
    auto const out{gpu::make_device<std::complex<float>>(N)};
    auto* const data{reinterpret_cast<cuFloatComplex*>(out.get())};
    bit_reverse<<<N / threads, threads>>>(reinterpret_cast<cuFloatComplex*>(in.get()), data, bits);
    for (int span{1}; span < N; span <<= 1) {
        butterflies<direction><<<N / 2 / threads, threads>>>(data, span);
    }
    if (direction == Direction::Inverse) {
        scale<<<N / threads, threads>>>(data, 1.0F / N);
    }
    CHECK_LAST_CUDA_ERROR();
    return gpu::download(out, N);
}

std::complex<double> direct(Signal const& signal, std::size_t k) {
    std::complex<double> sum{};
    for (std::size_t n{0}; n != signal.size(); ++n) {
        sum += std::complex<double>(signal[n]) * std::polar(1.0, -2 * std::acos(-1.0) * k * n / signal.size());
    }
    return sum;
}

}  // namespace fft

int main() {
    constexpr unsigned N{256};
    struct Tone {
        int bin;
        float amplitude = 1.0F;
    };
    Tone const tones[]{{5}, {31, 0.5F}, {100, 2.25F}};

    fft::Signal signal(N);
    for (unsigned n{0}; n < N; ++n) {
        signal[n] = std::accumulate(std::cbegin(tones), std::cend(tones), 0.125F, [n](float sum, Tone tone) -> float {
            return sum + tone.amplitude * std::sin(2 * M_PI * tone.bin * n / N);
        });
    }

    gpu::ScopedTimer const timer{"both transforms"};
    auto const spectrum = fft::transform<N>(signal);
    for (unsigned k{0}; k <= N / 2; ++k) {
        if (float const magnitude = std::abs(spectrum[k]); magnitude > 1.0F) {
            bool const matches = std::norm(fft::direct(signal, k) - std::complex<double>{spectrum[k].real(), spectrum[k].imag()}) < 1e-4;
            std::printf("bin %3u: magnitude %7.2f, %s\n", k, magnitude, matches ? "matches" : "differs");
        }
    }

    auto const restored = fft::transform<N, fft::Direction::Inverse>(spectrum);
    auto const far = std::inner_product(signal.begin(), signal.end(), restored.begin(), 0, std::plus<>{},
                                        [](auto a, auto b) { return std::abs(a - b) > 1e-4F; });
    std::printf("%d of %zu samples changed on the way back; %zu tones\n", far, std::size(signal), std::size(tones));
}
