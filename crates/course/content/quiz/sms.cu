#include <cstdio>

// Run this again with another seed.
__global__ void showSm() {
    int sm;
    asm volatile("mov.u32 %0, %%smid;" : "=r"(sm));
    if (threadIdx.x == 0) printf("block %d ran on SM %d\n", blockIdx.x, sm);
}

int main() {
    showSm<<<${b}, 64>>>();
    cudaDeviceSynchronize();
}
