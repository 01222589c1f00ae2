#include <cstdio>

__global__ void vote() {
    int lane = threadIdx.x % warpSize;

    unsigned everyone = __ballot_sync(0xffffffff, true);
    unsigned odd = __ballot_sync(0xffffffff, lane % 2 == 1);

    if (lane == 0)
        printf("warp %d: everyone = 0x%08x, odd = 0x%08x\n",
               threadIdx.x / warpSize, everyone, odd);
}

int main() {
    vote<<<1, 16>>>();
    cudaDeviceSynchronize();
}
