#include <cstdio>

__global__ void countLanes() {
    int lanes = __popc(__ballot_sync(0xffffffff, true));
    if (threadIdx.x % warpSize == 0)
        printf("block %d, warp %d: lanes %d\n",
               blockIdx.x, threadIdx.x / warpSize, lanes);
}

int main() {
    countLanes<<<${b}, ${n}>>>();
    cudaDeviceSynchronize();
}
