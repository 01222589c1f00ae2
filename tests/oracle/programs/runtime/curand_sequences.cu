// cuRAND's default generator and Philox on the device: seeds, subsequences, offsets and distributions.
#include <cstdio>
#include <curand_kernel.h>

template <class State> __global__ void draw(unsigned long long seed, unsigned long long subsequence, unsigned long long offset) {
    State state;
    curand_init(seed, subsequence, offset, &state);
    unsigned first = curand(&state), second = curand(&state);
    float uniform = curand_uniform(&state);
    double wide = curand_uniform_double(&state);
    printf("%08x %08x %.9f %.17f", first, second, uniform, wide);
    float normal = curand_normal(&state), next = curand_normal(&state);
    double wide_normal = curand_normal_double(&state);
    printf(" %.3f %.3f %.9f", normal, next, wide_normal);
    skipahead(1001, &state);
    printf(" %08x, %d bytes\n", curand(&state), (int)sizeof state);
}

int main() {
    const unsigned long long cases[][3] = {{0, 0, 0}, {1234, 0, 0}, {1234, 1, 0}, {1234, 1000003, 0}, {1234, 0, 5}, {0xfedcba9876543210, 1ull << 63, 1ull << 40}};
    for (auto &c : cases) draw<curandState><<<1, 1>>>(c[0], c[1], c[2]);
    for (auto &c : cases) draw<curandStatePhilox4_32_10_t><<<1, 1>>>(c[0], c[1], c[2]);
    cudaDeviceSynchronize();
}
