#include <cstdio>

const int N = 100010;

__global__ void fill(float *out, int n, int *split) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    unsigned inside = __ballot_sync(0xffffffff, i < n);
    if (i % 32 == 0 && inside != 0 && inside != 0xffffffff) atomicAdd(split, 1);

    if (i < n) out[i] = 1.0f;
}

int main() {
    float *out;
    int *split;
    cudaMalloc(&out, N * sizeof(float));
    cudaMallocManaged(&split, sizeof(int));
    *split = 0;

    int blocks = (N + 255) / 256;
    fill<<<blocks, 256>>>(out, N, split);
    cudaDeviceSynchronize();

    printf("warps: %d\nsplit: %d\n", blocks * 8, *split);
    cudaFree(out);
    cudaFree(split);
}
