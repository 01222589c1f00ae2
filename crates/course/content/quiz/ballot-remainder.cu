#include <cstdio>

__global__ void vote() {
    int lane = threadIdx.x % warpSize;
    unsigned mask = __ballot_sync(0xffffffff, lane % ${m} == ${r});
    if (lane == 0) printf("warp %d: 0x%08x\n", threadIdx.x / warpSize, mask);
}

int main() {
    vote<<<1, 32>>>();
    cudaDeviceSynchronize();
}
