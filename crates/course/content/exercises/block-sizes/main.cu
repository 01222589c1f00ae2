#include <cstdio>

__global__ void countWarps(int *warps) {
    if (threadIdx.x % warpSize == 0)  // lane 0 of each warp
        atomicAdd(warps, 1);
}

void tryBlock(int threads) {
    int *warps;
    cudaMallocManaged(&warps, sizeof(int));
    *warps = 0;

    countWarps<<<1, threads>>>(warps);
    cudaDeviceSynchronize();

    printf("threads %d: warps %d, empty lanes %d\n",
           threads, *warps, *warps * 32 - threads);
    cudaFree(warps);
}

int main() {
    tryBlock(32);
    tryBlock(33);
    tryBlock(64);
}
