#include <cstdio>

// Turn on the profiler to see the wavefronts.
__global__ void store() {
    __shared__ int cells[32 * ${s}];
    cells[threadIdx.x * ${s}] = 1;
    printf("lane %d: bank %d\n", threadIdx.x, threadIdx.x * ${s} % 32);
}

int main() {
    store<<<1, 32>>>();
    cudaDeviceSynchronize();
}
