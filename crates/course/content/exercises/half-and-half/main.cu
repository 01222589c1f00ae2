#include <cstdio>

const int N = 256;

__device__ void count_passes(bool condition, int *passes) {
    bool runs_if = __any_sync(0xffffffff, condition);
    bool runs_else = __any_sync(0xffffffff, !condition);
    if (threadIdx.x % 32 == 0) atomicAdd(passes, runs_if + runs_else);
}

__global__ void compare(int *passes) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    count_passes(i % 2 == 0, &passes[0]);
    count_passes(i < N / 2, &passes[1]);
}

int main() {
    int *passes;
    cudaMallocManaged(&passes, 2 * sizeof(int));
    passes[0] = passes[1] = 0;
    compare<<<N / 64, 64>>>(passes);
    cudaDeviceSynchronize();
    printf("alternating: %d passes\nhalves: %d passes\n", passes[0], passes[1]);
    cudaFree(passes);
}
