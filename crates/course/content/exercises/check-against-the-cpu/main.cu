#include <cstdio>
#include <cmath>

const float BIG = 16777216.0f;

__global__ void sum(float *out) {
    float v = 1.0f;
    for (int d = 16; d > 0; d /= 2) v += __shfl_down_sync(0xffffffff, v, d);
    if (threadIdx.x == 0) *out = BIG + v;
}

int main() {
    float cpu = BIG;
    for (int i = 0; i < 32; i++) cpu += 1.0f;

    float *gpu;
    cudaMallocManaged(&gpu, sizeof(float));
    sum<<<1, 32>>>(gpu);
    cudaDeviceSynchronize();

    printf("CPU gained %.0f\nGPU gained %.0f\n", cpu - BIG, *gpu - BIG);
    printf("equal: %s\n", cpu == *gpu ? "yes" : "no");
    printf("close: %s\n", fabsf(cpu - *gpu) <= 1e-6f + 1e-5f * fabsf(cpu) ? "yes" : "no");
    cudaFree(gpu);
}
